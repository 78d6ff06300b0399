// Compiles a file to SPIR-V, and prints what a pipeline needs for it: describe FILE [OPTION...]
//
//   cc describe.c $(pkg-config --cflags --libs patois)
#include <patois/patois.h>
#include <stdio.h>

static void print_binding(const patois_binding* binding) {
  if (binding->kind == PATOIS_DESCRIPTOR)
    printf("%s: set %u, binding %u\n", binding->name, (unsigned)binding->set, (unsigned)binding->binding);
  else if (binding->kind == PATOIS_PUSH_CONSTANTS)
    printf("%s: %u bytes of push constants\n", binding->name, (unsigned)binding->size);
  if (binding->type->kind != PATOIS_BLOCK)
    return;

  const patois_type* contents = binding->type->element;
  for (size_t i = 0; i < contents->field_count; ++i) {
    const patois_variable* field = contents->fields[i];
    if (field->type->size != 0)
      printf("  %s %s, at %u\n", field->type->name, field->name, (unsigned)field->offset);
  }
}

int main(int argc, char** argv) {
  if (argc < 2) {
    fputs("usage: describe FILE [OPTION...]\n", stderr);
    return 2;
  }
  const patois_session_desc options = {.options = (const char* const*)argv + 2};
  const patois_shader_desc request = {.file = argv[1], .target = "spirv"};
  patois_session* session = patois_session_create(PATOIS_API_VERSION, &options);
  patois_shader* shader = session ? patois_shader_create(session, &request) : NULL;
  if (!shader)
    return 2;

  const patois_result* result = patois_shader_compile(shader, NULL, NULL);
  const patois_reflection* reflection = result->reflection;
  fputs(result->log, stderr);
  for (size_t i = 0; i < reflection->entry_point_count; ++i)
    printf("entry point %s\n", reflection->entry_points[i]->name);
  for (size_t i = 0; i < reflection->binding_count; ++i)
    print_binding(reflection->bindings[i]);

  const int status = (int)result->status;
  patois_result_release(result);
  patois_shader_release(shader);
  patois_session_release(session);
  return status;
}

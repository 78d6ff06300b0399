/* libpatois: compiles Slang shaders in your process, and describes their parameters.
 *
 *   patois_session* session = patois_session_create(PATOIS_API_VERSION, NULL);
 *   patois_shader_desc desc = {.file = "blur.slang", .target = "spirv"};
 *   patois_shader* shader = patois_shader_create(session, &desc);
 *   const patois_result* result = patois_shader_compile(shader, NULL, NULL);
 *   if (result->status == PATOIS_OK) use(result->code, result->code_size); else fputs(result->log, stderr);
 *   patois_result_release(result);
 *
 * Any thread may call any function at any time, except on an object that is being released. Text is UTF-8. A list of
 * texts ends with NULL, and may itself be NULL. Arguments are copied. Nothing is printed, and no exception leaves.
 */
#ifndef PATOIS_PATOIS_H
#define PATOIS_PATOIS_H

#include <patois/reflection.h>

#ifndef PATOIS_API
#define PATOIS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions add functions, enumerators, and members at the ends of structs. */
#define PATOIS_API_VERSION 1

/* The release, such as "0.1.0". */
PATOIS_API const char* patois_version(void);

/* ---- Sessions: the options and the files that shaders share. Each file is read and parsed once. */

typedef struct patois_session patois_session;
typedef struct patois_file patois_file;

typedef struct patois_session_desc {
  /* As slangc spells them: {"-I", "shaders", "-DQUALITY=2", NULL}. A wrong one is reported by each compile. */
  const char* const* options;
  /* Takes the place of the disk. It calls patois_file_set, unless there is no such file. Paths have forward slashes,
   * and are relative if yours were. Calls come one at a time, from any thread, until the session and its shaders are
   * released. It must call nothing else of this library. */
  void (*read_file)(void* user, const char* path, patois_file* file);
  void* user;
  /* A crash in the compiler fails one compile. That takes handlers for SIGSEGV and its like, which a host that uses
   * those signals itself, such as a JVM, must turn off here. */
  int leaves_signals_alone;
} patois_session_desc;

/* Give PATOIS_API_VERSION. NULL when the library is older than that, or memory is out. The description may be NULL. */
PATOIS_API patois_session* patois_session_create(uint32_t api_version, const patois_session_desc* desc);
/* Its shaders keep what they need of it. */
PATOIS_API void patois_session_release(patois_session* session);

PATOIS_API void patois_file_set(patois_file* file, const void* bytes, size_t size);

/* From now on the path reads as these bytes, for imports too. With NULL it is read as any other again. This counts as a
 * change of that file. Gives 0 when memory is out. */
PATOIS_API int patois_session_set_source(patois_session* session, const char* path, const char* bytes, size_t size);
/* Those files were edited, made or removed. With NULL, any may have been. Gives 0 when memory is out. */
PATOIS_API int patois_session_files_changed(patois_session* session, const char* const* paths);

/* ---- Results. One never changes, and all that it points to lasts until it is released. */

typedef enum patois_status {
  PATOIS_OK = 0,
  /* The code has errors. */
  PATOIS_ERRORS = 1,
  /* The request cannot be served: an option, a name or the target is wrong, or the file cannot be read. */
  PATOIS_REFUSED = 2,
  PATOIS_CANCELLED = 3,
  /* Memory ran out, or the compiler crashed. */
  PATOIS_FAILED = 4
} patois_status;

typedef enum patois_severity { PATOIS_ERROR = 0, PATOIS_WARNING = 1, PATOIS_NOTE = 2 } patois_severity;

typedef struct patois_diagnostic {
  patois_severity severity;
  /* Such as "E30015", which `patois explain` takes. Empty for a note, and for a failure outside the code. */
  const char* code;
  const char* message;
  /* Empty when it has no place. Lines and columns start at 1, columns count bytes, and the end is just past it. */
  const char* file;
  uint32_t line, column, end_line, end_column;
  const struct patois_diagnostic* const* notes;
  size_t note_count;
} patois_diagnostic;

typedef struct patois_result {
  patois_status status;
  const patois_diagnostic* const* diagnostics;
  size_t diagnostic_count;
  /* The diagnostics as lines of text. */
  const char* log;
  /* Aligned for SPIR-V's words, and followed by a zero byte. Empty unless the status is PATOIS_OK. */
  const void* code;
  size_t code_size;
  /* Never NULL. It is empty after a failure, and for CUDA and PTX. The target "none" gives only entry points. */
  const patois_reflection* reflection;
  /* What `-reflection-json` writes, if the shader asked for it; else empty. */
  const char* reflection_json;
  /* Every file that was read, for a watcher. */
  const char* const* files;
  size_t file_count;
} patois_result;

PATOIS_API void patois_result_release(const patois_result* result);

/* ---- Shaders: one entry point, or several that go into one piece of code. */

typedef struct patois_shader patois_shader;

typedef struct patois_shader_desc {
  const char* file;
  /* As `patois compile -target` takes it; "none" only checks. NULL is "spirv". */
  const char* target;
  /* A generic one is named with its arguments: "shade<Lambert, 4>". Without any, all that have [shader("...")]. */
  const char* const* entry_points;
  /* Further sources of the file's module, and compiled modules to link with it. */
  const char* const* modules;
  /* The values of `extern` constants: "kSamples=16". */
  const char* const* constants;
  /* The types that interface values may hold: "Lambert:IMaterial=3". */
  const char* const* conformances;
  /* These follow the session's: {"-entry", "main", "-stage", "fragment", "-DSHADOWS", NULL}. */
  const char* const* options;
  int wants_reflection_json;
} patois_shader_desc;

/* Reads and compiles nothing yet. NULL when memory is out. */
PATOIS_API patois_shader* patois_shader_create(patois_session* session, const patois_shader_desc* desc);
/* Waits for the work of a cancelled compile to stop. */
PATOIS_API void patois_shader_release(patois_shader* shader);

/* Gives the last result again, unless the shader is stale. Never NULL.
 * `cancelled`, if given, is asked on this thread about once a millisecond. Once it gives other than 0, this returns. */
PATOIS_API const patois_result* patois_shader_compile(patois_shader* shader, int (*cancelled)(void* user), void* user);

/* Whether it has no result, or the changes that the session was told of may alter that. Editing a function that it does
 * not reach, or a comment, leaves it as it is. */
PATOIS_API int patois_shader_is_stale(patois_shader* shader);

#ifdef __cplusplus
}
#endif
#endif

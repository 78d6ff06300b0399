#include "compiler/targets/cross/translate.h"

#include "compiler/targets/cross/glsl.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <spirv_cross/spirv_msl.hpp>
#include <spirv_cross/spirv_parser.hpp>

#include <map>

namespace patois::cross {
namespace {

using spirv_cross::Compiler;
using spirv_cross::CompilerGLSL;
using spirv_cross::CompilerMSL;
using Slot = std::pair<uint32_t, uint32_t>;

struct Resource {
  uint32_t id = 0;
  /// Among OpenGL's points of binding.
  std::string kind;
  std::optional<Slot> slot;
  /// 0 for an array without a length.
  uint32_t count = 1;
};

std::optional<Slot> slotOf(const Compiler& compiler, uint32_t id) {
  if (!compiler.has_decoration(id, spv::DecorationBinding))
    return std::nullopt;
  return Slot(compiler.get_decoration(id, spv::DecorationDescriptorSet),
              compiler.get_decoration(id, spv::DecorationBinding));
}

/// Those that the entry point uses, in the order of their sets and bindings.
std::vector<Resource> resourcesOf(const Compiler& compiler) {
  const spirv_cross::ShaderResources all = compiler.get_shader_resources(compiler.get_active_interface_variables());
  std::vector<Resource> found;
  for (const auto& [kind, list] : {std::pair("uniformBuffer", &all.uniform_buffers),
                                   {"pushConstants", &all.push_constant_buffers},
                                   {"storageBuffer", &all.storage_buffers},
                                   {"texture", &all.sampled_images},
                                   {"texture", &all.separate_images},
                                   {"sampler", &all.separate_samplers},
                                   {"image", &all.storage_images},
                                   {"subpassInput", &all.subpass_inputs},
                                   {"accelerationStructure", &all.acceleration_structures}})
    for (const spirv_cross::Resource& each : *list) {
      const auto& lengths = compiler.get_type(each.type_id).array;
      found.push_back({each.id, kind, slotOf(compiler, each.id), lengths.empty() ? 1 : lengths.back()});
    }
  llvm::sort(found,
             [](const Resource& a, const Resource& b) { return std::tie(a.slot, a.id) < std::tie(b.slot, b.id); });
  return found;
}

/// SPIRV-Cross drops a name that is no identifier, such as `material.albedo` or `blend<float>`.
std::string identifierOf(llvm::StringRef name) {
  std::string result;
  for (const char letter : name)
    if (llvm::isAlnum(letter))
      result += letter;
    else if (!result.empty() && result.back() != '_')
      result += '_';
  return llvm::StringRef(result).rtrim('_').str();
}

spirv_cross::ParsedIR parse(llvm::ArrayRef<uint32_t> words) {
  spirv_cross::Parser parser(words.data(), words.size());
  parser.parse();
  spirv_cross::ParsedIR& module = parser.get_parsed_ir();

  for (uint32_t id = 1; id < module.ids.size(); ++id) {
    std::string name = identifierOf(module.get_name(id));
    // SPIRV-Cross keeps variables from being reserved words, but not the results of instructions.
    if (!name.empty() && module.ids[id].empty())
      name += '_';
    if (name != module.get_name(id))
      module.set_name(id, name);
  }
  return std::move(module);
}

/// SPIRV-Cross would write these wrongly.
void checkGlsl(const CompilerGLSL& compiler, Dialect dialect) {
  const spv::ExecutionModel model = compiler.get_execution_model();
  const bool tessellates =
      model == spv::ExecutionModelTessellationControl || model == spv::ExecutionModelTessellationEvaluation;
  if (tessellates && dialect == Dialect::GlslEs)
    throw spirv_cross::CompilerError("tessellation is not translated");

  for (const spirv_cross::BuiltInResource& input : compiler.get_shader_resources().builtin_inputs)
    if ((input.builtin == spv::BuiltInClipDistance || input.builtin == spv::BuiltInCullDistance) &&
        model != spv::ExecutionModelFragment)
      throw spirv_cross::CompilerError("only a fragment shader can read clip and cull distances");
}

Translation toVulkanGlsl(Glsl& compiler) {
  CompilerGLSL::Options options = compiler.get_common_options();
  const bool tracesRays = llvm::any_of(compiler.get_declared_capabilities(), [](spv::Capability capability) {
    return capability == spv::CapabilityRayTracingKHR || capability == spv::CapabilityRayQueryKHR;
  });
  options.version = tracesRays ? 460 : 450;
  options.vulkan_semantics = true;
  compiler.set_common_options(options);
  compiler.requireExtensions();

  // Set 0 is the default, and OpenGL does not know the word.
  const std::vector<Resource> resources = resourcesOf(compiler);
  for (const Resource& resource : resources)
    if (resource.slot && resource.slot->first == 0)
      compiler.unset_decoration(resource.id, spv::DecorationDescriptorSet);

  Translation result{compiler.compile()};

  for (const Resource& resource : resources)
    result.bindings.push_back(
        {compiler.get_name(resource.id), resource.kind, resource.slot.value_or(Slot()).second, resource.slot});
  return result;
}

/// OpenGL has no sets and no samplers apart. A pair of a texture and a sampler becomes one, and each kind is counted
/// from 0.
Translation toOpenGl(Glsl& compiler, bool isEs) {
  const spv::ExecutionModel model = compiler.get_execution_model();
  const bool isBasic = model == spv::ExecutionModelVertex || model == spv::ExecutionModelFragment ||
                       model == spv::ExecutionModelGLCompute;
  if (model > spv::ExecutionModelGLCompute)
    throw spirv_cross::CompilerError("mesh shaders and ray tracing are only for Vulkan");

  CompilerGLSL::Options options = compiler.get_common_options();
  options.version = !isEs ? 450 : isBasic ? 310 : 320;
  options.es = isEs;
  options.emit_push_constant_as_uniform_buffer = true;
  options.fragment.default_float_precision = options.fragment.default_int_precision = CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  compiler.requireExtensions();

  const std::vector<Resource> resources = resourcesOf(compiler);
  const uint32_t noSampler = compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();

  Translation result;
  std::vector<uint32_t> ids;
  std::map<std::string, uint32_t> next;
  const auto add = [&](uint32_t id, const Resource& resource, std::optional<Slot> sampler) {
    if (resource.count == 0)
      throw spirv_cross::CompilerError("an array of resources needs a length");
    const std::string kind = resource.kind == "pushConstants" ? "uniformBuffer" : resource.kind;
    compiler.unset_decoration(id, spv::DecorationDescriptorSet);
    compiler.set_decoration(id, spv::DecorationBinding, next[kind]);
    result.bindings.push_back(
        {"", kind, std::exchange(next[kind], next[kind] + resource.count), resource.slot, sampler});
    ids.push_back(id);
  };

  const auto pairs = compiler.get_combined_image_samplers();
  for (const Resource& resource : resources) {
    const auto isOwn = [&](const auto& pair) { return pair.image_id == resource.id; };
    if (resource.kind != "sampler" && llvm::none_of(pairs, isOwn))
      add(resource.id, resource, std::nullopt);
    for (const auto& pair : llvm::make_filter_range(pairs, isOwn)) {
      const bool isSampled = pair.sampler_id != noSampler;
      compiler.set_name(pair.combined_id, compiler.get_name(resource.id) + "_" +
                                              (isSampled ? compiler.get_name(pair.sampler_id) : "texels"));
      add(pair.combined_id, resource, isSampled ? slotOf(compiler, pair.sampler_id) : std::nullopt);
    }
  }

  result.text = compiler.compile();
  for (const auto [binding, id] : llvm::zip(result.bindings, ids))
    binding.name = compiler.get_name(id);
  return result;
}

Translation toMetal(CompilerMSL& compiler, const std::string& entryName) {
  const spv::ExecutionModel model = compiler.get_execution_model();
  if (model != spv::ExecutionModelVertex && model != spv::ExecutionModelFragment &&
      model != spv::ExecutionModelGLCompute)
    throw spirv_cross::CompilerError("only vertex, fragment and compute shaders are translated");
  if (entryName != "main")
    compiler.rename_entry_point(compiler.get_entry_points_and_stages()[0].name, entryName, model);

  CompilerMSL::Options options = compiler.get_msl_options();
  options.set_msl_version(3, 0);
  options.texture_buffer_native = true;
  compiler.set_msl_options(options);

  const std::vector<Resource> resources = resourcesOf(compiler);
  Translation result{compiler.compile()};
  for (const Resource& resource : resources) {
    const bool isTexture = resource.kind == "texture" || resource.kind == "image" || resource.kind == "subpassInput";
    const std::string kind = isTexture ? "texture" : resource.kind == "sampler" ? "sampler" : "buffer";
    const std::string& name = compiler.get_name(resource.id);
    if (const uint32_t index = compiler.get_automatic_msl_resource_binding(resource.id); index != UINT32_MAX)
      result.bindings.push_back({name, kind, index, resource.slot});
    if (const uint32_t index = compiler.get_automatic_msl_resource_binding_secondary(resource.id); index != UINT32_MAX)
      result.bindings.push_back({name, resource.kind == "image" ? "atomicsBuffer" : "sampler", index, resource.slot});
  }
  if (compiler.needs_buffer_size_buffer())
    result.bindings.push_back({"spvBufferSizeConstants", "bufferSizes", options.buffer_size_buffer_index});
  return result;
}

} // namespace

llvm::StringRef titleOf(Dialect dialect) {
  constexpr const char* titles[] = {"GLSL", "OpenGL's GLSL", "GLSL ES", "Metal"};
  return titles[static_cast<size_t>(dialect)];
}

llvm::Expected<Translation> translate(llvm::ArrayRef<uint32_t> words, Dialect dialect, const std::string& entryName) {
  try {
    if (dialect == Dialect::Metal) {
      CompilerMSL compiler(parse(words));
      return toMetal(compiler, identifierOf(entryName));
    }

    Glsl compiler(parse(words));
    checkGlsl(compiler, dialect);
    compiler.set_enabled_interface_variables(compiler.get_active_interface_variables());
    return dialect == Dialect::Glsl ? toVulkanGlsl(compiler) : toOpenGl(compiler, dialect == Dialect::GlslEs);
  } catch (const spirv_cross::CompilerError& error) {
    return llvm::createStringError(error.what());
  }
}

} // namespace patois::cross

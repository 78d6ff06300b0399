#include "compiler/driver/compile.h"

#include "compiler/layout/reflection.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/JSON.h>

namespace patois::driver {
namespace {

specialize::Options optionsOf(const Request& request) {
  return {.target = request.format.target, .plan = request.plan};
}

std::vector<Place> placesOfFunctions(const ir::Module& module) {
  std::vector<Place> places;
  for (uint32_t i = 0; i < module.functions.size(); ++i)
    places.push_back(module.functions[ir::FunctionId(i)].place);
  return places;
}

llvm::Error stopIfCancelled(const Request& request) {
  return request.cancelled && request.cancelled() ? llvm::createStringError("cancelled") : llvm::Error::success();
}

llvm::Expected<Compiled> compileKernel(pipeline::Compilation& compilation, const Request& request) {
  if (request.reflects)
    return llvm::createStringError("-reflection-json is for the targets of shaders");
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry)
    return entry.takeError();
  Compiled compiled;
  const ir::Module* module = compilation.compileKernel(*entry, optionsOf(request));
  if (!module)
    return compiled;
  if (llvm::Error error = stopIfCancelled(request))
    return error;

  compiled.functions = placesOfFunctions(*module);
  if (llvm::Error error = request.format.printKernel(compilation, *module).moveInto(compiled.code))
    return error;
  return compiled;
}

/// As a further member of the reflection's object.
void addBindings(std::string& reflection, llvm::ArrayRef<cross::Binding> bindings) {
  std::string member;
  llvm::raw_string_ostream stream(member);
  llvm::json::OStream out(stream, 4);
  const auto addSlot = [&](const char* key, const std::optional<std::pair<uint32_t, uint32_t>>& slot) {
    if (slot)
      out.attribute(key, llvm::json::Object{{"space", slot->first}, {"index", slot->second}});
  };
  out.object([&] {
    out.attributeArray("targetBindings", [&] {
      for (const cross::Binding& binding : bindings)
        out.object([&] {
          out.attribute("name", binding.name);
          out.attribute("kind", binding.kind);
          out.attribute("index", binding.index);
          addSlot("descriptor", binding.descriptor);
          addSlot("sampler", binding.sampler);
        });
    });
  });
  reflection = llvm::StringRef(reflection).rtrim().drop_back().rtrim().str() + "," + member.substr(1) + "\n";
}

/// The code is SPIR-V, and becomes the dialect's.
void translate(pipeline::Compilation& compilation, const shader::Shader& legal, cross::Dialect dialect,
               Compiled& compiled) {
  constexpr Message<std::string, std::string, std::string> refused{92001, "'{0}' is not supported in {1}: {2}"};
  std::vector<uint32_t> words;
  for (size_t i = 0; i < compiled.code.size(); i += sizeof(uint32_t))
    words.push_back(llvm::support::endian::read32le(&compiled.code[i]));

  const ir::Function& entry = legal.module.functions[legal.module.entryPoints[0].function];
  llvm::Expected<cross::Translation> translation = cross::translate(words, dialect, entry.name);
  if (!translation) {
    const std::string message = fillMessage(
        refused.format, {entry.name, cross::titleOf(dialect).str(), llvm::toString(translation.takeError())});
    return compilation.diagnostics.push_back({.code = refused.code, .place = entry.place, .message = message});
  }

  compiled.code = std::move(translation->text);
  if (!compiled.reflection.empty())
    addBindings(compiled.reflection, translation->bindings);
}

llvm::Expected<Compiled> compileShaders(pipeline::Compilation& compilation, const Request& request) {
  llvm::Expected<std::vector<pipeline::ShaderRequest>> shaders = compilation.findShaders();
  if (!shaders)
    return shaders.takeError();
  if (request.format.dialect && shaders->size() > 1)
    return llvm::createStringError("a file of " + cross::titleOf(*request.format.dialect) +
                                   " has one entry point: choose it with -entry");

  Compiled compiled;
  ir::Module* module = compilation.specializeShaders(*shaders, optionsOf(request));
  if (!module)
    return compiled;
  if (llvm::Error error = stopIfCancelled(request))
    return error;

  compiled.functions = placesOfFunctions(*module);
  const layout::ProgramLayout parameters =
      layout::layOutParameters(*module, request.format.target, compilation.program.options());
  const shader::Shader legal =
      shader::legalize(*module, parameters, compilation.program.options().target, compilation.diagnostics);
  if (compilation.hasErrors())
    return compiled;
  if (llvm::Error error = stopIfCancelled(request))
    return error;

  if (request.inspect)
    request.inspect({*shaders, *module, parameters, legal});
  if (request.reflects) {
    std::vector<std::set<const layout::Parameter*>> used(legal.used.size());
    for (size_t entry = 0; entry < used.size(); ++entry)
      for (const ir::GlobalId global : legal.used[entry])
        used[entry].insert(legal[global].parameter);
    compiled.reflection = layout::reflect(*module, parameters, used);
  }
  for (const ir::EntryPoint& entry : legal.module.entryPoints)
    compiled.entryPoints.push_back({legal.module.functions[entry.function].name, entry.stage});
  compiled.code = request.format.printShader(compilation, legal);
  if (request.format.dialect && !compilation.hasErrors())
    translate(compilation, legal, *request.format.dialect, compiled);
  return compiled;
}

} // namespace

llvm::Expected<Compiled> compile(pipeline::Compilation& compilation, const Request& request) {
  return request.format.printShader ? compileShaders(compilation, request) : compileKernel(compilation, request);
}

} // namespace patois::driver

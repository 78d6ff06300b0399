// Runs the SPIR-V of the user's `slangc` on our Vulkan device. Our own layout of the parameters, which is the same,
// says where the inputs go.
#include "compiler/probe/probe.h"
#include "compiler/probe/wrapper.h"
#include "server/worker/slangc.h"

#include <cstring>

namespace patois::worker {

llvm::Expected<std::unique_ptr<devices::Device>> openForSlangc(Invocation& invocation, llvm::StringRef appended,
                                                               llvm::ArrayRef<EntryPointRequest> entries,
                                                               llvm::ArrayRef<std::string> flags) {
  if (invocation.request.device != "vulkan" && invocation.request.device != "cpu")
    return llvm::createStringError("the code of slangc runs only on the device 'vulkan'");
  std::vector<std::string> arguments{"-target", "spirv"};
  for (const EntryPointRequest& entry : entries)
    arguments.insert(arguments.end(), {"-entry", entry.name, "-stage", nameOf(entry.stage).str()});
  if (entries.size() > 1)
    arguments.emplace_back("-fvk-use-entrypoint-name");
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  // Any other level needs its optimiser, which not every installation has. The driver optimises.
  arguments.emplace_back("-O0");
  llvm::Expected<SlangcOutput> output = runSlangc(invocation, appended, arguments);
  if (!output)
    return output.takeError();
  constexpr llvm::StringLiteral magic = "\x03\x02\x23\x07";
  if (!output->code.starts_with(magic) || output->code.size() % sizeof(uint32_t) != 0)
    return llvm::createStringError("slangc wrote something other than SPIR-V");
  std::vector<uint32_t> words(output->code.size() / sizeof(uint32_t));
  std::memcpy(words.data(), output->code.data(), output->code.size());
  return devices::openVulkan(std::move(words));
}

llvm::Expected<std::unique_ptr<SlangcProbe>> compileWithSlangc(Invocation& invocation, const std::string& function,
                                                               const probe::Shape& shape,
                                                               llvm::ArrayRef<probe::Action> actions,
                                                               llvm::ArrayRef<std::string> flags) {
  const std::string wrapper = probe::wrapperSource(function, shape, actions);
  llvm::Expected<std::unique_ptr<devices::Device>> device =
      openForSlangc(invocation, wrapper, {{probe::wrapperName, Stage::Compute}}, flags);
  if (!device)
    return device.takeError();

  auto result = std::make_unique<SlangcProbe>();
  for (const auto& [path, text] : invocation.request.unsaved)
    result->disk.files.setBuffer(path, text);
  result->disk.files.setBuffer(invocation.request.file,
                               (*invocation.files.read(invocation.request.file))->text().str() + wrapper);
  LanguageOptions options = invocation.request.language;
  options.entryPoints = {{probe::wrapperName, Stage::Compute}};
  if (llvm::Error error = result->disk.loader.load({.file = invocation.request.file}, options))
    return error;
  pipeline::Compilation& compilation = *result->disk.loader.loaded();
  const auto entry = llvm::expectedToOptional(compilation.findKernel());
  ir::Module* module = entry && !compilation.hasErrors()
                           ? compilation.compileKernel(*entry, {.target = (*device)->target(), .isShader = true})
                           : nullptr;
  if (!module)
    return llvm::createStringError("cannot lay out the inputs of '" + function + "' for slangc");
  const Scalar precision = std::min(probe::narrowestReal(*module), Scalar::Float);
  llvm::Expected<const data::Kernel*> kernel = (*device)->load(*module, options, compilation.diagnostics);
  if (!kernel)
    return kernel.takeError();
  result->callable.emplace(std::move(*device), **kernel, precision);
  return result;
}

} // namespace patois::worker

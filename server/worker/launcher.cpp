#include "server/worker/launcher.h"

#include "runtime/data/arrays.h"
#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::worker {
namespace {

constexpr Message<std::string> crashed{92023, "{0}"};

llvm::Error bindingError(llvm::StringRef name, llvm::Error error) {
  return llvm::createStringError("--bind " + name + ": " + llvm::toString(std::move(error)));
}

/// Without `writes`, only says what would be refused.
llvm::Error saveOutputs(llvm::ArrayRef<std::pair<std::string, std::string>> saves, const data::Image& image,
                        layout::Layout& usual, bool writes) {
  for (const auto& [name, path] : saves) {
    const auto output =
        llvm::find_if(image.outputs, [&name = name](const data::Output& each) { return each.name == name; });
    if (output == image.outputs.end()) {
      const auto names = llvm::map_range(image.outputs, [](const data::Output& each) { return each.name; });
      return llvm::createStringError(
          "--save: there is no output '" + name + "'" +
          (names.empty() ? "; bind it with --bind" : "; there is " + llvm::join(llvm::to_vector(names), ", ")));
    }
    layout::Layout& layout = output->rules ? *output->rules : usual;
    const llvm::ArrayRef bytes = llvm::ArrayRef(image.bytes).slice(output->offset, output->bytes);
    if (llvm::Error error =
            writes ? data::saveArray(path, *output, layout, bytes) : data::checkSavable(path, *output, layout))
      return error;
  }
  return llvm::Error::success();
}

} // namespace

bool Launcher::refuse(llvm::Error error) {
  invocation.refuse(std::move(error));
  return false;
}

bool Launcher::readInputs() {
  for (const auto& [name, value] : request.bindings)
    if (llvm::Error error = data::parseBinding(name, value).moveInto(given.emplace_back()))
      return refuse(bindingError(name, std::move(error)));
  if (const auto file = invocation.files.read(request.file))
    written = data::parseTestInputs(**file, reply.diagnostics);
  llvm::append_range(language.conformances, written.conformances);
  return !hasErrors(reply.diagnostics);
}

bool Launcher::keep(llvm::Expected<std::unique_ptr<devices::Device>> opened) {
  llvm::Error error = std::move(opened).moveInto(device);
  return !error || refuse(std::move(error));
}

const data::Kernel* Launcher::load(ir::Module& module) {
  const data::Kernel* kernel = nullptr;
  if (llvm::Error error = device->load(module, language, invocation.loaded()->diagnostics).moveInto(kernel))
    refuse(std::move(error));
  return invocation.finish().status == 0 ? kernel : nullptr;
}

void Launcher::noteCompiled() {
  timing = {request.compiler == "slangc" ? "vulkan" : request.device,
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};
  timing.compiler = request.compiler;
}

void Launcher::fill(data::Binder& binder) const {
  if (request.fill >= 0)
    binder.fill(static_cast<uint32_t>(request.fill));
}

bool Launcher::bind(data::Binder& binder) {
  for (const auto [index, input] : llvm::enumerate(written.values))
    if (llvm::Error error = binder.bind(input, index, false))
      reply.diagnostics.push_back(
          {.code = data::badInput.code, .range = input.range, .message = llvm::toString(std::move(error))});
  for (const data::Input& input : given)
    if (llvm::Error error = binder.bind(input, SIZE_MAX, true))
      return refuse(bindingError(input.name, std::move(error)));
  return !hasErrors(reply.diagnostics);
}

bool Launcher::save(const data::Kernel& kernel, const data::Image& image, bool writes) {
  llvm::Error error = saveOutputs(saves, image, *kernel.layout, writes);
  return !error || refuse(std::move(error));
}

bool Launcher::launch(data::Image& image, devices::Groups groups) {
  invocation.progress({"running"});
  llvm::Expected<std::vector<double>> times = device->run(image, groups, std::max(request.repeat, 1U), request.drawing);
  if (!times) {
    const Place place = placeOfEntry();
    invocation.loaded()->diagnostics.push_back(
        {.code = crashed.code, .place = place, .message = llvm::toString(times.takeError())});
    return false;
  }

  llvm::sort(*times);
  timing.kernelMs = (*times)[times->size() / 2];
  return true;
}

bool Launcher::report(const data::Kernel& kernel, const data::Image& image, Diagnostics faults) {
  llvm::append_range(faults, device->findings);
  reply.log = data::logOf(kernel, image);
  if (!faults.empty())
    llvm::append_range(invocation.loaded()->diagnostics, faults);
  return invocation.finish().status == 0;
}

void Launcher::print(const data::Kernel& kernel, data::Image& image) {
  for (const std::string& name : llvm::make_first_range(request.saves))
    llvm::erase_if(image.outputs, [&](const data::Output& output) { return output.name == name; });
  reply.output = data::printOutputs(image, *kernel.layout, data::formatNamed(request.format), timing);
}

} // namespace patois::worker

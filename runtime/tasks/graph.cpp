// A graph's life, and what it says about its source.
#include "compiler/driver/loader.h"
#include "compiler/driver/messages.h"
#include "runtime/devices/names.h"
#include "runtime/tasks/state.h"

namespace patois::tasks {
namespace {

LanguageOptions languageOf(const Options& options) {
  LanguageOptions language;
  for (const std::string& folder : options.includeFolders)
    language.includeFolders.push_back(normalPath(folder));
  language.defines.assign(options.defines.begin(), options.defines.end());
  language.rowMajorMatrices = options.rowMajorMatrices;
  return language;
}

struct Environment {
  explicit Environment(const Options& options) : device(require(devices::open(options.device))) {}

  driver::DiskLoader disk;
  std::unique_ptr<devices::Device> device;
};

} // namespace

Graph::Graph(std::unique_ptr<State> state) : state(std::move(state)) {}

Graph::Graph(const Options& options) {
  const auto own = std::make_shared<Environment>(options);
  require(own->disk.loader.load({.file = normalPath(options.source)}, languageOf(options)));
  state = std::make_unique<State>(
      *own->disk.loader.loaded(), *own->device,
      autodiff::PlanOptions{.costs = devices::isGpu(options.device) ? autodiff::gpuCosts : autodiff::CostModel()});
  state->owned = own;
  state->requireCompiled();
}

Graph::~Graph() = default;

std::string Graph::warnings() const { return state->describe(Severity::Warning); }

std::string State::describe(Severity severity) const {
  return driver::linesOf(compilation.program, compilation.diagnostics, severity);
}

void State::requireCompiled() const {
  if (compilation.hasErrors())
    throw SourceError(describe(Severity::Error));
}

} // namespace patois::tasks

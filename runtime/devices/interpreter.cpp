#include "runtime/devices/interpreter.h"

#include "runtime/devices/flat_device.h"
#include "runtime/interpreter/sanitizer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include <chrono>
#include <map>

namespace patois::devices {

namespace {

using interpreter::Check;
using interpreter::Machine;
using interpreter::Segment;

constexpr flat::Options limits{.checkIndices = true, .mostThreadBytes = 256 << 20, .mostSharedBytes = 64 << 20};

class Interpreter final : public Device {
public:
  explicit Interpreter(InterpreterOptions given) : options(std::move(given)) {
    if (options.lanes != 0)
      waveSize = std::min(llvm::bit_floor(options.lanes), waveSize);
  }

  Target target() const override { return Target::Cpu; }
  std::string description() const override { return options.description; }
  DebugLevel marks() const override {
    return options.debugger ? DebugLevel::Variables : options.checks.empty() ? DebugLevel::None : DebugLevel::Lines;
  }

  llvm::Error upload(data::Image& given) override {
    image = &given;
    image->relocate(addressOf(Segment::Image));
    return llvm::Error::success();
  }
  llvm::Error download(uint64_t, uint64_t) override { return llvm::Error::success(); }
  llvm::Error update(uint64_t, uint64_t) override { return llvm::Error::success(); }

  llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend) override {
    const auto began = std::chrono::steady_clock::now();
    const auto elapsedMs = [&] {
      return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
    };

    bool hasEnded = !findings.empty();
    for (uint64_t i = 0; i < uint64_t{repeats} * launches.size() && !hasEnded; ++i) {
      const Launch& launch = launches[i % launches.size()];
      const Program& program = programs.at(launch.kernel);
      const InterpretedLaunch ready{program.code,  program.kernel, *image, addressOf(Segment::Image, launch.block),
                                    launch.groups, waveSize};

      const double start = elapsedMs();
      if (llvm::Error error = options.debugger ? options.debugger(ready) : runLaunch(ready, hasEnded))
        return error;
      if (timeline)
        timeline->push_back({static_cast<uint32_t>(i), 0, start, elapsedMs()});
    }
    return elapsedMs();
  }

private:
  struct Program {
    Program(const data::Kernel& kernel, flat::Kernel flattened) : kernel(kernel), code(std::move(flattened)) {}
    const data::Kernel& kernel;
    interpreter::Code code;
  };

  llvm::Error compile(ir::Module& module, const LanguageOptions& language, data::Kernel& kernel,
                      Diagnostics& diagnostics) override {
    flat::Options options = limits;
    options.countsWork = countsWork;
    flat::Kernel flattened = flattenInto(kernel, module, options, language, diagnostics);
    if (!hasErrors(diagnostics))
      programs.try_emplace(kernel.index, kernel, std::move(flattened));
    return llvm::Error::success();
  }

  llvm::Error runLaunch(const InterpretedLaunch& launch, bool& hasEnded) {
    Machine machine(launch.code, image->bytes, launch.block, waveSize);
    std::optional<interpreter::Sanitizer> sanitizer;
    if (!options.checks.empty())
      sanitizer.emplace(machine, *launch.kernel.module, *image, [&](const interpreter::Finding& finding) {
        if (!findings.empty() || !llvm::is_contained(options.checks, finding.diagnostic.code))
          return;
        findings.push_back(finding.diagnostic);
        machine.halt();
      });

    for (uint64_t i = 0; i < interpreter::productOf(launch.groups) && !hasEnded; ++i)
      hasEnded = !machine.runGroup(interpreter::unflattened(i, launch.groups));
    if (sanitizer && !hasEnded)
      sanitizer->checkOutputs(*launch.kernel.layout);

    if (!machine.fault || machine.fault->diagnostic.code != Machine::crashCode)
      return llvm::Error::success();
    if (!sanitizer)
      return llvm::createStringError(machine.fault->diagnostic.message);
    findings.push_back(machine.fault->diagnostic);
    return llvm::Error::success();
  }

  InterpreterOptions options;
  uint32_t waveSize = Machine::widestWave;
  std::map<size_t, Program> programs;
  data::Image* image = nullptr;
};

} // namespace

std::vector<uint32_t> allChecks() {
  return {codeOf(Check::Bounds), codeOf(Check::Race), codeOf(Check::NotFinite), codeOf(Check::NeverGiven),
          codeOf(Check::Barrier)};
}

std::unique_ptr<Device> openInterpreter(InterpreterOptions options) {
  return std::make_unique<Interpreter>(std::move(options));
}

} // namespace patois::devices

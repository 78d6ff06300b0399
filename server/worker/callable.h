// One function of the user's, compiled for the CPU so that `call` and `gradcheck` can give it numbers.
#pragma once

#include "compiler/probe/probe.h"
#include "runtime/devices/device.h"
#include "server/worker/commands.h"

namespace patois::worker {

using Numbers = std::vector<double>;

struct Question {
  probe::Action action = probe::Action::Evaluate;
  Numbers point;
  Numbers other;
};

class Callable {
public:
  /// With `widens`, it computes in `double` if it can. The error says why the function cannot be called.
  static llvm::Expected<std::unique_ptr<Callable>> compile(pipeline::Compilation& compilation, TermId function,
                                                           llvm::ArrayRef<probe::Action> actions,
                                                           autodiff::PlanOptions plan, bool widens);

  /// One answer for each. The error is what stopped the function.
  llvm::Expected<std::vector<Numbers>> ask(llvm::ArrayRef<Question> questions);

  /// The points that arguments from the command line stand for. An argument that holds several values gives one point
  /// for each, and the others are repeated.
  llvm::Expected<std::vector<Numbers>> pointsOf(llvm::ArrayRef<std::string> arguments) const;

  probe::Shape shape;
  bool isWide = false;
  /// The functions with custom derivatives that it reaches, itself included, innermost first.
  std::vector<TermId> rules;
  /// What it has printed.
  std::string log;

private:
  std::unique_ptr<specialize::Specialization> specialization;
  const data::Kernel* kernel = nullptr;
  std::unique_ptr<devices::Device> device;
};

} // namespace patois::worker

// A probe's kernel on a device, which answers questions about a function's values and derivatives.
#pragma once

#include "runtime/calls/domain.h"
#include "runtime/data/scalars.h"
#include "runtime/devices/device.h"

namespace patois::calls {

struct Question {
  probe::Action action = probe::Action::Evaluate;
  Numbers point;
  /// Tangents, laid out as a point; or seeds, laid out as the outputs.
  Numbers other;
};

/// What a kernel's instruments noted while it answered.
struct Observations {
  /// For each question, as `probe::nearnessName` has it.
  std::vector<Numbers> nearness;
  /// The sanitizer's, if that stopped the function.
  std::optional<Diagnostic> finding;
  /// Where the function stopped, and whether it did so itself, as a loop past its bound does.
  Place stoppedAt;
  bool hasTrapped = false;
};

class Callable {
public:
  /// The kernel is the device's last.
  Callable(std::unique_ptr<devices::Device> device, const data::Kernel& kernel, Scalar precision,
           probe::Instruments instruments = {})
      : precision(precision), instruments(std::move(instruments)), device(std::move(device)), kernel(kernel) {}

  /// One answer for each: gradients laid out as a point, anything else as the outputs. The error is what stopped the
  /// function.
  llvm::Expected<std::vector<Numbers>> ask(const Domain& domain, llvm::ArrayRef<Question> questions,
                                           Observations* seen = nullptr);

  /// The narrowest real that it computes in.
  const Scalar precision;
  const probe::Instruments instruments;
  /// What it has printed.
  std::string log;

private:
  /// Where the scalars of a region lie in the image.
  struct Placement {
    uint64_t offset = 0;
    uint64_t stride = 0;
    std::vector<data::PlacedScalar> element;

    uint64_t offsetOf(size_t index) const {
      return offset + index / element.size() * stride + element[index % element.size()].offset;
    }
    Scalar scalarAt(size_t index) const { return element[index % element.size()].scalar; }
  };
  class Launch;

  std::unique_ptr<devices::Device> device;
  const data::Kernel& kernel;
  std::vector<uint8_t> record;
};

} // namespace patois::calls

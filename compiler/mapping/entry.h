// The entry points through which a host calls a function once for each element of its arrays, or launches a derivative
// of a kernel.
#pragma once

#include "compiler/autodiff/session.h"
#include "compiler/mapping/streams.h"

namespace patois::mapping {

/// What one kernel does, and then where its parameters are.
struct Mapping {
  /// None for the function itself.
  std::optional<autodiff::Mode> mode;
  /// The axes of the threads.
  unsigned rank = 0;
  /// By input. A parameter with none of its arrays takes its default value.
  std::vector<Stream> inputs;
  /// Forwards, the inputs' tangents; backwards, the outputs' gradients.
  std::vector<Stream> seeds;
  /// By output: its value, or its tangent. Backwards, by input: its gradient.
  std::vector<Stream> answers;
  /// By parameter.
  std::vector<bool> takesDefault;
  std::vector<ir::GlobalId> sizes;
};

constexpr uint32_t threadsInGroup = 256;

/// Adds the entry point, whose threads lie along x, and the streams' parameters. False after an error in the code.
bool addMappedEntry(specialize::Specializer& specializer, ir::FunctionId function, const Signature& signature,
                    Mapping& mapping);

/// Adds an entry point as `Specializer::addEntryPoint` does, which calls the kernel's derivative. The error says why
/// that cannot stand for the kernel.
llvm::Error addDerivativeEntry(specialize::Specializer& specializer, TermId kernel, autodiff::Mode mode);

} // namespace patois::mapping

// The values that a user gives a function's inputs, before any type is known.
#pragma once

#include "compiler/probe/shape.h"

#include <llvm/Support/Error.h>

namespace patois::calls {

using Numbers = std::vector<double>;
using Extents = std::vector<uint64_t>;

constexpr uint64_t mostNumbers = uint64_t(1) << 26;

struct Values {
  enum Kind : uint8_t { Given, Random, DispatchThreadId, GroupThreadId, GroupId, GroupIndex };
  Kind kind = Given;
  Extents shape;
  Numbers numbers;
  /// From a file of reals, which no integer takes.
  bool areReal = false;
  bool areHalves = false;
  /// Of random ones. Without it they are drawn as unbound inputs are.
  std::optional<std::pair<double, double>> range;

  uint64_t count() const;
};

/// JSON numbers and lists, a `.npy` file, `zeros:4x3`, `random:4x3[:LOW:HIGH]`, or a system value's semantic.
llvm::Expected<Values> parseValues(llvm::StringRef text);

using Bindings = std::vector<std::pair<std::string, std::string>>;
/// Each field of a JSON object becomes a binding of its own.
Bindings withoutObjects(const Bindings& bindings);

/// How one function is called.
struct Setup {
  /// In order, `this` first; none, or one for each parameter that is not `out`.
  std::vector<std::string> arguments;
  /// By the name of a parameter, a global, or a part of one.
  Bindings bindings;
  /// The names of primal memory, and of the memory that holds its gradient.
  Bindings pairs;
  probe::Triple threads{1, 1, 1};
  /// Zeros for all the threads if they fit one group, else one thread.
  probe::Triple groupSize{};
  /// Lengthens the memory that is not bound.
  uint64_t scale = 1;
};

} // namespace patois::calls

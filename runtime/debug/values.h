// What the variables of a stopped thread hold, as trees of values that lie in the machine's memory.
#pragma once

#include "runtime/data/kernel.h"
#include "runtime/interpreter/machine.h"

#include <llvm/Support/Error.h>

namespace patois::debug {

using interpreter::Word;

struct Datum {
  flat::Held held;
  /// Of the module that the type is from.
  flat::Layouts* layouts = nullptr;
  Word address = 0;
  /// Of a row of a column-major matrix: the bytes between its elements.
  uint32_t stride = 0;

  const ir::TypeTable& types() const { return held.layout->types; }
  const ir::Type& type() const { return types()[held.type]; }
  /// From its address to the end of its last part.
  uint64_t span() const;
};

struct Variable {
  std::string name;
  /// As a user writes it.
  std::string type;
  Datum datum;
};

/// Valid while the thread stays where it is.
class Inspector {
public:
  Inspector(interpreter::Machine& machine, const interpreter::Thread& thread, const data::Kernel& kernel)
      : machine(machine), thread(thread), kernel(kernel) {}
  ~Inspector() { machine.memory(interpreter::Segment::Scratch) = {}; }
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  std::vector<Variable> localsOf(const interpreter::Scope& scope) { return shownBy(scope, false); }
  std::vector<Variable> derivativesOf(const interpreter::Scope& scope) { return shownBy(scope, true); }
  /// The parameters, statics and `groupshared` variables of the user's.
  std::vector<Variable> globals() const;

  /// These look through an interface value and a parameter block.
  uint64_t countParts(const Datum& datum) const;
  Variable partOf(const Datum& datum, uint64_t index) const;
  bool isList(const Datum& datum) const;
  /// On one short line.
  std::string textOf(const Datum& datum, unsigned depth = 0) const;

  /// A copy that lasts as long as this, of a value in another machine.
  Datum keep(Datum datum, const Inspector& holder);
  /// `from` is of the same source type, in the holder's machine.
  llvm::Error assign(const Datum& to, const Datum& from, const Inspector& holder);
  bool isSettable(const Datum& datum) const { return machine.bytesAt(datum.address, datum.span(), true); }

  interpreter::Machine& machine;
  const interpreter::Thread& thread;
  const data::Kernel& kernel;

private:
  /// The elements that a resource holds.
  struct Contents {
    Datum first;
    uint64_t stride = 0;
    uint64_t count = 0;
  };

  std::vector<Variable> shownBy(const interpreter::Scope& scope, bool derivatives);
  Word allocate(uint64_t bytes);
  void write(Word address, const uint8_t* bytes, uint64_t count);
  Word read(Word address, flat::Type type) const;
  std::optional<size_t> caseOf(const Datum& datum) const;
  Datum resolved(const Datum& datum) const;
  Contents contentsOf(const Datum& resource) const;
  llvm::Error assignCase(const Datum& to, const Datum& from, const Inspector& holder);

  /// Values that are in registers are laid out here.
  std::vector<uint8_t> scratch;
};

} // namespace patois::debug

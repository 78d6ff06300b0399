// Where a kernel's marks stand in the source.
#pragma once

#include "runtime/interpreter/machine.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::debug {

struct Position {
  const SourceFile* file = nullptr;
  LineColumn at;

  bool isOnLineOf(const Position& other) const { return file == other.file && at.line == other.at.line; }
};

class Lines {
public:
  Lines(const flat::Kernel& kernel, const PlaceResolver& places);

  Position of(Place place) const;
  const Position& of(const flat::Mark& mark) const { return positions[&mark - kernel.marks.data()]; }
  /// The line of the function's name.
  uint32_t startOf(const flat::Mark& mark) const { return firstLines[&mark - kernel.marks.data()]; }

  /// The first statement on or after that line, of the function that the line is in.
  std::optional<Position> statementAt(llvm::StringRef path, uint32_t line) const;
  /// The first statement of a function, which may be named without its type, its namespace or its arguments.
  std::optional<Position> statementOf(llvm::StringRef function) const;
  static bool isNamed(llvm::StringRef instance, llvm::StringRef name);

  /// Whether the thread has come to a line anew, and not only to a further statement on it.
  bool entersLine(const interpreter::Thread& thread) const;

private:
  std::optional<Position> firstStatement(llvm::function_ref<bool(const flat::Mark&)> isWanted) const;

  const flat::Kernel& kernel;
  const PlaceResolver& places;
  /// Both by mark.
  std::vector<Position> positions;
  std::vector<uint32_t> firstLines;
};

} // namespace patois::debug

// The meaning of each operation on scalars, in plain C++.
#pragma once

#include "runtime/interpreter/code.h"

#include <llvm/ADT/bit.h>

#include <cstring>

namespace patois::interpreter {

/// Wraps an integer, or the bits of a real, to the width of its type.
inline Word wrapped(flat::Type type, Word bits) {
  struct Shape {
    Word mask;
    Word sign;
  };
  static constexpr auto shapes = [] {
    std::array<Shape, static_cast<size_t>(flat::Type::Address) + 1> all{};
    for (size_t i = 0; i < all.size(); ++i) {
      const auto each = static_cast<flat::Type>(i);
      const Word top = Word(1) << (each == flat::Type::Bool ? 0 : 8 * bytesOf(each) - 1);
      all[i] = {top + (top - 1), isSigned(each) ? top : 0};
    }
    return all;
  }();

  const Shape& shape = shapes[static_cast<size_t>(type)];
  return ((bits & shape.mask) ^ shape.sign) - shape.sign;
}

inline float floatIn(Word word) { return llvm::bit_cast<float>(static_cast<uint32_t>(word)); }
inline Word wordOf(float value) { return llvm::bit_cast<uint32_t>(value); }

/// Of any real type.
double realIn(flat::Type type, Word word);
Word realWord(flat::Type type, double value);
bool isFinite(flat::Type type, Word word);

inline Word loadWord(flat::Type type, const uint8_t* bytes) {
  Word word = 0;
  bytesOf(type) == 4 ? std::memcpy(&word, bytes, 4) : std::memcpy(&word, bytes, bytesOf(type));
  return wrapped(type, word);
}
inline void storeWord(flat::Type type, Word word, uint8_t* bytes) {
  bytesOf(type) == 4 ? std::memcpy(bytes, &word, 4) : std::memcpy(bytes, &word, bytesOf(type));
}

/// The step's intrinsic, which is elementwise or a `BitCast`.
Word compute(const Step& step, Word a, Word b, Word c);
/// What the step's atomic operation leaves in memory.
Word update(const Step& step, Word before, Word b, Word c);

/// As a user would write it.
std::string textOf(flat::Type type, Word word);

} // namespace patois::interpreter

// What a value depends on: a set of strands, each from a part of a source to a part of the value.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <optional>

namespace patois::lint {

/// The fields that lead to a part of a value. Arrays and vectors add no step: their elements are not told apart.
struct Path {
  static constexpr uint8_t longest = 3;
  uint8_t length = 0;
  std::array<uint32_t, longest> fields{};

  bool startsWith(const Path& prefix) const;
  friend bool operator==(const Path&, const Path&) = default;
};

struct Strand {
  enum Origin : uint8_t {
    Parameter,
    /// A custom derivative, which keeps derivatives in memory.
    Rule,
    /// One of SlangPy's tensors that carry no gradient.
    PlainTensor,
  };
  enum State : uint8_t {
    /// The derivative comes along.
    Kept,
    /// It came along as far as `loss`.
    Lost,
    /// There was none to begin with.
    Plain,
  };

  Origin origin = Parameter;
  State state = Kept;
  /// It passes through a whole number, so its slope is zero.
  bool isStepped = false;
  /// It has been made the bits of an integer, which may become the same real again.
  bool isBits = false;
  /// The part at `at` is the part at `from`, field for field.
  bool isCopy = false;
  /// The index of the parameter, or of the instruction that reads the tensor.
  uint32_t source = 0;
  uint32_t loss = 0;
  Path from;
  Path at;
};

class Strands {
public:
  /// Each is true when it adds something.
  bool add(Strand strand);
  bool add(const Strands& others);

  /// Of one field, and of a struct that has this as that field.
  Strands field(uint32_t index) const;
  Strands asField(uint32_t index) const;
  /// Of a value that is computed from this one, and whose parts are therefore not this one's.
  Strands blended() const;
  /// Without those that end in that part.
  Strands without(const Path& part) const;
  /// Each as `change` leaves it, unless that gives false.
  template <typename Change>
  Strands changed(Change change) const {
    Strands result;
    for (Strand strand : all)
      if (change(strand))
        result.add(strand);
    return result;
  }

  bool has(Strand::State state) const;
  bool empty() const { return all.empty(); }
  auto begin() const { return all.begin(); }
  auto end() const { return all.end(); }

private:
  llvm::SmallVector<Strand, 1> all;
};

} // namespace patois::lint

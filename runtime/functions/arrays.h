// A host's arrays, which are used where they are.
#pragma once

#include "compiler/mapping/signature.h"

#include <stdexcept>

namespace patois::functions {

using mapping::Leaf;
using mapping::Shape;

class Failure : public std::runtime_error {
public:
  enum Kind : uint8_t {
    /// An argument is missing, or has the wrong type or device.
    Type,
    /// One has the wrong shape or strides.
    Value,
    /// The code has an error.
    Source,
    /// The request cannot be served, or the kernel failed.
    Other,
  };
  Failure(Kind kind, const llvm::Twine& message) : runtime_error(message.str()), kind(kind) {}
  Kind kind;
};

/// As the ordinal of a CUDA device.
constexpr int onHost = -1;

struct Array {
  void* data = nullptr;
  Scalar scalar = Scalar::Float;
  int device = onHost;
  Shape shape;
  /// In scalars.
  Shape strides;

  int64_t count() const;
  /// Whether its numbers lie in order, along the axes from that one on.
  bool isDenseFrom(size_t axis) const;
  /// Copies an array of the host's, number by number in order.
  void copyTo(llvm::function_ref<uint8_t*(int64_t index)> placeOf) const;
};

Array denseArray(Scalar scalar, Shape shape);

/// As NumPy spells them: `float32`, `(4, 3)`.
const char* dtypeName(Scalar scalar);
std::string shapeText(llvm::ArrayRef<int64_t> shape);

/// Each throws a `Failure` that names the leaf. `role` says what the array is to it, if not its value: "the gradient of
/// ".
[[noreturn]] void refuse(Failure::Kind kind, const Leaf& leaf, const llvm::Twine& why, llvm::StringRef role = "");
void requireScalar(const Array& array, Scalar scalar, const Leaf& leaf, llvm::StringRef role = "");
void requireDevice(const Array& array, int device, const Leaf& leaf, llvm::StringRef role = "");
/// Its last axes must be the leaf's. Gives the others.
llvm::ArrayRef<int64_t> leadingAxes(const Array& array, const Leaf& leaf, llvm::StringRef role = "");

} // namespace patois::functions

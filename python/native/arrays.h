// From Python's numbers and arrays to those of the runtime, and back.
#pragma once

#include "runtime/functions/call.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <forward_list>

namespace patois::python {

namespace nb = nanobind;

/// Keeps what it has imported alive.
class Importer {
public:
  /// A list with an item for each leaf, or an empty one. `None` is no array.
  functions::Arrays importAll(nb::handle values, llvm::ArrayRef<functions::Leaf> leaves, llvm::StringRef role = "");
  /// Of an array that was just allocated.
  void* addressOf(nb::handle array);

private:
  functions::Array import(nb::handle value, const functions::Leaf& leaf, llvm::StringRef role);
  functions::Array importNumber(nb::handle value, const functions::Leaf& leaf, llvm::StringRef role);

  llvm::SmallVector<nb::ndarray<nb::ro>, 8> arrays;
  std::forward_list<uint64_t> numbers;
};

nb::tuple tupleOf(llvm::ArrayRef<int64_t> shape);

/// On the model's CUDA device. It has only the methods of DLPack.
nb::object zerosOn(const std::shared_ptr<functions::Model>& model, Scalar scalar, const std::vector<size_t>& shape);

} // namespace patois::python

#include "python/native/arrays.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <cmath>

namespace patois::python {

using functions::Array;
using functions::Failure;
using functions::Leaf;
using functions::refuse;

namespace {

nb::dlpack::dtype dtypeOf(Scalar scalar) {
  using Code = nb::dlpack::dtype_code;
  const Code code = scalar == Scalar::Bool ? Code::Bool
                    : isReal(scalar)       ? Code::Float
                    : isSigned(scalar)     ? Code::Int
                                           : Code::UInt;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * data::bytesOf(scalar)), 1};
}

std::optional<Scalar> scalarOf(nb::dlpack::dtype dtype) {
  for (const int index : llvm::reverse(llvm::seq_inclusive(0, static_cast<int>(Scalar::Double))))
    if (dtypeOf(static_cast<Scalar>(index)) == dtype)
      return static_cast<Scalar>(index);
  return std::nullopt;
}

std::optional<int> deviceOf(const nb::ndarray<nb::ro>& array) {
  switch (array.device_type()) {
  case nb::device::cpu::value:
  case nb::device::cuda_host::value: return functions::onHost;
  case nb::device::cuda::value:
  case nb::device::cuda_managed::value: return array.device_id();
  default: return std::nullopt;
  }
}

/// False when it does not fit.
bool storeInteger(nb::handle value, Scalar scalar, uint64_t& bits) {
  int64_t number = 0;
  if (isSigned(scalar))
    return nb::try_cast(value, number, false) && llvm::isIntN(bitWidth(scalar), bits = number);
  return nb::try_cast(value, bits, false) && llvm::isUIntN(scalar == Scalar::Bool ? 1 : bitWidth(scalar), bits);
}

} // namespace

Array Importer::importNumber(nb::handle value, const Leaf& leaf, llvm::StringRef role) {
  uint64_t& bits = numbers.emplace_front();
  double real = 0;
  bool fits = true;
  if (isReal(leaf.scalar)) {
    fits = nb::try_cast(value, real) && !data::overflows(leaf.scalar, real);
    data::storeScalar(leaf.scalar, real, reinterpret_cast<uint8_t*>(&bits));
  } else if (PyFloat_Check(value.ptr())) {
    refuse(Failure::Type, leaf, llvm::Twine("takes ") + functions::dtypeName(leaf.scalar) + ", not a float", role);
  } else {
    fits = storeInteger(nb::int_(PyBool_Check(value.ptr()) ? nb::int_(value.is(Py_True) ? 1 : 0) : value), leaf.scalar,
                        bits);
  }

  if (!fits)
    refuse(Failure::Value, leaf, llvm::Twine("cannot hold ") + nb::repr(value).c_str(), role);
  return {.data = &bits, .scalar = leaf.scalar};
}

Array Importer::import(nb::handle value, const Leaf& leaf, llvm::StringRef role) {
  if (leaf.kind == Leaf::Unusable)
    refuse(Failure::Type, leaf, "is of a type that no array can stand for");
  if (leaf.kind == Leaf::Numbers && (PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr())))
    return importNumber(value, leaf, role);

  nb::ndarray<nb::ro>& held = arrays.emplace_back();
  if (nb::ndarray<> writable; leaf.isWritable && nb::try_cast(value, writable, false))
    held = nb::ndarray<nb::ro>(writable);
  else if (!nb::try_cast(value, held, false))
    refuse(Failure::Type, leaf, llvm::Twine("takes an array of numbers, not this ") + nb::inst_name(value).c_str(),
           role);
  else if (leaf.isWritable)
    refuse(Failure::Value, leaf, "may be written, and this array is read-only", role);

  const std::optional<Scalar> scalar = scalarOf(held.dtype());
  const std::optional<int> device = deviceOf(held);
  if (!scalar)
    refuse(Failure::Type, leaf, "is given numbers of a kind that Slang lacks", role);
  if (!device)
    refuse(Failure::Type, leaf, "is on a device that is neither the CPU nor CUDA", role);
  return {const_cast<void*>(held.data()), *scalar, *device,
          functions::Shape(llvm::ArrayRef(held.shape_ptr(), held.ndim())),
          functions::Shape(llvm::ArrayRef(held.stride_ptr(), held.ndim()))};
}

functions::Arrays Importer::importAll(nb::handle values, llvm::ArrayRef<Leaf> leaves, llvm::StringRef role) {
  functions::Arrays imported;
  for (const nb::handle value : nb::cast<nb::list>(values)) {
    if (imported.size() == leaves.size())
      throw std::length_error("more values than leaves");
    const Leaf& leaf = leaves[imported.size()];
    imported.push_back(value.is_none() ? std::nullopt : std::optional(import(value, leaf, role)));
  }
  return imported;
}

void* Importer::addressOf(nb::handle array) {
  return const_cast<void*>(arrays.emplace_back(nb::cast<nb::ndarray<nb::ro>>(array, false)).data());
}

nb::tuple tupleOf(llvm::ArrayRef<int64_t> shape) {
  nb::list sizes;
  for (const int64_t size : shape)
    sizes.append(size);
  return nb::tuple(sizes);
}

nb::object zerosOn(const std::shared_ptr<functions::Model>& model, Scalar scalar, const std::vector<size_t>& shape) {
  uint64_t bytes = data::bytesOf(scalar);
  for (const size_t size : shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);

  using Memory = std::shared_ptr<void>;
  void* address = model->allocate(bytes);
  const nb::capsule owner(new Memory(address, [model](void* own) { model->release(own); }),
                          [](void* memory) noexcept { delete static_cast<Memory*>(memory); });
  return nb::cast(nb::ndarray<nb::array_api>(address, shape.size(), shape.data(), owner, nullptr, dtypeOf(scalar),
                                             nb::device::cuda::value, model->settings.device));
}

} // namespace patois::python

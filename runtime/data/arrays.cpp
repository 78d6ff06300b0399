#include "runtime/data/arrays.h"

#include "runtime/data/mesh.h"
#include "runtime/data/outputs.h"
#include "runtime/data/picture.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace patois::data {

using llvm::createStringError;
using llvm::Error;

uint64_t productOf(llvm::ArrayRef<uint64_t> sizes) {
  uint64_t product = 1;
  for (const uint64_t size : sizes)
    product = llvm::SaturatingMultiply(product, size);
  return product;
}

std::string shapeText(llvm::ArrayRef<uint64_t> shape) {
  return llvm::formatv("[{0}]", llvm::make_range(shape.begin(), shape.end()));
}

bool isArrayFile(llvm::StringRef path) { return path.ends_with_insensitive(".npy") || isPicture(path) || isMesh(path); }

Input inputOf(Array array) { return {.kind = Input::Numbers, .array = std::make_shared<Array>(std::move(array))}; }

std::optional<Input> stacked(const Input& list) {
  if (list.kind == Input::Number)
    return inputOf({.numbers = {list.real.value_or(static_cast<double>(list.integer.value_or(0)))}});
  if (list.kind == Input::Numbers && list.type != Input::zeros)
    return list;
  if (list.kind != Input::List || list.items.empty())
    return std::nullopt;

  std::optional<Input> first;
  std::vector<double> numbers;
  for (const Input& item : list.items) {
    const std::optional<Input> part = item.name.empty() ? stacked(item) : std::nullopt;
    first = first ? first : part;
    if (!part || !first || part->type != first->type || part->array->shape != first->array->shape ||
        part->array->scalar != first->array->scalar)
      return std::nullopt;
    llvm::append_range(numbers, part->array->numbers);
  }
  if (!first)
    return std::nullopt;

  std::vector<uint64_t> shape{list.items.size()};
  llvm::append_range(shape, first->array->shape);
  Input whole = inputOf({std::move(shape), std::move(numbers), first->array->scalar});
  whole.type = first->type;
  whole.isOutput = list.isOutput;
  whole.options = list.options;
  return whole;
}

llvm::Expected<Input> readArrayFile(llvm::StringRef path) {
  llvm::Expected<Array> array = isPicture(path) ? readPicture(path) : isMesh(path) ? readMesh(path) : readNpy(path);
  if (!array)
    return array.takeError();
  Input input = inputOf(std::move(*array));
  input.type = isPicture(path) ? Input::picture : isMesh(path) ? Input::mesh : "";
  return input;
}

std::vector<double> loadElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<uint8_t> bytes) {
  const uint64_t stride = layout.strideOf(element, ir::AddressSpace::Device);
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, element);
  std::vector<double> numbers;
  for (uint64_t start = 0; stride != 0 && start + stride <= bytes.size(); start += stride)
    for (const auto& [scalar, offset] : scalars)
      numbers.push_back(loadScalar(scalar, &bytes[start + offset]));
  return numbers;
}

Error storeElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<double> numbers,
                    llvm::MutableArrayRef<uint8_t> bytes) {
  const uint64_t stride = std::max<uint64_t>(layout.strideOf(element, ir::AddressSpace::Device), 1);
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, element);
  if (numbers.size() != bytes.size() / stride * scalars.size())
    return createStringError(
        llvm::formatv("it takes {0} numbers, not {1}", bytes.size() / stride * scalars.size(), numbers.size()));
  // From here on a double cannot tell one integer from the next.
  constexpr double inexact = 0x1p53;
  for (const auto [index, number] : llvm::enumerate(numbers)) {
    const auto [scalar, offset] = scalars[index % scalars.size()];
    uint8_t* place = &bytes[index / scalars.size() * stride + offset];
    storeScalar(scalar, number, place);
    const double held = loadScalar(scalar, place);
    const bool fits = isReal(scalar) ? std::isfinite(held) || !std::isfinite(number)
                                     : held == number && std::abs(number) < (scalar == Scalar::Bool ? 2 : inexact);
    if (!fits)
      return createStringError(llvm::formatv("number {0} is {1}, which cannot be read as '{2}'", index,
                                             numberText(Scalar::Double, number), scalarName(scalar)));
  }
  return Error::success();
}

} // namespace patois::data

#include "runtime/data/arrays.h"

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

bool isArrayFile(llvm::StringRef path) { return path.ends_with_insensitive(".npy") || isPicture(path); }

Input inputOf(Array array) { return {.kind = Input::Numbers, .array = std::make_shared<Array>(std::move(array))}; }

llvm::Expected<Input> readArrayFile(llvm::StringRef path) {
  llvm::Expected<Array> array = isPicture(path) ? readPicture(path) : readNpy(path);
  if (!array)
    return array.takeError();
  Input input = inputOf(std::move(*array));
  input.type = isPicture(path) ? Input::picture : "";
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

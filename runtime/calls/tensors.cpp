#include "runtime/calls/tensors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace patois::calls {

namespace {

/// The leaves of a field beside the memory.
std::vector<size_t> siblings(const probe::Shape& shape, const probe::Memory& memory, llvm::StringRef field) {
  std::vector<size_t> found;
  llvm::StringRef tensor = memory.name;
  if (tensor.consume_back("._data"))
    for (const auto [index, leaf] : llvm::enumerate(shape.inputs))
      if (llvm::StringRef rest = leaf.name; rest.consume_front(tensor) && rest.split('[').first == field)
        found.push_back(index);
  return found;
}

} // namespace

std::string publicNameOf(const probe::Memory& memory) {
  llvm::StringRef name = memory.name;
  if (name.consume_back("._data"))
    name.consume_back("._primal");
  return name.str();
}

std::optional<size_t> tensorRankOf(const probe::Shape& shape, const probe::Memory& memory) {
  if (siblings(shape, memory, "._offset").empty())
    return std::nullopt;
  return siblings(shape, memory, "._shape").size();
}

std::vector<std::pair<size_t, double>> tensorFields(const probe::Shape& shape, const probe::Memory& memory,
                                                    const Extents& extents, uint64_t elementBytes) {
  std::vector<std::pair<size_t, double>> fields;
  const std::vector<size_t> sizes = siblings(shape, memory, "._shape");
  const std::vector<size_t> strides = siblings(shape, memory, "._strides");
  uint64_t stride = 1;
  for (size_t axis = std::min({sizes.size(), strides.size(), extents.size()}); axis-- > 0; stride *= extents[axis]) {
    fields.emplace_back(sizes[axis], extents[axis]);
    fields.emplace_back(strides[axis], stride);
  }
  for (const size_t leaf : siblings(shape, memory, "._offset"))
    fields.emplace_back(leaf, 0);
  for (const size_t leaf : siblings(shape, memory, "._element_byte_stride"))
    fields.emplace_back(leaf, elementBytes);
  return fields;
}

std::optional<std::string> tensorForInterface(llvm::StringRef type) {
  if (!llvm::Regex("^I(R?W)?(Diff)?Tensor<").match(type))
    return std::nullopt;
  return type.drop_front().str();
}

} // namespace patois::calls

#include "compiler/targets/flat/cells.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flat {

using ir::AddressSpace;
using ir::TypeId;
using ir::TypeKind;

Cell Cells::scalarAt(uint64_t offset, TypeId scalar) {
  const Type type = typeOf(layout.types[scalar].scalar);
  return {offset, type, type == Type::Bool ? unsignedType(sizeOf(scalar)) : type};
}

llvm::ArrayRef<Cell> Cells::of(TypeId id) {
  const auto [entry, isNew] = known.try_emplace(id);
  std::vector<Cell>& cells = entry->second;
  if (!isNew)
    return cells;

  const ir::Type& type = layout.types[id];
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Term: break;
  case TypeKind::Scalar: cells.push_back(scalarAt(0, id)); break;
  case TypeKind::String: cells.push_back({0, Type::UInt32}); break;
  case TypeKind::Array: cells.push_back({.type = Type::ThreadAddress, .array = id}); break;
  case TypeKind::Pointer:
    cells.push_back({0, type.space == AddressSpace::Thread ? Type::ThreadAddress : Type::Address});
    break;
  case TypeKind::Resource:
    cells.push_back({0, Type::Address});
    if (!layout::isBlock(type))
      cells.push_back({layout::addressBytes, Type::UInt64});
    break;
  case TypeKind::Vector:
    for (uint64_t i = 0; i < type.count; ++i)
      cells.push_back(scalarAt(i * sizeOf(type.element), type.element));
    break;
  case TypeKind::Matrix: {
    const layout::MatrixStrides strides = stridesOf(id);
    const ir::Type& line = layout.types[type.element];
    for (uint64_t row = 0; row < type.count; ++row)
      for (uint64_t column = 0; column < line.count; ++column)
        cells.push_back(scalarAt(row * strides.row + column * strides.column, line.element));
    break;
  }
  case TypeKind::Struct:
    for (size_t i = 0; i < type.fields.size(); ++i) {
      const int64_t offset = offsetOf(id, i);
      for (const Cell& cell : of(type.fields[i].type))
        cells.emplace_back(cell).offset += offset;
    }
    break;
  case TypeKind::Union:
    cells.push_back(space == AddressSpace::Device
                        ? Cell{.offset = layout::conformanceIdOffset, .type = Type::UInt32, .tagOf = id}
                        : Cell{0, Type::UInt32});
    for (uint64_t i = 0, count = layout.payloadWords(id); i < count; ++i)
      cells.push_back({layout::Layout::payloadOffset(space) + 4 * i, Type::UInt32});
    break;
  }
  return cells;
}

unsigned Cells::commonWidth(TypeId type) {
  unsigned common = 0;
  for (const Cell& cell : of(type)) {
    const unsigned width = cell.array ? commonWidth(layout.types[cell.array].element) : bytesOf(cell.stored);
    if (width == 0 || cell.tagOf || (common != 0 && width != common))
      return 0;
    common = width;
  }
  return common;
}

bool Cells::agreesWith(Cells& other, TypeId type) {
  if (this == &other)
    return true;
  return strideOf(type) == other.strideOf(type) &&
         llvm::all_of(llvm::zip(of(type), other.of(type)), [&](const auto& pair) {
           const auto& [here, there] = pair;
           return here.offset == there.offset && here.stored == there.stored &&
                  (!here.array || agreesWith(other, layout.types[here.array].element));
         });
}

} // namespace patois::flat

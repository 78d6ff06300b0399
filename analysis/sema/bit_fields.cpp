#include "analysis/sema/bit_fields.h"

namespace patois::sema {

std::optional<unsigned> declaredWidth(const Decl& field, const syntax::Unit& unit) {
  const syntax::Tree& tree = unit.tree(field.place.tree);
  const bool isWritten = !field.has(Trait::Synthesized) && tree[field.place.node].kind == syntax::Kind::Variable;
  const NodeId width = isWritten ? tree.child(field.place.node, syntax::Extra) : NodeId();
  return width ? std::optional<unsigned>(tree[width].value) : std::nullopt;
}

void packBitFields(llvm::MutableArrayRef<std::optional<BitField>> fields, bool isMsvcStyle) {
  for (size_t first = 0, end = 0; first < fields.size(); first = std::max(end, first + 1)) {
    unsigned used = 0;
    unsigned room = 0;
    for (end = first; end < fields.size(); ++end) {
      std::optional<BitField>& field = fields[end];
      if (!field || field->width == 0 || used + field->width > std::max(room, field->typeWidth) ||
          (isMsvcStyle && room != 0 && room != field->typeWidth))
        break;
      field->offset = used;
      used += field->width;
      room = std::max(room, field->typeWidth);
    }
    const Scalar storage = room <= 8    ? Scalar::UInt8
                           : room <= 16 ? Scalar::UInt16
                           : room <= 32 ? Scalar::UInt32
                                        : Scalar::UInt64;
    for (std::optional<BitField>& field : fields.slice(first, end - first)) {
      if (field) {
        field->holder = first;
        field->storage = storage;
        if (isMsvcStyle)
          field->offset = room - field->offset - field->width;
      }
    }
  }
}

} // namespace patois::sema

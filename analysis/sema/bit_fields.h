// How a struct's bit fields share integers.
#pragma once

#include "analysis/syntax/unit.h"
#include "analysis/types/decl.h"

namespace patois::sema {

struct BitField {
  unsigned width = 0;
  /// The width of its declared type.
  unsigned typeWidth = 0;
  /// Set by `packBitFields`: the first field of those that share an integer, that integer, and the lowest bit in it.
  size_t holder = 0;
  Scalar storage = Scalar::UInt8;
  unsigned offset = 0;
};

/// The width that a field is declared with, if any. `unit` is that of its place.
std::optional<unsigned> declaredWidth(const Decl& field, const syntax::Unit& unit);

/// Takes one entry for each field of a struct. Neighbours fill an integer as wide as the widest of their types, from
/// its lowest bit up. A field of width 0 ends that integer. In MSVC's style they fill it from the highest bit down, and
/// a type of another width ends it too.
void packBitFields(llvm::MutableArrayRef<std::optional<BitField>> fields, bool isMsvcStyle);

} // namespace patois::sema

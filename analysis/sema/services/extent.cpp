#include "analysis/sema/services/extent.h"

#include "analysis/sema/bit_fields.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

/// Far enough from overflow that two may be added.
constexpr int64_t largestSize = int64_t{1} << 60;

class Measurer {
public:
  Measurer(Context& cx, TermId layout)
      : cx(cx), hasByteBools(layout && layout == libraryType(cx, "ScalarDataLayout")),
        alignsVectors(layout && layout == libraryType(cx, "Std430DataLayout")) {}

  std::optional<Extent> of(TermId type) {
    if (const auto found = known.find(type); found != known.end())
      return found->second;
    if (depth > maxTermDepth)
      return std::nullopt;
    const llvm::SaveAndRestore nested(depth, depth + 1);
    const std::optional<Extent> extent = measure(type);
    return known[type] = extent;
  }

private:
  std::optional<Extent> measure(TermId type) {
    const Term& term = cx[type];
    switch (builtinOf(cx, type)) {
    case Builtin::Void: return Extent{};
    case Builtin::Scalar: {
      const Scalar scalar = cx[term.decl].scalar;
      const int64_t bytes = scalar == Scalar::Bool && hasByteBools ? 1 : bitWidth(scalar) / 8;
      return Extent{bytes, bytes};
    }
    case Builtin::NullPointer:
    case Builtin::Pointer: return Extent{8, 8};
    case Builtin::Vector: return vectorOf(term.args[1], term.args[0]);
    case Builtin::Array: return repeat(term.args[1], of(term.args[0]));
    case Builtin::Matrix:
      // Under std430 it depends on the order of the elements, which the type does not say.
      return alignsVectors ? std::nullopt : repeat(term.args[1], vectorOf(term.args[2], term.args[0]));
    case Builtin::Tuple: {
      const Term& elements = cx[term.args[0]];
      return elements.kind == TermKind::Pack ? join(elements.args) : std::nullopt;
    }
    case Builtin::Opaque: {
      const auto fields = fieldsOf(cx, type);
      return fields.size() == 1 ? of(typeOf(cx, fields[0])) : std::nullopt;
    }
    case Builtin::Block:
    case Builtin::String: return std::nullopt;
    default:
      if (isKind(cx, type, DeclKind::Enum))
        return of(typeOf(cx, type));
      if (!isKind(cx, type, DeclKind::Struct) || cx[term.decl].has(Trait::Extern))
        return std::nullopt;
      // A base that is not found may have had fields.
      if (llvm::any_of(basesOf(cx, term.decl), [&](TermId base) { return cx[base].hasError; }))
        return std::nullopt;
      return join(storedTypes(type));
    }
  }

  /// Of a struct's fields. The first bit field of a run stores them all.
  Terms storedTypes(TermId structure) {
    Terms types;
    llvm::SmallVector<std::optional<BitField>, 8> bitFields;
    for (const TermId field : fieldsOf(cx, structure)) {
      const Decl& decl = cx[cx[field].decl];
      types.push_back(typeOf(cx, field));
      const auto width = decl.place ? declaredWidth(decl, *cx.units[decl.place.unit].syntax) : std::nullopt;
      const auto extent = width ? of(types.back()) : std::nullopt;
      bitFields.push_back(width && extent ? std::optional(BitField{*width, static_cast<unsigned>(8 * extent->size)})
                                          : std::nullopt);
    }
    packBitFields(bitFields, cx.options.msvcBitFields);
    for (const auto [index, field] : llvm::enumerate(bitFields))
      if (field)
        types[index] =
            field->width != 0 && field->holder == index ? scalarType(cx, field->storage) : libraryType(cx, "void");
    return types;
  }

  std::optional<Extent> vectorOf(TermId count, TermId element) {
    std::optional<Extent> extent = repeat(count, of(element));
    if (extent && alignsVectors)
      extent->alignment = static_cast<int64_t>(llvm::PowerOf2Ceil(extent->size));
    return extent;
  }

  std::optional<Extent> repeat(TermId count, std::optional<Extent> element) const {
    const auto length = integerOf(cx, count);
    if (!element || !length || length == unsizedLength || *length < 0)
      return std::nullopt;
    const auto stride = static_cast<int64_t>(llvm::alignTo(element->size, element->alignment));
    if (stride != 0 && *length > largestSize / stride)
      return std::nullopt;
    return Extent{*length == 0 ? 0 : (*length - 1) * stride + element->size, element->alignment};
  }

  std::optional<Extent> join(ArrayRef<TermId> parts) {
    Extent whole;
    for (const TermId part : parts) {
      const std::optional<Extent> extent = of(part);
      if (!extent || whole.size + extent->size > largestSize)
        return std::nullopt;
      whole = {static_cast<int64_t>(llvm::alignTo(whole.size, extent->alignment)) + extent->size,
               std::max(whole.alignment, extent->alignment)};
    }
    return whole;
  }

  Context& cx;
  bool hasByteBools;
  bool alignsVectors;
  llvm::DenseMap<TermId, std::optional<Extent>> known;
  unsigned depth = 0;
};

} // namespace

bool canMeasureUnder(Context& cx, TermId layout) {
  return llvm::any_of(std::array{"DefaultDataLayout", "ScalarDataLayout", "Std430DataLayout"},
                      [&](const char* name) { return layout == libraryType(cx, name); });
}

std::optional<Extent> extentOf(Context& cx, TermId type, TermId layout) {
  return !layout || canMeasureUnder(cx, layout) ? Measurer(cx, layout).of(type) : std::nullopt;
}

} // namespace patois::sema

// Converts between the types that generic ones turn out to be.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/constants.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using transforms::normalized;

ValueId Instantiator::convertScalar(ValueId value, Scalar to) {
  const ir::Type& from = shapeOf(value);
  if (from.kind == TypeKind::Scalar && from.scalar == to)
    return value;
  if (const auto known = ir::constantOf(out.function, value); known && from.kind == TypeKind::Scalar) {
    if (!isReal(from.scalar) && !isReal(to))
      return out.integer(to, normalized({to, normalized({from.scalar, *known})}));
    if (from.scalar != Scalar::UInt64 && from.scalar != Scalar::Half && to >= Scalar::Float) {
      const double real =
          isReal(from.scalar) ? llvm::bit_cast<double>(*known) : static_cast<double>(normalized({from.scalar, *known}));
      return out.real(to, to == Scalar::Float ? static_cast<float>(real) : real);
    }
  }
  return out.intrinsic(types.scalar(to), Intrinsic::Convert, {value});
}

/// A vector of vectors or of the library's small reals is an array. None when neither side is one, or such a real.
ValueId Instantiator::convertOddVector(ValueId value, TypeId to) {
  const auto isSmallReal = [&](TypeId id) {
    return types[id].kind == TypeKind::Struct && map.termOf(id) &&
           program.builtinOf(map.termOf(id)) == Builtin::Opaque &&
           llvm::is_contained({"BFloat16", "FloatE4M3", "FloatE5M2"}, types[id].name);
  };
  const auto isOdd = [&](const ir::Type& type) {
    return type.kind == TypeKind::Array && (isSmallReal(type.element) || types[type.element].kind == TypeKind::Vector);
  };
  const ir::Type& from = shapeOf(value);
  const ir::Type& type = types[to];
  if (isOdd(from) || isOdd(type)) {
    if (!type.element || (from.element && from.count < type.count))
      return {};
    Values parts;
    for (uint32_t i = 0; i < type.count; ++i)
      parts.push_back(convert(from.element ? part(value, i) : value, type.element));
    return out.emit(to, Op::Construct, parts);
  }
  if ((!isSmallReal(to) && !isSmallReal(typeOf(value))) || from.element || type.element)
    return {};
  const auto isWhole = [](const ir::Type& each) { return each.kind == TypeKind::Scalar && !isReal(each.scalar); };
  if (isWhole(from) || isWhole(type))
    return convert(convert(value, types.scalar(Scalar::Float)), to);
  return out.call(to, parent.libraryFunction("__coopCast", {to, typeOf(value)}), {value});
}

ValueId Instantiator::convert(ValueId value, TypeId to) {
  const ir::Type& from = shapeOf(value);
  const ir::Type& type = types[to];
  if (typeOf(value) == to || (from.kind == TypeKind::Array && type.kind == TypeKind::Array && type.count == 0))
    return value;
  if (from.kind == TypeKind::Pointer && type.kind == TypeKind::Pointer)
    return out.intrinsic(to, Intrinsic::BitCast, {value});
  if ((from.kind == TypeKind::Pointer && type.kind == TypeKind::Scalar) ||
      (from.kind == TypeKind::Scalar && type.kind == TypeKind::Pointer))
    return out.intrinsic(to, Intrinsic::Convert, {value});
  if (const ValueId converted = convertOddVector(value, to))
    return converted;
  if (!isNumeric(from) || !isNumeric(type))
    return coerce(value, to);
  if (from.kind == TypeKind::Scalar) {
    const ValueId scalar = convertScalar(value, type.scalar);
    return type.kind == TypeKind::Scalar ? scalar : out.emit(to, Op::Splat, {scalar});
  }
  if (from.kind == type.kind && from.count == type.count && types[from.element].count == types[type.element].count &&
      from.scalar != type.scalar)
    return out.intrinsic(to, Intrinsic::Convert, {value});

  Values parts;
  if (from.kind == TypeKind::Matrix && type.kind == TypeKind::Matrix && from.count >= type.count &&
      types[from.element].count >= types[type.element].count) {
    for (size_t row = 0; row < type.count; ++row)
      parts.push_back(convert(part(value, row), type.element));
    return out.emit(to, Op::Construct, parts);
  }
  appendScalars(value, parts);
  return parts.size() == 1 || type.kind == TypeKind::Scalar ? convert(parts[0], to) : construct(parts, to);
}

ValueId Instantiator::coerce(ValueId value, TypeId to, const Case* within) {
  const ir::Type& from = shapeOf(value);
  const ir::Type& type = types[to];
  if (typeOf(value) == to)
    return value;
  const auto isSplit = [&](TypeId id) { return within && map.unionOf(id) && map.unionOf(id)->root == within->root; };
  const auto index = static_cast<int64_t>(within ? within->index : 0);
  if (isSplit(typeOf(value)))
    return coerce(out.emit(from.fields[index].type, Op::Unwrap, {value}, {index}), to, within);
  if (isSplit(to))
    return out.emit(to, Op::Wrap, {coerce(value, type.fields[index].type)}, {index});
  if ((isNumeric(from) && isNumeric(type)) || (from.kind == TypeKind::Pointer && type.kind == TypeKind::Pointer))
    return convert(value, to);
  if (from.kind == TypeKind::Resource && type.kind == TypeKind::Resource && from.element == type.element)
    return out.intrinsic(to, Intrinsic::BitCast, {value});
  if (map.functionOf(typeOf(value)))
    return refuse("keeping a function in a variable", to);
  const bool isAggregate = from.kind == TypeKind::Struct || from.kind == TypeKind::Array;
  if (from.kind != type.kind || !isAggregate || ir::elementCount(from) != ir::elementCount(type))
    return refuse("converting '" + ir::typeName(types, typeOf(value)) + "' to '" + ir::typeName(types, to) + "'", to);
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(type); ++i)
    parts.push_back(coerce(part(value, i), ir::elementType(type, i), within));
  return out.emit(to, Op::Construct, parts);
}

} // namespace patois::specialize

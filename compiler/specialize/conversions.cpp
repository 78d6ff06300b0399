// Operations whose meaning depends on the shapes that generic types turn out to have.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/specialize/instantiator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr Message<std::string> assertionFails{41400, "a static assertion fails: {0}"};

bool isNumeric(const ir::Type& type) { return type.kind >= TypeKind::Scalar && type.kind <= TypeKind::Matrix; }

int64_t wrapTo(Scalar scalar, int64_t value) {
  if (scalar == Scalar::Bool)
    return value != 0 ? 1 : 0;
  return isSigned(scalar) ? llvm::SignExtend64(value, bitWidth(scalar))
                          : static_cast<int64_t>(value & llvm::maskTrailingOnes<uint64_t>(bitWidth(scalar)));
}

} // namespace

ValueId Instantiator::refuse(const std::string& what, TypeId result) {
  parent.unsupported(what);
  return out.zero(result);
}

/// A field or element of a value, or its address from the address of the whole.
ValueId Instantiator::part(ValueId aggregate, size_t index) {
  const ir::Type& type = shapeOf(aggregate);
  const auto number = static_cast<int64_t>(index);
  if (type.kind != TypeKind::Pointer)
    return out.extract(aggregate, number);
  return out.emit(types.pointer(types[type.element].fields[index].type, type.space), Op::FieldAddress, {aggregate},
                  {number});
}

ValueId Instantiator::intrinsic(Intrinsic which, Values operands, TypeId result) {
  if (which == Intrinsic::Convert)
    return convert(operands[0], result);
  if (which == Intrinsic::StaticAssert) {
    staticAssert(operands[0], operands[1]);
    return {};
  }
  const bool onPointers =
      llvm::any_of(operands, [&](ValueId operand) { return shapeOf(operand).kind == TypeKind::Pointer; });
  if (ir::infoOf(which).effect != ir::Effect::Elementwise || (onPointers && which == Intrinsic::Select))
    return out.intrinsic(result, which, operands);
  if (onPointers && types[result].kind == TypeKind::Pointer) {
    if (shapeOf(operands[0]).kind != TypeKind::Pointer)
      std::swap(operands[0], operands[1]);
    ValueId count = convertScalar(operands[1], Scalar::Int64);
    if (which == Intrinsic::Subtract)
      count = out.intrinsic(typeOf(count), Intrinsic::Negate, {count});
    return out.intrinsic(result, Intrinsic::PointerOffset, {operands[0], count});
  }
  const llvm::MutableArrayRef<ValueId> alike =
      llvm::MutableArrayRef(operands).drop_front(which == Intrinsic::Select ? 1 : 0);
  TypeId shape = typeOf(alike[0]);
  for (const ValueId operand : alike)
    if (types[shape].kind == TypeKind::Scalar && shapeOf(operand).kind != TypeKind::Scalar)
      shape = typeOf(operand);
  for (ValueId& operand : alike)
    operand = onPointers ? convertScalar(operand, Scalar::UInt64) : coerce(operand, shape);
  if (const ValueId folded = fold(which, operands, result))
    return folded;
  return out.intrinsic(result, which, operands);
}

/// A condition that only later passes could decide is checked when the kernel runs.
void Instantiator::staticAssert(ValueId condition, ValueId message) {
  const ir::Inst* literal = ir::definedBy(out.function, message, Op::Constant);
  const std::string text = fillMessage(assertionFails.format, {literal ? literal->text.str() : ""});
  if (const auto known = ir::constantOf(out.function, condition)) {
    if (*known == 0)
      parent.diagnostics.push_back({.code = assertionFails.code, .place = parent.origin, .message = text});
    return;
  }
  const ir::BlockId outer = out.block;
  const ir::InstId choice = out.control(Op::If, {condition}, 2);
  out.block = out.function.insts[choice].blocks[0];
  out.exit(choice);
  out.block = out.function.insts[choice].blocks[1];
  out.append({.op = Op::Trap, .text = Name(text)});
  out.block = outer;
}

/// Enough to decide conditions on generic arguments, whose other side must not be specialised.
ValueId Instantiator::fold(Intrinsic which, const Values& operands, TypeId result) {
  llvm::SmallVector<int64_t, 2> known;
  for (const ValueId operand : operands) {
    const auto value = ir::constantOf(out.function, operand);
    if (!value || isReal(shapeOf(operand).scalar) || shapeOf(operand).scalar == Scalar::UInt64)
      return {};
    known.push_back(wrapTo(shapeOf(operand).scalar, *value));
  }
  const auto give = [&](uint64_t value) {
    return out.integer(types[result].scalar, wrapTo(types[result].scalar, static_cast<int64_t>(value)));
  };
  const auto holds = [&](bool condition) { return give(condition ? 1 : 0); };
  switch (which) {
  case Intrinsic::Add: return give(static_cast<uint64_t>(known[0]) + known[1]);
  case Intrinsic::Subtract: return give(static_cast<uint64_t>(known[0]) - known[1]);
  case Intrinsic::Not: return holds(known[0] == 0);
  case Intrinsic::Less: return holds(known[0] < known[1]);
  case Intrinsic::Greater: return holds(known[0] > known[1]);
  case Intrinsic::LessEqual: return holds(known[0] <= known[1]);
  case Intrinsic::GreaterEqual: return holds(known[0] >= known[1]);
  case Intrinsic::Equal: return holds(known[0] == known[1]);
  case Intrinsic::NotEqual: return holds(known[0] != known[1]);
  default: return {};
  }
}

ValueId Instantiator::convertScalar(ValueId value, Scalar to) {
  const ir::Type& from = shapeOf(value);
  if (from.kind == TypeKind::Scalar && from.scalar == to)
    return value;
  if (const auto known = ir::constantOf(out.function, value); known && from.kind == TypeKind::Scalar) {
    if (!isReal(from.scalar) && !isReal(to))
      return out.integer(to, wrapTo(to, wrapTo(from.scalar, *known)));
    if (from.scalar != Scalar::UInt64 && from.scalar != Scalar::Half && to >= Scalar::Float) {
      const double real =
          isReal(from.scalar) ? llvm::bit_cast<double>(*known) : static_cast<double>(wrapTo(from.scalar, *known));
      return out.real(to, to == Scalar::Float ? static_cast<float>(real) : real);
    }
  }
  return out.intrinsic(types.scalar(to), Intrinsic::Convert, {value});
}

void Instantiator::appendScalars(ValueId value, Values& scalars) {
  if (shapeOf(value).kind == TypeKind::Scalar)
    return scalars.push_back(value);
  for (size_t i = 0; i < ir::elementCount(shapeOf(value)); ++i)
    appendScalars(part(value, i), scalars);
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

ValueId Instantiator::readBits(ValueId structure, const sema::BitField& field, TypeId type) {
  if (field.width == 0)
    return out.zero(type);
  // Up to the top and down again, which extends the sign if there is one.
  const Scalar wide = isSigned(types[type].scalar) ? Scalar::Int64 : Scalar::UInt64;
  ValueId bits = convertScalar(part(structure, field.holder), wide);
  bits = out.intrinsic(typeOf(bits), Intrinsic::ShiftLeft, {bits, out.integer(wide, 64 - field.offset - field.width)});
  return convert(out.intrinsic(typeOf(bits), Intrinsic::ShiftRight, {bits, out.integer(wide, 64 - field.width)}), type);
}

ValueId Instantiator::writeBits(ValueId shared, const sema::BitField& field, ValueId value) {
  const auto with = [&](ValueId left, Intrinsic which, uint64_t right) {
    return out.intrinsic(typeOf(shared), which,
                         {left, out.integer(field.storage, wrapTo(field.storage, static_cast<int64_t>(right)))});
  };
  const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(field.width) << field.offset;
  const ValueId moved = with(convertScalar(value, field.storage), Intrinsic::ShiftLeft, field.offset);
  return out.intrinsic(typeOf(shared), Intrinsic::BitOr,
                       {with(shared, Intrinsic::BitAnd, ~mask), with(moved, Intrinsic::BitAnd, mask)});
}

ValueId Instantiator::insert(ValueId aggregate, size_t index, ValueId element) {
  if (const sema::BitField* field = map.bitFieldOf(typeOf(aggregate), index)) {
    if (field->width == 0)
      return aggregate;
    index = field->holder;
    element = writeBits(part(aggregate, index), *field, element);
  }
  const auto number = static_cast<int64_t>(index);
  return out.emit(typeOf(aggregate), Op::Insert,
                  {aggregate, coerce(element, ir::elementType(shapeOf(aggregate), number))}, {number});
}

ValueId Instantiator::construct(const Values& operands, TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Void || operands.empty())
    return out.zero(id);
  if (type.kind != TypeKind::Struct && type.kind != TypeKind::Array && !type.element)
    return convert(operands[0], id);

  Values parts = operands;
  const auto isElement = [&](ValueId operand) {
    return shapeOf(operand).kind == types[type.element].kind && shapeOf(operand).count == types[type.element].count;
  };
  if (isNumeric(type) && !llvm::all_of(operands, isElement)) {
    parts.clear();
    for (const ValueId operand : operands)
      appendScalars(operand, parts);
    if (type.kind == TypeKind::Matrix) {
      const Values scalars = std::exchange(parts, {});
      const size_t columns = types[type.element].count;
      for (size_t start = 0; start < scalars.size(); start += columns)
        parts.push_back(construct(Values(llvm::ArrayRef(scalars).drop_front(start).take_front(columns)), type.element));
    }
  }
  // Zeros are not spelled out one by one: the array may be long.
  if (type.kind == TypeKind::Array && type.count > 2 * parts.size() + 16) {
    const ValueId array = out.variable(id);
    out.store(array, out.zero(id));
    for (const auto [index, element] : llvm::enumerate(parts)) {
      const ValueId number = out.integer(Scalar::Int32, static_cast<int64_t>(index));
      out.store(out.emit(types.pointer(type.element), Op::ElementAddress, {array, number}),
                coerce(element, type.element));
    }
    return out.load(array);
  }
  parts.resize(ir::elementCount(type));
  for (const auto [index, element] : llvm::enumerate(parts)) {
    const TypeId expected = ir::elementType(type, static_cast<int64_t>(index));
    if (const sema::BitField* field = map.bitFieldOf(id, index)) {
      const ValueId given = std::exchange(element, out.zero(expected));
      if (given && field->width != 0)
        parts[field->holder] = writeBits(parts[field->holder], *field, given);
      continue;
    }
    element = element ? coerce(element, expected) : out.zero(expected);
  }
  return out.emit(id, Op::Construct, parts);
}

} // namespace patois::specialize

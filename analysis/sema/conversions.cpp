// Implicit conversions: what each costs, and the expression that performs it.
#include "analysis/sema/checker.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {

namespace cost {
constexpr uint32_t fromSingle = 1;
constexpr uint32_t splatVector = 2;
constexpr uint32_t matrixLayout = 5;
constexpr uint32_t splatMatrix = 10;
constexpr uint32_t dereference = 10;
constexpr uint32_t toReadOnly = 20;
constexpr uint32_t literal = 23;
constexpr uint32_t toUnsized = 30;
constexpr uint32_t literalToUnsigned = 32;
constexpr uint32_t toBase = 50;
constexpr uint32_t literalToSigned = 81;
constexpr uint32_t boolToInt = 120;
constexpr uint32_t promotion = 150;
constexpr uint32_t toWiderSigned = 200;
constexpr uint32_t toUnsigned = 250;
constexpr uint32_t toSigned = 300;
constexpr uint32_t toReal = 400;
constexpr uint32_t toHalf = 500;
constexpr uint32_t byConstructor = 500;
} // namespace cost

namespace {

using Rank = Shape::Rank;
using How = Conversion::Kind;

constexpr Message<TermId, TermId> mismatch{30019, "expected '{1}', but this is '{0}'"};
constexpr Message<TermId, TermId> losesInformation{
    30081, "converting '{0}' to '{1}' may lose information; cast it to say that this is meant", Severity::Warning};

uint32_t scalarCost(Scalar from, Scalar to) {
  if (from == to)
    return 0;
  if (from == Scalar::Bool)
    return to == Scalar::Int32    ? cost::boolToInt
           : isReal(to)           ? cost::toReal + cost::promotion
           : to == Scalar::UInt32 ? cost::toUnsigned
                                  : cost::toSigned;
  if (to == Scalar::Bool)
    return isReal(from) ? cost::lossy : cost::toHalf + cost::promotion;
  if (isReal(from))
    return to > from ? cost::promotion : cost::lossy;
  if (isReal(to))
    return to == Scalar::Half                             ? cost::toHalf
           : to == Scalar::Double && bitWidth(from) <= 32 ? cost::toReal + 1
                                                          : cost::toReal;
  if (bitWidth(to) < bitWidth(from))
    return cost::lossy;
  if (isSigned(from) == isSigned(to))
    return cost::promotion;
  return isSigned(from) ? cost::toUnsigned : bitWidth(to) > bitWidth(from) ? cost::toWiderSigned : cost::toSigned;
}

bool fits(int64_t value, Scalar scalar) {
  return isSigned(scalar) ? llvm::isIntN(bitWidth(scalar), value)
                          : value >= 0 && llvm::isUIntN(bitWidth(scalar), value);
}

/// An interface that comes later among the type's facets costs a little more.
uint32_t interfaceCost(Checker& checker, TermId from, TermId interface) {
  if (checker.eraseOpened(from) == interface)
    return 0;
  const auto position =
      checker.at(interface).decl ? checker.findConformance(from, interface) - checker.facetsOf(from).data() : 0;
  return cost::toBase + static_cast<uint32_t>(position) % cost::toBase;
}

/// By a `where` clause.
bool isPromised(Checker& checker, TermId from, TermId to) {
  bool isSo = false;
  checker.forEachClause(from, [&](const Clause& clause) {
    const bool converts =
        clause.kind == Clause::Kind::ConvertsImplicitly || (clause.kind == Clause::Kind::Equals && clause.isOptional);
    isSo |= converts && clause.subject == from && clause.bound == to;
  });
  return isSo;
}

/// A handle to a resource converts to the resource, and an untyped descriptor to any.
bool leadsToResource(Checker& checker, TermId handle, TermId to) {
  const Overloads resource = checker.lookupMember(handle, Name("__target"));
  if (checker.lookupMember(handle, Name("__anyTarget")).items.empty())
    return !resource.items.empty() &&
           checker.signatureOf(checker.terms.named(resource.items[0].decl, resource.items[0].outer)).result == to;
  const auto nameOf = [&](TermId type) {
    return checker.at(type).decl ? checker.at(checker.at(type).decl).name : Name();
  };
  const TermId wanted = nameOf(to) == "DescriptorHandle" ? checker.at(to).args[0] : to;
  if (!checker.conforms(wanted, "IOpaqueDescriptor"))
    return false;
  const bool isSampler = checker.integerOf(checker.at(handle).args[0]) == 1;
  return isSampler == nameOf(wanted).text().starts_with("Sampler") || checker.isAbstract(wanted);
}

} // namespace

Conversion Checker::classifyNumeric(const Shape& from, const Shape& to, ExprId value) {
  uint32_t total = 0;
  const bool isSingle = from.rank == Rank::Vector && integerOf(from.columns) == 1;
  if (from.rank == Rank::Scalar || (isSingle && to.rank != Rank::Matrix && to.columns != from.columns))
    total = (isSingle ? cost::fromSingle : 0) + (to.rank == Rank::Matrix   ? cost::splatMatrix
                                                 : to.rank == Rank::Scalar ? 0
                                                                           : cost::splatVector);
  else if (from.rank != to.rank || from.rank == Rank::Unknown || from.rows != to.rows || from.columns != to.columns)
    return {};
  else if (from.element == to.element)
    total = cost::matrixLayout;
  if (from.element == to.element)
    return {How::Numeric, total};

  const ExprKind kind = value ? at(value).kind : ExprKind::Error;
  if (!from.scalar || !to.scalar) {
    const bool isLiteral = kind == ExprKind::Integer || kind == ExprKind::Real;
    const bool isAllowed =
        isLiteral || cx->module == libraryModule || (from.scalar && to.category == Shape::Category::Real);
    return isAllowed && to.category != Shape::Category::Other ? Conversion{How::Numeric, total + cost::toHalf}
                                                              : Conversion{};
  }
  if (kind == ExprKind::Integer && isInteger(*from.scalar) && isInteger(*to.scalar) &&
      fits(at(value).value, *to.scalar)) {
    const bool sameSign = isSigned(*from.scalar) == isSigned(*to.scalar);
    total += sameSign ? cost::literal : isSigned(*from.scalar) ? cost::literalToUnsigned : cost::literalToSigned;
    // Among equals, a literal keeps its width.
    return {How::Numeric, total + (bitWidth(*from.scalar) == bitWidth(*to.scalar) ? 0 : 1)};
  }
  return {How::Numeric, total + std::max(scalarCost(*from.scalar, *to.scalar), 1U)};
}

Conversion Checker::classify(ExprId value, TermId to) {
  if (at(value).kind == ExprKind::SpirvAsm)
    return {How::Retype, 0};
  if (at(value).kind != ExprKind::InitList)
    return classifyTypes(typeOf(value), to, value);
  // The last trial is kept in the list: trying and then converting each level anew would double with every level.
  if (at(value).term != to) {
    ExprId converted;
    at(value).value = succeeds([&] { converted = convertList(value, to); }) ? int64_t{converted.index} : -1;
    at(value).term = to;
  }
  return at(value).value >= 0 ? Conversion{How::List, 0} : Conversion{};
}

Conversion Checker::classifyTypes(TermId from, TermId to, ExprId value) {
  const Term& source = at(from);
  const Term& target = at(to);
  if (from == to || source.hasError || target.hasError)
    return {How::Identity, 0};
  const Builtin fromKind = builtinOf(from);
  const Builtin toKind = builtinOf(to);
  const auto plus = [](Conversion inner, How how, uint32_t extra) {
    return inner ? Conversion{how, inner.cost + extra} : Conversion{};
  };

  if (const Shape toShape = shapeOf(to)) {
    if (const Shape fromShape = shapeOf(from))
      return classifyNumeric(fromShape, toShape, value);
    if (isKind(from, DeclKind::Enum))
      return plus(classifyTypes(typeOf(from), to), How::Numeric, cost::promotion);
    if (to == boolType() && isAbstract(from) && conforms(from, "__EnumType"))
      return {How::Numeric, cost::toHalf};
    if (toShape.rank == Rank::Vector && toShape.element == from)
      return {How::Numeric, cost::splatVector};
    if (fromKind == Builtin::Pointer && to == boolType())
      return {How::Numeric, cost::toReal};
  }
  if (source.kind == TermKind::FunctionType && value && at(value).kind == ExprKind::FunctionValue &&
      target.kind != TermKind::FunctionType)
    return plus(classifyTypes(functionObjectOf(at(value).term), to), How::Function, 1);
  if (target.kind == TermKind::FunctionType && source.decl && state(source.decl).names.contains(Name("()")))
    return fieldsOf(from).empty() && functionOfLambda(from, to) ? Conversion{How::Lambda, 1} : Conversion{};
  if (target.decl && at(target.decl).name == "Ref" && toKind == Builtin::Opaque && target.args[0] == from)
    return {How::Retype, cost::dereference};
  if (isInterface(to) && conforms(from, to))
    return {How::Interface, interfaceCost(*this, from, to)};
  if (isInterface(to))
    return fromKind == Builtin::Block ? plus(classifyTypes(source.args[0], to), How::Dereference, cost::dereference)
                                      : Conversion{};
  if (source.hasOpened && eraseOpened(from) == to)
    return {How::Identity, 1};
  if ((fromKind == Builtin::NoneLiteral && toKind == Builtin::Optional) ||
      (fromKind == Builtin::NullPointer && toKind == Builtin::Pointer))
    return {How::Zero, cost::promotion};
  if (fromKind == toKind && toKind == Builtin::String)
    return {How::Identity, 0};
  if (fromKind == toKind && toKind == Builtin::Pointer) {
    const bool keepsAccess = source.args[1] == target.args[1] || integerOf(target.args[1]) == 1;
    if (keepsAccess && source.args[2] == target.args[2] &&
        (source.args[0] == target.args[0] || target.args[0] == voidType()))
      return {How::Numeric, source.args[0] == target.args[0] ? cost::toReadOnly : cost::promotion};
  }
  if (fromKind == toKind && toKind == Builtin::Array) {
    const bool sameElements = source.args[0] == target.args[0];
    const bool differsInLayout = builtinOf(source.args[0]) == Builtin::Matrix &&
                                 classifyTypes(source.args[0], target.args[0]).cost == cost::matrixLayout;
    if ((sameElements && integerOf(target.args[1]) == unsizedLength) ||
        (differsInLayout && source.args[1] == target.args[1]))
      return {How::Numeric, cost::toUnsized};
  }
  if (fromKind == Builtin::Block)
    if (const Conversion inner = plus(classifyTypes(source.args[0], to), How::Dereference, cost::dereference))
      return inner;
  if (toKind == Builtin::Optional) {
    const bool rewraps = fromKind == Builtin::Optional && builtinOf(target.args[0]) != Builtin::Optional;
    if (const Conversion inner =
            plus(classifyTypes(rewraps ? source.args[0] : from, target.args[0], rewraps ? ExprId() : value),
                 How::Optional, cost::promotion))
      return inner;
  }
  if (isKind(to, DeclKind::Struct) && toKind == Builtin::None && findConformance(from, to))
    return {How::Upcast, cost::toBase};
  if (source.hasParameters && isPromised(*this, from, to))
    return {How::Numeric, cost::byConstructor};
  if (fromKind == Builtin::Opaque && leadsToResource(*this, from, to))
    return {How::Target, cost::dereference};
  return classifyConstructor(from, to);
}

Conversion Checker::classifyConstructor(TermId from, TermId to, Candidate* chosen) {
  // One conversion calls at most one constructor.
  if (isInConstructorConversion || (!isKind(to, DeclKind::Struct) && !isAbstract(to)))
    return {};
  Overloads constructors = lookupMember(to, Name("$init"));
  const auto markOf = [&](DeclId decl) {
    return attributeOf(decl, at(decl).module == libraryModule ? Attr::Implicit : Attr::ImplicitConversion);
  };
  llvm::erase_if(constructors.items, [&](const Found& found) { return !markOf(found.decl); });
  if (constructors.items.empty())
    return {};
  const llvm::SaveAndRestore inside(isInConstructorConversion, true);
  const auto best = bestCandidates(constructors, {make(ExprKind::Zero, from, {})});
  if (best[0].failure != Failure::None)
    return {};
  if (chosen)
    *chosen = best[0];
  const Place mark = markOf(best[0].found.decl);
  const syntax::Tree& tree = treeOf(mark);
  const ArrayRef<NodeId> arguments = tree.children(mark.node);
  const bool statesCost = !arguments.empty() && tree[arguments.back()].kind == Kind::IntLiteral;
  return {How::Constructor,
          best[0].cost + (statesCost ? static_cast<uint32_t>(tree[arguments.back()].value) : cost::byConstructor)};
}

ExprId Checker::convert(ExprId value, TermId to) {
  if (at(value).kind == ExprKind::InitList)
    return convertList(value, to);
  const TermId from = typeOf(value);
  const Conversion conversion = classify(value, to);
  if (!conversion) {
    const ExprId error = report(value, mismatch, from, to);
    if (shapeOf(from) && shapeOf(to) && succeeds([&] { explicitCast(value, to); }))
      note({}, "a cast would convert it: '(" + print(to) + ")'");
    return error;
  }
  const bool isConstant = at(value).kind == ExprKind::Real || (conversion.cost >= cost::lossy && evaluateReal(value));
  if (conversion.kind == How::Numeric && conversion.cost >= cost::lossy && !isConstant)
    report(value, losesInformation, from, to);
  return apply(conversion, value, to);
}

ExprId Checker::apply(Conversion conversion, ExprId value, TermId to) {
  const NodeId node =
      at(value).place.tree == cx->treeNumber && at(value).place.unit == cx->unit ? at(value).place.node : NodeId();
  const TermId from = typeOf(value);
  switch (conversion.kind) {
  case How::None: return absorb();
  case How::Identity: return at(to).hasError ? absorb() : value;
  case How::Numeric: return numericCast(value, to);
  case How::Retype:
    if (Expr block = at(value); block.kind == ExprKind::SpirvAsm) {
      block.type = to;
      return add(std::move(block), node);
    }
    return make(ExprKind::AddressOf, to, node, {value});
  case How::Lambda: return add({.kind = ExprKind::FunctionValue, .type = to, .term = functionOfLambda(from, to)}, node);
  case How::Zero: return make(ExprKind::Zero, to, node);
  case How::List: return convertList(value, to);
  case How::Upcast: return upcast(value, to);
  case How::Interface:
    return at(value).kind == ExprKind::Open && eraseOpened(from) == to ? at(value).operands[0]
                                                                       : make(ExprKind::ToInterface, to, node, {value});
  case How::Dereference: return convert(dereference(node, value), to);
  case How::Target: {
    Overloads target = lookupMember(from, Name("__anyTarget"));
    target.base = value;
    target.genericArguments = {to};
    return target.items.empty() ? callMember({}, value, "__target", {}) : call(node, target, {});
  }
  case How::Function: return convert(make(ExprKind::Zero, functionObjectOf(at(value).term), node), to);
  case How::Constructor: {
    Candidate chosen;
    classifyConstructor(from, to, &chosen);
    return buildCall(node, {}, chosen, {value});
  }
  case How::Optional: break;
  }
  const TermId element = at(to).args[0];
  if (builtinOf(from) != Builtin::Optional || builtinOf(element) == Builtin::Optional)
    return make(ExprKind::Aggregate, to, node, {integer(boolType(), 1, node), convert(value, element)});
  const DeclId held = synthesize(DeclKind::Local, Name("$held"), cx->owner, cx->owner);
  state(held).type = from;
  const auto part = [&](size_t index) { return fieldExpr(node, localExpr(held, node), fieldsOf(from)[index]); };
  const ExprId result =
      make(ExprKind::Conditional, to, node, {part(0), convert(part(1), to), make(ExprKind::Zero, to, node)});
  return add({.kind = ExprKind::Let, .type = to, .decl = held, .operands = {value, result}}, node);
}

ExprId Checker::numericCast(ExprId value, TermId to) {
  const Expr& expr = at(value);
  if (expr.type == to)
    return value;
  Expr cast{.kind = ExprKind::Convert, .type = to, .place = expr.place, .operands = {value}};
  // A literal is retyped, not rounded twice.
  if (builtinOf(to) == Builtin::Scalar && isReal(at(at(to).decl).scalar) && expr.kind == ExprKind::Integer &&
      expr.value >= 0)
    cast = {.kind = ExprKind::Real,
            .type = to,
            .value = llvm::bit_cast<int64_t>(static_cast<double>(expr.value)),
            .place = expr.place};
  return cx->body->exprs.add(std::move(cast));
}

ExprId Checker::upcast(ExprId value, TermId to) {
  while (typeOf(value) != to && isKind(typeOf(value), DeclKind::Struct)) {
    const auto fields = fieldsOf(typeOf(value));
    if (fields.empty() || !at(at(fields[0]).decl).has(Trait::BaseField))
      break;
    value = fieldExpr({}, value, fields[0]);
  }
  if (typeOf(value) == to || !isAbstract(typeOf(value)) || !isKind(to, DeclKind::Struct))
    return value;
  return add({.kind = ExprKind::Unsupported,
              .isMutable = at(value).isMutable,
              .type = to,
              .name = Name("a struct as a generic bound")},
             {});
}

ExprId Checker::openValue(ExprId value) {
  const Expr& expr = at(value);
  if (!isInterface(expr.type))
    return value;
  // Every use of one variable opens to one type, so what one call returns another accepts.
  const int64_t identity = expr.kind == ExprKind::Local ? -static_cast<int64_t>(expr.decl.index) - 1 : openingCount++;
  const TermId opened = terms.compound(TermKind::Opened, {expr.type}, identity);
  return cx->body->exprs.add(
      {.kind = ExprKind::Open, .isMutable = expr.isMutable, .type = opened, .place = expr.place, .operands = {value}});
}

TermId Checker::eraseOpened(TermId type) {
  const Term& term = at(type);
  if (!term.hasOpened)
    return type;
  if (term.kind == TermKind::Opened)
    return term.args[0];
  Terms arguments;
  for (const TermId argument : term.args)
    arguments.push_back(eraseOpened(argument));
  return terms.get(term.kind, term.decl, term.value, arguments);
}

} // namespace patois::sema

// Implicit conversions: what each costs, and the expression that performs it.
#include "analysis/sema/services/conversions.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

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
constexpr Message<TermId, TermId> rivalConversions{30080, "several constructors convert '{0}' to '{1}' equally well"};

constexpr Message<int64_t, TermId> constantOverflows{40016, "{0} does not fit in '{1}'", Severity::Warning};

/// What a list keeps of its last trial in place of the result. One that warned is converted again, to be heard.
constexpr int64_t listFails = -1;
constexpr int64_t listWarns = -2;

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

/// A switch that a build sets to 0 or 1 is no mistake where it is used.
bool isFromMacro(Context& cx, Place place) {
  return !place || !cx.units[place.unit].syntax->expansionNotes(place.tree, cx.treeOf(place)[place.node].focus).empty();
}

/// An interface that comes later among the type's facets costs a little more.
uint32_t interfaceCost(Context& cx, TermId from, TermId interface) {
  if (eraseOpened(cx, from) == interface)
    return 0;
  const auto position = cx[interface].decl ? findConformance(cx, from, interface) - facetsOf(cx, from).data() : 0;
  return cost::toBase + static_cast<uint32_t>(position) % cost::toBase;
}

/// By a `where` clause.
bool isPromised(Context& cx, TermId from, TermId to) {
  bool isSo = false;
  forEachClause(cx, from, [&](const Clause& clause) {
    const bool converts =
        clause.kind == Clause::Kind::ConvertsImplicitly || (clause.kind == Clause::Kind::Equals && clause.isOptional);
    isSo |= converts && clause.subject == from && clause.bound == to;
  });
  return isSo;
}

unsigned optionalDepth(Context& cx, TermId type) {
  return builtinOf(cx, type) == Builtin::Optional ? 1 + optionalDepth(cx, cx[type].args[0]) : 0;
}

/// A handle to a resource converts to the resource, and an untyped descriptor to any.
bool leadsToResource(Context& cx, TermId handle, TermId to) {
  const Overloads resource = lookupMember(cx, handle, Name("__target"));
  if (lookupMember(cx, handle, Name("__anyTarget")).items.empty())
    return !resource.items.empty() &&
           signatureOf(cx, cx.terms.named(resource.items[0].decl, resource.items[0].outer)).result == to;
  const auto nameOf = [&](TermId type) { return cx[type].decl ? cx[cx[type].decl].name : Name(); };
  const TermId wanted = nameOf(to) == "DescriptorHandle" ? cx[to].args[0] : to;
  if (!conforms(cx, wanted, "IOpaqueDescriptor"))
    return false;
  const bool isSampler = integerOf(cx, cx[handle].args[0]) == 1;
  return isSampler == nameOf(wanted).text().starts_with("Sampler") || isAbstract(cx, wanted);
}

/// A single value fills a matrix, or a vector of one leaves it, only with few changes of its element.
bool keepsElementOnTheWay(const Shape& from, const Shape& to, bool isSingle) {
  if (from.element == to.element || !from.scalar || !to.scalar)
    return true;
  if (from.rank == Rank::Scalar && to.rank == Rank::Matrix)
    return from.scalar == Scalar::Int32 ? isReal(*to.scalar) || to.scalar == Scalar::Int16
                                        : from.scalar == Scalar::Float && isReal(*to.scalar);
  return !isSingle || to.columns == from.columns;
}

Conversion classifyNumeric(Context& cx, const Shape& from, const Shape& to, ExprId value) {
  uint32_t total = 0;
  const bool isSingle = from.rank == Rank::Vector && integerOf(cx, from.columns) == 1;
  if (cx.module != libraryModule && !keepsElementOnTheWay(from, to, isSingle))
    return {};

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

  const ExprKind kind = value ? cx[value].kind : ExprKind::Error;
  if (!from.scalar || !to.scalar) {
    const bool isLiteral = kind == ExprKind::Integer || kind == ExprKind::Real;
    const bool isAllowed =
        isLiteral || cx.module == libraryModule || (from.scalar && to.category == Shape::Category::Real);
    return isAllowed && to.category != Shape::Category::Other ? Conversion{How::Numeric, total + cost::toHalf}
                                                              : Conversion{};
  }
  if (kind == ExprKind::Integer && isInteger(*from.scalar) && isInteger(*to.scalar) &&
      fits(cx[value].value, *to.scalar)) {
    const bool sameSign = isSigned(*from.scalar) == isSigned(*to.scalar);
    total += sameSign ? cost::literal : isSigned(*from.scalar) ? cost::literalToUnsigned : cost::literalToSigned;
    // Among equals, a literal keeps its width.
    return {How::Numeric, total + (bitWidth(*from.scalar) == bitWidth(*to.scalar) ? 0 : 1)};
  }
  return {How::Numeric, total + std::max(scalarCost(*from.scalar, *to.scalar), 1U)};
}

Conversion classifyConstructor(Context& cx, TermId from, TermId to, Candidate* chosen = nullptr) {
  // One conversion calls at most one constructor.
  if (cx.isInConstructorConversion || (!isKind(cx, to, DeclKind::Struct) && !isAbstract(cx, to)))
    return {};
  if (isAbstract(cx, from) && builtinOf(cx, to) == Builtin::Scalar && to != boolType(cx))
    return {};

  Overloads constructors = lookupMember(cx, to, Name("$init"));
  const auto markOf = [&](DeclId decl) {
    return attributeOf(cx, decl, cx[decl].module == libraryModule ? Attr::Implicit : Attr::ImplicitConversion);
  };
  llvm::erase_if(constructors.items, [&](const Found& found) { return !markOf(found.decl); });
  if (constructors.items.empty())
    return {};
  const llvm::SaveAndRestore inside(cx.isInConstructorConversion, true);
  const auto best = bestCandidates(cx, constructors, {make(cx, ExprKind::Zero, from, {})});
  if (best[0].failure != Failure::None)
    return {};
  if (chosen && best.size() > 1 && cx[best[0].found.decl].module != libraryModule)
    chosen->failure = Failure::Conflict;
  else if (chosen)
    *chosen = best[0];
  const Place mark = markOf(best[0].found.decl);
  const syntax::Tree& tree = cx.treeOf(mark);
  const ArrayRef<NodeId> arguments = tree.children(mark.node);
  const bool statesCost = !arguments.empty() && tree[arguments.back()].kind == Kind::IntLiteral;
  return {How::Constructor,
          best[0].cost + (statesCost ? static_cast<uint32_t>(tree[arguments.back()].value) : cost::byConstructor)};
}

} // namespace

Conversion classify(Context& cx, ExprId value, TermId to) {
  if (cx[value].kind == ExprKind::SpirvAsm)
    return {How::Retype, 0};
  if (cx[value].kind != ExprKind::InitList)
    return classifyTypes(cx, typeOf(cx, value), to, value);
  // The last trial is kept in the list: trying and then converting each level anew would double with every level.
  if (cx[value].term != to) {
    ExprId converted;
    bool warns = false;
    const bool converts = succeeds(cx, [&] {
      converted = convertList(cx, value, to);
      warns = !cx.findings->diagnostics.empty();
    });
    cx[value].value = !converts ? listFails : warns ? listWarns : int64_t{converted.index};
    cx[value].term = to;
  }
  return cx[value].value != listFails ? Conversion{How::List, 0} : Conversion{};
}

Conversion classifyTypes(Context& cx, TermId from, TermId to, ExprId value) {
  const Term& source = cx[from];
  const Term& target = cx[to];
  if (from == to || source.hasError || target.hasError)
    return {How::Identity, 0};
  const Builtin fromKind = builtinOf(cx, from);
  const Builtin toKind = builtinOf(cx, to);
  const auto plus = [](Conversion inner, How how, uint32_t extra) {
    return inner ? Conversion{how, inner.cost + extra} : Conversion{};
  };

  if (const Shape toShape = shapeOf(cx, to)) {
    if (const Shape fromShape = shapeOf(cx, from))
      return classifyNumeric(cx, fromShape, toShape, value);
    // An enum converts to the type of its values, or to a truth, and no further.
    if (isKind(cx, from, DeclKind::Enum) &&
        (toShape.element == typeOf(cx, from) || toShape.scalar == Scalar::Bool || cx.module == libraryModule))
      return plus(classifyTypes(cx, typeOf(cx, from), to), How::Numeric, cost::promotion);
    if (to == boolType(cx) && isAbstract(cx, from) && conforms(cx, from, "__EnumType"))
      return {How::Numeric, cost::toHalf};
    if (toShape.rank == Rank::Vector && toShape.element == from)
      return {How::Numeric, cost::splatVector};
    if (fromKind == Builtin::Pointer && to == boolType(cx))
      return {How::Numeric, cost::toReal};
  }
  if (source.kind == TermKind::FunctionType && value && cx[value].kind == ExprKind::FunctionValue &&
      target.kind != TermKind::FunctionType)
    return plus(classifyTypes(cx, functionObjectOf(cx, cx[value].term), to), How::Function, 1);
  if (target.kind == TermKind::FunctionType && source.decl && cx.state(source.decl).names.contains(Name("()")))
    return fieldsOf(cx, from).empty() && functionOfLambda(cx, from, to) ? Conversion{How::Lambda, 1} : Conversion{};
  if (target.decl && cx[target.decl].name == "Ref" && toKind == Builtin::Opaque && target.args[0] == from)
    return {How::Retype, cost::dereference};
  if (isInterface(cx, to) && conforms(cx, from, to))
    return {How::Interface, interfaceCost(cx, from, to)};
  if (isInterface(cx, to))
    return fromKind == Builtin::Block ? plus(classifyTypes(cx, source.args[0], to), How::Dereference, cost::dereference)
                                      : Conversion{};
  if (source.hasOpened && eraseOpened(cx, from) == to)
    return {How::Identity, 1};
  if ((fromKind == Builtin::NoneLiteral && toKind == Builtin::Optional) ||
      (fromKind == Builtin::NullPointer && toKind == Builtin::Pointer))
    return {How::Zero, cost::promotion};
  if (fromKind == toKind && toKind == Builtin::String)
    return {How::Identity, 0};
  if (fromKind == toKind && toKind == Builtin::Pointer) {
    const bool keepsAccess = source.args[1] == target.args[1] || integerOf(cx, target.args[1]) == 1;
    if (keepsAccess && source.args[2] == target.args[2] &&
        (source.args[0] == target.args[0] || target.args[0] == voidType(cx)))
      return {How::Numeric, source.args[0] == target.args[0] ? cost::toReadOnly : cost::promotion};
  }
  if (fromKind == toKind && toKind == Builtin::Array) {
    const bool sameElements = source.args[0] == target.args[0];
    const bool differsInLayout = builtinOf(cx, source.args[0]) == Builtin::Matrix &&
                                 classifyTypes(cx, source.args[0], target.args[0]).cost == cost::matrixLayout;
    if ((sameElements && integerOf(cx, target.args[1]) == unsizedLength) ||
        (differsInLayout && source.args[1] == target.args[1]))
      return {How::Numeric, cost::toUnsized};
  }
  if (fromKind == Builtin::Block)
    if (const Conversion inner = plus(classifyTypes(cx, source.args[0], to), How::Dereference, cost::dereference))
      return inner;
  if (toKind == Builtin::Optional) {
    const bool rewraps = optionalDepth(cx, from) >= optionalDepth(cx, to);
    if (const Conversion inner =
            plus(classifyTypes(cx, rewraps ? source.args[0] : from, target.args[0], rewraps ? ExprId() : value),
                 How::Optional, cost::promotion))
      return inner;
  }
  if (isKind(cx, to, DeclKind::Struct) && toKind == Builtin::None && findConformance(cx, from, to))
    return {How::Upcast, cost::toBase};
  if (source.hasParameters && isPromised(cx, from, to))
    return {How::Numeric, cost::byConstructor};
  if (fromKind == Builtin::Opaque && leadsToResource(cx, from, to))
    return {How::Target, cost::dereference};
  return classifyConstructor(cx, from, to);
}

void warnOfLoss(Context& cx, ExprId value, TermId to) {
  const TermId from = typeOf(cx, value);
  const std::optional<Scalar> source = shapeOf(cx, from).scalar;
  const std::optional<Scalar> target = shapeOf(cx, to).scalar;
  if (!source || !target || scalarCost(*source, *target) < cost::toHalf || cx.module == libraryModule)
    return;

  const bool mayFit = isInteger(*source) && builtinOf(cx, from) == Builtin::Scalar;
  const std::optional<double> constant = mayFit ? evaluateReal(cx, value) : std::nullopt;
  if (!constant || std::abs(*constant) >= 0x1p63) {
    report(cx, value, losesInformation, from, to);
    return;
  }

  const auto number = static_cast<int64_t>(*constant);
  if (isInteger(*target) && !llvm::isIntN(bitWidth(*target), number) && !llvm::isUIntN(bitWidth(*target), number))
    report(cx, value, constantOverflows, number, to);
  else if (*target == Scalar::Bool && !isFromMacro(cx, cx[value].place))
    report(cx, value, losesInformation, from, to);
}

ExprId convert(Context& cx, ExprId value, TermId to) {
  if (cx[value].kind == ExprKind::InitList)
    return convertList(cx, value, to);
  const TermId from = typeOf(cx, value);
  const Conversion conversion = classify(cx, value, to);
  if (!conversion) {
    const ExprId error = report(cx, value, mismatch, from, to);
    if (shapeOf(cx, from) && shapeOf(cx, to) && succeeds(cx, [&] { explicitCast(cx, value, to); }))
      note(cx, {}, "a cast would convert it: '(" + print(cx, to) + ")'");
    return error;
  }
  if (conversion.kind == How::Numeric)
    warnOfLoss(cx, value, to);
  return apply(cx, conversion, value, to);
}

ExprId apply(Context& cx, Conversion conversion, ExprId value, TermId to) {
  const NodeId node =
      cx[value].place.tree == cx.treeNumber && cx[value].place.unit == cx.unit ? cx[value].place.node : NodeId();
  const TermId from = typeOf(cx, value);
  switch (conversion.kind) {
  case How::None: return absorb(cx);
  case How::Identity: return cx[to].hasError ? absorb(cx) : value;
  case How::Numeric: return numericCast(cx, value, to);
  case How::Retype:
    if (Expr block = cx[value]; block.kind == ExprKind::SpirvAsm) {
      block.type = to;
      return add(cx, std::move(block), node);
    }
    return make(cx, ExprKind::AddressOf, to, node, {value});
  case How::Lambda:
    return add(cx, {.kind = ExprKind::FunctionValue, .type = to, .term = functionOfLambda(cx, from, to)}, node);
  case How::Zero: return make(cx, ExprKind::Zero, to, node);
  case How::List: return convertList(cx, value, to);
  case How::Upcast: return upcast(cx, value, to);
  case How::Interface:
    return cx[value].kind == ExprKind::Open && eraseOpened(cx, from) == to
               ? cx[value].operands[0]
               : make(cx, ExprKind::ToInterface, to, node, {value});
  case How::Dereference: return convert(cx, dereference(cx, node, value), to);
  case How::Target: {
    Overloads target = lookupMember(cx, from, Name("__anyTarget"));
    target.base = value;
    target.genericArguments = {to};
    return target.items.empty() ? callMember(cx, {}, value, "__target", {}) : call(cx, node, target, {});
  }
  case How::Function: return convert(cx, make(cx, ExprKind::Zero, functionObjectOf(cx, cx[value].term), node), to);
  case How::Constructor: {
    Candidate chosen;
    classifyConstructor(cx, from, to, &chosen);
    if (chosen.failure == Failure::Conflict)
      return report(cx, value, rivalConversions, from, to);
    return buildCall(cx, node, {}, chosen, {value});
  }
  case How::Optional: break;
  }
  const TermId element = cx[to].args[0];
  if (optionalDepth(cx, from) < optionalDepth(cx, to))
    return make(cx, ExprKind::Aggregate, to, node, {integer(cx, boolType(cx), 1, node), convert(cx, value, element)});
  const DeclId held = synthesize(cx, DeclKind::Local, Name("$held"), cx.owner, cx.owner);
  cx.state(held).type = from;
  const auto part = [&](size_t index) {
    return fieldExpr(cx, node, localExpr(cx, held, node), fieldsOf(cx, from)[index]);
  };
  const ExprId some =
      make(cx, ExprKind::Aggregate, to, node, {integer(cx, boolType(cx), 1, node), convert(cx, part(1), element)});
  const ExprId result = make(cx, ExprKind::Conditional, to, node, {part(0), some, make(cx, ExprKind::Zero, to, node)});
  return add(cx, {.kind = ExprKind::Let, .type = to, .decl = held, .operands = {value, result}}, node);
}

ExprId numericCast(Context& cx, ExprId value, TermId to) {
  const Expr& expr = cx[value];
  if (expr.type == to)
    return value;
  Expr cast{.kind = ExprKind::Convert, .type = to, .place = expr.place, .operands = {value}};
  // A literal is retyped, not rounded twice.
  if (builtinOf(cx, to) == Builtin::Scalar && isReal(cx[cx[to].decl].scalar) && expr.kind == ExprKind::Integer &&
      expr.value >= 0)
    cast = {.kind = ExprKind::Real,
            .type = to,
            .value = llvm::bit_cast<int64_t>(static_cast<double>(expr.value)),
            .place = expr.place};
  return cx.body->exprs.add(std::move(cast));
}

ExprId upcast(Context& cx, ExprId value, TermId to) {
  while (typeOf(cx, value) != to && isKind(cx, typeOf(cx, value), DeclKind::Struct)) {
    const auto fields = fieldsOf(cx, typeOf(cx, value));
    if (fields.empty() || !cx[cx[fields[0]].decl].has(Trait::BaseField))
      break;
    value = fieldExpr(cx, {}, value, fields[0]);
  }
  if (typeOf(cx, value) == to || !isAbstract(cx, typeOf(cx, value)) || !isKind(cx, to, DeclKind::Struct))
    return value;
  return add(cx,
             {.kind = ExprKind::Unsupported,
              .isMutable = cx[value].isMutable,
              .type = to,
              .name = Name("a struct as a generic bound")},
             {});
}

ExprId openValue(Context& cx, ExprId value) {
  const Expr& expr = cx[value];
  if (!isInterface(cx, expr.type))
    return value;
  // Every use of one variable opens to one type, so what one call returns another accepts.
  const int64_t identity =
      expr.kind == ExprKind::Local ? -static_cast<int64_t>(expr.decl.index) - 1 : cx.store.openingCount++;
  const TermId opened = cx.terms.compound(TermKind::Opened, {expr.type}, identity);
  return cx.body->exprs.add(
      {.kind = ExprKind::Open, .isMutable = expr.isMutable, .type = opened, .place = expr.place, .operands = {value}});
}

TermId eraseOpened(Context& cx, TermId type) {
  const Term& term = cx[type];
  if (!term.hasOpened)
    return type;
  if (term.kind == TermKind::Opened)
    return term.args[0];
  Terms arguments;
  for (const TermId argument : term.args)
    arguments.push_back(eraseOpened(cx, argument));
  return cx.terms.get(term.kind, term.decl, term.value, arguments);
}

} // namespace patois::sema

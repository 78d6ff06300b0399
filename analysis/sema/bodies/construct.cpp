// `T(arguments)` and `(T)value`: the built-in constructors, declared ones, and the one that takes a struct's fields.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

using Rank = Shape::Rank;

constexpr Message<TermId, StringRef> noConstructor{39999, "'{0}' cannot be constructed from ({1})"};
constexpr Message<TermId, TermId> cannotCast{30019, "cannot convert '{0}' to '{1}'"};
constexpr Message<TermId> repeatsComponent{
    31200, "three components for '{0}' are deprecated, and the scalar counts twice; give all four", Severity::Warning};
constexpr Message<TermId> threeForFour{31207, "'{0}' needs four components here; three are no longer enough"};
constexpr Message<TermId, TermId> rivalCasts{
    30080, "several constructors of '{1}' could take this '{0}'; convert it to the parameter of one"};

/// None when it is not known yet.
std::optional<int64_t> scalarCountOf(const Context& cx, const Shape& shape) {
  const auto rows = shape.rows ? integerOf(cx, shape.rows) : 1;
  const auto columns = shape.columns ? integerOf(cx, shape.columns) : 1;
  return rows && columns && shape.rank != Rank::Unknown ? std::optional(*rows * *columns) : std::nullopt;
}

/// A matrix with one more row below it. It is evaluated once.
ExprId withLastRow(Context& cx, NodeId node, TermId type, ExprId upper, ExprId last) {
  const DeclId held = synthesize(cx, DeclKind::Local, Name("$rows"), cx.owner, cx.owner);
  cx.state(held).type = typeOf(cx, upper);
  Exprs rows;
  for (int64_t row = 0; row < integerOf(cx, shapeOf(cx, typeOf(cx, upper)).rows); ++row)
    rows.push_back(make(cx, ExprKind::Element, typeOf(cx, last), node,
                        {localExpr(cx, held, node), integer(cx, intType(cx), row, node)}));
  rows.push_back(last);
  const ExprId whole = make(cx, ExprKind::Aggregate, type, node, rows);
  return add(cx, {.kind = ExprKind::Let, .type = type, .decl = held, .operands = {upper, whole}}, node);
}

/// From a part for each row, or from parts that have all its scalars and cross no row's end. None otherwise.
ExprId matrixOf(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> parts, ArrayRef<Shape> shapes,
                bool hasAllScalars) {
  const Shape to = shapeOf(cx, type);
  const TermId rowType = vectorType(cx, to.element, to.columns);
  Exprs rows;
  if (integerOf(cx, to.rows) == static_cast<int64_t>(parts.size()) &&
      llvm::all_of(parts, [&](ExprId part) { return static_cast<bool>(classify(cx, part, rowType)); })) {
    for (const ExprId part : parts)
      rows.push_back(numericCast(cx, part, rowType));
    return make(cx, ExprKind::Aggregate, type, node, rows);
  }
  if (!hasAllScalars)
    return {};
  if (shapes[0].rank == Rank::Matrix && parts.size() == 2 && shapes[0].columns == to.columns)
    return withLastRow(cx, node, type, parts[0], numericCast(cx, parts[1], rowType));
  Exprs row;
  int64_t filled = 0;
  for (const auto& [part, shape] : llvm::zip(parts, shapes)) {
    row.push_back(part);
    filled += scalarCountOf(cx, shape).value_or(0);
    if (filled == integerOf(cx, to.columns) && shape.rank != Rank::Matrix) {
      rows.push_back(make(cx, ExprKind::Aggregate, rowType, node, std::exchange(row, {})));
      filled = 0;
    }
  }
  return row.empty() ? make(cx, ExprKind::Aggregate, type, node, rows) : ExprId();
}

DeclId memberwiseOf(Context& caller, DeclId decl) {
  DeclId& constructor = caller.state(decl).memberwise;
  if (constructor)
    return constructor;
  Context cx(caller, decl);
  const DeclId made = constructor = synthesize(cx, DeclKind::Constructor, Name("$init"), decl, decl);
  cx[made].set(Trait::Memberwise);
  // The parameters are the fields, those of base structs first, that whoever sees the struct also sees.
  const bool showsSome = llvm::any_of(fieldDecls(cx, decl), [&](DeclId f) {
    return cx[f].visibility >= cx[decl].visibility && !cx[f].has(Trait::BaseField);
  });
  const auto addFields = [&](auto& self, TermId type, int depth) -> void {
    for (const TermId field : fieldsOf(cx, type)) {
      const Decl& d = cx[cx[field].decl];
      if (d.has(Trait::BaseField) && !hasUserConstructor(cx, cx[typeOf(cx, field)].decl, true) &&
          depth < maxTermDepth) {
        self(self, typeOf(cx, field), depth + 1);
      } else if (d.visibility >= cx[decl].visibility || (!d.has(Trait::Defined) && !showsSome)) {
        const DeclId parameter = synthesizeParameter(cx, made, d.name, typeOf(cx, field));
        cx.state(parameter).constant = field;
        cx[parameter].traits |=
            d.traits & (1U << static_cast<int>(Trait::Defined) | 1U << static_cast<int>(Trait::NoDiff));
      }
    }
  };
  addFields(addFields, selfTerm(cx, decl), 0);
  if (!showsSome && !cx[made].parameters.empty())
    cx[made].visibility = cx[cx[cx.state(cx[made].parameters[0]).constant].decl].visibility;
  // Only a tail of the parameters can be left out.
  bool inTail = true;
  for (const DeclId parameter : llvm::reverse(cx[made].parameters)) {
    inTail &= cx[parameter].has(Trait::Defined);
    if (!inTail)
      cx[parameter].traits &= ~(1U << static_cast<int>(Trait::Defined));
  }
  return made;
}

/// None when the type or the arguments are not numbers, enums or pointers, or do not fit.
ExprId constructNumeric(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> arguments) {
  const auto numericShape = [&](TermId t) {
    if (builtinOf(cx, t) == Builtin::Pointer)
      return shapeOf(cx, scalarType(cx, Scalar::UInt64));
    const bool isEnum = isKind(cx, t, DeclKind::Enum) || (isAbstract(cx, t) && conforms(cx, t, "__EnumType"));
    return shapeOf(cx, !isEnum ? t : isAbstract(cx, t) ? intType(cx) : typeOf(cx, t));
  };
  const Shape to = numericShape(type);
  if (!to || arguments.empty())
    return to && !isAbstract(cx, type) ? make(cx, ExprKind::Zero, type, node) : ExprId();
  const auto count = [&](const Shape& shape) { return scalarCountOf(cx, shape); };
  llvm::SmallVector<Shape, 4> shapes;
  for (const ExprId argument : arguments) {
    const bool isElement = typeOf(cx, argument) == to.element;
    shapes.push_back(isElement ? Shape{.rank = Rank::Scalar, .element = to.element}
                               : numericShape(typeOf(cx, argument)));
    if (!shapes.back())
      return {};
  }
  if (arguments.size() == 1) {
    const Shape& from = shapes[0];
    // An enum's own constructor from another enum comes before the cast.
    if (isKind(cx, type, DeclKind::Enum) && isKind(cx, typeOf(cx, arguments[0]), DeclKind::Enum) &&
        typeOf(cx, arguments[0]) != type && !constructorsOf(cx, type).items.empty())
      return {};
    const auto within = [&](TermId a, TermId b) {
      return a == b || !integerOf(cx, a) || !integerOf(cx, b) || integerOf(cx, a) <= integerOf(cx, b);
    };
    const bool truncates = from.rank == to.rank && within(to.rows, from.rows) && within(to.columns, from.columns);
    const bool reshapes = count(from) == count(to) || !count(from) || !count(to);
    return count(from) == 1 || truncates || reshapes ? numericCast(cx, arguments[0], type) : ExprId();
  }

  int64_t total = 0;
  Exprs parts;
  for (const auto& [argument, shape] : llvm::zip(arguments, shapes)) {
    total += count(shape).value_or(unsizedLength);
    parts.push_back(numericCast(
        cx, argument, shape.rank == Rank::Scalar ? to.element : withElement(cx, typeOf(cx, argument), to.element)));
  }
  if (to.rank == Rank::Vector && count(to) == 4 && total == 3 && parts.size() == 2) {
    if (cx.version() >= LanguageVersion::V2026)
      return report(cx, node, threeForFour, type);
    report(cx, node, repeatsComponent, type);
    for (ExprId& part : parts)
      part = numericCast(cx, part, vectorType(cx, to.element, cx.terms.integer(2)));
    ++total;
  }
  if (to.rank == Rank::Vector)
    return count(to) == total && llvm::none_of(shapes, [](const Shape& s) { return s.rank == Rank::Matrix; })
               ? make(cx, ExprKind::Aggregate, type, node, parts)
               : ExprId();
  return to.rank == Rank::Matrix && count(to) ? matrixOf(cx, node, type, parts, shapes, count(to) == total) : ExprId();
}

/// A number that is cast to a plain struct sets its first field. None when it does not fit.
ExprId withFirstField(Context& cx, NodeId node, TermId type, ExprId value) {
  const auto fields = fieldsOf(cx, type);
  ExprId result;
  const bool fits = !fields.empty() && succeeds(cx, [&] {
    result = fillFields(cx, node, type, {convert(cx, value, typeOf(cx, fields[0]))});
  });
  return fits ? result : ExprId();
}

/// How many of the constructors take a number that the struct could be cast to.
size_t countIndirectFits(Context& cx, ArrayRef<Candidate> constructors, ExprId value) {
  if (shapeOf(cx, typeOf(cx, value)))
    return 0;
  return llvm::count_if(constructors, [&](const Candidate& candidate) {
    return candidate.failure == Failure::Type && shapeOf(cx, candidate.expected) &&
           succeeds(cx, [&] { construct(cx, {}, candidate.expected, {value}); });
  });
}

} // namespace

bool hasUserConstructor(Context& cx, DeclId decl, bool withParameters) {
  return llvm::any_of(cx.state(decl).names.lookup(Name("$init")),
                      [&](DeclId constructor) { return !withParameters || !cx[constructor].parameters.empty(); });
}

ExprId buildMemberwise(Context& cx, NodeId node, const Candidate& chosen, ArrayRef<ExprId> arguments) {
  const ArrayRef<SignatureParameter> parameters = chosen.signature.parameters;
  const auto build = [&](auto& self, TermId type) -> ExprId {
    Exprs given;
    for (const TermId field : fieldsOf(cx, type)) {
      const auto* parameter =
          llvm::find_if(parameters, [&](auto& p) { return cx[cx.state(p.decl).constant].decl == cx[field].decl; });
      const auto index = static_cast<size_t>(parameter - parameters.begin());
      if (parameter == parameters.end() && cx[cx[field].decl].has(Trait::BaseField))
        given.push_back(self(self, typeOf(cx, field)));
      else
        given.push_back(index < arguments.size() ? convert(cx, arguments[index], parameter->type) : ExprId());
    }
    return fillFields(cx, node, type, given);
  };
  return build(build, chosen.signature.result);
}

Overloads constructorsOf(Context& cx, TermId type) {
  Overloads result = lookupMember(cx, type, Name("$init"));
  const DeclId decl = cx[type].decl;
  if (!isKind(cx, type, DeclKind::Struct) && !isKind(cx, type, DeclKind::Enum))
    return result;
  // A requirement only promises one of the others, and a base's constructor makes a base.
  llvm::erase_if(result.items, [&](const Found& found) {
    const DeclId container = cx[found.decl].parent;
    if (cx[container].kind == DeclKind::Interface)
      return !cx[decl].has(Trait::Extern) && !slotOf(cx, decl, syntax::Type);
    return substitute(cx, selfType(cx, container), container, found.outer) != type;
  });
  const Builtin builtin = cx[decl].builtin;
  if (cx[decl].kind == DeclKind::Struct && (builtin == Builtin::None || builtin == Builtin::Pair) &&
      !hasUserConstructor(cx, decl, true))
    addFound(cx, result, {memberwiseOf(cx, decl), cx[type].args, UINT32_MAX});
  return result;
}

ExprId construct(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> arguments) {
  if (cx[type].hasError || llvm::any_of(arguments, [&](ExprId a) { return cx[typeOf(cx, a)].hasError; }))
    return absorb(cx);
  const bool isSingle = arguments.size() == 1;
  if (isSingle && cx[arguments[0]].kind == ExprKind::InitList && !isKind(cx, type, DeclKind::Struct))
    return convertList(cx, arguments[0], type);
  if (type == voidType(cx))
    return make(cx, ExprKind::Sequence, type, node, arguments);
  if (isSingle && shapeOf(cx, type) && builtinOf(cx, typeOf(cx, arguments[0])) == Builtin::Block &&
      shapeOf(cx, cx[typeOf(cx, arguments[0])].args[0]))
    return construct(cx, node, type, {dereference(cx, node, arguments[0])});
  if (const ExprId numeric = constructNumeric(cx, node, type, arguments))
    return numeric;
  if (builtinOf(cx, type) == Builtin::Tuple && !(isSingle && typeOf(cx, arguments[0]) == type) && !arguments.empty()) {
    const TermId pack = cx[type].args[0];
    const ArrayRef<TermId> elements = cx[pack].kind == TermKind::Pack ? cx[pack].args : ArrayRef(cx[type].args[0]);
    Exprs converted;
    if (elements.size() == arguments.size()) {
      for (const auto& [argument, element] : llvm::zip(arguments, elements))
        converted.push_back(convert(cx, argument, element));
      return make(cx, ExprKind::Aggregate, type, node, converted);
    }
  }

  Overloads constructors = constructorsOf(cx, type);
  const auto best = bestCandidates(cx, constructors, arguments);
  const bool applies = !best.empty() && best[0].failure == Failure::None;
  const Conversion conversion = isSingle ? classify(cx, arguments[0], type) : Conversion{};
  const bool isCopy = conversion.kind == Conversion::Kind::Identity &&
                      !(applies && best[0].cost == 0 && !isRequirement(cx, best[0].found.decl));
  if (conversion && (isCopy || !applies || conversion.kind == Conversion::Kind::Upcast))
    return apply(cx, conversion, arguments[0], type);
  if (applies && best.size() == 1)
    return buildCall(cx, node, constructors, best[0], arguments);
  const bool isConcrete = isKind(cx, type, DeclKind::Struct) || isKind(cx, type, DeclKind::Enum);
  if (arguments.empty() && isConcrete && !applies &&
      (builtinOf(cx, type) != Builtin::None || !hasUserConstructor(cx, cx[type].decl, true)))
    return defaultValue(cx, node, type);
  if (arguments.empty() && isAbstract(cx, type))
    return defaultValue(cx, node, type);
  if (builtinOf(cx, type) == Builtin::Array)
    return convertList(cx, make(cx, ExprKind::InitList, voidType(cx), node, arguments), type);
  if (isSingle && cx[typeOf(cx, arguments[0])].hasParameters) {
    bool isPromised = false;
    forEachClause(cx, typeOf(cx, arguments[0]), [&](const Clause& clause) {
      isPromised |=
          clause.kind == Clause::Kind::Converts && clause.subject == typeOf(cx, arguments[0]) && clause.bound == type;
    });
    if (isPromised)
      return numericCast(cx, arguments[0], type);
  }
  if (isSingle && cx[arguments[0]].kind == ExprKind::InitList && best.empty())
    return convertList(cx, arguments[0], type);
  if (isSingle && !applies && isPlainStruct(cx, type) && shapeOf(cx, typeOf(cx, arguments[0])))
    if (const ExprId filled = withFirstField(cx, node, type, arguments[0]))
      return filled;
  // A trial of `countIndirectFits` fails either way, and numbers whose constructors take each other would never end it.
  const bool isTrial = !node && shapeOf(cx, type);
  if (isSingle && best.size() > 1 && (applies || (!isTrial && countIndirectFits(cx, best, arguments[0]) > 1)))
    return report(cx, node, rivalCasts, typeOf(cx, arguments[0]), type);
  if (!best.empty() && !shapeOf(cx, type))
    return reportCallFailure(cx, node, constructors, best, arguments);
  if (isSingle && cx[arguments[0]].kind != ExprKind::InitList && !constructors.hidden)
    return report(cx, arguments[0], cannotCast, typeOf(cx, arguments[0]), type);
  if (constructors.hidden)
    return constructors.node = node, reportUnknown(cx, constructors, type);
  Terms types;
  for (const ExprId argument : arguments)
    types.push_back(typeOf(cx, argument));
  return report(cx, node, noConstructor, type, printList(cx, types));
}

// `DifferentialPair(x, d)`: the type's generic arguments are inferred with its constructor's.
ExprId constructGeneric(Context& cx, NodeId node, const Overloads& generic, ArrayRef<ExprId> arguments) {
  const Found& found = generic.items[0];
  const Decl& d = cx[found.decl];
  if (d.kind == DeclKind::Struct && d.builtin == Builtin::Tuple)
    return call(cx, node, lookup(cx, Name("makeTuple"), true), arguments);
  if (d.builtin == Builtin::Vector && !arguments.empty() && shapeOf(cx, typeOf(cx, arguments[0]))) {
    TermId element = shapeOf(cx, typeOf(cx, arguments[0])).element;
    TermId length = cx.terms.integer(0);
    for (const ExprId argument : arguments) {
      const Shape shape = shapeOf(cx, typeOf(cx, argument));
      const TermId common = shape ? commonNumericType(cx, element, shape.element) : TermId();
      element = common ? common : element;
      length = operation(cx, TermOp::Add, {length, shape.columns ? shape.columns : cx.terms.integer(1)});
    }
    return construct(cx, node, vectorType(cx, element, length), arguments);
  }
  if (d.kind == DeclKind::Struct) {
    Overloads constructors{.name = d.name};
    for (const DeclId constructor : cx.state(found.decl).names.lookup(Name("$init")))
      constructors.items.push_back({constructor, found.outer});
    if (!hasUserConstructor(cx, found.decl, true) && (d.builtin == Builtin::None || d.builtin == Builtin::Pair))
      constructors.items.push_back({memberwiseOf(cx, found.decl), found.outer});
    const auto best = bestCandidates(cx, constructors, arguments);
    if (!best.empty() && best[0].failure == Failure::None) {
      const TermId type = best[0].signature.result;
      record(cx, generic.node, type, type);
      cx.trail->deferred.push_back({cx.owner, cx.place(node), type});
      return construct(cx, node, type, arguments);
    }
  }
  return construct(cx, node, toType(cx, instantiate(cx, generic, found)), arguments);
}

ExprId explicitCast(Context& cx, ExprId value, TermId to) {
  const Expr& expr = cx[value];
  const NodeId node = expr.place.tree == cx.treeNumber ? expr.place.node : NodeId();
  if (expr.kind == ExprKind::InitList)
    return convertList(cx, value, to);
  const bool isLegacyZero = integerOf(cx, evaluate(cx, value)) == 0 && cx.version() < LanguageVersion::Next;
  if (isLegacyZero && !shapeOf(cx, to) && (isKind(cx, to, DeclKind::Struct) || isAbstract(cx, to)) &&
      builtinOf(cx, to) != Builtin::Pointer && to != voidType(cx))
    return isAbstract(cx, to) && !constructorsOf(cx, to).items.empty() &&
                   succeeds(cx, [&] { construct(cx, node, to, {value}); })
               ? construct(cx, node, to, {value})
               : defaultValue(cx, node, to);
  if (expr.type == to)
    return value;
  ExprId result;
  if (succeeds(cx, [&] { result = construct(cx, node, to, {value}); }))
    return result;
  return report(cx, value, cannotCast, expr.type, to);
}

} // namespace patois::sema

// `T(arguments)` and `(T)value`: the built-in constructors, declared ones, and the one that takes a struct's fields.
#include "analysis/sema/checker.h"

namespace patois::sema {
namespace {

using Rank = Shape::Rank;

constexpr Message<TermId, StringRef> noConstructor{39999, "'{0}' cannot be constructed from ({1})"};
constexpr Message<TermId, TermId> cannotCast{30019, "cannot convert '{0}' to '{1}'"};
constexpr Message<TermId> threeForFour{31207, "'{0}' needs four components here; three are no longer enough"};

/// None when it is not known yet.
std::optional<int64_t> scalarCountOf(const Checker& checker, const Shape& shape) {
  const auto rows = shape.rows ? checker.integerOf(shape.rows) : 1;
  const auto columns = shape.columns ? checker.integerOf(shape.columns) : 1;
  return rows && columns && shape.rank != Rank::Unknown ? std::optional(*rows * *columns) : std::nullopt;
}

/// A matrix with one more row below it. It is evaluated once.
ExprId withLastRow(Checker& checker, NodeId node, TermId type, ExprId upper, ExprId last) {
  const DeclId held = checker.synthesize(DeclKind::Local, Name("$rows"), checker.cx->owner, checker.cx->owner);
  checker.state(held).type = checker.typeOf(upper);
  Exprs rows;
  for (int64_t row = 0; row < checker.integerOf(checker.shapeOf(checker.typeOf(upper)).rows); ++row)
    rows.push_back(checker.make(ExprKind::Element, checker.typeOf(last), node,
                                {checker.localExpr(held, node), checker.integer(checker.intType(), row, node)}));
  rows.push_back(last);
  const ExprId whole = checker.make(ExprKind::Aggregate, type, node, rows);
  return checker.add({.kind = ExprKind::Let, .type = type, .decl = held, .operands = {upper, whole}}, node);
}

/// From a part for each row, or from parts that have all its scalars and cross no row's end. None otherwise.
ExprId matrixOf(Checker& checker, NodeId node, TermId type, ArrayRef<ExprId> parts, ArrayRef<Shape> shapes,
                bool hasAllScalars) {
  const Shape to = checker.shapeOf(type);
  const TermId rowType = checker.vectorType(to.element, to.columns);
  Exprs rows;
  if (checker.integerOf(to.rows) == static_cast<int64_t>(parts.size()) &&
      llvm::all_of(parts, [&](ExprId part) { return static_cast<bool>(checker.classify(part, rowType)); })) {
    for (const ExprId part : parts)
      rows.push_back(checker.numericCast(part, rowType));
    return checker.make(ExprKind::Aggregate, type, node, rows);
  }
  if (!hasAllScalars)
    return {};
  if (shapes[0].rank == Rank::Matrix && parts.size() == 2 && shapes[0].columns == to.columns)
    return withLastRow(checker, node, type, parts[0], checker.numericCast(parts[1], rowType));
  Exprs row;
  int64_t filled = 0;
  for (const auto& [part, shape] : llvm::zip(parts, shapes)) {
    row.push_back(part);
    filled += scalarCountOf(checker, shape).value_or(0);
    if (filled == checker.integerOf(to.columns) && shape.rank != Rank::Matrix) {
      rows.push_back(checker.make(ExprKind::Aggregate, rowType, node, std::exchange(row, {})));
      filled = 0;
    }
  }
  return row.empty() ? checker.make(ExprKind::Aggregate, type, node, rows) : ExprId();
}

} // namespace

bool Checker::hasUserConstructor(DeclId decl, bool withParameters) {
  return llvm::any_of(state(decl).names.lookup(Name("$init")),
                      [&](DeclId constructor) { return !withParameters || !at(constructor).parameters.empty(); });
}

DeclId Checker::memberwiseOf(DeclId decl) {
  DeclId& constructor = state(decl).memberwise;
  if (constructor)
    return constructor;
  const Enter enter(*this, decl);
  const DeclId made = constructor = synthesize(DeclKind::Constructor, Name("$init"), decl, decl);
  at(made).set(Trait::Memberwise);
  // The parameters are the fields, those of base structs first, that whoever sees the struct also sees.
  const bool showsSome = llvm::any_of(fieldDecls(decl), [&](DeclId f) {
    return at(f).visibility >= at(decl).visibility && !at(f).has(Trait::BaseField);
  });
  const auto addFields = [&](auto& self, TermId type, int depth) -> void {
    for (const TermId field : fieldsOf(type)) {
      const Decl& d = at(at(field).decl);
      if (d.has(Trait::BaseField) && !hasUserConstructor(at(typeOf(field)).decl, true) && depth < maxTermDepth) {
        self(self, typeOf(field), depth + 1);
      } else if (d.visibility >= at(decl).visibility || (!d.has(Trait::Defined) && !showsSome)) {
        const DeclId parameter = synthesizeParameter(made, d.name, typeOf(field));
        state(parameter).constant = field;
        at(parameter).traits |=
            d.traits & (1U << static_cast<int>(Trait::Defined) | 1U << static_cast<int>(Trait::NoDiff));
      }
    }
  };
  addFields(addFields, selfTerm(decl), 0);
  if (!showsSome && !at(made).parameters.empty())
    at(made).visibility = at(at(state(at(made).parameters[0]).constant).decl).visibility;
  // Only a tail of the parameters can be left out.
  bool inTail = true;
  for (const DeclId parameter : llvm::reverse(at(made).parameters)) {
    inTail &= at(parameter).has(Trait::Defined);
    if (!inTail)
      at(parameter).traits &= ~(1U << static_cast<int>(Trait::Defined));
  }
  return made;
}

ExprId Checker::buildMemberwise(NodeId node, const Candidate& chosen, ArrayRef<ExprId> arguments) {
  const ArrayRef<SignatureParameter> parameters = chosen.signature.parameters;
  const auto build = [&](auto& self, TermId type) -> ExprId {
    Exprs given;
    for (const TermId field : fieldsOf(type)) {
      const auto* parameter =
          llvm::find_if(parameters, [&](auto& p) { return at(state(p.decl).constant).decl == at(field).decl; });
      const auto index = static_cast<size_t>(parameter - parameters.begin());
      if (parameter == parameters.end() && at(at(field).decl).has(Trait::BaseField))
        given.push_back(self(self, typeOf(field)));
      else
        given.push_back(index < arguments.size() ? convert(arguments[index], parameter->type) : ExprId());
    }
    return fillFields(node, type, given);
  };
  return build(build, chosen.signature.result);
}

Overloads Checker::constructorsOf(TermId type) {
  Overloads result = lookupMember(type, Name("$init"));
  const DeclId decl = at(type).decl;
  if (!isKind(type, DeclKind::Struct) && !isKind(type, DeclKind::Enum))
    return result;
  // A requirement only promises one of the others, and a base's constructor makes a base.
  llvm::erase_if(result.items, [&](const Found& found) {
    const DeclId container = at(found.decl).parent;
    if (at(container).kind == DeclKind::Interface)
      return !at(decl).has(Trait::Extern) && !slotOf(decl, syntax::Type);
    return substitute(selfType(container), container, found.outer) != type;
  });
  const Builtin builtin = at(decl).builtin;
  if (at(decl).kind == DeclKind::Struct && (builtin == Builtin::None || builtin == Builtin::Pair) &&
      !hasUserConstructor(decl, true))
    addFound(result, {memberwiseOf(decl), at(type).args, UINT32_MAX});
  return result;
}

ExprId Checker::construct(NodeId node, TermId type, ArrayRef<ExprId> arguments) {
  if (at(type).hasError || llvm::any_of(arguments, [&](ExprId a) { return at(typeOf(a)).hasError; }))
    return absorb();
  const bool isSingle = arguments.size() == 1;
  if (isSingle && at(arguments[0]).kind == ExprKind::InitList && !isKind(type, DeclKind::Struct))
    return convertList(arguments[0], type);
  if (type == voidType())
    return make(ExprKind::Sequence, type, node, arguments);
  if (const ExprId numeric = constructNumeric(node, type, arguments))
    return numeric;
  if (builtinOf(type) == Builtin::Tuple && !(isSingle && typeOf(arguments[0]) == type) && !arguments.empty()) {
    const TermId pack = at(type).args[0];
    const ArrayRef<TermId> elements = at(pack).kind == TermKind::Pack ? at(pack).args : ArrayRef(at(type).args[0]);
    Exprs converted;
    if (elements.size() == arguments.size()) {
      for (const auto& [argument, element] : llvm::zip(arguments, elements))
        converted.push_back(convert(argument, element));
      return make(ExprKind::Aggregate, type, node, converted);
    }
  }

  Overloads constructors = constructorsOf(type);
  const auto best = bestCandidates(constructors, arguments);
  const bool applies = !best.empty() && best[0].failure == Failure::None;
  const Conversion conversion = isSingle ? classify(arguments[0], type) : Conversion{};
  const bool isCopy = conversion.kind == Conversion::Kind::Identity &&
                      !(applies && best[0].cost == 0 && !isRequirement(best[0].found.decl));
  if (conversion && (isCopy || !applies || conversion.kind == Conversion::Kind::Upcast))
    return apply(conversion, arguments[0], type);
  if (applies && best.size() == 1)
    return buildCall(node, constructors, best[0], arguments);
  const bool isConcrete = isKind(type, DeclKind::Struct) || isKind(type, DeclKind::Enum);
  if (arguments.empty() && isConcrete && !applies &&
      (builtinOf(type) != Builtin::None || !hasUserConstructor(at(type).decl, true)))
    return defaultValue(node, type);
  if (arguments.empty() && isAbstract(type))
    return defaultValue(node, type);
  if (builtinOf(type) == Builtin::Array)
    return convertList(make(ExprKind::InitList, voidType(), node, arguments), type);
  if (isSingle && at(typeOf(arguments[0])).hasParameters) {
    bool isPromised = false;
    forEachClause(typeOf(arguments[0]), [&](const Clause& clause) {
      isPromised |=
          clause.kind == Clause::Kind::Converts && clause.subject == typeOf(arguments[0]) && clause.bound == type;
    });
    if (isPromised)
      return numericCast(arguments[0], type);
  }
  if (isSingle && at(arguments[0]).kind == ExprKind::InitList && best.empty())
    return convertList(arguments[0], type);
  if (!best.empty() && !shapeOf(type))
    return reportCallFailure(node, constructors, best, arguments);
  if (isSingle && isAbstract(typeOf(arguments[0])) && at(typeOf(arguments[0])).hasOpened)
    return report(arguments[0], cannotCast, typeOf(arguments[0]), type);
  if (constructors.hidden)
    return constructors.node = node, reportUnknown(constructors, type);
  Terms types;
  for (const ExprId argument : arguments)
    types.push_back(typeOf(argument));
  return report(node, noConstructor, type, printList(types));
}

/// None when the type or the arguments are not numbers, enums or pointers, or do not fit.
ExprId Checker::constructNumeric(NodeId node, TermId type, ArrayRef<ExprId> arguments) {
  const auto numericShape = [&](TermId t) {
    if (builtinOf(t) == Builtin::Pointer)
      return shapeOf(scalarType(Scalar::UInt64));
    const bool isEnum = isKind(t, DeclKind::Enum) || (isAbstract(t) && conforms(t, "__EnumType"));
    return shapeOf(!isEnum ? t : isAbstract(t) ? intType() : typeOf(t));
  };
  const Shape to = numericShape(type);
  if (!to || arguments.empty())
    return to && !isAbstract(type) ? make(ExprKind::Zero, type, node) : ExprId();
  const auto count = [&](const Shape& shape) { return scalarCountOf(*this, shape); };
  llvm::SmallVector<Shape, 4> shapes;
  for (const ExprId argument : arguments) {
    const bool isElement = typeOf(argument) == to.element;
    shapes.push_back(isElement ? Shape{.rank = Rank::Scalar, .element = to.element} : numericShape(typeOf(argument)));
    if (!shapes.back())
      return {};
  }
  if (arguments.size() == 1) {
    const Shape& from = shapes[0];
    // An enum's own constructor from another enum comes before the cast.
    if (isKind(type, DeclKind::Enum) && isKind(typeOf(arguments[0]), DeclKind::Enum) && typeOf(arguments[0]) != type &&
        !constructorsOf(type).items.empty())
      return {};
    const auto within = [&](TermId a, TermId b) {
      return a == b || !integerOf(a) || !integerOf(b) || integerOf(a) <= integerOf(b);
    };
    const bool truncates = from.rank == to.rank && within(to.rows, from.rows) && within(to.columns, from.columns);
    const bool reshapes = count(from) == count(to) || !count(from) || !count(to);
    return count(from) == 1 || truncates || reshapes ? numericCast(arguments[0], type) : ExprId();
  }

  int64_t total = 0;
  Exprs parts;
  for (const auto& [argument, shape] : llvm::zip(arguments, shapes)) {
    total += count(shape).value_or(unsizedLength);
    parts.push_back(
        numericCast(argument, shape.rank == Rank::Scalar ? to.element : withElement(typeOf(argument), to.element)));
  }
  if (to.rank == Rank::Vector && count(to) == 4 && total == 3 && parts.size() == 2) {
    if (version() >= LanguageVersion::V2026)
      return report(node, threeForFour, type);
    for (ExprId& part : parts)
      part = numericCast(part, vectorType(to.element, terms.integer(2)));
    ++total;
  }
  if (to.rank == Rank::Vector)
    return count(to) == total && llvm::none_of(shapes, [](const Shape& s) { return s.rank == Rank::Matrix; })
               ? make(ExprKind::Aggregate, type, node, parts)
               : ExprId();
  return to.rank == Rank::Matrix && count(to) ? matrixOf(*this, node, type, parts, shapes, count(to) == total)
                                              : ExprId();
}

// `DifferentialPair(x, d)`: the type's generic arguments are inferred with its constructor's.
ExprId Checker::constructGeneric(NodeId node, const Overloads& generic, ArrayRef<ExprId> arguments) {
  const Found& found = generic.items[0];
  const Decl& d = at(found.decl);
  if (d.kind == DeclKind::Struct && d.builtin == Builtin::Tuple)
    return call(node, lookup(Name("makeTuple"), true), arguments);
  if (d.builtin == Builtin::Vector && !arguments.empty() && shapeOf(typeOf(arguments[0]))) {
    TermId element = shapeOf(typeOf(arguments[0])).element;
    TermId length = terms.integer(0);
    for (const ExprId argument : arguments) {
      const Shape shape = shapeOf(typeOf(argument));
      const TermId common = shape ? commonNumericType(element, shape.element) : TermId();
      element = common ? common : element;
      length = operation(TermOp::Add, {length, shape.columns ? shape.columns : terms.integer(1)});
    }
    return construct(node, vectorType(element, length), arguments);
  }
  if (d.kind == DeclKind::Struct) {
    Overloads constructors{.name = d.name};
    for (const DeclId constructor : state(found.decl).names.lookup(Name("$init")))
      constructors.items.push_back({constructor, found.outer});
    if (!hasUserConstructor(found.decl, true) && (d.builtin == Builtin::None || d.builtin == Builtin::Pair))
      constructors.items.push_back({memberwiseOf(found.decl), found.outer});
    const auto best = bestCandidates(constructors, arguments);
    if (!best.empty() && best[0].failure == Failure::None) {
      const TermId type = best[0].signature.result;
      record(generic.node, type, type);
      deferredChecks.push_back({cx->owner, place(node), type});
      return construct(node, type, arguments);
    }
  }
  return construct(node, toType(instantiate(generic, found)), arguments);
}

ExprId Checker::explicitCast(ExprId value, TermId to) {
  const Expr& expr = at(value);
  const NodeId node = expr.place.tree == cx->treeNumber ? expr.place.node : NodeId();
  if (expr.kind == ExprKind::InitList)
    return convertList(value, to);
  const bool isLegacyZero = integerOf(evaluate(value)) == 0 && version() < LanguageVersion::Next;
  if (isLegacyZero && !shapeOf(to) && (isKind(to, DeclKind::Struct) || isAbstract(to)) &&
      builtinOf(to) != Builtin::Pointer && to != voidType())
    return isAbstract(to) && !constructorsOf(to).items.empty() && succeeds([&] { construct(node, to, {value}); })
               ? construct(node, to, {value})
               : defaultValue(node, to);
  if (expr.type == to)
    return value;
  ExprId result;
  if (succeeds([&] { result = construct(node, to, {value}); }))
    return result;
  // A cast of a number to a plain struct sets its first field.
  if (isPlainStruct(to) && shapeOf(expr.type) && !fieldsOf(to).empty() &&
      succeeds([&] { result = fillFields(node, to, {convert(value, typeOf(fieldsOf(to)[0]))}); }))
    return result;
  return report(value, cannotCast, expr.type, to);
}

} // namespace patois::sema

// Initializer lists, and the values that types take by default.
#include "analysis/sema/queries.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> tooMany{30523, "this list has more values than '{0}' holds"};
constexpr Message<TermId> takesNoList{30513, "'{0}' cannot be initialized from this list"};
constexpr Message<DeclId, TermId> fieldNeedsValue{39999,
                                                  "the field '{0}' has no default value, so '{}' cannot make a '{1}'"};
constexpr Message<TermId> unknownLength{30517, "a list cannot initialize '{0}', because its size is not known here"};
constexpr Message<TermId> interfaceDefault{30524, "the interface '{0}' has no default value"};

} // namespace

bool Checker::isPlainStruct(TermId type) {
  if (!isKind(type, DeclKind::Struct) || (builtinOf(type) != Builtin::None && builtinOf(type) != Builtin::Pair))
    return false;
  return !hasUserConstructor(at(type).decl, true);
}

ExprId Checker::convertList(ExprId initList, TermId type) {
  if (at(initList).term == type && at(initList).value >= 0)
    return ExprId(at(initList).value);
  const NodeId node = at(initList).place.node;
  const Exprs elements(ArrayRef(at(initList).operands));
  if (at(type).hasError)
    return absorb();
  if (elements.empty()) {
    if (isInterface(type) && version() >= LanguageVersion::V2026)
      return report(node, interfaceDefault, type);

    const bool hidesConstructor = isKind(type, DeclKind::Struct) && !hasUserConstructor(at(type).decl, false) &&
                                  llvm::any_of(basesOf(at(type).decl), [&](TermId base) {
                                    return isKind(base, DeclKind::Struct) && hasUserConstructor(at(base).decl, false) &&
                                           !hasUserConstructor(at(base).decl, true);
                                  });
    if (isResource(*this, type) || hidesConstructor)
      return report(node, takesNoList, type);
    if (const auto fields = isPlainStruct(type) && !hasUserConstructor(at(type).decl, false)
                                ? fieldsOf(type)
                                : decltype(fieldsOf(type))();
        !fields.empty()) {
      const auto lacksDefault = [&](TermId field) {
        TermId held = typeOf(field);
        while (builtinOf(held) == Builtin::Array)
          held = at(held).args[0];
        return !at(at(field).decl).has(Trait::Defined) &&
               (isResource(*this, held) || isInterface(held) || builtinOf(held) == Builtin::Pair) &&
               !isAbstract(typeOf(at(field).decl));
      };
      if (const auto* field = llvm::find_if(fields, lacksDefault); field != fields.end())
        return report(node, fieldNeedsValue, at(*field).decl, type);
    }
    // `this = {}` in a constructor must not call that constructor.
    const bool inConstructor = at(cx->owner).kind == DeclKind::Constructor && selfType(at(cx->owner).parent) == type;
    return defaultValue(node, type, !inConstructor || !at(cx->owner).parameters.empty());
  }
  const Builtin builtin = builtinOf(type);
  if (builtin == Builtin::Pointer)
    return construct(node, type, elements);
  const bool isBuiltinAggregate = builtin >= Builtin::Scalar && builtin <= Builtin::Array;
  if (!isBuiltinAggregate && builtin != Builtin::Tuple && !isKind(type, DeclKind::Enum)) {
    const Overloads constructors = constructorsOf(type);
    const auto best = bestCandidates(constructors, elements);
    const bool isOwn = best.size() == 1 && best[0].found.decl == cx->owner;
    if (best.size() == 1 && best[0].failure == Failure::None && !isOwn)
      return buildCall(node, constructors, best[0], elements);
    if (elements.size() == 1 && at(elements[0]).kind != ExprKind::InitList && !isPlainStruct(type) &&
        classify(elements[0], type))
      return convert(elements[0], type);
    const bool hidesFields = llvm::any_of(
        fieldsOf(type), [&](TermId field) { return at(at(field).decl).visibility < at(at(type).decl).visibility; });
    if ((!isPlainStruct(type) && !isOwn) || hidesFields)
      return best.empty() ? report(node, takesNoList, type) : reportCallFailure(node, constructors, best, elements);
  }
  if (builtin == Builtin::Vector && elements.size() == 2 && version() >= LanguageVersion::V2026 &&
      integerOf(at(type).args[1]) == 4)
    return construct(node, type, elements);
  if (elements.size() == 1 && typeOf(elements[0]) == type)
    return elements[0];
  ArrayRef<ExprId> rest = elements;
  const ExprId value = readAggregate(node, type, rest);
  return rest.empty() || at(value).kind == ExprKind::Error ? value : report(rest[0], tooMany, type);
}

/// Takes one value of the type from the front of a list, whose inner braces may be left out.
ExprId Checker::readElement(NodeId node, TermId type, ArrayRef<ExprId>& rest) {
  const ExprId first = rest.front();
  const Builtin builtin = builtinOf(type);
  const bool isAggregate =
      (builtin >= Builtin::Vector && builtin <= Builtin::Array) || (isPlainStruct(type) && !fieldsOf(type).empty());
  // A scalar starts a vector here; it does not fill it.
  const bool splats = shapeOf(typeOf(first)).rank == Shape::Rank::Scalar && shapeOf(type);
  if (isAggregate && at(first).kind != ExprKind::InitList && (splats || !classify(first, type)) &&
      recursionDepth < maxTermDepth) {
    const llvm::SaveAndRestore depth(recursionDepth, recursionDepth + 1);
    const Shape from = shapeOf(typeOf(first));
    if (builtin != Builtin::Vector || from.rank != Shape::Rank::Vector ||
        integerOf(from.columns) < integerOf(at(type).args[1]))
      return readAggregate(node, type, rest);
  }
  rest = rest.drop_front();
  return convert(first, type);
}

ExprId Checker::readAggregate(NodeId node, TermId type, ArrayRef<ExprId>& rest) {
  const Builtin builtin = builtinOf(type);
  const ArrayRef<TermId> arguments = at(type).args;
  Exprs values;
  if (builtin == Builtin::Tuple && at(arguments[0]).kind == TermKind::Pack) {
    for (const TermId element : at(arguments[0]).args)
      values.push_back(rest.empty() ? defaultValue(node, element) : readElement(node, element, rest));
    return make(ExprKind::Aggregate, type, node, values);
  }
  if (builtin == Builtin::Scalar || !isKind(type, DeclKind::Struct))
    return readElement(node, type, rest);
  if (builtin < Builtin::Vector || builtin > Builtin::Array) {
    for (const TermId field : fieldsOf(type))
      values.push_back(rest.empty() ? ExprId() : readElement(node, typeOf(field), rest));
    return fillFields(node, type, values);
  }

  const TermId element = builtin == Builtin::Matrix ? vectorType(arguments[0], arguments[2]) : arguments[0];
  const auto length = integerOf(arguments[1]);
  if (isPack(typeOf(rest[0])))
    return make(ExprKind::Aggregate, type, node, std::exchange(rest, {}));
  if (!length && builtin != Builtin::Array)
    return report(node, unknownLength, type);
  int64_t filled = 0;
  while (!rest.empty() && filled < length.value_or(unsizedLength)) {
    const Shape part = shapeOf(typeOf(rest[0]));
    const int64_t width =
        builtin == Builtin::Vector && part.rank == Shape::Rank::Vector ? integerOf(part.columns).value_or(1) : 1;
    const bool isSubvector = width > 1 && filled + width <= length;
    values.push_back(readElement(node, isSubvector ? vectorType(element, part.columns) : element, rest));
    filled += isSubvector ? width : 1;
  }
  if (length == unsizedLength)
    return make(ExprKind::Aggregate, arrayType(element, terms.integer(filled)), node, values);
  for (; filled < length; ++filled) {
    const ExprId value = defaultValue(node, element);
    if (builtin == Builtin::Array && at(value).kind == ExprKind::Zero)
      break;
    values.push_back(value);
  }
  return make(ExprKind::Aggregate, type, node, values);
}

bool Checker::initializerUsesThis(DeclId field) {
  const syntax::Tree& tree = treeOf(at(field).place);
  const auto uses = [&](auto& self, NodeId node) -> bool {
    if (node && tree[node].kind == Kind::Name) {
      const Overloads members = lookupMember(selfType(at(field).parent), tree[node].name);
      return tree[node].name == "this" ||
             llvm::any_of(members.items, [&](const Found& f) { return isInstanceMember(f.decl); });
    }
    return llvm::any_of(tree.children(node), [&](NodeId part) { return self(self, part); });
  };
  return uses(uses, slotOf(field, syntax::Body));
}

/// A struct from a value for each field; a missing one takes the field's initializer, or its type's default.
ExprId Checker::fillFields(NodeId node, TermId type, ArrayRef<ExprId> given) {
  const auto fields = fieldsOf(type);
  Exprs values;
  Terms dependent;
  for (const auto& [index, field] : llvm::enumerate(fields)) {
    const DeclId decl = at(field).decl;
    if (index < given.size() && given[index]) {
      values.push_back(given[index]);
    } else if (!at(decl).has(Trait::Defined)) {
      values.push_back(defaultValue(node, typeOf(field)));
    } else if (declaredSignature(decl).hasThis) {
      values.push_back(make(ExprKind::Zero, typeOf(field), node));
      dependent.push_back(field);
    } else {
      values.push_back(add({.kind = ExprKind::Call, .type = typeOf(field), .term = field}, node));
    }
  }
  const bool isZero = llvm::all_of(values, [&](ExprId value) { return at(value).kind == ExprKind::Zero; });
  const ExprId aggregate = isZero ? make(ExprKind::Zero, type, node) : make(ExprKind::Aggregate, type, node, values);
  if (dependent.empty())
    return aggregate;
  const DeclId object = synthesize(DeclKind::Local, Name("$object"), cx->owner, cx->owner);
  state(object).type = type;
  Expr let{.kind = ExprKind::Let, .type = type, .decl = object, .operands = {aggregate}};
  for (const TermId field : dependent) {
    const ExprId value = add(
        {.kind = ExprKind::Call, .type = typeOf(field), .term = field, .operands = {localExpr(object, node)}}, node);
    let.operands.push_back(
        make(ExprKind::Assign, typeOf(field), node, {fieldExpr(node, localExpr(object, node), field), value}));
  }
  let.operands.push_back(localExpr(object, node));
  return add(std::move(let), node);
}

ExprId Checker::defaultValue(NodeId node, TermId type, bool usesConstructor) {
  const Builtin builtin = builtinOf(type);
  if (isAbstract(type) && !shapeOf(type))
    return make(ExprKind::Default, type, node);
  // A struct that contains itself is reported where it is declared.
  if (llvm::is_contained(defaultsInProgress, type) || defaultsInProgress.size() > maxTermDepth)
    return make(ExprKind::Zero, type, node);
  // Further down it is one function for each type, since spelled out it could double at each level.
  constexpr size_t deepestSpelledOut = 4;
  if (defaultsInProgress.size() >= deepestSpelledOut && builtin == Builtin::None && isKind(type, DeclKind::Struct))
    return make(ExprKind::Default, type, node);
  defaultsInProgress.push_back(type);
  ExprId value;
  if (builtin == Builtin::Array) {
    const ExprId element = defaultValue(node, at(type).args[0]);
    const auto length = integerOf(at(type).args[1]);
    if (at(element).kind != ExprKind::Zero && length != unsizedLength)
      value =
          length && !at(type).hasParameters && (at(element).kind != ExprKind::Default || defaultsInProgress.size() == 1)
              ? make(ExprKind::Aggregate, type, node, Exprs(*length, element))
              : make(ExprKind::Default, type, node);
  } else if (isKind(type, DeclKind::Struct) && builtin == Builtin::None) {
    Overloads constructors = usesConstructor ? constructorsOf(type) : Overloads{};
    llvm::erase_if(constructors.items, [&](const Found& found) { return at(found.decl).has(Trait::Memberwise); });
    const auto best = bestCandidates(constructors, {});
    if (best.size() == 1 && best[0].failure == Failure::None)
      value = buildCall(node, constructors, best[0], {});
    else
      value = at(at(type).decl).has(Trait::Extern) && !isLinking ? make(ExprKind::Default, type, node)
                                                                 : fillFields(node, type, {});
  }
  defaultsInProgress.pop_back();
  return value ? value : make(ExprKind::Zero, type, node);
}

TermId Checker::defaultValueOf(TermId type) {
  if (const auto known = defaultValues.find(type); known != defaultValues.end())
    return known->second;
  if (!isKind(type, DeclKind::Struct))
    return {};
  const DeclId function = synthesize(DeclKind::Function, Name("$default"), globalScope, at(type).decl);
  at(function).module = cx->module;
  state(function).type = type;
  bool isZero = false;
  synthesizeBody(function, [&] {
    const ExprId value = defaultValue({}, type);
    isZero = at(value).kind == ExprKind::Zero;
    return value;
  });
  return defaultValues[type] = isZero ? TermId() : selfTerm(function);
}

} // namespace patois::sema

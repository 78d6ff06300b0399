// Initializer lists, and the values that types take by default.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> tooMany{30523, "this list has more values than '{0}' holds"};
constexpr Message<TermId> takesNoList{30513, "'{0}' cannot be initialized from this list"};
constexpr Message<DeclId, TermId> fieldNeedsValue{39999,
                                                  "the field '{0}' has no default value, so '{}' cannot make a '{1}'"};
constexpr Message<TermId> interfaceDefault{30524, "the interface '{0}' has no default value"};
constexpr Message<TermId> unknownLength{30523, "a list cannot initialize '{0}', because its size is not known here"};

ExprId readElement(Context& cx, NodeId node, TermId type, ArrayRef<ExprId>& rest);

ExprId readAggregate(Context& cx, NodeId node, TermId type, ArrayRef<ExprId>& rest) {
  const Builtin builtin = builtinOf(cx, type);
  const ArrayRef<TermId> arguments = cx[type].args;
  Exprs values;
  if (builtin == Builtin::Tuple && cx[arguments[0]].kind == TermKind::Pack) {
    for (const TermId element : cx[arguments[0]].args)
      values.push_back(rest.empty() ? defaultValue(cx, node, element) : readElement(cx, node, element, rest));
    return make(cx, ExprKind::Aggregate, type, node, values);
  }
  if (builtin == Builtin::Scalar || !isKind(cx, type, DeclKind::Struct))
    return readElement(cx, node, type, rest);
  if (builtin < Builtin::Vector || builtin > Builtin::Array) {
    for (const TermId field : fieldsOf(cx, type))
      values.push_back(rest.empty() ? ExprId() : readElement(cx, node, typeOf(cx, field), rest));
    return fillFields(cx, node, type, values);
  }

  const TermId element = builtin == Builtin::Matrix ? vectorType(cx, arguments[0], arguments[2]) : arguments[0];
  const auto length = integerOf(cx, arguments[1]);
  if (isPack(cx, typeOf(cx, rest[0])))
    return make(cx, ExprKind::Aggregate, type, node, std::exchange(rest, {}));
  if (!length && (builtin != Builtin::Array || (cx[arguments[1]].hasParameters && cx.module != libraryModule)))
    return report(cx, rest[0], unknownLength, type);
  int64_t filled = 0;
  while (!rest.empty() && filled < length.value_or(unsizedLength)) {
    const Shape part = shapeOf(cx, typeOf(cx, rest[0]));
    const int64_t width =
        builtin == Builtin::Vector && part.rank == Shape::Rank::Vector ? integerOf(cx, part.columns).value_or(1) : 1;
    const bool isSubvector = width > 1 && filled + width <= length;
    values.push_back(readElement(cx, node, isSubvector ? vectorType(cx, element, part.columns) : element, rest));
    filled += isSubvector ? width : 1;
  }
  if (length == unsizedLength)
    return make(cx, ExprKind::Aggregate, arrayType(cx, element, cx.terms.integer(filled)), node, values);
  for (; filled < length; ++filled) {
    const ExprId value = defaultValue(cx, node, element);
    if (builtin == Builtin::Array && cx[value].kind == ExprKind::Zero)
      break;
    values.push_back(value);
  }
  return make(cx, ExprKind::Aggregate, type, node, values);
}

/// Takes one value of the type from the front of a list, whose inner braces may be left out.
ExprId readElement(Context& cx, NodeId node, TermId type, ArrayRef<ExprId>& rest) {
  const ExprId first = rest.front();
  const Builtin builtin = builtinOf(cx, type);
  const bool isAggregate = (builtin >= Builtin::Vector && builtin <= Builtin::Array) ||
                           (isPlainStruct(cx, type) && !fieldsOf(cx, type).empty());
  // A scalar starts a vector here; it does not fill it.
  const bool splats = shapeOf(cx, typeOf(cx, first)).rank == Shape::Rank::Scalar && shapeOf(cx, type);
  if (isAggregate && cx[first].kind != ExprKind::InitList && (splats || !classify(cx, first, type)) &&
      cx.inquiry.recursionDepth < maxTermDepth) {
    const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, cx.inquiry.recursionDepth + 1);
    const Shape from = shapeOf(cx, typeOf(cx, first));
    if (builtin != Builtin::Vector || from.rank != Shape::Rank::Vector ||
        integerOf(cx, from.columns) < integerOf(cx, cx[type].args[1]))
      return readAggregate(cx, node, type, rest);
  }
  rest = rest.drop_front();
  return convert(cx, first, type);
}

} // namespace

bool isPlainStruct(Context& cx, TermId type) {
  if (!isKind(cx, type, DeclKind::Struct) ||
      (builtinOf(cx, type) != Builtin::None && builtinOf(cx, type) != Builtin::Pair))
    return false;
  return !hasUserConstructor(cx, cx[type].decl, true);
}

ExprId convertList(Context& cx, ExprId initList, TermId type) {
  if (cx[initList].term == type && cx[initList].value >= 0)
    return ExprId(cx[initList].value);
  const NodeId node = cx[initList].place.node;
  const Exprs elements(ArrayRef(cx[initList].operands));
  if (cx[type].hasError)
    return absorb(cx);
  if (elements.empty()) {
    if (isInterface(cx, type) && cx.version() >= LanguageVersion::V2026)
      return report(cx, node, interfaceDefault, type);

    const bool hidesConstructor = isKind(cx, type, DeclKind::Struct) && !hasUserConstructor(cx, cx[type].decl, false) &&
                                  llvm::any_of(basesOf(cx, cx[type].decl), [&](TermId base) {
                                    return isKind(cx, base, DeclKind::Struct) &&
                                           hasUserConstructor(cx, cx[base].decl, false) &&
                                           !hasUserConstructor(cx, cx[base].decl, true);
                                  });
    if (isResource(cx, type) || hidesConstructor)
      return report(cx, node, takesNoList, type);
    if (const auto fields = isPlainStruct(cx, type) && !hasUserConstructor(cx, cx[type].decl, false)
                                ? fieldsOf(cx, type)
                                : decltype(fieldsOf(cx, type))();
        !fields.empty()) {
      const auto lacksDefault = [&](TermId field) {
        TermId held = typeOf(cx, field);
        while (builtinOf(cx, held) == Builtin::Array)
          held = cx[held].args[0];
        return !cx[cx[field].decl].has(Trait::Defined) &&
               (isResource(cx, held) || isInterface(cx, held) || builtinOf(cx, held) == Builtin::Pair) &&
               !isAbstract(cx, typeOf(cx, cx[field].decl));
      };
      if (const auto* field = llvm::find_if(fields, lacksDefault); field != fields.end())
        return report(cx, node, fieldNeedsValue, cx[*field].decl, type);
    }
    // `this = {}` in a constructor must not call that constructor.
    const bool inConstructor = cx[cx.owner].kind == DeclKind::Constructor && selfType(cx, cx[cx.owner].parent) == type;
    return defaultValue(cx, node, type, !inConstructor || !cx[cx.owner].parameters.empty());
  }
  const Builtin builtin = builtinOf(cx, type);
  if (builtin == Builtin::Pointer)
    return construct(cx, node, type, elements);
  const bool isBuiltinAggregate = builtin >= Builtin::Scalar && builtin <= Builtin::Array;
  if (!isBuiltinAggregate && builtin != Builtin::Tuple && !isKind(cx, type, DeclKind::Enum)) {
    const Overloads constructors = constructorsOf(cx, type);
    const auto best = bestCandidates(cx, constructors, elements);
    const bool isOwn = best.size() == 1 && best[0].found.decl == cx.owner;
    if (best.size() == 1 && best[0].failure == Failure::None && !isOwn)
      return buildCall(cx, node, constructors, best[0], elements);
    if (elements.size() == 1 && cx[elements[0]].kind != ExprKind::InitList && !isPlainStruct(cx, type) &&
        classify(cx, elements[0], type))
      return convert(cx, elements[0], type);
    const bool hidesFields = llvm::any_of(
        fieldsOf(cx, type), [&](TermId field) { return cx[cx[field].decl].visibility < cx[cx[type].decl].visibility; });
    if ((!isPlainStruct(cx, type) && !isOwn) || hidesFields)
      return best.empty() ? report(cx, node, takesNoList, type)
                          : reportCallFailure(cx, node, constructors, best, elements);
  }
  const auto isPair = [&](ExprId element) {
    return cx[element].kind != ExprKind::InitList && builtinOf(cx, typeOf(cx, element)) == Builtin::Vector &&
           integerOf(cx, cx[typeOf(cx, element)].args[1]) == 2;
  };
  if (builtin == Builtin::Vector && elements.size() == 2 && integerOf(cx, cx[type].args[1]) == 4 &&
      (cx.version() >= LanguageVersion::V2026 || isPair(elements[0]) != isPair(elements[1])))
    return construct(cx, node, type, elements);
  if (elements.size() == 1 && typeOf(cx, elements[0]) == type)
    return elements[0];
  ArrayRef<ExprId> rest = elements;
  const ExprId value = readAggregate(cx, node, type, rest);
  return rest.empty() || cx[value].kind == ExprKind::Error ? value : report(cx, rest[0], tooMany, type);
}

bool initializerUsesThis(Context& cx, DeclId field) {
  const syntax::Tree& tree = cx.treeOf(cx[field].place);
  const auto uses = [&](auto& self, NodeId node) -> bool {
    if (node && tree[node].kind == Kind::Name) {
      const Overloads members = lookupMember(cx, selfType(cx, cx[field].parent), tree[node].name);
      return tree[node].name == "this" ||
             llvm::any_of(members.items, [&](const Found& f) { return isInstanceMember(cx, f.decl); });
    }
    return llvm::any_of(tree.children(node), [&](NodeId part) { return self(self, part); });
  };
  return uses(uses, slotOf(cx, field, syntax::Body));
}

ExprId fillFields(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> given) {
  const auto fields = fieldsOf(cx, type);
  Exprs values;
  Terms dependent;
  for (const auto& [index, field] : llvm::enumerate(fields)) {
    const DeclId decl = cx[field].decl;
    if (index < given.size() && given[index]) {
      values.push_back(given[index]);
    } else if (!cx[decl].has(Trait::Defined)) {
      values.push_back(defaultValue(cx, node, typeOf(cx, field)));
    } else if (declaredSignature(cx, decl).hasThis) {
      values.push_back(make(cx, ExprKind::Zero, typeOf(cx, field), node));
      dependent.push_back(field);
    } else {
      values.push_back(add(cx, {.kind = ExprKind::Call, .type = typeOf(cx, field), .term = field}, node));
    }
  }
  const bool isZero = llvm::all_of(values, [&](ExprId value) { return cx[value].kind == ExprKind::Zero; });
  const ExprId aggregate =
      isZero ? make(cx, ExprKind::Zero, type, node) : make(cx, ExprKind::Aggregate, type, node, values);
  if (dependent.empty())
    return aggregate;
  const DeclId object = synthesize(cx, DeclKind::Local, Name("$object"), cx.owner, cx.owner);
  cx.state(object).type = type;
  Expr let{.kind = ExprKind::Let, .type = type, .decl = object, .operands = {aggregate}};
  for (const TermId field : dependent) {
    const ExprId value = add(
        cx,
        {.kind = ExprKind::Call, .type = typeOf(cx, field), .term = field, .operands = {localExpr(cx, object, node)}},
        node);
    let.operands.push_back(make(cx, ExprKind::Assign, typeOf(cx, field), node,
                                {fieldExpr(cx, node, localExpr(cx, object, node), field), value}));
  }
  let.operands.push_back(localExpr(cx, object, node));
  return add(cx, std::move(let), node);
}

ExprId defaultValue(Context& cx, NodeId node, TermId type, bool usesConstructor) {
  const Builtin builtin = builtinOf(cx, type);
  if (isAbstract(cx, type) && !shapeOf(cx, type))
    return make(cx, ExprKind::Default, type, node);
  // A struct that contains itself is reported where it is declared.
  if (llvm::is_contained(cx.inquiry.defaultsInProgress, type) || cx.inquiry.defaultsInProgress.size() > maxTermDepth)
    return make(cx, ExprKind::Zero, type, node);
  // Further down it is one function for each type, since spelled out it could double at each level.
  constexpr size_t deepestSpelledOut = 4;
  if (cx.inquiry.defaultsInProgress.size() >= deepestSpelledOut && builtin == Builtin::None &&
      isKind(cx, type, DeclKind::Struct))
    return make(cx, ExprKind::Default, type, node);
  cx.inquiry.defaultsInProgress.push_back(type);
  ExprId value;
  if (builtin == Builtin::Array) {
    const ExprId element = defaultValue(cx, node, cx[type].args[0]);
    const auto length = integerOf(cx, cx[type].args[1]);
    if (cx[element].kind != ExprKind::Zero && length != unsizedLength)
      value = length && !cx[type].hasParameters &&
                      (cx[element].kind != ExprKind::Default || cx.inquiry.defaultsInProgress.size() == 1)
                  ? make(cx, ExprKind::Aggregate, type, node, Exprs(*length, element))
                  : make(cx, ExprKind::Default, type, node);
  } else if (isKind(cx, type, DeclKind::Struct) && builtin == Builtin::None) {
    Overloads constructors = usesConstructor ? constructorsOf(cx, type) : Overloads{};
    llvm::erase_if(constructors.items, [&](const Found& found) { return cx[found.decl].has(Trait::Memberwise); });
    const auto best = bestCandidates(cx, constructors, {});
    if (best.size() == 1 && best[0].failure == Failure::None)
      value = buildCall(cx, node, constructors, best[0], {});
    else
      value = cx[cx[type].decl].has(Trait::Extern) && !cx.inquiry.isLinking ? make(cx, ExprKind::Default, type, node)
                                                                            : fillFields(cx, node, type, {});
  }
  cx.inquiry.defaultsInProgress.pop_back();
  return value ? value : make(cx, ExprKind::Zero, type, node);
}

TermId defaultValueOf(Context& cx, TermId type) {
  if (const auto known = cx.store.defaultValues.find(type); known != cx.store.defaultValues.end())
    return known->second;
  if (!isKind(cx, type, DeclKind::Struct))
    return {};
  const DeclId function = synthesize(cx, DeclKind::Function, Name("$default"), globalScope, cx[type].decl);
  cx[function].module = cx.module;
  cx.state(function).type = type;
  bool isZero = false;
  synthesizeBody(cx, function, [&](Context& cx) {
    const ExprId value = defaultValue(cx, {}, type);
    isZero = cx[value].kind == ExprKind::Zero;
    return value;
  });
  return cx.store.defaultValues[type] = isZero ? TermId() : selfTerm(cx, function);
}

} // namespace patois::sema

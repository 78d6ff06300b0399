// Names, members and indices: from what lookup found to the expression that it stands for.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> ambiguous{39999, "'{0}' could mean several declarations"};
constexpr Message<> noThisType{30015, "'This' is only available inside a type"};
constexpr Message<> noReturnValue{38104,
                                  "'__return_val' is only available in a function that returns a non-copyable type"};
constexpr Message<DeclId, Name> notInNamespace{30027, "the namespace '{0}' has no '{1}'"};
constexpr Message<Name> needsObject{30100, "'{0}' is not static, so it needs an object"};
constexpr Message<Name> outerLocal{30015, "'{0}' belongs to the enclosing function and cannot be used here"};
constexpr Message<TermId> notIndexable{30013, "'{0}' cannot be indexed"};
constexpr Message<int64_t, TermId> outOfBounds{
    30029, "the index {0} is outside '{1}', so an entry point that reaches this cannot be compiled", Severity::Warning};
constexpr Message<TermId> notPointer{30101, "'->' needs a pointer, not '{0}'"};
constexpr Message<StringRef, TermId> badSwizzle{30052, "'{0}' does not name elements of '{1}'"};

using Components = llvm::SmallVector<uint8_t, 4>;

Components vectorComponents(StringRef letters) {
  Components result;
  for (const char letter : letters) {
    const size_t index = StringRef("xyzwrgba").find(letter);
    if (index == StringRef::npos)
      return {};
    result.push_back(index % 4);
  }
  return result;
}

/// `_m00_m12`, or `_11_23` counting from one.
Components matrixComponents(StringRef letters) {
  Components result;
  while (letters.consume_front("_")) {
    const char origin = letters.consume_front("m") ? '0' : '1';
    if (letters.size() < 2 || letters[0] < origin || letters[0] > origin + 3 || letters[1] < origin ||
        letters[1] > origin + 3)
      return {};
    result.push_back((letters[0] - origin) * 4 + letters[1] - origin);
    letters = letters.drop_front(2);
  }
  return letters.empty() ? result : Components();
}

/// `_0_2`.
Components tupleComponents(StringRef letters) {
  Components result;
  uint8_t index = 0;
  while (letters.consume_front("_") && !letters.consumeInteger(10, index))
    result.push_back(index);
  return letters.empty() ? result : Components();
}

/// The one that hides the others; null when two are equally near.
const Found* nearest(Context& cx, const Overloads& result) {
  const Found* best = result.items.data();
  bool isTied = false;
  for (const Found& other : llvm::drop_begin(result.items)) {
    const auto key = [&](const Found& f) {
      return std::tuple(cx[f.decl].has(Trait::Extern), f.distance, !cx[f.decl].has(Trait::Defined));
    };
    int order = isRequirement(cx, other.decl) && isRequirement(cx, best->decl) && cx[other.decl].isType()
                    ? 0
                    : compareMembers(cx, other, *best);
    const auto isUsersStatic = [&](const Decl& d) {
      return d.kind == DeclKind::Global && d.has(Trait::Static) && !d.has(Trait::Const) && d.parent == globalScope;
    };
    if (order == 0 && !(isUsersStatic(cx[other.decl]) && isUsersStatic(cx[best->decl])))
      order = key(other) < key(*best) ? -1 : key(*best) < key(other) ? 1 : 0;
    const bool areAliases = cx[other.decl].kind == DeclKind::TypeAlias && cx[best->decl].kind == DeclKind::TypeAlias;
    if (order <= 0)
      isTied = order == 0 && cx[other.decl].module != cx[best->decl].module && !cx[other.decl].has(Trait::Extern) &&
               !(areAliases && typeOf(cx, other.decl) == typeOf(cx, best->decl));
    if (order < 0)
      best = &other;
  }
  return isTied ? nullptr : best;
}

/// None when the letters are no swizzle at all.
ExprId swizzle(Context& cx, NodeId node, ExprId base, StringRef letters) {
  const TermId type = typeOf(cx, base);
  const Shape shape = shapeOf(cx, type);
  const bool isTuple = builtinOf(cx, type) == Builtin::Tuple && cx[cx[type].args[0]].kind == TermKind::Pack;
  const bool isMatrix = shape.rank == Shape::Rank::Matrix;
  if (!isTuple && (!shape || shape.rank == Shape::Rank::Unknown))
    return {};
  const Components components = isTuple    ? tupleComponents(letters)
                                : isMatrix ? matrixComponents(letters)
                                           : vectorComponents(letters);
  if (components.empty() || (!isTuple && components.size() > 4))
    return {};
  const ArrayRef<TermId> elements = isTuple ? cx[cx[type].args[0]].args : ArrayRef<TermId>();
  const int64_t columns = isTuple         ? static_cast<int64_t>(elements.size())
                          : shape.columns ? integerOf(cx, shape.columns).value_or(4)
                                          : 1;
  const int64_t rows = isMatrix ? integerOf(cx, shape.rows).value_or(4) : 1;
  if (llvm::any_of(components, [&](uint8_t c) { return isMatrix ? c % 4 >= columns || c / 4 >= rows : c >= columns; }))
    return isTuple || isMatrix ? report(cx, node, badSwizzle, letters, type) : ExprId();

  const bool repeats = llvm::any_of(components, [&](uint8_t c) { return llvm::count(components, c) > 1; });
  Expr result{.kind = ExprKind::Swizzle,
              .isMutable = cx[base].isMutable && !repeats,
              .operands = {base},
              .indices = components};
  if (!isTuple) {
    result.type = components.size() == 1
                      ? shape.element
                      : vectorType(cx, shape.element, cx.terms.integer(static_cast<int64_t>(components.size())));
  } else if (components.size() == 1) {
    result.kind = ExprKind::Field;
    result.value = components[0];
    result.type = elements[components[0]];
  } else {
    Terms chosen;
    for (const uint8_t component : components)
      chosen.push_back(elements[component]);
    result.type = libraryType(cx, "Tuple", {packOf(cx, chosen)});
  }
  return add(cx, std::move(result), node);
}

} // namespace

ExprId checkName(Context& cx, NodeId node) {
  const Name name = cx[node].name;
  if (name == "this")
    return thisExpr(cx, node);
  if (name == "This") {
    DeclId type = enclosingType(cx, cx.owner);
    while (type && cx[type].has(Trait::Lambda))
      type = enclosingType(cx, cx[type].parent);
    return type ? typeExpr(cx, selfType(cx, type), node) : report(cx, node, noThisType);
  }
  if (name == completionPlaceholder)
    cx.store.completions = {.candidates = visibleNames(cx, {}, {}), .includesGlobals = true};
  Overloads result = lookup(cx, name, cx[node].has(syntax::Global));
  result.node = node;
  if (!result.items.empty())
    return fromLookup(cx, std::move(result));
  if (name == "none" || name == "nullptr")
    return make(cx, ExprKind::Zero, libraryType(cx, name == "none" ? "__none_t" : "NullPtr"), node);
  if (name == "__return_val")
    return cx.result && isNonCopyable(cx, cx.result)
               ? add(cx, {.kind = ExprKind::Unsupported, .isMutable = true, .type = cx.result, .name = name}, node)
               : report(cx, node, noReturnValue);
  // A statement that did not parse may have declared it.
  if (cx.treeNumber != 0 && hasErrors(cx.units[cx.unit].syntax->diagnostics(cx.treeNumber)))
    return absorb(cx);
  return reportUnknown(cx, result, {});
}

ExprId overloadsExpr(Context& cx, Overloads result) {
  const NodeId node = result.node;
  cx.overloadSets.push_back(std::make_unique<Overloads>(std::move(result)));
  return add(
      cx,
      {.kind = ExprKind::Overloads, .type = voidType(cx), .value = static_cast<int64_t>(cx.overloadSets.size()) - 1},
      node);
}

ExprId fromLookup(Context& cx, Overloads result) {
  const auto isFunction = [&](const Found& found) { return cx[found.decl].isFunction(); };
  const Found* found = llvm::all_of(result.items, isFunction) ? result.items.data() : nearest(cx, result);
  if (!found) {
    const ExprId error = report(cx, result.node, ambiguous, result.name);
    for (const Found& item : result.items)
      note(cx, cx[item.decl].place, "one is declared here");
    return error;
  }
  if (isFunction(*found)) {
    llvm::erase_if(result.items, std::not_fn(isFunction));
    return overloadsExpr(cx, std::move(result));
  }
  const Decl& d = cx[found->decl];
  if (d.ownGenericCount <= (d.kind == DeclKind::Interface ? 1U : 0U))
    return useDeclaration(cx, result, *found, found->outer);
  // Generic types of one name are told apart by their arguments.
  std::swap(result.items[0], result.items[found - result.items.data()]);
  return overloadsExpr(cx, std::move(result));
}

ExprId useDeclaration(Context& cx, const Overloads& result, const Found& found, ArrayRef<TermId> arguments) {
  const NodeId node = result.node;
  const DeclId decl = found.decl;
  const Decl& d = cx[decl];
  const bool isGenericParameter = d.kind == DeclKind::TypeParameter || d.kind == DeclKind::ValueParameter;
  const TermId reference = isGenericParameter ? selfTerm(cx, decl) : cx.terms.named(decl, arguments);
  const bool isLocal = d.kind == DeclKind::Local || d.kind == DeclKind::Parameter;
  if (d.kind != DeclKind::Namespace && !isLocal && !isGenericParameter)
    checkAvailability(cx, node, decl);
  if (d.kind == DeclKind::Namespace) {
    record(cx, node, reference);
    return add(cx, {.kind = ExprKind::Namespace, .type = voidType(cx), .decl = decl}, node);
  }
  if (d.isType()) {
    const bool isAlias = d.kind == DeclKind::TypeAlias ||
                         (d.kind == DeclKind::Struct && !d.has(Trait::Extern) && slotOf(cx, decl, syntax::Type));
    const TermId type = isGenericParameter ? applyEqualities(cx, reference)
                        : isAlias          ? typeOf(cx, reference)
                                           : named(cx, decl, arguments);
    record(cx, node, reference, type);
    return typeExpr(cx, type, node);
  }

  const TermId type = isLocal || isGenericParameter ? typeOf(cx, decl) : typeOf(cx, reference);
  record(cx, node, reference, type);
  switch (d.kind) {
  case DeclKind::ValueParameter:
    return constantExpr(cx, applyEqualities(cx, reference),
                        d.has(Trait::Pack) ? expansionOf(cx, type, reference) : type, node);
  case DeclKind::EnumCase: return constantExpr(cx, constantOf(cx, reference), type, node);
  case DeclKind::Global: {
    const bool isUniform = cx[d.parent].kind == DeclKind::Namespace && !d.has(Trait::Static) &&
                           !d.has(Trait::GroupShared) && d.passing == Passing::In &&
                           builtinOf(cx, type) != Builtin::Opaque && !attributeOf(cx, decl, Attr::ActualGlobal) &&
                           !attributeOf(cx, decl, Attr::RayPayload) && !attributeOf(cx, decl, Attr::HitAttributes) &&
                           !attributeOf(cx, decl, Attr::CallablePayload) &&
                           !attributeOf(cx, decl, Attr::HitObjectAttributes);
    const bool isMutable =
        !d.has(Trait::Const) && (!isUniform || builtinOf(cx, type) == Builtin::Array) &&
        (!isUniform || holdsType(cx, type, [&](TermId t) { return builtinOf(cx, t) == Builtin::Opaque; }));
    return add(cx, {.kind = ExprKind::Global, .isMutable = isMutable, .type = type, .term = reference}, node);
  }
  case DeclKind::Field: {
    if (const DeclId block = cx.state(decl).transparentOwner; block && !result.base) {
      const ExprId whole = add(cx,
                               {.kind = ExprKind::Global,
                                .isMutable = cx[block].passing == Passing::Out,
                                .type = typeOf(cx, block),
                                .term = selfTerm(cx, block)},
                               node);
      const bool isVarying = builtinOf(cx, typeOf(cx, block)) == Builtin::None;
      return fieldExpr(cx, node, isVarying ? whole : dereference(cx, node, whole), reference);
    }
    return fieldExpr(cx, node, thisArgument(cx, node, result, found, substitute(cx, selfType(cx, d.parent), reference)),
                     reference);
  }
  case DeclKind::Property: {
    Exprs operands;
    if (isInstanceMember(cx, decl))
      operands.push_back(thisArgument(cx, node, result, found, substitute(cx, selfType(cx, d.parent), reference)));
    return storageExpr(cx, node, reference, type, operands);
  }
  case DeclKind::Local:
  case DeclKind::Parameter: {
    DeclId function = cx.owner;
    while (function && !cx[function].isFunction() && cx[function].kind != DeclKind::Subscript)
      function = cx[function].parent;
    if (d.parent == function || (function && d.parent == cx[function].parent))
      return localExpr(cx, decl, node);
    if (cx.state(decl).constant && d.kind == DeclKind::Local && builtinOf(cx, type) != Builtin::Array)
      return constantExpr(cx, cx.state(decl).constant, type, node);
    return cx.isInLambda ? capture(cx, decl, node) : report(cx, node, outerLocal, d.name);
  }
  default: return report(cx, node, needsObject, d.name);
  }
}

ExprId fieldExpr(Context& cx, NodeId node, ExprId base, TermId field) {
  const DeclId decl = cx[field].decl;
  const Decl& d = cx[decl];
  const ArrayRef<DeclId> members = cx[d.parent].members;
  const auto* end = llvm::find(members, decl);
  int64_t index = 0;
  if (!d.has(Trait::BaseField)) {
    const bool hasBase = !basesOf(cx, d.parent).empty() && isKind(cx, basesOf(cx, d.parent)[0], DeclKind::Struct);
    index = std::count_if(members.begin(), end, [&](DeclId m) { return cx[m].kind == DeclKind::Field; }) +
            (hasBase ? 1 : 0);
  }
  const bool isBeingBuilt = cx[cx.owner].kind == DeclKind::Constructor && cx[base].kind == ExprKind::This;
  const bool isMutable =
      (cx[base].isMutable || cx[d.parent].has(Trait::Class)) && (!d.has(Trait::Const) || isBeingBuilt);
  return add(cx,
             {.kind = ExprKind::Field,
              .isMutable = isMutable,
              .type = typeOf(cx, field),
              .term = field,
              .value = index,
              .operands = {base}},
             node);
}

ExprId storageExpr(Context& cx, NodeId node, TermId storage, TermId type, ArrayRef<ExprId> operands) {
  const DeclId decl = cx[storage].decl;
  const bool objectIsMutable =
      !isInstanceMember(cx, decl) || cx[operands[0]].isMutable || cx[cx[decl].parent].has(Trait::Class);
  const bool isMutable = llvm::any_of(cx[decl].members, [&](DeclId accessor) {
    const Decl& d = cx[accessor];
    return d.name != "get" && !d.has(Trait::ReadOnly) && (objectIsMutable || d.has(Trait::Nonmutating));
  });
  return add(cx,
             {.kind = ExprKind::Accessor,
              .isMutable = isMutable,
              .type = type,
              .term = storage,
              .operands = {operands.begin(), operands.end()}},
             node);
}

ExprId dereference(Context& cx, NodeId node, ExprId pointer) {
  const TermId type = typeOf(cx, pointer);
  const bool isMutable = builtinOf(cx, type) == Builtin::Pointer ? integerOf(cx, cx[type].args[1]).value_or(0) == 0
                                                                 : cx[cx[type].decl].name == "GLSLShaderStorageBuffer";
  return add(cx,
             {.kind = ExprKind::Dereference, .isMutable = isMutable, .type = cx[type].args[0], .operands = {pointer}},
             node);
}

ExprId checkMember(Context& cx, NodeId node) {
  const ExprId base = checkExpr(cx, cx.child(node, 0));
  if (cx[node].has(syntax::Arrow) && cx[base].kind < ExprKind::Type &&
      builtinOf(cx, typeOf(cx, base)) != Builtin::Pointer && builtinOf(cx, typeOf(cx, base)) != Builtin::Opaque)
    return report(cx, node, notPointer, typeOf(cx, base));
  const Name name = cx[node].name;
  const bool isOfFunction =
      cx[base].kind == ExprKind::Overloads && cx[cx.overloadsOf(cx[base]).items[0].decl].isFunction();
  if (isOfFunction && (name == "fwd_diff" || name == "bwd_diff"))
    return checkDerivative(cx, node);
  return !name ? absorb(cx) : member(cx, node, base, name == "__init" ? Name("$init") : name);
}

ExprId member(Context& cx, NodeId node, ExprId base, Name name) {
  const bool isCursor = name == completionPlaceholder;
  if (cx[base].kind == ExprKind::Namespace) {
    Overloads result{.name = name, .node = node};
    if (isCursor)
      return cx.store.completions = {.candidates = visibleNames(cx, {}, cx[base].decl)}, absorb(cx);
    findInNamespace(cx, cx[base].decl, result, 0);
    if (result.items.empty())
      return result.hidden || cx.modules[cx.module].hasMissingImport
                 ? reportUnknown(cx, result, {})
                 : report(cx, node, notInNamespace, cx[base].decl, name);
    return fromLookup(cx, std::move(result));
  }
  if (cx[base].kind == ExprKind::Overloads && cx[cx.overloadsOf(cx[base]).items[0].decl].isType())
    base = typeExpr(cx, toType(cx, base), node);
  const bool isStatic = cx[base].kind == ExprKind::Type;
  if (!isStatic)
    base = openValue(cx, toValue(cx, base));
  const TermId type = isStatic ? cx[base].term : typeOf(cx, base);
  if (cx[type].hasError)
    return absorb(cx);
  if (isStatic && name == "This")
    return base;

  Overloads result = lookupMember(cx, type, name);
  result.base = base;
  result.node = node;
  if (!result.items.empty())
    return fromLookup(cx, std::move(result));
  if (!isStatic && (builtinOf(cx, type) == Builtin::Pointer || builtinOf(cx, type) == Builtin::Block))
    return member(cx, node, dereference(cx, node, base), name);
  if (const ExprId components = isStatic || isCursor ? ExprId() : swizzle(cx, node, base, name.text()))
    return components;
  if (isCursor)
    cx.store.completions = {.baseType = isStatic ? TermId() : type, .candidates = visibleNames(cx, type, {})};
  // A descriptor handle stands for its resource.
  if (const Overloads target = isStatic ? Overloads{} : lookupMember(cx, type, Name("__target")); !target.items.empty())
    return member(cx, node, callMember(cx, {}, base, "__target", {}), name);
  return reportUnknown(cx, result, type);
}

ExprId checkIndex(Context& cx, NodeId node) {
  ExprId base = checkExpr(cx, cx.child(node, 0));
  if (cx[base].kind == ExprKind::Type ||
      (cx[base].kind == ExprKind::Overloads && cx[cx.overloadsOf(cx[base]).items[0].decl].isType()))
    return checkArrayType(cx, node, toType(cx, base));
  base = toValue(cx, base);
  return subscript(cx, node, base, checkArguments(cx, cx.children(node).drop_front()));
}

ExprId subscript(Context& cx, NodeId node, ExprId base, ArrayRef<ExprId> indices) {
  base = openValue(cx, base);
  const TermId type = typeOf(cx, base);
  const Builtin builtin = builtinOf(cx, type);
  if (cx[type].hasError)
    return absorb(cx);
  if (builtin == Builtin::Block)
    return subscript(cx, node, dereference(cx, node, base), indices);
  Overloads subscripts = lookupMember(cx, type, Name("$subscript"));
  subscripts.base = base;
  const bool isBuiltin = builtin >= Builtin::Vector && builtin <= Builtin::Pointer;
  if (isBuiltin && indices.size() == 1) {
    const TermId indexType = typeOf(cx, indices[0]);
    const Shape shape = shapeOf(cx, indexType);
    const bool isInteger = shape.rank == Shape::Rank::Scalar && shape.category == Shape::Category::Integer;
    const bool isOverloaded =
        llvm::any_of(subscripts.items, [&](const Found& found) { return !isRequirement(cx, found.decl); });
    if (isInteger || !isOverloaded || classifyTypes(cx, indexType, intType(cx))) {
      const ExprId index = isInteger ? indices[0] : convert(cx, indices[0], intType(cx));
      if (builtin == Builtin::Pointer)
        return cx[typeOf(cx, index)].hasError
                   ? index
                   : dereference(cx, node, pointerBinary(cx, node, Operator::Add, base, index));
      const auto length = integerOf(cx, cx[type].args[1]);
      if (cx[index].kind == ExprKind::Integer && length > 0 && builtin == Builtin::Array &&
          (cx[index].value < 0 || cx[index].value >= length))
        report(cx, indices[0], outOfBounds, cx[index].value, type);
      const TermId element =
          builtin == Builtin::Matrix ? vectorType(cx, cx[type].args[0], cx[type].args[2]) : cx[type].args[0];
      return add(
          cx, {.kind = ExprKind::Element, .isMutable = cx[base].isMutable, .type = element, .operands = {base, index}},
          node);
    }
  }
  if (!subscripts.items.empty()) {
    const ExprId element = call(cx, node, subscripts, indices);
    // A structured buffer takes any number as an index, but to read only.
    if (indices.size() == 1 && libraryNameOf(cx, type).ends_with("StructuredBuffer") &&
        shapeOf(cx, typeOf(cx, indices[0])).category != Shape::Category::Integer)
      cx[element].isMutable = false;
    return element;
  }
  if (!lookupMember(cx, type, Name("[]")).items.empty())
    return callMember(cx, node, base, "[]", indices);
  if (!lookupMember(cx, type, Name("__target")).items.empty())
    return subscript(cx, node, callMember(cx, {}, base, "__target", {}), indices);
  return report(cx, node, notIndexable, type);
}

llvm::SmallVector<TermId, 1> resolveName(Context& caller, ModuleId module, StringRef text) {
  const std::string declaration = "typealias __name = " + text.str() + ";";
  const auto file = std::make_shared<SourceFile>("<name>", declaration);
  const UnitId unit =
      addLibraryUnit(caller.store.graph, syntax::parseFragment(file, 0, static_cast<uint32_t>(declaration.size())));
  Context cx(caller, globalScope);
  cx.module = module;
  cx.unit = unit;
  cx.tree = &cx.units[unit].syntax->tree(0);
  cx.units[unit].declared.declsByNode.resize(cx.tree->nodes.size());
  const ArrayRef<NodeId> top = cx.list(cx.tree->root, syntax::Body);
  if (top.size() != 1 || hasErrors(cx.units[unit].syntax->diagnostics(0)))
    return {};
  // The command line may name what the module keeps to itself.
  cx.owner = synthesize(cx, DeclKind::Function, {}, globalScope, globalScope);

  const Expr& result = cx[checkExpr(cx, cx.child(top[0], syntax::Type))];

  llvm::SmallVector<TermId, 1> found;
  if (result.kind == ExprKind::Type || result.kind == ExprKind::Global)
    found.push_back(result.term);
  if (result.kind != ExprKind::Overloads)
    return found;
  const Overloads& set = cx.overloadsOf(result);
  for (const Found& item : set.items) {
    Solver solver = startSolving(cx, item.decl, item.outer, set.genericArguments);
    if (finishSolving(cx, solver) && checkClauses(cx, solver))
      found.push_back(cx.terms.named(item.decl, solver.arguments));
    else if (!set.hasGenericArguments)
      found.push_back(selfTerm(cx, item.decl));
  }
  return found;
}

} // namespace patois::sema

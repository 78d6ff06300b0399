// Names, members and indices: from what lookup found to the expression that it stands for.
#include "analysis/sema/checker.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> ambiguous{39999, "'{0}' could mean several declarations"};
constexpr Message<> noThisType{38103, "'This' is only available inside a type"};
constexpr Message<> noReturnValue{38104,
                                  "'__return_val' is only available in a function that returns a non-copyable type"};
constexpr Message<DeclId, Name> notInNamespace{30027, "the namespace '{0}' has no '{1}'"};
constexpr Message<Name> needsObject{30100, "'{0}' is not static, so it needs an object"};
constexpr Message<Name> outerLocal{30015, "'{0}' belongs to the enclosing function and cannot be used here"};
constexpr Message<TermId> notIndexable{30013, "'{0}' cannot be indexed"};
constexpr Message<int64_t, TermId> outOfBounds{30029, "the index {0} is outside '{1}'"};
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

} // namespace

ExprId Checker::checkName(NodeId node) {
  const Name name = at(node).name;
  if (name == "this")
    return thisExpr(node);
  if (name == "This") {
    DeclId type = enclosingType(cx->owner);
    while (type && at(type).has(Trait::Lambda))
      type = enclosingType(at(type).parent);
    return type ? typeExpr(selfType(type), node) : report(node, noThisType);
  }
  if (name == completionPlaceholder)
    completions = {.candidates = visibleNames({}, {}), .includesGlobals = true};
  Overloads result = lookup(name, at(node).has(syntax::Global));
  result.node = node;
  if (!result.items.empty())
    return fromLookup(std::move(result));
  if (name == "none" || name == "nullptr")
    return make(ExprKind::Zero, libraryType(name == "none" ? "__none_t" : "NullPtr"), node);
  if (name == "__return_val")
    return cx->result ? add({.kind = ExprKind::Unsupported, .isMutable = true, .type = cx->result, .name = name}, node)
                      : report(node, noReturnValue);
  // A statement that did not parse may have declared it.
  if (cx->treeNumber != 0 && hasErrors(units[cx->unit].syntax->diagnostics(cx->treeNumber)))
    return absorb();
  return reportUnknown(result, {});
}

ExprId Checker::overloadsExpr(Overloads result) {
  const NodeId node = result.node;
  overloadSets.push_back(std::move(result));
  return add({.kind = ExprKind::Overloads, .type = voidType(), .value = static_cast<int64_t>(overloadSets.size()) - 1},
             node);
}

/// The one that hides the others; null when two are equally near.
const Found* Checker::nearest(const Overloads& result) {
  const Found* best = result.items.data();
  bool isTied = false;
  for (const Found& other : llvm::drop_begin(result.items)) {
    const auto key = [&](const Found& f) {
      return std::tuple(at(f.decl).has(Trait::Extern), f.distance, !at(f.decl).has(Trait::Defined));
    };
    int order = isRequirement(other.decl) && isRequirement(best->decl) && at(other.decl).isType()
                    ? 0
                    : compareMembers(other, *best);
    const auto isUsersStatic = [&](const Decl& d) {
      return d.kind == DeclKind::Global && d.has(Trait::Static) && !d.has(Trait::Const) && d.parent == globalScope;
    };
    if (order == 0 && !(isUsersStatic(at(other.decl)) && isUsersStatic(at(best->decl))))
      order = key(other) < key(*best) ? -1 : key(*best) < key(other) ? 1 : 0;
    const bool areAliases = at(other.decl).kind == DeclKind::TypeAlias && at(best->decl).kind == DeclKind::TypeAlias;
    if (order <= 0)
      isTied = order == 0 && at(other.decl).module != at(best->decl).module && !at(other.decl).has(Trait::Extern) &&
               !(areAliases && typeOf(other.decl) == typeOf(best->decl));
    if (order < 0)
      best = &other;
  }
  return isTied ? nullptr : best;
}

ExprId Checker::fromLookup(Overloads result) {
  const auto isFunction = [&](const Found& found) { return at(found.decl).isFunction(); };
  const Found* found = llvm::all_of(result.items, isFunction) ? result.items.data() : nearest(result);
  if (!found) {
    const ExprId error = report(result.node, ambiguous, result.name);
    for (const Found& item : result.items)
      note(at(item.decl).place, "one is declared here");
    return error;
  }
  if (isFunction(*found)) {
    llvm::erase_if(result.items, std::not_fn(isFunction));
    return overloadsExpr(std::move(result));
  }
  const Decl& d = at(found->decl);
  if (d.ownGenericCount <= (d.kind == DeclKind::Interface ? 1U : 0U))
    return useDeclaration(result, *found, found->outer);
  // Generic types of one name are told apart by their arguments.
  std::swap(result.items[0], result.items[found - result.items.data()]);
  return overloadsExpr(std::move(result));
}

ExprId Checker::useDeclaration(const Overloads& result, const Found& found, ArrayRef<TermId> arguments) {
  const NodeId node = result.node;
  const DeclId decl = found.decl;
  const Decl& d = at(decl);
  const bool isGenericParameter = d.kind == DeclKind::TypeParameter || d.kind == DeclKind::ValueParameter;
  const TermId reference = isGenericParameter ? selfTerm(decl) : terms.named(decl, arguments);
  const bool isLocal = d.kind == DeclKind::Local || d.kind == DeclKind::Parameter;
  if (d.kind != DeclKind::Namespace && !isLocal && !isGenericParameter)
    checkAvailability(node, decl);
  if (d.kind == DeclKind::Namespace) {
    record(node, reference);
    return add({.kind = ExprKind::Namespace, .type = voidType(), .decl = decl}, node);
  }
  if (d.isType()) {
    const bool isAlias = d.kind == DeclKind::TypeAlias ||
                         (d.kind == DeclKind::Struct && !d.has(Trait::Extern) && slotOf(decl, syntax::Type));
    const TermId type = isGenericParameter ? applyEqualities(reference)
                        : isAlias          ? typeOf(reference)
                                           : named(decl, arguments);
    record(node, reference, type);
    return typeExpr(type, node);
  }

  const TermId type = isLocal || isGenericParameter ? typeOf(decl) : typeOf(reference);
  record(node, reference, type);
  switch (d.kind) {
  case DeclKind::ValueParameter:
    return constantExpr(applyEqualities(reference), d.has(Trait::Pack) ? expansionOf(type, reference) : type, node);
  case DeclKind::EnumCase: return constantExpr(constantOf(reference), type, node);
  case DeclKind::Global: {
    const bool isUniform = at(d.parent).kind == DeclKind::Namespace && !d.has(Trait::Static) &&
                           !d.has(Trait::GroupShared) && d.passing == Passing::In &&
                           builtinOf(type) != Builtin::Opaque && !attributeOf(decl, Attr::ActualGlobal) &&
                           !attributeOf(decl, Attr::RayPayload) && !attributeOf(decl, Attr::HitAttributes) &&
                           !attributeOf(decl, Attr::CallablePayload) && !attributeOf(decl, Attr::HitObjectAttributes);
    const bool isMutable = !d.has(Trait::Const) && (!isUniform || builtinOf(type) == Builtin::Array) &&
                           (!isUniform || holdsType(type, [&](TermId t) { return builtinOf(t) == Builtin::Opaque; }));
    return add({.kind = ExprKind::Global, .isMutable = isMutable, .type = type, .term = reference}, node);
  }
  case DeclKind::Field: {
    if (const DeclId block = state(decl).transparentOwner; block && !result.base)
      return fieldExpr(
          node,
          dereference(node, add({.kind = ExprKind::Global, .type = typeOf(block), .term = selfTerm(block)}, node)),
          reference);
    return fieldExpr(node, thisArgument(node, result, found, substitute(selfType(d.parent), reference)), reference);
  }
  case DeclKind::Property: {
    Exprs operands;
    if (isInstanceMember(decl))
      operands.push_back(thisArgument(node, result, found, substitute(selfType(d.parent), reference)));
    return storageExpr(node, reference, type, operands);
  }
  case DeclKind::Local:
  case DeclKind::Parameter: {
    DeclId function = cx->owner;
    while (function && !at(function).isFunction() && at(function).kind != DeclKind::Subscript)
      function = at(function).parent;
    if (d.parent == function || (function && d.parent == at(function).parent))
      return localExpr(decl, node);
    if (state(decl).constant && d.kind == DeclKind::Local && builtinOf(type) != Builtin::Array)
      return constantExpr(state(decl).constant, type, node);
    return cx->enclosing ? capture(decl, node) : report(node, outerLocal, d.name);
  }
  default: return report(node, needsObject, d.name);
  }
}

ExprId Checker::fieldExpr(NodeId node, ExprId base, TermId field) {
  const DeclId decl = at(field).decl;
  const Decl& d = at(decl);
  const ArrayRef<DeclId> members = at(d.parent).members;
  const auto* end = llvm::find(members, decl);
  int64_t index = 0;
  if (!d.has(Trait::BaseField)) {
    const bool hasBase = !basesOf(d.parent).empty() && isKind(basesOf(d.parent)[0], DeclKind::Struct);
    index = std::count_if(members.begin(), end, [&](DeclId m) { return at(m).kind == DeclKind::Field; }) +
            (hasBase ? 1 : 0);
  }
  const bool isBeingBuilt = at(cx->owner).kind == DeclKind::Constructor && at(base).kind == ExprKind::This;
  const bool isMutable =
      (at(base).isMutable || at(d.parent).has(Trait::Class)) && (!d.has(Trait::Const) || isBeingBuilt);
  return add({.kind = ExprKind::Field,
              .isMutable = isMutable,
              .type = typeOf(field),
              .term = field,
              .value = index,
              .operands = {base}},
             node);
}

ExprId Checker::storageExpr(NodeId node, TermId storage, TermId type, ArrayRef<ExprId> operands) {
  const DeclId decl = at(storage).decl;
  const bool objectIsMutable =
      !isInstanceMember(decl) || at(operands[0]).isMutable || at(at(decl).parent).has(Trait::Class);
  const bool isMutable = llvm::any_of(at(decl).members, [&](DeclId accessor) {
    const Decl& d = at(accessor);
    return d.name != "get" && !d.has(Trait::ReadOnly) && (objectIsMutable || d.has(Trait::Nonmutating));
  });
  return add({.kind = ExprKind::Accessor,
              .isMutable = isMutable,
              .type = type,
              .term = storage,
              .operands = {operands.begin(), operands.end()}},
             node);
}

ExprId Checker::dereference(NodeId node, ExprId pointer) {
  const TermId type = typeOf(pointer);
  const bool isMutable = builtinOf(type) == Builtin::Pointer ? integerOf(at(type).args[1]).value_or(0) == 0
                                                             : at(at(type).decl).name == "GLSLShaderStorageBuffer";
  return add({.kind = ExprKind::Dereference, .isMutable = isMutable, .type = at(type).args[0], .operands = {pointer}},
             node);
}

ExprId Checker::checkMember(NodeId node) {
  const ExprId base = checkExpr(child(node, 0));
  if (at(node).has(syntax::Arrow) && at(base).kind < ExprKind::Type && builtinOf(typeOf(base)) != Builtin::Pointer &&
      builtinOf(typeOf(base)) != Builtin::Opaque)
    return report(node, notPointer, typeOf(base));
  const Name name = at(node).name;
  const bool isOfFunction =
      at(base).kind == ExprKind::Overloads && at(overloadSets[at(base).value].items[0].decl).isFunction();
  if (isOfFunction && (name == "fwd_diff" || name == "bwd_diff"))
    return checkDerivative(node);
  return !name ? absorb() : member(node, base, name == "__init" ? Name("$init") : name);
}

ExprId Checker::member(NodeId node, ExprId base, Name name) {
  const bool isCursor = name == completionPlaceholder;
  if (at(base).kind == ExprKind::Namespace) {
    Overloads result{.name = name, .node = node};
    if (isCursor)
      return completions = {.candidates = visibleNames({}, at(base).decl)}, absorb();
    findInNamespace(at(base).decl, result, 0);
    if (result.items.empty())
      return result.hidden || modules[cx->module].hasMissingImport ? reportUnknown(result, {})
                                                                   : report(node, notInNamespace, at(base).decl, name);
    return fromLookup(std::move(result));
  }
  if (at(base).kind == ExprKind::Overloads && at(overloadSets[at(base).value].items[0].decl).isType())
    base = typeExpr(toType(base), node);
  const bool isStatic = at(base).kind == ExprKind::Type;
  if (!isStatic)
    base = openValue(toValue(base));
  const TermId type = isStatic ? at(base).term : typeOf(base);
  if (at(type).hasError)
    return absorb();
  if (isStatic && name == "This")
    return base;

  Overloads result = lookupMember(type, name);
  result.base = base;
  result.node = node;
  if (!result.items.empty())
    return fromLookup(std::move(result));
  if (!isStatic && (builtinOf(type) == Builtin::Pointer || builtinOf(type) == Builtin::Block))
    return member(node, dereference(node, base), name);
  if (const ExprId components = isStatic || isCursor ? ExprId() : swizzle(node, base, name.text()))
    return components;
  if (isCursor)
    completions = {.baseType = isStatic ? TermId() : type, .candidates = visibleNames(type, {})};
  // A descriptor handle stands for its resource.
  if (const Overloads target = isStatic ? Overloads{} : lookupMember(type, Name("__target")); !target.items.empty())
    return member(node, callMember({}, base, "__target", {}), name);
  return reportUnknown(result, type);
}

/// None when the letters are no swizzle at all.
ExprId Checker::swizzle(NodeId node, ExprId base, StringRef letters) {
  const TermId type = typeOf(base);
  const Shape shape = shapeOf(type);
  const bool isTuple = builtinOf(type) == Builtin::Tuple && at(at(type).args[0]).kind == TermKind::Pack;
  const bool isMatrix = shape.rank == Shape::Rank::Matrix;
  if (!isTuple && (!shape || shape.rank == Shape::Rank::Unknown))
    return {};
  const Components components = isTuple    ? tupleComponents(letters)
                                : isMatrix ? matrixComponents(letters)
                                           : vectorComponents(letters);
  if (components.empty() || (!isTuple && components.size() > 4))
    return {};
  const ArrayRef<TermId> elements = isTuple ? at(at(type).args[0]).args : ArrayRef<TermId>();
  const int64_t columns = isTuple         ? static_cast<int64_t>(elements.size())
                          : shape.columns ? integerOf(shape.columns).value_or(4)
                                          : 1;
  const int64_t rows = isMatrix ? integerOf(shape.rows).value_or(4) : 1;
  if (llvm::any_of(components, [&](uint8_t c) { return isMatrix ? c % 4 >= columns || c / 4 >= rows : c >= columns; }))
    return isTuple || isMatrix ? report(node, badSwizzle, letters, type) : ExprId();

  const bool repeats = llvm::any_of(components, [&](uint8_t c) { return llvm::count(components, c) > 1; });
  Expr result{.kind = ExprKind::Swizzle,
              .isMutable = at(base).isMutable && !repeats,
              .operands = {base},
              .indices = components};
  if (!isTuple) {
    result.type = components.size() == 1
                      ? shape.element
                      : vectorType(shape.element, terms.integer(static_cast<int64_t>(components.size())));
  } else if (components.size() == 1) {
    result.kind = ExprKind::Field;
    result.value = components[0];
    result.type = elements[components[0]];
  } else {
    Terms chosen;
    for (const uint8_t component : components)
      chosen.push_back(elements[component]);
    result.type = libraryType("Tuple", {packOf(chosen)});
  }
  return add(std::move(result), node);
}

ExprId Checker::checkIndex(NodeId node) {
  ExprId base = checkExpr(child(node, 0));
  if (at(base).kind == ExprKind::Type ||
      (at(base).kind == ExprKind::Overloads && at(overloadSets[at(base).value].items[0].decl).isType()))
    return checkArrayType(node, toType(base));
  base = toValue(base);
  return subscript(node, base, checkArguments(children(node).drop_front()));
}

ExprId Checker::subscript(NodeId node, ExprId base, ArrayRef<ExprId> indices) {
  base = openValue(base);
  const TermId type = typeOf(base);
  const Builtin builtin = builtinOf(type);
  if (at(type).hasError)
    return absorb();
  if (builtin == Builtin::Block)
    return subscript(node, dereference(node, base), indices);
  Overloads subscripts = lookupMember(type, Name("$subscript"));
  subscripts.base = base;
  const bool isBuiltin = builtin >= Builtin::Vector && builtin <= Builtin::Pointer;
  if (isBuiltin && indices.size() == 1) {
    const TermId indexType = typeOf(indices[0]);
    const Shape shape = shapeOf(indexType);
    const bool isInteger = shape.rank == Shape::Rank::Scalar && shape.category == Shape::Category::Integer;
    const bool isOverloaded =
        llvm::any_of(subscripts.items, [&](const Found& found) { return !isRequirement(found.decl); });
    if (isInteger || !isOverloaded || classifyTypes(indexType, intType())) {
      const ExprId index = isInteger ? indices[0] : convert(indices[0], intType());
      if (builtin == Builtin::Pointer)
        return at(typeOf(index)).hasError ? index : dereference(node, pointerBinary(node, Operator::Add, base, index));
      const auto length = integerOf(at(type).args[1]);
      if (at(index).kind == ExprKind::Integer && length > 0 && builtin == Builtin::Array &&
          (at(index).value < 0 || at(index).value >= length))
        report(indices[0], outOfBounds, at(index).value, type);
      const TermId element =
          builtin == Builtin::Matrix ? vectorType(at(type).args[0], at(type).args[2]) : at(type).args[0];
      return add(
          {.kind = ExprKind::Element, .isMutable = at(base).isMutable, .type = element, .operands = {base, index}},
          node);
    }
  }
  if (!subscripts.items.empty())
    return call(node, subscripts, indices);
  if (!lookupMember(type, Name("[]")).items.empty())
    return callMember(node, base, "[]", indices);
  if (!lookupMember(type, Name("__target")).items.empty())
    return subscript(node, callMember({}, base, "__target", {}), indices);
  return report(node, notIndexable, type);
}

} // namespace patois::sema

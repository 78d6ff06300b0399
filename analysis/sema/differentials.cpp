// Differential types: found, or synthesised with their `dzero` and `dadd`.
#include "analysis/sema/checker.h"

namespace patois::sema {

TermId Checker::differentialOf(TermId type) {
  if (at(type).hasError)
    return {};
  if (const Shape shape = builtinOf(type) == Builtin::Scalar ? shapeOf(type) : Shape{})
    return shape.category == Shape::Category::Real ? type : TermId();
  if (isPack(type)) {
    Terms elements;
    for (const TermId element : at(type).kind == TermKind::Pack ? at(type).args : ArrayRef(type)) {
      const TermId differential = differentialOf(isPack(element) ? elementOf(element) : element);
      if (!differential)
        return {};
      elements.push_back(isPack(element) ? expansionOf(differential, element) : differential);
    }
    return packOf(elements);
  }
  for (const StringRef interface : {"IDifferentiable", "IDifferentiablePtrType"})
    if (conforms(type, interface))
      return named(state(libraryDecl(interface)).names.lookup(Name("Differential"))[0], {type});
  return {};
}

TermId Checker::pairOf(TermId type) {
  if (at(type).kind == TermKind::Pack) {
    Terms pairs;
    for (const TermId element : at(type).args)
      pairs.push_back(pairOf(element));
    return packOf(pairs);
  }
  if (isPack(type))
    return expansionOf(pairOf(elementOf(type)), type);
  const bool isPointer = !conforms(type, "IDifferentiable") && conforms(type, "IDifferentiablePtrType");
  return libraryType(isPointer ? "DifferentialPtrPair" : "DifferentialPair", {type});
}

// A struct whose fields are all their own differentials is its own; any other gets a struct of the differentiable ones.
TermId Checker::synthesizeDifferential(DeclId origin) {
  const TermId self = selfType(origin);
  if (!isKind(self, DeclKind::Struct) || state(origin).differential)
    return state(origin).differential ? selfTerm(state(origin).differential) : TermId();
  const auto fields = fieldsOf(self);
  Terms differentials;
  bool isOwn = true;
  for (const TermId field : fields) {
    const TermId type = typeOf(field);
    const bool carries = !at(at(field).decl).has(Trait::NoDiff) && conforms(type, "IDifferentiable");
    differentials.push_back(carries ? differentialOf(type) : TermId());
    isOwn &= differentials.back() == type;
  }
  if (isOwn)
    return self;
  const DeclId made = state(origin).differential = synthesize(DeclKind::Struct, Name("Differential"), origin, origin);
  at(made).set(Trait::Defined);
  state(made).bases = {libraryType("IDifferentiable")};
  for (const auto& [field, differential] : llvm::zip(fields, differentials)) {
    if (!differential)
      continue;
    const DeclId copy = synthesize(DeclKind::Field, at(at(field).decl).name, made, at(field).decl);
    state(copy).type = differential;
    addMember(made, copy);
  }
  const DeclId alias = synthesize(DeclKind::TypeAlias, Name("Differential"), made, made);
  state(alias).type = selfTerm(made);
  addMember(made, alias);
  return selfTerm(made);
}

/// The index of the field of `differential` that holds a field's derivative, or -1.
int Checker::differentialField(TermId field, TermId differential) {
  const DeclId decl = at(field).decl;
  if (at(decl).has(Trait::NoDiff))
    return -1;
  const Name stated = attributeWord(decl, Attr::DerivativeMember);
  const Name name = stated ? stated : at(decl).name;
  const auto fields = fieldsOf(differential);
  const auto* match = llvm::find_if(fields, [&](TermId other) { return at(at(other).decl).name == name; });
  return match == fields.end() ? -1 : static_cast<int>(match - fields.begin());
}

TermId Checker::synthesizeDifferentialMethod(DeclId origin, TermId requirement) {
  const Signature signature = signatureOf(requirement, true);
  const TermId differential = signature.result;
  const Name name = at(at(requirement).decl).name;
  const DeclId method = cloneCallable(origin, requirement, signature);
  at(method).set(Trait::Memberwise);
  const auto apply = [&](TermId type, llvm::function_ref<ExprId(ExprId)> part) {
    Exprs arguments;
    for (const DeclId parameter : at(method).parameters)
      arguments.push_back(part(localExpr(parameter, {})));
    Overloads operation{.name = name};
    operation.items.push_back({at(requirement).decl, at(witnessOf(libraryType("IDifferentiable"), type)).args});
    return call({}, operation, arguments);
  };
  const bool works = synthesizeBody(method, [&] {
    if (differential != selfType(origin) && conforms(differential, "IDifferentiable"))
      return apply(differential, [](ExprId whole) { return whole; });
    Exprs values;
    for (const TermId field : fieldsOf(differential)) {
      const TermId type = typeOf(field);
      const bool carries = differentialOf(type) == type && conforms(type, "IDifferentiable");
      values.push_back(carries ? apply(type, [&](ExprId whole) { return fieldExpr({}, whole, field); })
                               : make(ExprKind::Zero, type, {}));
    }
    return make(values.empty() ? ExprKind::Zero : ExprKind::Aggregate, differential, {}, values);
  });
  return works ? selfTerm(method) : TermId();
}

Tangent Checker::tangentOf(TermId type) {
  Tangent tangent{.type = differentialOf(type)};
  if (!tangent.type || !isKind(type, DeclKind::Struct))
    return tangent;
  tangent.isPointer = !conforms(type, "IDifferentiable");
  const DeclId decl = at(type).decl;
  if (builtinOf(type) == Builtin::Tuple) {
    for (size_t i = 0; i < at(at(type).args[0]).args.size(); ++i)
      tangent.fields.push_back(static_cast<int>(i));
  } else if (builtinOf(type) == Builtin::Optional || builtinOf(type) == Builtin::Pair) {
    tangent.fields = {builtinOf(type) == Builtin::Pair ? 0 : -1, 1};
  } else {
    // Whether a field carries a derivative is decided by its declared type, where the conformance is stated.
    const Facet* facet =
        findConformance(type, libraryType(tangent.isPointer ? "IDifferentiablePtrType" : "IDifferentiable"));
    const DeclId origin = facet && facet->origin ? at(facet->origin).decl : decl;
    const Enter enter(*this, origin);
    const TermId generic = selfType(origin);
    for (const TermId field : fieldsOf(at(generic).decl == decl ? generic : type)) {
      const bool carries = !at(at(field).decl).has(Trait::NoDiff) && differentialOf(typeOf(field));
      tangent.fields.push_back(carries ? differentialField(field, tangent.type) : -1);
    }
  }
  if (tangent.isPointer || builtinOf(type) != Builtin::None)
    return tangent;
  const auto userOperation = [&](StringRef name) {
    const DeclId requirement = state(libraryDecl("IDifferentiable")).names.lookup(Name(name))[0];
    for (const TermId owner : {type, tangent.type}) {
      const TermId implementation = implementationOf(terms.named(requirement, {owner}));
      if (!at(implementation).hasError && !at(at(implementation).decl).has(Trait::Memberwise) &&
          at(at(implementation).decl).module != libraryModule)
        return implementation;
    }
    return TermId();
  };
  tangent.zero = userOperation("dzero");
  tangent.add = userOperation("dadd");
  return tangent;
}

} // namespace patois::sema

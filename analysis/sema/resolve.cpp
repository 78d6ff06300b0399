// The lazy steps of a declaration: its type, its bases, its clauses and its signature.
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<DeclId> cyclicType{39999, "the type of '{0}' depends on itself"};
constexpr Message<DeclId> needsInitializer{30620, "'{0}' needs a type or an initial value"};
constexpr Message<DeclId> valueNeedsType{30625, "the generic value parameter '{0}' needs a type, such as ': int'"};
constexpr Message<DeclId> subscriptNeedsType{30901, "'{0}' needs a result type, written after '->'"};
constexpr Message<TermId> badBound{30401, "'{0}' cannot be a bound: only interfaces can"};
constexpr Message<TermId> interfaceEquality{30404, "'{0}' is an interface: constrain with ':' instead of '=='"};
constexpr Message<> badNonEmpty{30413, "'nonempty' takes a pack parameter of this declaration"};
constexpr Message<> badCountSubject{30430, "'countof' in a constraint takes a pack parameter of this declaration"};
constexpr Message<> thisAsSubject{30427, "'This' cannot be constrained here: list the interface as a base instead"};

} // namespace

TermId Checker::typeOf(TermId reference) {
  const Term& term = at(reference);
  return term.decl ? substitute(typeOf(term.decl), reference) : errorTerm;
}

TermId Checker::typeOf(DeclId decl) {
  DeclState& s = state(decl);
  if (s.typeStep == Progress::Done)
    return s.type ? s.type : errorTerm;
  const Enter enter(*this, decl);
  if (s.typeStep == Progress::Running)
    return report(decl, cyclicType, decl), errorTerm;
  s.typeStep = Progress::Running;
  const llvm::SaveAndRestore linking(isLinking, false);
  s.type = resolveType(decl);
  s.typeStep = Progress::Done;
  return s.type;
}

TermId Checker::resolveType(DeclId decl) {
  const Decl& d = at(decl);
  const NodeId node = d.kind == DeclKind::ValueParameter && at(d.place.node).kind == Kind::ValueParameter
                          ? child(d.place.node, 0)
                          : slotOf(decl, syntax::Type);
  switch (d.kind) {
  case DeclKind::EnumCase: return selfTerm(d.parent);
  case DeclKind::Enum: {
    const ArrayRef<TermId> bases = basesOf(decl);
    return !bases.empty() && builtinOf(bases[0]) == Builtin::Scalar ? bases[0] : intType();
  }
  case DeclKind::Using: {
    const Expr& target = at(checkExpr(node));
    constexpr Message<> notNamespace{30061, "'using' takes a namespace"};
    if (target.kind != ExprKind::Namespace && target.kind != ExprKind::Error)
      report(node, notNamespace);
    return target.kind == ExprKind::Namespace ? terms.named(target.decl) : errorTerm;
  }
  case DeclKind::ValueParameter:
    if (!node && child(d.place.node, 1))
      return typeOf(checkValue(child(d.place.node, 1)));
    return node ? checkType(node) : (report(decl, valueNeedsType, decl), intType());
  case DeclKind::Subscript: return node ? checkType(node) : (report(decl, subscriptNeedsType, decl), errorTerm);
  case DeclKind::Struct: return node ? checkType(node) : selfTerm(decl);
  default: return d.isVariable() ? resolveVariableType(decl, node) : node ? checkType(node) : errorTerm;
  }
}

TermId Checker::resolveVariableType(DeclId decl, NodeId node) {
  const Decl& d = at(decl);
  const auto blockType = [&](DeclId block, TermId contents) {
    if (attributeOf(block, Attr::TextureBuffer))
      return libraryType("TextureBuffer", {contents});
    return libraryType(attributeOf(block, Attr::StorageBuffer) ? "GLSLShaderStorageBuffer" : "ConstantBuffer",
                       {contents, libraryType("DefaultDataLayout")});
  };
  if (d.has(Trait::Transparent)) {
    const TermId contents = selfTerm(state(decl).transparentOwner);
    return blockType(decl, contents);
  }
  if (!node && d.kind == DeclKind::Parameter && at(d.parent).kind == DeclKind::Accessor)
    return typeOf(at(d.parent).parent);
  const NodeId initializer = slotOf(decl, syntax::Body);
  if (!node && !initializer)
    return d.kind == DeclKind::Parameter && at(d.parent).kind == DeclKind::Attribute
               ? errorTerm
               : (report(decl, needsInitializer, decl), errorTerm);
  TermId type = node ? applyLayoutModifiers(decl, checkType(node)) : errorTerm;
  const bool isUnsized = builtinOf(type) == Builtin::Array && integerOf(at(type).args[1]) == unsizedLength;
  if (initializer && (!node || isUnsized) && (d.kind != DeclKind::Parameter || !node)) {
    // The variable's body reports what is wrong with the initializer.
    succeeds([&] {
      const ExprId value = checkValue(initializer);
      const TermId found = typeOf(node && at(value).kind == ExprKind::InitList ? convertList(value, type) : value);
      if (!node || builtinOf(found) == Builtin::Array)
        type = node ? arrayType(at(type).args[0], at(found).args[1]) : eraseOpened(found);
    });
  }
  const bool isArray = builtinOf(type) == Builtin::Array;
  const TermId contents = isArray ? at(type).args[0] : type;
  if (const DeclId block = at(contents).decl; block && at(block).place && !at(block).has(Trait::Synthesized) &&
                                              treeOf(at(block).place)[at(block).place.node].kind == Kind::BufferBlock &&
                                              d.kind == DeclKind::Global && !attributeOf(block, Attr::In) &&
                                              !attributeOf(block, Attr::Out))
    return isArray ? arrayType(blockType(block, contents), at(type).args[1]) : blockType(block, contents);
  if (d.kind == DeclKind::Parameter && isArray) {
    constexpr std::pair<Attr, const char*> meshOutputs[] = {
        {Attr::Vertices, "OutputVertices"}, {Attr::Indices, "OutputIndices"}, {Attr::Primitives, "OutputPrimitives"}};
    for (const auto& [modifier, wrapper] : meshOutputs)
      if (attributeOf(decl, modifier))
        return libraryType(wrapper, at(type).args);
  }
  return type;
}

TermId Checker::applyLayoutModifiers(DeclId decl, TermId type) {
  return withLayout(type, attributeOf(decl, Attr::RowMajor) ? 1 : attributeOf(decl, Attr::ColumnMajor) ? 2 : 0);
}

TermId Checker::withLayout(TermId type, int layout) {
  const Term& t = at(type);
  if (layout != 0 && builtinOf(type) == Builtin::Array)
    return arrayType(withLayout(t.args[0], layout), t.args[1]);
  return layout == 0 || builtinOf(type) != Builtin::Matrix
             ? type
             : terms.named(t.decl, {t.args[0], t.args[1], t.args[2], terms.integer(layout)});
}

ArrayRef<TermId> Checker::basesOf(DeclId decl) {
  DeclState& s = state(decl);
  if (s.basesStep == Progress::Running)
    unfinishedFrom = 0;
  if (s.basesStep != Progress::NotStarted)
    return s.bases;
  s.basesStep = Progress::Running;
  const Enter enter(*this, decl);
  const llvm::SaveAndRestore linking(isLinking, false);
  const ArrayRef<NodeId> nodes = children(slotOf(decl, syntax::Bases));
  // Whoever reads the list while it grows holds a view of it.
  s.bases.reserve(nodes.size() + 1);
  for (const NodeId node : nodes)
    s.bases.push_back(checkType(node));
  if (at(decl).kind == DeclKind::Enum)
    s.bases.push_back(libraryType("__EnumType"));
  s.basesStep = Progress::Done;
  return s.bases;
}

ArrayRef<Clause> Checker::clausesOf(DeclId decl) {
  DeclState& s = state(decl);
  if (s.clausesStep == Progress::Running)
    unfinishedFrom = 0;
  if (s.clausesStep != Progress::NotStarted)
    return s.clauses;
  s.clausesStep = Progress::Running;
  const Enter enter(*this, decl);
  const llvm::SaveAndRestore linking(isLinking, false);
  for (const DeclId generic : at(decl).ownGenerics())
    if (at(generic).kind == DeclKind::TypeParameter && !at(generic).has(Trait::This))
      if (const NodeId bound = child(at(generic).place.node, 0))
        addBound(decl, selfTerm(generic), bound, false);
  for (const NodeId clause : children(slotOf(decl, syntax::Where)))
    resolveClause(decl, clause);
  if (at(decl).kind == DeclKind::Interface) {
    for (const NodeId member : children(slotOf(decl, syntax::Body)))
      if (at(member).kind == Kind::Constraint ||
          (at(member).kind == Kind::AssociatedType && list(member, syntax::Generics).empty()))
        for (const NodeId clause : list(member, syntax::Where))
          resolveClause(decl, clause);
  }
  s.clausesStep = Progress::Done;
  return s.clauses;
}

void Checker::addBound(DeclId decl, TermId subject, NodeId node, bool isOptional) {
  const TermId bound = checkType(node);
  if (at(subject).kind == TermKind::Each)
    subject = at(subject).args[0];
  if (!isInterface(bound) && !isAbstract(bound) && !at(bound).hasError)
    report(node, badBound, bound);
  else if (at(bound).kind == TermKind::Conjunction)
    for (const TermId part : at(bound).args)
      state(decl).clauses.push_back({Clause::Kind::Conforms, isOptional, subject, part});
  else
    state(decl).clauses.push_back({Clause::Kind::Conforms, isOptional, subject, bound});
}

void Checker::resolveClause(DeclId decl, NodeId node) {
  const syntax::Node& clause = at(node);
  const bool isOptional = clause.has(syntax::Optional);
  const NodeId first = child(node, 0);
  auto& clauses = state(decl).clauses;
  TermId unusedPack;
  cx->expansion = &unusedPack;
  const auto ownPack = [&](NodeId operand, const Message<>& message) {
    const TermId pack = operand ? checkGenericArgument(operand) : errorTerm;
    const bool isOwn = at(pack).kind == TermKind::Parameter && isPack(pack) && at(at(pack).decl).parent == decl;
    return isOwn || at(pack).hasError ? pack : (report(operand, message), errorTerm);
  };
  if (clause.kind == Kind::WhereConforms) {
    const TermId subject = checkType(first);
    if (at(decl).kind == DeclKind::Interface && subject == selfType(decl))
      report(first, thisAsSubject);
    for (const NodeId bound : children(node).drop_front())
      addBound(decl, subject, bound, isOptional);
  } else if (clause.kind == Kind::WhereConverts) {
    const TermId to = checkType(first);
    const TermId from = checkType(child(node, 1));
    clauses.push_back(
        {clause.has(syntax::Implicit) ? Clause::Kind::ConvertsImplicitly : Clause::Kind::Converts, false, from, to});
  } else if (clause.kind == Kind::WherePredicate && clause.name == "nonempty") {
    const TermId pack = ownPack(first, badNonEmpty);
    clauses.push_back({Clause::Kind::NonEmpty, false, pack, pack});
  } else if (clause.kind == Kind::WherePredicate) {
    const TermId subject = checkType(first);
    clauses.push_back({Clause::Kind::HasDifferential, false, subject, subject});
  } else if (clause.kind == Kind::WhereEquals && at(first).kind == Kind::Call &&
             at(child(first, 0)).name == "countof") {
    const TermId pack = ownPack(child(first, 1), badCountSubject);
    const TermId count = checkConstant(child(node, 1));
    clauses.push_back({Clause::Kind::Count, false, pack, count});
  } else if (clause.kind == Kind::WhereEquals) {
    TermId subject = checkGenericArgument(first);
    TermId bound = checkGenericArgument(child(node, 1));
    if (isInterface(bound))
      report(child(node, 1), interfaceEquality, bound);
    const bool boundIsSimpler = !isAbstract(bound) || at(bound).depth <= at(subject).depth;
    if (!isAbstract(subject) || terms.contains(bound, subject) || !boundIsSimpler)
      std::swap(subject, bound);
    if (isPack(subject) && !isPack(bound))
      subject = elementOf(subject);
    if (subject != bound)
      clauses.push_back({Clause::Kind::Equals, isOptional, subject, bound});
  }
  cx->expansion = nullptr;
}

Signature& Checker::declaredSignature(DeclId decl) {
  DeclState& s = state(decl);
  if (s.signatureStep != Progress::NotStarted)
    return *s.signature;
  s.signatureStep = Progress::Running;
  s.signature = std::make_unique<Signature>(Signature{.result = errorTerm});
  const Enter enter(*this, decl);
  const llvm::SaveAndRestore linking(isLinking, false);
  const Decl& d = at(decl);
  const bool isAccessor = d.kind == DeclKind::Accessor;
  const bool isSetter = isAccessor && d.name == "set";

  Signature signature;
  if (d.kind == DeclKind::Field ? initializerUsesThis(decl) : isInstanceMember(decl)) {
    const bool mutates = d.has(Trait::Mutating) || (isSetter && !d.has(Trait::Nonmutating));
    // A `ref` into the object must point into the caller's copy of it.
    const bool refers =
        (isAccessor && d.name == "ref" && !d.has(Trait::Nonmutating)) || attributeOf(decl, Attr::RefThis);
    const Passing passing = refers                                  ? Passing::Ref
                            : mutates                               ? Passing::InOut
                            : attributeOf(decl, Attr::ConstRefThis) ? Passing::ConstRef
                                                                    : Passing::In;
    signature.hasThis = true;
    signature.parameters.push_back({.name = Name("this"), .type = selfType(enclosingType(decl)), .passing = passing});
  }
  for (const DeclId owner : {isAccessor ? d.parent : DeclId(), decl})
    for (const DeclId parameter : owner ? ArrayRef(at(owner).parameters) : ArrayRef<DeclId>())
      signature.parameters.push_back({.decl = parameter,
                                      .name = at(parameter).name,
                                      .type = typeOf(parameter),
                                      .passing = at(parameter).passing,
                                      .hasDefault = at(parameter).has(Trait::Defined)});
  if (d.kind == DeclKind::Constructor)
    signature.result = selfType(d.parent);
  else if (isAccessor)
    signature.result = isSetter ? voidType() : typeOf(d.parent);
  else if (d.kind == DeclKind::Function && !d.has(Trait::Synthesized))
    signature.result = slotOf(decl, syntax::Type) ? typeOf(decl) : voidType();
  else
    signature.result = d.kind == DeclKind::Attribute ? voidType() : typeOf(decl);
  if (const NodeId error = d.isFunction() ? slotOf(decl, syntax::Extra) : NodeId())
    signature.error = checkType(error);
  *s.signature = std::move(signature);
  s.signatureStep = Progress::Done;
  return *s.signature;
}

Signature Checker::signatureOf(TermId callee, bool withDifferentiability) {
  const Term& term = at(callee);
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return derivativeSignature(term.kind, signatureOf(term.args[0], true));
  if (term.kind != TermKind::Named)
    return {.result = errorTerm};
  if (withDifferentiability)
    computeDifferentiability(term.decl);
  Signature signature = declaredSignature(term.decl);
  for (SignatureParameter& parameter : signature.parameters)
    parameter.type = substitute(parameter.type, callee);
  signature.result = substitute(signature.result, callee);
  signature.error = substitute(signature.error, callee);
  return signature;
}

llvm::SmallVector<DeclId, 8> Checker::fieldDecls(DeclId decl) {
  llvm::SmallVector<DeclId, 8> fields;
  if (at(decl).kind != DeclKind::Struct)
    return fields;
  const ArrayRef<TermId> bases = basesOf(decl);
  if (!bases.empty() && isKind(bases[0], DeclKind::Struct) && at(bases[0]).decl != decl) {
    DeclId& base = state(decl).baseField;
    if (!base) {
      base = synthesize(DeclKind::Field, Name("$base"), decl, decl);
      at(base).set(Trait::BaseField);
      state(base).type = bases[0];
    }
    fields.push_back(base);
  }
  for (const DeclId member : at(decl).members)
    if (at(member).kind == DeclKind::Field)
      fields.push_back(member);
  return fields;
}

llvm::SmallVector<TermId, 8> Checker::fieldsOf(TermId type) {
  llvm::SmallVector<TermId, 8> fields;
  if (at(type).kind == TermKind::Named)
    for (const DeclId field : fieldDecls(at(type).decl))
      fields.push_back(terms.named(field, at(type).args));
  return fields;
}

TermId Checker::accessorOf(TermId storage, StringRef which) {
  for (const DeclId accessor : at(at(storage).decl).members)
    if (at(accessor).name == which)
      return terms.named(accessor, at(storage).args);
  return {};
}

} // namespace patois::sema

// The lazy steps of a declaration: its type, its bases, its clauses and its signature.
#include "analysis/sema/store/resolve.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"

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
constexpr Message<TermId> foreignSubject{
    30402, "'{0}' does not depend on this declaration's generic parameters, so it cannot be constrained here"};
constexpr Message<> idleEquality{30405, "one side of '==' must depend on this declaration's generic parameters"};
constexpr Message<> optionalNonEmpty{30415, "'nonempty' cannot be optional"};
constexpr Message<> outerNonEmpty{30416, "this pack belongs to an outer declaration; put 'nonempty' there"};
constexpr Message<> outerCount{30431, "this pack belongs to an outer declaration; constrain its size there"};
constexpr Message<> varyingCount{30432, "a pack's size must be an integer that is known at compile time"};
constexpr Message<> optionalCount{30434, "a constraint on a pack's size cannot be optional"};
constexpr Message<DeclId> cyclicAlias{40002, "'{0}' is defined in terms of itself"};

TermId resolveVariableType(Context& cx, DeclId decl, NodeId node) {
  const Decl& d = cx[decl];
  const auto blockType = [&](DeclId block, TermId contents) {
    if (attributeOf(cx, block, Attr::TextureBuffer))
      return libraryType(cx, "TextureBuffer", {contents});
    return libraryType(cx, attributeOf(cx, block, Attr::StorageBuffer) ? "GLSLShaderStorageBuffer" : "ConstantBuffer",
                       {contents, libraryType(cx, "DefaultDataLayout")});
  };
  if (d.has(Trait::Transparent)) {
    const TermId contents = selfTerm(cx, cx.state(decl).transparentOwner);
    const bool isVarying = attributeOf(cx, decl, Attr::In) || attributeOf(cx, decl, Attr::Out);
    return isVarying ? contents : blockType(decl, contents);
  }
  if (!node && d.kind == DeclKind::Parameter && cx[d.parent].kind == DeclKind::Accessor)
    return typeOf(cx, cx[d.parent].parent);
  const NodeId initializer = slotOf(cx, decl, syntax::Body);
  if (!node && !initializer)
    return d.kind == DeclKind::Parameter && cx[d.parent].kind == DeclKind::Attribute
               ? errorTerm
               : (report(cx, decl, needsInitializer, decl), errorTerm);
  TermId type = node ? applyLayoutModifiers(cx, decl, checkType(cx, node)) : errorTerm;
  const bool isUnsized = builtinOf(cx, type) == Builtin::Array && integerOf(cx, cx[type].args[1]) == unsizedLength;
  if (initializer && (!node || isUnsized) && (d.kind != DeclKind::Parameter || !node)) {
    // The variable's body reports what is wrong with the initializer.
    succeeds(cx, [&] {
      const ExprId value = checkValue(cx, initializer);
      const TermId found =
          typeOf(cx, node && cx[value].kind == ExprKind::InitList ? convertList(cx, value, type) : value);
      if (!node || builtinOf(cx, found) == Builtin::Array)
        type = node ? arrayType(cx, cx[type].args[0], cx[found].args[1]) : eraseOpened(cx, found);
    });
  }
  const bool isArray = builtinOf(cx, type) == Builtin::Array;
  const TermId contents = isArray ? cx[type].args[0] : type;
  if (const DeclId block = cx[contents].decl;
      block && cx[block].place && !cx[block].has(Trait::Synthesized) &&
      cx.treeOf(cx[block].place)[cx[block].place.node].kind == Kind::BufferBlock && d.kind == DeclKind::Global &&
      !attributeOf(cx, block, Attr::In) && !attributeOf(cx, block, Attr::Out))
    return isArray ? arrayType(cx, blockType(block, contents), cx[type].args[1]) : blockType(block, contents);
  if (d.kind == DeclKind::Parameter && isArray) {
    constexpr std::pair<Attr, const char*> meshOutputs[] = {
        {Attr::Vertices, "OutputVertices"}, {Attr::Indices, "OutputIndices"}, {Attr::Primitives, "OutputPrimitives"}};
    for (const auto& [modifier, wrapper] : meshOutputs)
      if (attributeOf(cx, decl, modifier))
        return libraryType(cx, wrapper, cx[type].args);
  }
  return type;
}

TermId resolveType(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const NodeId node = d.kind == DeclKind::ValueParameter && cx[d.place.node].kind == Kind::ValueParameter
                          ? cx.child(d.place.node, 0)
                          : slotOf(cx, decl, syntax::Type);
  switch (d.kind) {
  case DeclKind::EnumCase: return selfTerm(cx, d.parent);
  case DeclKind::Enum: {
    const ArrayRef<TermId> bases = basesOf(cx, decl);
    return !bases.empty() && builtinOf(cx, bases[0]) == Builtin::Scalar ? bases[0] : intType(cx);
  }
  case DeclKind::Using: {
    const Expr& target = cx[checkExpr(cx, node)];
    constexpr Message<> notNamespace{30061, "'using' takes a namespace"};
    if (target.kind != ExprKind::Namespace && target.kind != ExprKind::Error)
      report(cx, node, notNamespace);
    return target.kind == ExprKind::Namespace ? cx.terms.named(target.decl) : errorTerm;
  }
  case DeclKind::ValueParameter:
    if (!node && cx.child(d.place.node, 1))
      return typeOf(cx, checkValue(cx, cx.child(d.place.node, 1)));
    return node ? checkType(cx, node) : (report(cx, decl, valueNeedsType, decl), intType(cx));
  case DeclKind::Subscript: return node ? checkType(cx, node) : (report(cx, decl, subscriptNeedsType, decl), errorTerm);
  case DeclKind::Struct: return node ? checkType(cx, node) : selfTerm(cx, decl);
  default: return d.isVariable() ? resolveVariableType(cx, decl, node) : node ? checkType(cx, node) : errorTerm;
  }
}

void addBound(Context& cx, DeclId decl, TermId subject, NodeId node, bool isOptional) {
  const TermId bound = checkType(cx, node);
  if (cx[subject].kind == TermKind::Each)
    subject = cx[subject].args[0];
  if (!isInterface(cx, bound) && !isAbstract(cx, bound) && !cx[bound].hasError)
    report(cx, node, badBound, bound);
  else if (cx[bound].kind == TermKind::Conjunction)
    for (const TermId part : cx[bound].args)
      cx.state(decl).clauses.push_back({Clause::Kind::Conforms, isOptional, subject, part});
  else
    cx.state(decl).clauses.push_back({Clause::Kind::Conforms, isOptional, subject, bound});
}

/// Only a generic declaration is held to this: `where` on a plain member constrains the parameters around it.
bool canConstrain(Context& cx, DeclId decl, TermId subject) {
  const ArrayRef<DeclId> own = cx[decl].ownGenerics();
  if (own.empty() || cx[decl].kind == DeclKind::Interface || cx[subject].hasError || cx.module == libraryModule)
    return true;
  return llvm::any_of(own, [&](DeclId generic) { return cx.terms.contains(subject, selfTerm(cx, generic)); });
}

void resolveClause(Context& cx, DeclId decl, NodeId node) {
  const syntax::Node& clause = cx[node];
  const bool isOptional = clause.has(syntax::Optional);
  const NodeId first = cx.child(node, 0);
  auto& clauses = cx.state(decl).clauses;
  TermId unusedPack;
  cx.expansion = &unusedPack;
  const auto ownPack = [&](NodeId operand, const Message<>& noPack, const Message<>& outer) {
    const TermId pack = operand ? checkGenericArgument(cx, operand) : errorTerm;
    const bool isParameter = cx[pack].kind == TermKind::Parameter && isPack(cx, pack);
    if (cx[pack].hasError || (isParameter && cx[cx[pack].decl].parent == decl))
      return pack;
    report(cx, operand, isParameter ? outer : noPack);
    return errorTerm;
  };
  if (clause.kind == Kind::WhereConforms) {
    const TermId subject = checkType(cx, first);
    if (cx[decl].kind == DeclKind::Interface && subject == selfType(cx, decl))
      report(cx, first, thisAsSubject);
    else if (!canConstrain(cx, decl, subject))
      report(cx, first, foreignSubject, subject);
    for (const NodeId bound : cx.children(node).drop_front())
      addBound(cx, decl, subject, bound, isOptional);
  } else if (clause.kind == Kind::WhereConverts) {
    const TermId to = checkType(cx, first);
    const TermId from = checkType(cx, cx.child(node, 1));
    clauses.push_back(
        {clause.has(syntax::Implicit) ? Clause::Kind::ConvertsImplicitly : Clause::Kind::Converts, false, from, to});
  } else if (clause.kind == Kind::WherePredicate && clause.name == "nonempty") {
    if (isOptional)
      report(cx, node, optionalNonEmpty);
    const TermId pack = ownPack(first, badNonEmpty, outerNonEmpty);
    clauses.push_back({Clause::Kind::NonEmpty, false, pack, pack});
  } else if (clause.kind == Kind::WherePredicate) {
    const TermId subject = checkType(cx, first);
    clauses.push_back({Clause::Kind::HasDifferential, false, subject, subject});
  } else if (clause.kind == Kind::WhereEquals && cx[first].kind == Kind::Call &&
             cx[cx.child(first, 0)].name == "countof") {
    if (isOptional)
      report(cx, first, optionalCount);
    const TermId pack = ownPack(cx.child(first, 1), badCountSubject, outerCount);
    TermId count = evaluate(cx, checkValue(cx, cx.child(node, 1)));
    if (!count) {
      report(cx, cx.child(node, 1), varyingCount);
      count = errorTerm;
    }
    clauses.push_back({Clause::Kind::Count, false, pack, count});
  } else if (clause.kind == Kind::WhereEquals) {
    TermId subject = checkGenericArgument(cx, first);
    TermId bound = checkGenericArgument(cx, cx.child(node, 1));
    if (isInterface(cx, bound))
      report(cx, cx.child(node, 1), interfaceEquality, bound);
    else if (!canConstrain(cx, decl, subject) && !canConstrain(cx, decl, bound))
      report(cx, node, idleEquality);
    const bool boundIsSimpler = !isAbstract(cx, bound) || cx[bound].depth <= cx[subject].depth;
    if (!isAbstract(cx, subject) || cx.terms.contains(bound, subject) || !boundIsSimpler)
      std::swap(subject, bound);
    if (isPack(cx, subject) && !isPack(cx, bound))
      subject = elementOf(cx, subject);
    if (subject != bound)
      clauses.push_back({Clause::Kind::Equals, isOptional, subject, bound});
  }
  cx.expansion = nullptr;
}

} // namespace

TermId typeOf(Context& cx, TermId reference) {
  const Term& term = cx[reference];
  return term.decl ? substitute(cx, typeOf(cx, term.decl), reference) : errorTerm;
}

TermId typeOf(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.typeStep == Progress::Done)
    return s.type ? s.type : errorTerm;
  Context cx(caller, decl);
  if (s.typeStep == Progress::Running)
    return report(cx, decl, cx[decl].isVariable() ? cyclicType : cyclicAlias, decl), errorTerm;
  s.typeStep = Progress::Running;
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  s.type = resolveType(cx, decl);
  s.typeStep = Progress::Done;
  return s.type;
}

TermId applyLayoutModifiers(Context& cx, DeclId decl, TermId type) {
  return withLayout(cx, type,
                    attributeOf(cx, decl, Attr::RowMajor)      ? 1
                    : attributeOf(cx, decl, Attr::ColumnMajor) ? 2
                                                               : 0);
}

TermId withLayout(Context& cx, TermId type, int layout) {
  const Term& t = cx[type];
  if (layout != 0 && builtinOf(cx, type) == Builtin::Array)
    return arrayType(cx, withLayout(cx, t.args[0], layout), t.args[1]);
  return layout == 0 || builtinOf(cx, type) != Builtin::Matrix
             ? type
             : cx.terms.named(t.decl, {t.args[0], t.args[1], t.args[2], cx.terms.integer(layout)});
}

ArrayRef<TermId> basesOf(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.basesStep == Progress::Running)
    caller.inquiry.unfinishedFrom = 0;
  if (s.basesStep != Progress::NotStarted)
    return s.bases;
  s.basesStep = Progress::Running;
  Context cx(caller, decl);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const ArrayRef<NodeId> nodes = cx.children(slotOf(cx, decl, syntax::Bases));
  // Whoever reads the list while it grows holds a view of it.
  s.bases.reserve(nodes.size() + 1);
  for (const NodeId node : nodes)
    s.bases.push_back(checkType(cx, node));
  if (cx[decl].kind == DeclKind::Enum)
    s.bases.push_back(libraryType(cx, "__EnumType"));
  s.basesStep = Progress::Done;
  return s.bases;
}

ArrayRef<Clause> clausesOf(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.clausesStep == Progress::Running)
    caller.inquiry.unfinishedFrom = 0;
  if (s.clausesStep != Progress::NotStarted)
    return s.clauses;
  s.clausesStep = Progress::Running;
  Context cx(caller, decl);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  for (const DeclId generic : cx[decl].ownGenerics())
    if (cx[generic].kind == DeclKind::TypeParameter && !cx[generic].has(Trait::This))
      if (const NodeId bound = cx.child(cx[generic].place.node, 0))
        addBound(cx, decl, selfTerm(cx, generic), bound, false);
  for (const NodeId clause : cx.children(slotOf(cx, decl, syntax::Where)))
    resolveClause(cx, decl, clause);
  if (cx[decl].kind == DeclKind::Interface) {
    for (const NodeId member : cx.children(slotOf(cx, decl, syntax::Body)))
      if (cx[member].kind == Kind::Constraint ||
          (cx[member].kind == Kind::AssociatedType && cx.list(member, syntax::Generics).empty()))
        for (const NodeId clause : cx.list(member, syntax::Where))
          resolveClause(cx, decl, clause);
  }
  s.clausesStep = Progress::Done;
  return s.clauses;
}

Signature& declaredSignature(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.signatureStep != Progress::NotStarted)
    return *s.signature;
  s.signatureStep = Progress::Running;
  s.signature = std::make_unique<Signature>(Signature{.result = errorTerm});
  Context cx(caller, decl);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const Decl& d = cx[decl];
  const bool isAccessor = d.kind == DeclKind::Accessor;
  const bool isSetter = isAccessor && d.name == "set";

  Signature signature;
  if (d.kind == DeclKind::Field ? initializerUsesThis(cx, decl) : isInstanceMember(cx, decl)) {
    const bool mutates = d.has(Trait::Mutating) || (isSetter && !d.has(Trait::Nonmutating));
    // A `ref` into the object must point into the caller's copy of it.
    const bool refers =
        (isAccessor && d.name == "ref" && !d.has(Trait::Nonmutating)) || attributeOf(cx, decl, Attr::RefThis);
    const Passing passing = refers                                      ? Passing::Ref
                            : mutates                                   ? Passing::InOut
                            : attributeOf(cx, decl, Attr::ConstRefThis) ? Passing::ConstRef
                                                                        : Passing::In;
    signature.hasThis = true;
    signature.parameters.push_back(
        {.name = Name("this"), .type = selfType(cx, enclosingType(cx, decl)), .passing = passing});
  }
  for (const DeclId owner : {isAccessor ? d.parent : DeclId(), decl})
    for (const DeclId parameter : owner ? ArrayRef(cx[owner].parameters) : ArrayRef<DeclId>())
      signature.parameters.push_back({.decl = parameter,
                                      .name = cx[parameter].name,
                                      .type = typeOf(cx, parameter),
                                      .passing = cx[parameter].passing,
                                      .hasDefault = cx[parameter].has(Trait::Defined)});
  if (d.kind == DeclKind::Constructor)
    signature.result = selfType(cx, d.parent);
  else if (isAccessor)
    signature.result = isSetter ? voidType(cx) : typeOf(cx, d.parent);
  else if (d.kind == DeclKind::Function && !d.has(Trait::Synthesized))
    signature.result = slotOf(cx, decl, syntax::Type) ? typeOf(cx, decl) : voidType(cx);
  else
    signature.result = d.kind == DeclKind::Attribute ? voidType(cx) : typeOf(cx, decl);
  if (const NodeId error = d.isFunction() ? slotOf(cx, decl, syntax::Extra) : NodeId())
    signature.error = checkType(cx, error);
  *s.signature = std::move(signature);
  s.signatureStep = Progress::Done;
  return *s.signature;
}

Signature signatureOf(Context& cx, TermId callee, bool withDifferentiability) {
  const Term& term = cx[callee];
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return derivativeSignature(cx, term.kind, signatureOf(cx, term.args[0], true));
  if (term.kind != TermKind::Named)
    return {.result = errorTerm};
  const Differentiability level = withDifferentiability ? differentiabilityOf(cx, term.decl) : Differentiability::None;
  Signature signature = declaredSignature(cx, term.decl);
  signature.differentiability = std::max(signature.differentiability, level);
  for (SignatureParameter& parameter : signature.parameters)
    parameter.type = substitute(cx, parameter.type, callee);
  signature.result = substitute(cx, signature.result, callee);
  signature.error = substitute(cx, signature.error, callee);
  return signature;
}

llvm::SmallVector<DeclId, 8> fieldDecls(Context& cx, DeclId decl) {
  llvm::SmallVector<DeclId, 8> fields;
  if (cx[decl].kind != DeclKind::Struct)
    return fields;
  const ArrayRef<TermId> bases = basesOf(cx, decl);
  if (!bases.empty() && isKind(cx, bases[0], DeclKind::Struct) && cx[bases[0]].decl != decl) {
    DeclId& base = cx.state(decl).baseField;
    if (!base) {
      base = synthesize(cx, DeclKind::Field, Name("$base"), decl, decl);
      cx[base].set(Trait::BaseField);
      cx.state(base).type = bases[0];
    }
    fields.push_back(base);
  }
  for (const DeclId member : cx[decl].members)
    if (cx[member].kind == DeclKind::Field)
      fields.push_back(member);
  return fields;
}

llvm::SmallVector<TermId, 8> fieldsOf(Context& cx, TermId type) {
  llvm::SmallVector<TermId, 8> fields;
  if (cx[type].kind == TermKind::Named)
    for (const DeclId field : fieldDecls(cx, cx[type].decl))
      fields.push_back(cx.terms.named(field, cx[type].args));
  return fields;
}

TermId accessorOf(Declarations& store, TermId storage, StringRef which) {
  for (const DeclId accessor : store[store[storage].decl].members)
    if (store[accessor].name == which)
      return store.terms.named(accessor, store[storage].args);
  return {};
}

} // namespace patois::sema

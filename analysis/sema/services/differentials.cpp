// Differential types: found, or synthesised with their `dzero` and `dadd`.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {

TermId differentialOf(Context& cx, TermId type) {
  if (cx[type].hasError)
    return {};
  if (const Shape shape = builtinOf(cx, type) == Builtin::Scalar ? shapeOf(cx, type) : Shape{})
    return shape.category == Shape::Category::Real ? type : TermId();
  if (isPack(cx, type)) {
    Terms elements;
    for (const TermId element : cx[type].kind == TermKind::Pack ? cx[type].args : ArrayRef(type)) {
      const TermId differential = differentialOf(cx, isPack(cx, element) ? elementOf(cx, element) : element);
      if (!differential)
        return {};
      elements.push_back(isPack(cx, element) ? expansionOf(cx, differential, element) : differential);
    }
    return packOf(cx, elements);
  }
  for (const StringRef interface : {"IDifferentiable", "IDifferentiablePtrType"})
    if (conforms(cx, type, interface))
      return named(cx, cx.state(libraryDecl(cx, interface)).names.lookup(Name("Differential"))[0], {type});
  return {};
}

TermId pairOf(Context& cx, TermId type) {
  if (cx[type].kind == TermKind::Pack) {
    Terms pairs;
    for (const TermId element : cx[type].args)
      pairs.push_back(pairOf(cx, element));
    return packOf(cx, pairs);
  }
  if (isPack(cx, type))
    return expansionOf(cx, pairOf(cx, elementOf(cx, type)), type);
  const bool isPointer = !conforms(cx, type, "IDifferentiable") && conforms(cx, type, "IDifferentiablePtrType");
  return libraryType(cx, isPointer ? "DifferentialPtrPair" : "DifferentialPair", {type});
}

// A struct whose fields are all their own differentials is its own; any other gets a struct of the differentiable ones.
TermId synthesizeDifferential(Context& cx, DeclId origin) {
  const TermId self = selfType(cx, origin);
  if (!isKind(cx, self, DeclKind::Struct) || cx.state(origin).differential)
    return cx.state(origin).differential ? selfTerm(cx, cx.state(origin).differential) : TermId();
  const auto fields = fieldsOf(cx, self);
  Terms differentials;
  bool isOwn = true;
  for (const TermId field : fields) {
    const TermId type = typeOf(cx, field);
    const bool carries = !cx[cx[field].decl].has(Trait::NoDiff) && conforms(cx, type, "IDifferentiable");
    differentials.push_back(carries ? differentialOf(cx, type) : TermId());
    isOwn &= differentials.back() == type;
  }
  if (isOwn)
    return self;
  const DeclId made = cx.state(origin).differential =
      synthesize(cx, DeclKind::Struct, Name("Differential"), origin, origin);
  cx[made].set(Trait::Defined);
  cx.state(made).bases = {libraryType(cx, "IDifferentiable")};
  for (const auto& [field, differential] : llvm::zip(fields, differentials)) {
    if (!differential)
      continue;
    const DeclId copy = synthesize(cx, DeclKind::Field, cx[cx[field].decl].name, made, cx[field].decl);
    cx.state(copy).type = differential;
    addMember(cx, made, copy);
  }
  const DeclId alias = synthesize(cx, DeclKind::TypeAlias, Name("Differential"), made, made);
  cx.state(alias).type = selfTerm(cx, made);
  addMember(cx, made, alias);
  return selfTerm(cx, made);
}

int differentialField(Context& cx, TermId field, TermId differential) {
  const DeclId decl = cx[field].decl;
  if (cx[decl].has(Trait::NoDiff))
    return -1;
  const Name stated = attributeWord(cx, decl, Attr::DerivativeMember);
  const Name name = stated ? stated : cx[decl].name;
  const auto fields = fieldsOf(cx, differential);
  const auto* match = llvm::find_if(fields, [&](TermId other) { return cx[cx[other].decl].name == name; });
  return match == fields.end() ? -1 : static_cast<int>(match - fields.begin());
}

TermId synthesizeDifferentialMethod(Context& cx, DeclId origin, TermId requirement) {
  const Signature signature = signatureOf(cx, requirement, true);
  const TermId differential = signature.result;
  const Name name = cx[cx[requirement].decl].name;
  const DeclId method = cloneCallable(cx, origin, requirement, signature);
  cx[method].set(Trait::Memberwise);
  const auto apply = [&](Context& cx, TermId type, llvm::function_ref<ExprId(ExprId)> part) {
    Exprs arguments;
    for (const DeclId parameter : cx[method].parameters)
      arguments.push_back(part(localExpr(cx, parameter, {})));
    Overloads operation{.name = name};
    operation.items.push_back({cx[requirement].decl, cx[witnessOf(cx, libraryType(cx, "IDifferentiable"), type)].args});
    return call(cx, {}, operation, arguments);
  };
  const bool works = synthesizeBody(cx, method, [&](Context& cx) {
    if (differential != selfType(cx, origin) && conforms(cx, differential, "IDifferentiable"))
      return apply(cx, differential, [](ExprId whole) { return whole; });
    Exprs values;
    for (const TermId field : fieldsOf(cx, differential)) {
      const TermId type = typeOf(cx, field);
      const bool carries = differentialOf(cx, type) == type && conforms(cx, type, "IDifferentiable");
      values.push_back(carries ? apply(cx, type, [&](ExprId whole) { return fieldExpr(cx, {}, whole, field); })
                               : make(cx, ExprKind::Zero, type, {}));
    }
    return make(cx, values.empty() ? ExprKind::Zero : ExprKind::Aggregate, differential, {}, values);
  });
  return works ? selfTerm(cx, method) : TermId();
}

Tangent tangentOf(Context& cx, TermId type) {
  Tangent tangent{.type = differentialOf(cx, type)};
  if (!tangent.type || !isKind(cx, type, DeclKind::Struct))
    return tangent;
  tangent.isPointer = !conforms(cx, type, "IDifferentiable");
  const DeclId decl = cx[type].decl;
  if (builtinOf(cx, type) == Builtin::Tuple) {
    for (size_t i = 0; i < cx[cx[type].args[0]].args.size(); ++i)
      tangent.fields.push_back(static_cast<int>(i));
  } else if (builtinOf(cx, type) == Builtin::Optional || builtinOf(cx, type) == Builtin::Pair) {
    tangent.fields = {builtinOf(cx, type) == Builtin::Pair ? 0 : -1, 1};
  } else {
    // Whether a field carries a derivative is decided by its declared type, where the conformance is stated.
    const Facet* facet =
        findConformance(cx, type, libraryType(cx, tangent.isPointer ? "IDifferentiablePtrType" : "IDifferentiable"));
    const DeclId origin = facet && facet->origin ? cx[facet->origin].decl : decl;
    Context inner(cx, origin);
    const TermId generic = selfType(inner, origin);
    for (const TermId field : fieldsOf(inner, inner[generic].decl == decl ? generic : type)) {
      const bool carries = !inner[inner[field].decl].has(Trait::NoDiff) && differentialOf(inner, typeOf(inner, field));
      tangent.fields.push_back(carries ? differentialField(inner, field, tangent.type) : -1);
    }
  }
  if (tangent.isPointer || builtinOf(cx, type) != Builtin::None)
    return tangent;
  const auto userOperation = [&](StringRef name) {
    const DeclId requirement = cx.state(libraryDecl(cx, "IDifferentiable")).names.lookup(Name(name))[0];
    for (const TermId owner : {type, tangent.type}) {
      const TermId implementation = implementationOf(cx, cx.terms.named(requirement, {owner}));
      if (!cx[implementation].hasError && !cx[cx[implementation].decl].has(Trait::Memberwise) &&
          cx[cx[implementation].decl].module != libraryModule)
        return implementation;
    }
    return TermId();
  };
  tangent.zero = userOperation("dzero");
  tangent.add = userOperation("dadd");
  return tangent;
}

} // namespace patois::sema

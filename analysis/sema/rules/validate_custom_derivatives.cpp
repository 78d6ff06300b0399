// Which functions can be named as a custom derivative or a primal substitute.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId> noFunction{31148, "this must name the function that stands for '{0}'"};
constexpr Message<DeclId> extraParameters{31150, "'{0}' has parameters that the derivative lacks"};
constexpr Message<DeclId> otherGenerics{31151, "'{0}' must be in a generic type exactly if its original is"};
constexpr Message<DeclId> requirement{31153, "'{0}' is an interface's requirement, so it cannot be a derivative"};
constexpr Message<DeclId> otherThis{31154, "'{0}' must be a method of the same type as its original, or static"};
constexpr Message<DeclId> notStatic{31156, "'{0}' must be static, because its original is"};

bool isInGeneric(const Context& cx, DeclId decl) {
  const DeclId around = enclosingType(cx, decl);
  return around && !cx[around].generics.empty();
}

const Message<DeclId>* problemOf(Context& cx, DeclId primal, DeclId derivative, size_t parameterCount) {
  const Decl& d = cx[derivative];
  if (isRequirement(cx, derivative) && !d.has(Trait::Defined))
    return &requirement;
  if (d.parameters.size() > parameterCount && cx[d.parameters.back()].has(Trait::Defined))
    return &extraParameters;

  const DeclId owner = enclosingType(cx, primal);
  if (isInstanceMember(cx, derivative) && owner) {
    if (!isInstanceMember(cx, primal))
      return &notStatic;
    const DeclId head = cx[selfType(cx, d.parent)].decl;
    if (cx[d.parent].kind == DeclKind::Struct && cx[owner].kind == DeclKind::Struct && head != owner &&
        basesOf(cx, owner).empty())
      return &otherThis;
  }
  return isInGeneric(cx, derivative) && !isInGeneric(cx, primal) ? &otherGenerics : nullptr;
}

} // namespace

bool validateCustomDerivative(Context& cx, Place attribute, DeclId primal, ExprId named, size_t parameterCount) {
  if (cx[named].kind != ExprKind::Overloads) {
    if (cx[named].kind != ExprKind::Error)
      report(cx, attribute, noFunction, primal);
    return false;
  }

  const auto& candidates = cx.overloadsOf(cx[named]).items;
  const auto problem = [&](const Found& found) { return problemOf(cx, primal, found.decl, parameterCount); };
  if (cx.module == libraryModule || !llvm::all_of(candidates, problem))
    return true;

  report(cx, attribute, *problem(candidates[0]), candidates[0].decl);
  return false;
}

} // namespace patois::sema

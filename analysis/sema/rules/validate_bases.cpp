// What each kind of aggregate may inherit from.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<TermId> badInterfaceBase{30810, "an interface can only inherit from interfaces, not from '{0}'"};
constexpr Message<TermId> badStructBase{30811, "a struct can only list interfaces here, not '{0}'"};
constexpr Message<TermId> badEnumBase{30812, "an enum's base must be an integer type or an interface, not '{0}'"};
constexpr Message<TermId> badExtensionBase{30813, "an extension can only add interfaces, not '{0}'"};
constexpr Message<TermId> baseNotFirst{30820, "the base struct '{0}' must be listed first"};
constexpr Message<TermId> sealedBase{30830, "'{0}' is sealed: only its own module may conform to it"};
constexpr Message<> comAssociatedType{31122, "a COM interface cannot have associated types"};
constexpr Message<TermId> comStruct{31124, "only a class can implement the COM interface '{0}'"};
constexpr Message<TermId> comBase{31126, "an interface that inherits from '{0}' must be '[COM]' too"};
constexpr Message<TermId> badClassBase{30814, "a class can only list a class and interfaces, not '{0}'"};
constexpr Message<TermId> tagNotFirst{30821, "the type of an enum's values, '{0}', must be listed first"};
constexpr Message<TermId> classNotFirst{30822, "the base class '{0}' must be listed first"};
constexpr Message<TermId> closedBase{30831, "'{0}' is not '[open]', so only its own module may inherit from it"};
constexpr Message<TermId> badTag{32000, "an enum's values must be integers, not '{0}'"};

void validateComRules(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const bool isCom = static_cast<bool>(attributeOf(cx, decl, Attr::Com));
  for (const DeclId member : isCom ? ArrayRef(d.members) : ArrayRef<DeclId>())
    if (cx[member].kind == DeclKind::AssociatedType)
      report(cx, member, comAssociatedType);
  for (const TermId base : basesOf(cx, decl))
    if (isKind(cx, base, DeclKind::Interface) && attributeOf(cx, cx[base].decl, Attr::Com) && !isCom &&
        !d.has(Trait::Class) && d.kind != DeclKind::Extension)
      report(cx, decl, d.kind == DeclKind::Interface ? comBase : comStruct, base);
}

void validateSeal(Context& cx, DeclId decl, NodeId node, TermId base) {
  const DeclId baseDecl = cx[base].decl;
  if (!baseDecl || cx[baseDecl].module == cx[decl].module)
    return;

  if (attributeOf(cx, baseDecl, Attr::Sealed))
    report(cx, node, sealedBase, base);
  else if (!isInterface(cx, base) && !attributeOf(cx, baseDecl, Attr::Open))
    report(cx, node, closedBase, base);
}

void validateTag(Context& cx, NodeId node, TermId base, bool isFirst) {
  if (!isKind(cx, base, DeclKind::Struct))
    report(cx, node, badEnumBase, base);
  else if (!isFirst)
    report(cx, node, tagNotFirst, base);
  else if (builtinOf(cx, base) != Builtin::Scalar || isReal(cx[cx[base].decl].scalar))
    report(cx, node, badTag, base);
}

void validateBaseType(Context& cx, DeclId decl, NodeId node, TermId base, bool isFirst) {
  const bool isClass = cx[decl].has(Trait::Class);
  const bool isAlike = isKind(cx, base, DeclKind::Struct) && cx[cx[base].decl].has(Trait::Class) == isClass;
  if (!isAlike || (!isClass && cx.version() >= LanguageVersion::V2026))
    report(cx, node, isClass ? badClassBase : badStructBase, base);
  else if (!isFirst)
    report(cx, node, isClass ? classNotFirst : baseNotFirst, base);
  else
    validateSeal(cx, decl, node, base);
}

} // namespace

void validateBases(Context& cx, DeclId decl) {
  const DeclKind kind = cx[decl].kind;
  for (const auto& [index, node] : llvm::enumerate(cx.children(slotOf(cx, decl, syntax::Bases)))) {
    const TermId base = basesOf(cx, decl)[index];
    if (isInterface(cx, base))
      validateSeal(cx, decl, node, base);
    else if (kind == DeclKind::Interface || kind == DeclKind::Extension)
      report(cx, node, kind == DeclKind::Interface ? badInterfaceBase : badExtensionBase, base);
    else if (kind == DeclKind::Enum)
      validateTag(cx, node, base, index == 0);
    else
      validateBaseType(cx, decl, node, base, index == 0);
  }

  // Finding the witnesses reports circles among the bases.
  (void)witnessesOf(cx, decl);
  validateComRules(cx, decl);
}

} // namespace patois::sema

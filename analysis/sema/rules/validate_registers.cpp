// Which class of register each kind of resource takes.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<StringRef, TermId> wrongRegister{31222, "a register that starts with '{0}' cannot hold a '{1}'"};

/// The letters that a register of the type may start with; empty when any will do.
StringRef registerClassesOf(Context& cx, TermId type) {
  const StringRef name = libraryNameOf(cx, type);
  if (name == "_Texture") {
    constexpr size_t access = 5, isCombined = 7;
    if (integerOf(cx, cx[type].args[access]).value_or(0) != 0)
      return "u";
    return integerOf(cx, cx[type].args[isCombined]) == 1 ? "ts" : "t";
  }

  if (name == "ConstantBuffer")
    return "b";
  if (name == "SamplerState" || name == "SamplerComparisonState")
    return "s";
  if (name == "StructuredBuffer" || name == "ByteAddressBuffer" || name == "RaytracingAccelerationStructure")
    return "t";
  return name.ends_with("StructuredBuffer") || name.ends_with("ByteAddressBuffer") ? "u" : "";
}

} // namespace

void validateRegister(Context& cx, DeclId decl, TermId type) {
  for (const NodeId node : cx.children(slotOf(cx, decl, syntax::Modifiers))) {
    const bool isRegister = cx[node].kind == Kind::Semantic && cx[node].attribute() == Attr::Register;
    const NodeId slot = isRegister ? cx.child(node, 0) : NodeId();
    if (!slot || !cx[slot].name)
      continue;

    const StringRef allowed = registerClassesOf(cx, withoutArrays(cx, type));
    const StringRef letter = cx[slot].name.text().take_front();
    if (!allowed.empty() && !allowed.contains(letter))
      report(cx, slot, wrongRegister, letter, type);
  }
}

} // namespace patois::sema

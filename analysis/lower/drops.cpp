#include "analysis/lower/drops.h"

namespace patois::lower {
namespace {

/// An accessor's property or subscript, and any other function itself.
DeclId storageOf(sema::Program& program, DeclId function) {
  return program[function].kind == DeclKind::Accessor ? program[function].parent : function;
}

bool hasAttribute(sema::Program& program, DeclId function, Attr kind) {
  return program.attributeOf(function, kind) || program.attributeOf(storageOf(program, function), kind);
}

} // namespace

std::optional<Drop> dropAt(const ir::Inst& inst) {
  if (inst.op == ir::Op::Call && (inst.flags & ir::NoDiff) != 0)
    return Drop::NoDiff;
  if (inst.op == ir::Op::Intrinsic && inst.intrinsic == ir::Intrinsic::Detach && !inst.immediates.empty())
    return static_cast<Drop>(inst.immediates[0]);
  return std::nullopt;
}

std::optional<Drop> dropAtParameter(sema::Program& program, DeclId function, DeclId parameter, bool isDifferentiable) {
  if (parameter ? program[parameter].has(Trait::NoDiff) : hasAttribute(program, function, Attr::NoDiffThis))
    return Drop::NoDiff;
  return isDifferentiable ? std::nullopt : std::optional(Drop::Parameter);
}

std::optional<Drop> dropAtResult(sema::Program& program, DeclId function, bool isDifferentiable) {
  if (program[function].has(Trait::NoDiff) || program[storageOf(program, function)].has(Trait::NoDiff))
    return Drop::NoDiff;
  return isDifferentiable ? std::nullopt : std::optional(Drop::Type);
}

std::optional<Drop> dropAtField(sema::Program& program, TermId type, size_t index, DeclId within) {
  const auto fields = program.fieldsOf(type);
  if (index < fields.size() && program[program[fields[index]].decl].has(Trait::NoDiff))
    return Drop::NoDiff;
  if (!program.differentialOf(type, within))
    return Drop::Type;

  const sema::Tangent tangent = program.tangentOf(type);
  if (index < tangent.fields.size() && tangent.fields[index] < 0)
    return Drop::Field;
  return std::nullopt;
}

} // namespace patois::lower

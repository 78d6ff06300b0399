#include "analysis/audit/subject.h"

namespace patois::audit {

llvm::StringRef Subject::opaqueName(TermId type) const {
  return program.builtinOf(type) == Builtin::Opaque ? program[program[type].decl].name.text() : "";
}

TermId Subject::elementOf(TermId type) const {
  while (program.builtinOf(type) == Builtin::Array)
    type = program[type].args[0];
  return type;
}

bool Subject::holdsResource(TermId type, unsigned depth) const {
  // A struct may hold itself, which is reported where it is declared.
  constexpr unsigned deepest = 8;

  const TermId element = elementOf(type);
  const Builtin builtin = program.builtinOf(element);
  if (builtin == Builtin::Opaque) {
    const llvm::StringRef name = opaqueName(element);
    return name.contains("Texture") || name.contains("Sampler") || name.ends_with("Buffer") ||
           name.contains("Subpass") || name.contains("Resource") || name == "RaytracingAccelerationStructure";
  }

  const DeclId decl = program[element].kind == TermKind::Named ? program[element].decl : DeclId();
  if (builtin != Builtin::None || !decl || program[decl].kind != DeclKind::Struct || depth > deepest)
    return builtin == Builtin::Block;
  return llvm::any_of(program.fieldsOf(element),
                      [&](TermId field) { return holdsResource(program.typeOf(field), depth + 1); });
}

llvm::StringRef Subject::wordOf(Place attribute) const {
  const NodeId argument = attribute ? treeOf(program, attribute).child(attribute.node, 1) : NodeId();
  return argument ? treeOf(program, attribute)[argument].name.text() : "";
}

} // namespace patois::audit

#include "analysis/ide/relations.h"

namespace patois::ide {

DeclId definitionOf(sema::Program& program, DeclId id) {
  const Decl& decl = program[id];
  const bool mayBeElsewhere = (decl.kind == DeclKind::Function && !decl.has(Trait::Defined)) ||
                              (decl.kind == DeclKind::Global && decl.has(Trait::Extern));
  if (!mayBeElsewhere || program[decl.parent].kind == DeclKind::Interface)
    return id;
  const TermId found = program.implementationOf(program.selfTerm(id));
  return found && program[found].decl ? program[found].decl : id;
}

Identity identityOf(sema::Program& program, DeclId id) {
  const Decl& decl = program[definitionOf(program, id)];
  if (decl.kind == DeclKind::Namespace)
    return {.name = Name(program.print(program.selfTerm(id)))};
  const FileRange range = spellingAt(program, decl.place);
  return {range.file, range.begin, decl.name};
}

TermId subjectOf(sema::Program& program, DeclId aggregate) {
  return program[aggregate].kind == DeclKind::Extension ? program.typeOf(aggregate) : program.selfTerm(aggregate);
}

DeclId namedBy(sema::Program& program, const Occurrence& occurrence) {
  const Decl& decl = program[occurrence.decl];
  if (decl.kind != DeclKind::Constructor || occurrence.declares)
    return occurrence.decl;
  const DeclId type = program[subjectOf(program, decl.parent)].decl;
  return type ? type : occurrence.decl;
}

std::vector<DeclId> supertypesOf(sema::Program& program, DeclId aggregate) {
  std::vector<DeclId> supertypes;
  for (const TermId base : program.basesOf(subjectOf(program, aggregate)))
    if (const DeclId decl = program[base].decl; decl && decl != aggregate && !llvm::is_contained(supertypes, decl))
      supertypes.push_back(decl);
  return supertypes;
}

std::vector<DeclId> requirementsOf(sema::Program& program, DeclId member) {
  const Decl& decl = program[member];
  std::vector<DeclId> requirements;
  if (!decl.parent || !program[decl.parent].isAggregate() || decl.kind == DeclKind::TypeParameter ||
      decl.kind == DeclKind::ValueParameter)
    return requirements;
  for (const DeclId base : supertypesOf(program, decl.parent)) {
    if (program[base].kind != DeclKind::Interface)
      continue;
    for (const DeclId required : program[base].members)
      if (program[required].name == decl.name && program[required].parameters.size() <= decl.parameters.size())
        requirements.push_back(required);
  }
  return requirements;
}

DeclId enclosingFunction(sema::Program& program, Place place) {
  return place.tree > 0 ? program.ownerOfTree(place.unit, place.tree) : DeclId();
}

} // namespace patois::ide

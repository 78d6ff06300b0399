// How declarations relate to each other, within one program and across programs.
#pragma once

#include "analysis/ide/view.h"

namespace patois::ide {

/// The same for a declaration in every program that has it.
struct Identity {
  const SourceFile* file = nullptr;
  uint32_t offset = 0;
  Name name;
  friend bool operator==(const Identity&, const Identity&) = default;
};

/// A prototype has its definition's.
Identity identityOf(sema::Program& program, DeclId decl);
/// A prototype's or an `extern`'s definition, if there is one; else the declaration itself.
DeclId definitionOf(sema::Program& program, DeclId decl);
/// The type that a struct, interface or extension declares members of.
TermId subjectOf(sema::Program& program, DeclId aggregate);
/// What the occurrence's text names: for `Light(1)`, the type and not its constructor.
DeclId namedBy(sema::Program& program, const Occurrence& occurrence);
/// The interfaces and base structs of a struct, interface or extension, direct or not.
std::vector<DeclId> supertypesOf(sema::Program& program, DeclId aggregate);
/// The members of interfaces that a member satisfies.
std::vector<DeclId> requirementsOf(sema::Program& program, DeclId member);
/// The function that a place is in, or none.
DeclId enclosingFunction(sema::Program& program, Place place);

/// The comment above the declaration, or after it on its line, without its markers.
std::string documentationOf(const sema::Program& program, DeclId decl);
std::string documentationOf(FileRange declaration);

} // namespace patois::ide

// A module's parameters as one target lays them out, from declarations alone.
#pragma once

#include "compiler/layout/parameters.h"
#include "compiler/specialize/specializer.h"

namespace patois::report {

class DeclaredParameters {
public:
  /// `wanted` is a further type, which no parameter need have. It checks no body.
  DeclaredParameters(sema::Program& program, ModuleId module, Target target, TermId wanted = {});

  /// A struct that a buffer, a block or a pointer holds.
  struct Contents {
    /// Of the parameter or field that leads there. Empty for the globals, and for an entry point's own.
    std::string owner;
    ir::TypeId type;
    layout::Rules rules;
  };
  std::vector<Contents> contents() const;

  const ir::TypeTable& types() const { return result->module.types; }
  TermId termOf(ir::TypeId type) { return result->types.termOf(type); }
  const Diagnostics& diagnostics() const { return result->diagnostics; }

  /// Empty after an error: with a type that makes no sense, no number can be trusted.
  layout::ProgramLayout layout;
  ir::TypeId wantedType;

private:
  void addContents(const layout::Parameter& parameter, const std::string& owner, std::vector<Contents>& found) const;
  void addPointees(ir::TypeId type, const std::string& owner, std::vector<Contents>& found) const;
  void add(Contents contents, std::vector<Contents>& found) const;

  specialize::Specialization specialization;
  specialize::Specializer* result = nullptr;
};

} // namespace patois::report

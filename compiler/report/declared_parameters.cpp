#include "compiler/report/declared_parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::report {

DeclaredParameters::DeclaredParameters(sema::Program& program, ModuleId module, Target target, TermId wanted)
    : specialization(program, module, {.target = target, .isShader = true}) {
  const std::vector<sema::EntryPoint> entries = program.entryPointsOf(module);
  result = &specialization.run([&](specialize::Specializer& attempt) {
    attempt.declareShaderParameters();
    for (const sema::EntryPoint& entry : entries)
      if (const TermId function = program.selfTerm(entry.function);
          entry.stage != Stage::None && !program[function].hasParameters)
        attempt.declareShader(function, entry.stage);
    if (wanted)
      wantedType = attempt.types.of(wanted);
  });
  if (!hasErrors(result->diagnostics))
    layout = layout::layOutParameters(result->module, target, program.options());
}

void DeclaredParameters::add(Contents contents, std::vector<Contents>& found) const {
  while (types()[contents.type].kind == ir::TypeKind::Array)
    contents.type = types()[contents.type].element;
  const auto isSame = [&](const Contents& other) {
    return other.type == contents.type && other.rules == contents.rules && other.owner == contents.owner;
  };
  if (types()[contents.type].kind != ir::TypeKind::Struct || llvm::any_of(found, isSame))
    return;
  found.push_back(contents);
  addPointees(contents.type, contents.owner, found);
}

void DeclaredParameters::addPointees(ir::TypeId id, const std::string& owner, std::vector<Contents>& found) const {
  const ir::Type& type = types()[id];
  if (type.kind == ir::TypeKind::Pointer)
    add({owner, type.element, layout.rulesFor(type)}, found);
  else if (type.kind == ir::TypeKind::Array)
    addPointees(type.element, owner, found);
  for (const ir::Field& field : type.kind == ir::TypeKind::Struct ? llvm::ArrayRef(type.fields) : std::nullopt)
    addPointees(field.type, field.name.str(), found);
}

void DeclaredParameters::addContents(const layout::Parameter& parameter, const std::string& owner,
                                     std::vector<Contents>& found) const {
  const ir::Type& type = types()[parameter.type];
  if (layout::isBlock(type) ||
      (type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::StructuredBuffer))
    add({owner, type.element, parameter.rules}, found);
  for (const layout::Parameter& part : parameter.parts)
    addContents(part, part.name ? part.name.str() : owner, found);
}

std::vector<DeclaredParameters::Contents> DeclaredParameters::contents() const {
  std::vector<Contents> found;
  for (const layout::Parameter& scope : layout.scopes)
    addContents(scope, "", found);
  return found;
}

} // namespace patois::report

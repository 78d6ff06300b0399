// Refuses, at its line, each attribute of the code being compiled that the table says the target lacks.
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/specializer.h"

namespace patois::specialize {

void Specializer::checkAttributes(DeclId decl, bool isEntryPoint) {
  if (!options.isForDevice || !decl || !program[decl].place || program.isInLibrary(program[decl].place) ||
      !checked.insert(decl).second)
    return;

  for (const WrittenAttribute& written : writtenAttributesOf(program, decl, isEntryPoint)) {
    const bool isRefused = written.kind == Attr::Unknown
                               ? written.spelling.form == AttributeForm::Layout
                               : infoOf(written.kind).supportIn(options.target) == Support::Refused;
    module.hasPrecise |= written.kind == Attr::Precise;
    module.hasCoherent |= written.kind == Attr::Coherent || written.kind == Attr::Volatile;
    if (isRefused)
      diagnostics.push_back(notSupportedIn(options.target, written.place, "'" + written.spelling.text() + "'"));
  }
}

void Specializer::checkFunctionAttributes(DeclId function) {
  if (!options.isForDevice || program.isInLibrary(program[function].place))
    return;

  checkAttributes(function);
  if (const DeclId owner = program[function].parent; owner && program[owner].isAggregate())
    checkAttributes(owner);
  for (const DeclId parameter : program[function].parameters)
    checkAttributes(parameter);
  if (const sema::Body* body = program.bodyOf(function))
    for (const DeclId local : body->locals)
      checkAttributes(local);
}

void Specializer::checkEntryPoint(TermId function, Stage stage) {
  const DeclId decl = program[function].decl;
  if (options.isForDevice && !infoOf(options.target).stages.has(stage))
    return diagnostics.push_back(notSupportedIn(options.target, program[decl].place, "a " + nameOf(stage) + " shader"));
  checkAttributes(decl, true);

  constexpr uint32_t lanesInWarp = 32;
  const ir::Attributes attributes = attributesOf(program, decl, function);
  const uint32_t lanes = attributes.number(Attr::WaveSize).value_or(lanesInWarp);
  if (options.target == Target::Cuda && lanes != lanesInWarp)
    diagnostics.push_back(notSupportedIn(options.target, attributes.placeOf(Attr::WaveSize),
                                         "a wave of " + llvm::Twine(lanes) + " lanes"));
}

} // namespace patois::specialize

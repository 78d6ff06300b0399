// The functions of a file, with what can be run or reported of each.
#include "analysis/ide/features.h"

#include <llvm/ADT/StringMap.h>

namespace patois::ide {
namespace {

bool isKernel(sema::Program& program, DeclId function) {
  const Place shader = program.attributeOf(function, Attr::Shader);
  return shader ? textOf(extentOf(program, shader)).contains("compute")
                : static_cast<bool>(program.attributeOf(function, Attr::NumThreads));
}

} // namespace

std::vector<Lens> lenses(const View& view) {
  sema::Program& program = view.program;
  std::vector<Lens> found;
  llvm::StringMap<uint32_t> counts;
  for (const DeclId id : program.definitionsOf(view.module)) {
    if (program[id].kind != DeclKind::Function)
      continue;
    const TermId function = program.selfTerm(id);
    const std::string name = program.print(function);
    const uint32_t overload = ++counts[name];

    const Decl& decl = program[id];
    const FileRange range = program.rangeOf(decl.place);
    if (decl.place.unit != view.unit || decl.has(Trait::Synthesized) || range.file != &view.file)
      continue;
    const bool hasNoDerivative = static_cast<bool>(program.attributeOf(id, Attr::TreatAsDifferentiable));
    found.push_back({range, name, overload, isKernel(program, id),
                     hasNoDerivative ? Differentiability::None : program.signatureOf(function).differentiability});
  }

  for (Lens& lens : found)
    if (counts[lens.function] == 1)
      lens.overload = 0;
  return found;
}

} // namespace patois::ide

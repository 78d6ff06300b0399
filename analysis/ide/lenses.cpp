// The functions that can be run, or have a checkpoint report.
#include "analysis/ide/features.h"

namespace patois::ide {

std::vector<Lens> lenses(const View& view) {
  sema::Program& program = view.program;
  std::vector<Lens> found;
  for (const DeclId id : program.definitionsOf(view.module)) {
    const Decl& decl = program[id];
    if (decl.kind != DeclKind::Function || decl.place.unit != view.unit || decl.has(Trait::Synthesized))
      continue;
    const FileRange range = program.rangeOf(decl.place);
    const Place shader = program.attributeOf(id, Attr::Shader);
    const bool isKernel = shader ? textOf(extentOf(program, shader)).contains("compute")
                                 : static_cast<bool>(program.attributeOf(id, Attr::NumThreads));
    const bool hasBackward =
        program.attributeOf(id, Attr::Differentiable) || program.attributeOf(id, Attr::BackwardDifferentiable);
    if (range.file == &view.file && (isKernel || hasBackward))
      found.push_back({range, program.print(program.selfTerm(id)), isKernel});
  }
  return found;
}

} // namespace patois::ide

#include "compiler/pipeline/functions.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::pipeline {

llvm::SmallVector<TermId, 1> functionsNamed(Compilation& compilation, llvm::StringRef name) {
  sema::Program& program = compilation.program;
  auto terms = program.resolveName(compilation.module, name);
  llvm::erase_if(terms, [&](TermId term) { return !program[term].decl || !program[program[term].decl].isFunction(); });

  const auto isInLibrary = [&](TermId term) { return program.isInLibrary(program[program[term].decl].place); };
  if (!llvm::all_of(terms, isInLibrary))
    llvm::erase_if(terms, isInLibrary);
  return terms;
}

} // namespace patois::pipeline

#include "analysis/audit/nested_vectors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace patois::audit {
namespace {

constexpr Message<Text> nestedElements{38203, "the elements of '{0}' must be scalars; use an array or a matrix"};

bool isNested(const sema::Program& program, TermId type) {
  const auto isAny = [&](TermId each, llvm::ArrayRef<Builtin> kinds) {
    return llvm::is_contained(kinds, program.builtinOf(each));
  };
  return isAny(type, {Builtin::Vector, Builtin::Matrix}) &&
         isAny(program[type].args[0], {Builtin::Vector, Builtin::Matrix, Builtin::Array});
}

} // namespace

void checkNestedVectors(const Subject& subject, llvm::ArrayRef<sema::EntryPoint> entries) {
  sema::Program& program = subject.program;
  llvm::SetVector<DeclId> reached;
  for (const sema::EntryPoint& entry : entries)
    reached.insert(entry.function);

  for (size_t index = 0; index < reached.size(); ++index) {
    const Body* body = program.bodyOf(reached[index]);
    if (!body || body->hasErrors || !body->root)
      continue;

    for (const DeclId local : body->locals)
      if (program[local].kind == DeclKind::Local && !program[local].has(Trait::Synthesized) &&
          isNested(program, program.typeOf(local)))
        subject.report(program[local].place, nestedElements, program.print(program.typeOf(local)));

    forEachExpr(*body, body->root, [&](const Expr& expr) {
      const DeclId callee = expr.kind == ExprKind::Call ? program[expr.term].decl : DeclId();
      if (callee && program[callee].isFunction() && program[callee].has(Trait::Defined) &&
          !program.isInLibrary(program[callee].place))
        reached.insert(callee);
    });
  }
}

} // namespace patois::audit

#include "analysis/lower/marks.h"

#include "analysis/lower/lowerer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::lower {
namespace {

bool isUnsizedArray(sema::Program& program, TermId type) {
  return program.builtinOf(type) == Builtin::Array && program[program[type].args[1]].value == unsizedLength;
}

} // namespace

ir::Function lowerMarkedBody(sema::Program& program, const sema::Body& body, ir::TypeTable& types, DebugLevel level) {
  const Decl& decl = program[body.decl];
  const bool isWritten =
      decl.isFunction() && decl.place && !program.isInLibrary(decl.place) && !decl.has(Trait::Synthesized);
  return Lowerer(program, body, types, isWritten ? level : DebugLevel::None).run();
}

bool Lowerer::isSettable(DeclId local, TermId type) {
  if (marks != DebugLevel::Variables || program[type].kind != TermKind::Named || program[type].hasOpened)
    return false;

  const Decl& shape = program[program[type].decl];
  switch (program.builtinOf(type)) {
  // Specialisation reads constant integers and conditions.
  case Builtin::Scalar: return isReal(shape.scalar) || !local || !program[local].has(Trait::Const);
  case Builtin::Vector:
  case Builtin::Matrix: return true;
  case Builtin::Array: return !isUnsizedArray(program, type);
  case Builtin::None: return shape.kind == DeclKind::Struct && !shape.has(Trait::Lambda);
  default: return false;
  }
}

void Lowerer::mark(ir::Mark::Kind kind) {
  if (marks == DebugLevel::None || out.isTerminated())
    return;

  ir::Mark made{.kind = kind};
  llvm::SmallVector<ValueId> operands;
  const bool showsVariables = marks == DebugLevel::Variables && kind != ir::Mark::Enter && kind != ir::Mark::Leave;
  for (const DeclId local : showsVariables ? llvm::ArrayRef(visible) : llvm::ArrayRef<DeclId>()) {
    const Access* storage = &accesses[locals.lookup(local)];
    if (storage->kind == Access::Detached)
      storage = &accesses[storage->bases[0]];
    const std::string name = local ? program[local].name.str() : "this";
    if (name.empty() || name.starts_with('$') || !storage->values[0])
      continue;

    const auto hidden = llvm::find_if(made.shown, [&](const ir::Shown& other) { return other.name == name; });
    if (hidden != made.shown.end()) {
      operands.erase(operands.begin() + (hidden - made.shown.begin()));
      made.shown.erase(hidden);
    }
    made.shown.push_back(
        {.name = name, .role = storage->kind == Access::Pointer ? ir::Shown::Address : ir::Shown::Value});
    operands.push_back(storage->values[0]);
  }
  out.append(ir::instOf(made, operands));
}

ValueId Lowerer::unsetValue(TermId type) {
  if (marks == DebugLevel::None || program.builtinOf(type) == Builtin::Void || isUnsizedArray(program, type))
    return {};
  return out.emit(typeOf(type), ir::instOf({.kind = ir::Mark::Unset}));
}

} // namespace patois::lower

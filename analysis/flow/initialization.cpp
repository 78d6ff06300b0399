// Finds values that are read, or returned, when no path has given them.
#include "analysis/flow/checks.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::flow {
using ir::Inst;
using ir::Op;
namespace {

constexpr Message<std::string> missingReturn{41010, "'{0}' can reach its end without returning a value",
                                             Severity::Warning};
constexpr Message<std::string> readsOutParameter{
    41015, "the 'out' parameter '{0}' is read before it has a value; make it 'inout' to get the caller's",
    Severity::Warning};
constexpr Message<std::string> readsVariable{41016, "'{0}' is read before it has a value", Severity::Warning};
constexpr Message<std::string> unwrittenOutParameter{
    41018, "this returns without giving the 'out' parameter '{0}' a value", Severity::Warning};

/// Whether the type surely has data that a program must set.
bool needsValue(sema::Program& program, TermId type) {
  switch (program.builtinOf(type)) {
  case Builtin::Scalar:
  case Builtin::Vector:
  case Builtin::Matrix:
  case Builtin::Pointer: return true;
  case Builtin::Array: return needsValue(program, program[type].args[0]);
  case Builtin::None:
    return program[type].kind == TermKind::Named && program[program[type].decl].kind == DeclKind::Struct &&
           llvm::any_of(program.fieldsOf(type), [&](TermId field) {
             const Builtin builtin = program.builtinOf(program.typeOf(field));
             return builtin >= Builtin::Scalar && builtin <= Builtin::Matrix;
           });
  default: return false;
  }
}

} // namespace

void checkInitialization(const Subject& subject, const Graph& graph, Diagnostics& diagnostics) {
  const ir::Function& function = subject.function;
  if (subject.types[function.result].kind != ir::TypeKind::Void) {
    const Inst& last = function.insts[ir::terminatorOf(function, function.body)];
    if (last.op == Op::Return && last.operands.empty())
      report(diagnostics, function.place, missingReturn, subject.program[subject.body.decl].name.str());
  }

  const llvm::BitVector written = graph.after(graph.written, Link::Memory);
  llvm::DenseSet<ir::ValueId> reported;
  for (const Read& read : graph.reads) {
    const ir::Value& variable = function.values[read.variable];
    const TermId type = subject.types[subject.types[variable.type].element].term;
    if (written[read.state] || !variable.name || variable.name == "this" || !type ||
        !needsValue(subject.program, type) || !reported.insert(read.variable).second)
      continue;
    report(diagnostics, read.inst->place,
           read.inst->op == Op::Return ? unwrittenOutParameter
           : variable.definition       ? readsVariable
                                       : readsOutParameter,
           variable.name.str());
  }
}

} // namespace patois::flow

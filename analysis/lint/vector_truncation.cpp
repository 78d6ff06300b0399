// `vector-truncation`: a constructor that reads like a conversion but drops elements, as `float3(aFloat4)` does.
#include "analysis/lint/subject.h"

namespace patois::lint {

void vectorTruncation(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  const auto lengthOf = [&](TermId type) -> int64_t {
    if (program.builtinOf(type) != Builtin::Vector)
      return program.builtinOf(type) == Builtin::Scalar ? 1 : 0;
    return program[program[type].args[1]].kind == TermKind::Integer ? program[program[type].args[1]].value : 0;
  };
  forEachExpr(body, body.root, [&](const Expr& expr) {
    if (expr.kind != ExprKind::Convert)
      return;
    const TermId from = body[expr.operands[0]].type;
    if (const int64_t kept = lengthOf(expr.type); kept > 0 && kept < lengthOf(from) && kept < 4)
      subject.report(expr.place, "converting '" + program.print(from) + "' to '" + program.print(expr.type) +
                                     "' drops elements; write '." + std::string("xyz", kept) + "' to show it");
  });
}

} // namespace patois::lint

// `max-iters-too-low`: a counted loop that surely runs more often than its `[MaxIters]` says.
#include "analysis/audit/counted_loop.h"
#include "analysis/lint/subject.h"

namespace patois::lint {
namespace {

bool mayEndEarly(const Body& body, const Stmt& loop) {
  bool jumps = false;
  forEachStmt(body, loop.children[0], [&](const Stmt& inner) {
    jumps |= llvm::is_contained({StmtKind::Break, StmtKind::Return, StmtKind::Throw, StmtKind::Discard}, inner.kind);
  });
  return jumps;
}

} // namespace

void maxItersTooLow(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  forEachStmt(body, body.root, [&](const Stmt& block) {
    const bool hasBound = block.kind == StmtKind::Block && block.children.size() == 2 && body[block.children[1]].bound;
    const std::optional<audit::CountedLoop> counted =
        hasBound ? audit::countedLoopOf(program, body, block) : std::nullopt;
    if (!counted || program[counted->loop->bound].kind != TermKind::Integer)
      return;

    const int64_t bound = program[counted->loop->bound].value;
    const std::optional<int64_t> trips = counted->iterations();
    if (trips > bound && !mayEndEarly(body, *counted->loop) && !counted->changesCounterInBody(program, body))
      subject.report(counted->loop->place, "this loop runs " + std::to_string(*trips) +
                                               " times, but its [MaxIters] allows " + std::to_string(bound));
  });
}

} // namespace patois::lint

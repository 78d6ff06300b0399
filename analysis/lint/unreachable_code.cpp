// `unreachable-code`: a statement directly after one that always jumps away.
#include "analysis/lint/subject.h"

namespace patois::lint {
namespace {

bool jumps(StmtKind kind) {
  return llvm::is_contained({StmtKind::Return, StmtKind::Break, StmtKind::Continue, StmtKind::Throw}, kind);
}

/// Whether a directive stands between the two, so that other macros may make the second reachable.
bool isConditional(FileRange first, FileRange second) {
  return first.file != second.file || first.file->text().slice(first.begin, second.begin).contains('#');
}

} // namespace

void unreachableCode(const Subject& subject, const Body& body) {
  forEachStmt(body, body.root, [&](const Stmt& block) {
    if (block.kind != StmtKind::Block && block.kind != StmtKind::Switch)
      return;
    for (const auto& [before, after] :
         llvm::zip(block.children, llvm::drop_begin(block.children, block.children.empty() ? 0 : 1))) {
      const Stmt& next = body[after];
      // A `break` after a `return` is a habit, not a mistake.
      const bool isIdle = next.kind == StmtKind::Case || next.kind == StmtKind::Break ||
                          (next.kind == StmtKind::Block && next.children.empty());
      if (!jumps(body[before].kind) || isIdle || subject.isFromMacro(body[before].place) ||
          isConditional(subject.program.rangeOf(body[before].place), subject.program.rangeOf(next.place)))
        continue;
      subject.report(next.place, "this never runs")
          .notes.push_back({.place = body[before].place, .message = "because of this"});
      return;
    }
  });
}

} // namespace patois::lint

// A `for` whose three parts do not fit together.
#include "analysis/audit/counted_loop.h"
#include "analysis/audit/subject.h"

namespace patois::audit {
namespace {

constexpr Message<Text, Text> stepsOther{30507, "this loop starts and tests '{0}', but steps '{1}'", Severity::Warning};
constexpr Message<Text, Text> testsOther{30508, "this loop starts and steps '{0}', but tests '{1}'", Severity::Warning};
constexpr Message<Text> stepsAway{30511, "this moves '{0}' away from the end of the loop", Severity::Warning};
constexpr Message<Text> stepsByZero{30512, "this step is zero, so '{0}' never changes", Severity::Warning};
constexpr Message<> neverRuns{30514, "this loop never runs", Severity::Warning};
constexpr Message<Text> looseBound{30519, "this loop runs at most {0} times, which is less than its '[MaxIters]'",
                                   Severity::Warning};

/// The loop's `[MaxIters]`, which stands in the node that wraps it.
Place boundOf(sema::Program& program, Place loop) {
  const syntax::Tree& tree = treeOf(program, loop);
  for (uint32_t index = loop.node.index + 1; index < tree.nodes.size(); ++index)
    if (tree[NodeId(index)].kind == syntax::Kind::Attributed)
      for (const NodeId attribute : tree.list(NodeId(index), 0))
        if (tree[attribute].attribute() == Attr::MaxIters)
          return {loop.unit, loop.tree, attribute};
  return loop;
}

void checkLoop(const Subject& subject, const Body& body, const CountedLoop& counted) {
  sema::Program& program = subject.program;
  const Stmt& loop = *counted.loop;
  const Place step = body[loop.step].place;
  const Text counter = subject.nameOf(counted.counter);

  if (counted.stepped != counted.counter) {
    if (counted.tested == counted.counter)
      subject.report(step, stepsOther, counter, subject.nameOf(counted.stepped));
    return;
  }
  if (!counted.stride || !counted.tested)
    return;

  const bool isStrict = counted.comparison == syntax::Operator::Less || counted.comparison == syntax::Operator::Greater;
  const std::optional<int64_t> iterations = counted.iterations();
  const bool hasBound = loop.bound && program[loop.bound].kind == TermKind::Integer;

  if (counted.tested != counted.counter)
    subject.report(body[loop.value].place, testsOther, counter, subject.nameOf(counted.tested));
  else if (*counted.stride == 0)
    subject.report(step, stepsByZero, counter);
  else if (isStrict && counted.countsUp() != (*counted.stride > 0))
    subject.report(step, stepsAway, counter);
  else if (iterations == 0)
    subject.report(loop.place, neverRuns);
  else if (iterations && hasBound && *iterations < program[loop.bound].value &&
           !counted.changesCounterInBody(program, body))
    subject.report(boundOf(program, loop.place), looseBound, std::to_string(*iterations));
}

} // namespace

void checkLoops(const Subject& subject, const Body& body) {
  forEachStmt(body, body.root, [&](const Stmt& statement) {
    if (const std::optional<CountedLoop> counted = countedLoopOf(subject.program, body, statement))
      checkLoop(subject, body, *counted);
  });
}

} // namespace patois::audit

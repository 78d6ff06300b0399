// The types of `let` and `var`, and the parameters that arguments are for.
#include "analysis/base/stable_sort.h"
#include "analysis/ide/features.h"

namespace patois::ide {
namespace {

using syntax::Kind;

/// One letter says nothing, and neither does a name that the argument repeats.
bool isInformative(Name parameter, llvm::StringRef argument) {
  return parameter.text().size() > 1 && !argument.ends_with_insensitive(parameter.text());
}

void addParameterNames(const View& view, uint32_t number, NodeId call, TermId callee, std::vector<InlayHint>& hints) {
  const Signature signature = view.program.signatureOf(callee);
  const auto arguments = view.tree(number).children(call).drop_front();
  for (const auto& [parameter, argument] : llvm::zip(signature.explicitParameters(), arguments)) {
    const FileRange range = extentOf(view.program, {view.unit, number, argument});
    const syntax::Span span = view.tree(number)[argument].span;
    if (span.begin < span.end && range.file == &view.file && isInformative(parameter.name, textOf(range)))
      hints.push_back({range.begin, parameter.name.str() + ":"});
  }
}

} // namespace

std::vector<InlayHint> inlayHints(const View& view, uint32_t begin, uint32_t end) {
  sema::Program& program = view.program;
  std::vector<InlayHint> hints;
  for (const uint32_t number : view.treesIn(begin, end)) {
    llvm::DenseMap<NodeId, TermId> callees;
    for (const Occurrence& occurrence : view.occurrences(number)) {
      if (occurrence.range.file != &view.file || program.rangeOf(occurrence.place) != occurrence.range)
        continue;
      const Decl& decl = program[occurrence.decl];
      const bool isDeduced = occurrence.declares && nodeAt(program, occurrence.place).kind == Kind::Variable &&
                             !view.tree(number).child(occurrence.place.node, syntax::Type);
      if (const TermId type = isDeduced ? program.typeOf(occurrence.decl) : TermId(); type && !program[type].hasError)
        hints.push_back({occurrence.range.end, ": " + program.print(type), true});
      else if (decl.isFunction() && !program.isInLibrary(decl.place))
        callees[occurrence.place.node] = occurrence.target;
    }
    for (uint32_t index = 0; index < view.tree(number).nodes.size(); ++index) {
      const syntax::Tree& tree = view.tree(number);
      if (tree.nodes[index].kind != Kind::Call)
        continue;
      if (const TermId callee = callees.lookup(calleeName(tree, tree.child(NodeId(index), 0))))
        addParameterNames(view, number, NodeId(index), callee, hints);
    }
  }
  llvm::erase_if(hints, [&](const InlayHint& hint) { return hint.offset < begin || hint.offset > end; });
  stableSort(hints, {}, &InlayHint::offset);
  return hints;
}

} // namespace patois::ide

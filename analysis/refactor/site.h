// One function's body as the refactorings see it: its syntax, its text and its typed expressions together.
#pragma once

#include "analysis/ide/typed.h"
#include "analysis/refactor/plans.h"

namespace patois::refactor {

using syntax::Kind;
using syntax::Span;

inline bool holds(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

class Site {
public:
  /// None outside a function's body.
  static std::optional<Site> around(const ide::View& view, FileRange range);
  /// The body must have been checked.
  Site(const ide::View& view, uint32_t number);

  const syntax::Tree& tree() const { return view.tree(number); }
  const syntax::Node& operator[](NodeId node) const { return tree()[node]; }
  NodeId parentOf(NodeId node) const { return parents[node.index]; }
  NodeId withoutParentheses(NodeId node) const;
  Place placeOf(NodeId node) const { return {view.unit, number, node}; }
  FileRange rangeOf(Span span) const { return view.parsed().rangeOf(number, span); }
  FileRange rangeOf(NodeId node) const { return rangeOf(tree()[node].span); }
  std::string textOf(NodeId node) const { return ide::textOf(rangeOf(node)).str(); }
  const ide::Token& tokenAt(uint32_t position) const {
    return view.expanded().tokens[view.parsed().tokenIndex(number, position)];
  }
  /// Of the whole function, with its head.
  FileRange extent() const { return ide::extentOf(program, program[function].place); }
  const sema::Body& body() const { return *program.bodyOf(function); }

  /// The expression that takes exactly that range, or none.
  NodeId expressionAt(FileRange range) const;
  /// The node's conversions, outermost first, and then its value. Empty for what is no value.
  std::vector<ide::TypedExpr> typed(NodeId node) const { return ide::typedAt(view, placeOf(withoutParentheses(node))); }
  /// Before any conversion.
  TermId typeOf(NodeId node) const;
  /// The node's text as an operand that has that type.
  std::string asOperand(NodeId node, std::string text, TermId type) const;
  /// An operand may stand in place of the node without parentheses, whatever its operators.
  bool standsAlone(NodeId node) const;
  bool isInside(NodeId node, llvm::ArrayRef<Kind> kinds) const;
  std::vector<NodeId> nodesIn(Span span) const;

  /// Refuses a function with an error, whose typed body says too little.
  void requireSound() const;
  /// Refuses unless the span's text may be moved: it has whole uses of macros, and no directive.
  void requireMovable(Span span) const;
  bool isInInactiveCode(Text name) const;
  /// Whether the function spells the word, itself or through a macro.
  bool mentions(Text word) const;
  /// The wish, or the like with a number, so that the function does not mention it and `isTaken` is false.
  std::string freshName(Text wish, llvm::function_ref<bool(Text)> isTaken = [](Text) { return false; }) const;

  ide::View view;
  sema::Program& program;
  uint32_t number;
  DeclId function;

private:
  std::vector<NodeId> parents;
};

/// `float weights[4]`.
std::string declarationOf(sema::Program& program, TermId type, Text name);
/// Of the line on which the range starts.
std::string indentationAt(FileRange range);
/// Every line but the first moves from one indentation to the other.
std::string reindented(Text text, Text from, Text to);
/// With its line, if it has that to itself.
TextEdit removalOf(FileRange range);
inline TextEdit insertionAt(const SourceFile* file, uint32_t offset, std::string text) {
  return {{file, offset, offset}, std::move(text)};
}
/// The user's answer, which must be a name, or else the default.
Text chosenName(const Answers& answers, Text otherwise);

} // namespace patois::refactor

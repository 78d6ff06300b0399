#include "analysis/refactor/hoist.h"

#include "analysis/refactor/effects.h"

namespace patois::refactor {
namespace {

bool isInBlock(const Site& site, NodeId statement) {
  const Kind parent = site[site.parentOf(statement)].kind;
  return parent == Kind::Block || parent == Kind::TargetCase;
}

/// Refuses unless evaluating the parent evaluates the child, once, as an ordinary value.
void requireUnconditional(const Site& site, NodeId parent, NodeId child) {
  const syntax::Node& node = site[parent];
  const bool isFirst = site.tree().child(parent, 0) == child;
  switch (node.kind) {
  case Kind::Binary:
    return require(isFirst || (node.op != syntax::Operator::And && node.op != syntax::Operator::Or),
                   "the code is not always evaluated");
  case Kind::Conditional: return require(isFirst, "the code is not always evaluated");
  case Kind::Variable: {
    const DeclId decl = site.program.declAt(site.placeOf(parent));
    return require(site.tree().child(parent, syntax::Body) == child && decl &&
                       site.program[decl].kind == DeclKind::Local,
                   "the code is part of a type, or of a static variable");
  }
  case Kind::Declarations: return require(isFirst, "the statement declares other variables first");
  case Kind::For:
  case Kind::While:
  case Kind::DoWhile: refuse("the code is in the head of a loop");
  case Kind::NoDiff: refuse("the code is under 'no_diff'");
  default: break;
  }
  require(llvm::is_contained({Kind::Member, Kind::Call, Kind::Index, Kind::Unary, Kind::Assign, Kind::Cast, Kind::Paren,
                              Kind::InitList, Kind::Is, Kind::As, Kind::ExpressionStatement, Kind::If, Kind::Switch,
                              Kind::Return, Kind::Throw},
                             node.kind),
          "no statement can stand before this code");
}

} // namespace

NodeId statementToHoistFrom(const Site& site, NodeId expression) {
  require(!site.isInside(expression, {Kind::Lambda, Kind::Function, Kind::Struct}),
          "the code is in a lambda or a local declaration");
  NodeId statement = expression;
  NodeId inner;
  bool isAssigned = false;
  while (site[statement].kind >= Kind::Name || site[statement].kind == Kind::Variable) {
    inner = std::exchange(statement, site.parentOf(statement));
    requireUnconditional(site, statement, inner);
    isAssigned |= site[statement].kind == Kind::Assign;
  }
  const NodeId parent = site.parentOf(statement);
  require(site[parent].kind != Kind::For || site.tree().child(parent, 0) != statement,
          "the code is in the head of a loop");
  require(site[parent].kind != Kind::Labeled && site[parent].kind != Kind::Defer,
          "the statement has a label, or is deferred");

  const Span own = site[expression].span;
  const Span whole = site[statement].kind == Kind::Declarations ? site[statement].span : site[inner].span;
  const Effects earlier = effectsOf(site, [&](Span span) {
    return holds(whole, span) && !holds(own, span) && !holds(span, own) && (isAssigned || span.begin < own.begin);
  });
  require(!effectsOf(site, expression).conflictsWith(earlier),
          "the order of the statement's side effects would change");

  if (site[parent].kind == Kind::Attributed)
    statement = parent;
  // Only its ends matter: the branches of an `if` stay where they are.
  const Span span = site[statement].span;
  const bool getsBraces = !isInBlock(site, statement);
  site.requireMovable(getsBraces ? span : Span{span.begin, whole.end});
  return statement;
}

void insertBefore(const Site& site, NodeId statement, llvm::ArrayRef<std::string> lines, std::vector<TextEdit>& edits) {
  const FileRange range = site.rangeOf(statement);
  const bool getsBraces = !isInBlock(site, statement);
  const std::string outer = indentationAt(getsBraces ? site.rangeOf(site.parentOf(statement)) : range);
  const std::string own = indentationAt(range);
  const std::string indentation = getsBraces && own == outer ? outer + "    " : own;

  std::string text;
  for (const std::string& line : lines)
    text += reindented(line, "", indentation) + "\n" + indentation;
  if (!getsBraces)
    return edits.push_back(insertionAt(range.file, range.begin, text));

  const uint32_t headEnd = site.rangeOf(Span{site[statement].span.begin - 1, site[statement].span.begin}).end;
  const Text between = ide::textOf({range.file, headEnd, range.begin});
  require(!between.contains('#'), "a directive stands before the statement");
  edits.push_back({{range.file, headEnd, range.begin}, " {" + between.rtrim().str() + "\n" + indentation + text});
  edits.push_back(insertionAt(range.file, range.end, "\n" + outer + "}"));
}

} // namespace patois::refactor

// Extracts an expression into a variable, and the reverse.
#include "analysis/refactor/effects.h"
#include "analysis/refactor/hoist.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::refactor {
namespace {

/// Refuses unless the initial value would be the same wherever the variable is used.
void requireSameValueAt(const Site& site, NodeId statement, NodeId value, llvm::ArrayRef<NodeId> uses) {
  const Effects own = effectsOf(site, value);
  const NodeId block = site.parentOf(statement);
  const uint32_t begin = site[statement].span.end;
  uint32_t end = begin;
  bool isConditional = false;
  for (const NodeId use : uses) {
    end = std::max(end, site[use].span.end);
    for (NodeId outer = site.parentOf(use); outer && outer != block; outer = site.parentOf(outer)) {
      const Kind kind = site[outer].kind;
      require(kind != Kind::Lambda && kind != Kind::Defer && kind != Kind::NoDiff,
              "a use is in a lambda, or under 'defer' or 'no_diff'");
      const bool isLoop =
          kind == Kind::For || kind == Kind::While || kind == Kind::DoWhile || kind == Kind::CompileTimeFor;
      const bool branches = kind == Kind::If || kind == Kind::Switch || kind == Kind::Conditional ||
                            site[outer].op == syntax::Operator::And || site[outer].op == syntax::Operator::Or;
      isConditional |= isLoop || branches;
      if (isLoop)
        end = std::max(end, site[outer].span.end);
    }
  }

  const std::vector<NodeId> between = site.nodesIn({begin, end});
  isConditional |= llvm::any_of(
      between, [&](NodeId node) { return site[node].kind >= Kind::Break && site[node].kind <= Kind::Discard; });
  require(!own.hasWrites() || (uses.size() == 1 && !isConditional), "the initial value has side effects");
  require(!own.isCollective || !isConditional, "the initial value depends on other threads, and a use is in a branch");
  require(!own.conflictsWith(effectsWithin(site, {begin, end})),
          "what the initial value reads or writes is changed before the last use");

  const std::vector<NodeId> parts = site.nodesIn(site[value].span);
  for (const NodeId later : site.nodesIn({begin, site[block].span.end}))
    for (const NodeId part :
         ide::isDeclaration(site[later].kind) && site[later].span.begin < end ? parts : std::vector<NodeId>())
      require(site[part].kind != Kind::Name || site[part].name != site[later].name,
              "'" + site[part].name.text() + "' is declared again before a use");
}

} // namespace

bool selectsExpression(const ide::View& view, FileRange selection) {
  const std::optional<Site> site = selection.begin < selection.end ? Site::around(view, selection) : std::nullopt;
  return site && site->expressionAt(selection);
}

Plan extractVariable(const Request& request) {
  const Site site = *Site::around(request.view, request.selection);
  sema::Program& program = site.program;
  const NodeId node = site.expressionAt(request.selection);
  site.requireSound();
  site.requireMovable(site[node].span);
  require(!isWrittenTo(site, node), "the expression is written to, and a variable would be a copy");
  require(site[site.parentOf(node)].kind != Kind::ExpressionStatement, "nothing uses the expression's value");
  const NodeId statement = statementToHoistFrom(site, node);

  const TermId type = site.typeOf(node);
  require(program.builtinOf(type) != Builtin::Void, "the expression has no value");
  const std::string name = site.freshName(chosenName(request.answers, "value"));
  const NodeId inner = site.withoutParentheses(node);
  const bool isList = site[inner].kind == Kind::Binary && site[inner].op == syntax::Operator::Comma;
  const std::string value = reindented(site.textOf(isList ? node : inner), indentationAt(site.rangeOf(statement)), "");

  Plan plan{.mayAlsoDo = Operations()};
  insertBefore(site, statement, {"const " + declarationOf(program, type, name) + " = " + value + ";"}, plan.edits);
  const bool followsWord = ide::isWordCharacter(request.selection.file->text()[request.selection.begin - 1]);
  plan.edits.push_back({request.selection, (followsWord ? " " : "") + name});
  return plan;
}

bool isAtLocal(const ide::View& view, FileRange selection) {
  const auto occurrence = view.occurrenceAt(selection.begin);
  return occurrence && selection.end <= occurrence->range.end &&
         view.program[occurrence->decl].kind == DeclKind::Local && Site::around(view, selection);
}

Plan inlineVariable(const Request& request) {
  const DeclId variable = request.view.occurrenceAt(request.selection.begin)->decl;
  const Site site = *Site::around(request.view, request.selection);
  sema::Program& program = site.program;
  site.requireSound();
  const std::string name = program[variable].name.str();
  const NodeId declaration = program[variable].place.node;
  const NodeId statement = site.parentOf(declaration);
  const NodeId value =
      site[declaration].kind == Kind::Variable ? site.tree().child(declaration, syntax::Body) : NodeId();
  require(value && site[statement].kind == Kind::Declarations, "'" + name + "' has no initial value of its own");
  require(site.tree().children(statement).size() == 1, "the statement declares other variables too");
  require(site[site.parentOf(statement)].kind == Kind::Block && program[variable].parent == site.function,
          "'" + name + "' belongs to a loop or a lambda");
  for (const NodeId modifier : site.tree().list(declaration, syntax::Modifiers))
    require(site[modifier].name == "const", "'" + name + "' is '" + site[modifier].name.text() + "'");
  require(!effectsOf(site, site.tree().root).writes.contains(variable),
          "'" + name + "' is changed after it is declared");
  require(!site.isInInactiveCode(name), "an inactive branch mentions '" + name + "'");
  site.requireMovable(site[statement].span);
  site.requireMovable(site[value].span);

  std::vector<NodeId> uses;
  for (const ide::Occurrence& use : site.view.occurrences(site.number, name))
    if (use.decl == variable && !use.declares)
      uses.push_back(use.place.node);
  requireSameValueAt(site, statement, value, uses);

  Plan plan{{removalOf(site.rangeOf(statement))}, Operations()};
  const std::string text = site.textOf(value);
  const std::string operand = site.asOperand(value, text, program.typeOf(variable));
  const bool isBare = operand == "(" + text + ")";
  for (const NodeId use : uses) {
    require(!site.tokenAt(site[use].span.begin).expansion, "a macro's definition uses '" + name + "'");
    // A macro may put its argument anywhere.
    const FileRange range = site.rangeOf(use);
    const bool isArgument = llvm::any_of(site.view.macroUses(), [&](const ide::MacroUse& macro) {
      return ide::touches(macro.invocation, *range.file, range.begin);
    });
    const bool isDotted =
        site[site.parentOf(use)].kind == Kind::Member && site[value].kind != Kind::Name && llvm::isDigit(text.front());
    if (llvm::none_of(plan.edits, [&](const TextEdit& edit) { return edit.range == range; }))
      plan.edits.push_back({range, isDotted                                         ? "(" + operand + ")"
                                   : isBare && !isArgument && site.standsAlone(use) ? text
                                                                                    : operand});
  }
  return plan;
}

} // namespace patois::refactor

#include "analysis/base/stable_sort.h"
#include "analysis/ide/typed.h"
#include "analysis/ide/verify.h"
#include "analysis/refactor/plans.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::refactor {
namespace {

struct Refactoring {
  Offer offer;
  bool (*applies)(const ide::View&, FileRange);
  Plan (*plan)(const Request&);
  /// Why it does not apply.
  const char* needs;
};

constexpr Refactoring refactorings[] = {
    {{"extractVariable", "refactor.extract.variable", "Extract a variable"},
     selectsExpression,
     extractVariable,
     "select a whole expression in a function"},
    {{"extractFunction", "refactor.extract.function", "Extract a function"},
     selectsCode,
     extractFunction,
     "select an expression, or whole statements of one block"},
    {{"inlineVariable", "refactor.inline.variable", "Inline this variable"},
     isAtLocal,
     inlineVariable,
     "there is no local variable here"},
    {{"inlineFunction", "refactor.inline.function", "Inline this call"},
     isAtCall,
     inlineFunction,
     "there is no call of one of your functions here"},
    {{"addParameter", "refactor.rewrite.addParameter", "Add a parameter at every call"},
     isAtFunction,
     addParameter,
     "no function is declared here"},
    {{"removeParameter", "refactor.rewrite.removeParameter", "Remove this parameter at every call"},
     isAtParameter,
     removeParameter,
     "no parameter of a function is declared here"},
    {{"makeDifferentiable", "refactor.rewrite.differentiable", "Make differentiable, with all that it calls"},
     isAtPlainFunction,
     makeDifferentiable,
     "no function that lacks a derivative is declared here"},
    {{"organiseImports", "source.organizeImports", "Organise imports"},
     hasImports,
     organiseImports,
     "the file has no imports"},
};

FileRange trimmed(FileRange range) {
  const Text text = ide::textOf(range);
  const auto begin = static_cast<uint32_t>(range.end - text.ltrim().size());
  return {range.file, begin, static_cast<uint32_t>(begin + text.trim().size())};
}

std::string withLineEndsOf(const SourceFile& file, std::string text) {
  llvm::erase(text, '\r');
  return llvm::join(llvm::split(text, '\n'), file.text().contains("\r\n") ? "\r\n" : "\n");
}

/// Edits that touch become one, since clients differ in which they apply first.
std::vector<TextEdit> joined(std::vector<TextEdit> edits) {
  stableSort(edits, {}, [](const TextEdit& edit) {
    return std::tuple(Text(edit.range.file->path()), edit.range.begin, edit.range.end);
  });
  std::vector<TextEdit> apart;
  for (const auto& [range, text] : edits) {
    const bool follows = !apart.empty() && apart.back().range.file == range.file;
    require(!follows || apart.back().range.end <= range.begin, "two changes meet at " + ide::placeOf(range));
    if (!follows || apart.back().range.end < range.begin)
      apart.push_back({range, ""});
    apart.back().range.end = range.end;
    apart.back().text += withLineEndsOf(*range.file, text);
  }
  return apart;
}

std::string operationOf(sema::Program& program, const sema::Body& body, const sema::Expr& expr) {
  using enum sema::ExprKind;
  if (expr.kind == Operator)
    return "'" + syntax::spelling(expr.op).str() + "' on " + program.print(body[expr.operands[0]].type);
  const bool isNamed = expr.kind == Call || expr.kind == Global || expr.kind == Field || expr.kind == Accessor;
  const DeclId decl = isNamed && expr.term ? program[expr.term].decl : DeclId();
  return decl && !program[decl].has(Trait::Synthesized) ? "'" + program.printDeclaration(expr.term) + "'" : "";
}

/// Code that checks may still have come to mean something else: a literal takes its type from where it stands, and a
/// name its meaning.
void compareOperations(const Plan& plan, ide::Workspace& workspace) {
  const std::string path = plan.edits.front().range.file->path();
  uint32_t begin = plan.comparesWholeFile ? 0 : UINT32_MAX;
  uint32_t end = plan.comparesWholeFile ? static_cast<uint32_t>(plan.edits.front().range.file->text().size()) : 0;
  uint32_t growth = 0;
  for (const TextEdit& edit : plan.edits) {
    begin = std::min(begin, edit.range.begin);
    end = std::max(end, edit.range.end);
    growth += static_cast<uint32_t>(edit.text.size()) - (edit.range.end - edit.range.begin);
  }

  Operations before = *plan.mayAlsoDo;
  Operations after;
  workspace.visit(path, [&](const ide::View& view) { before.merge(operationsIn(view, begin, end)); });
  workspace.withTexts(ide::textsAfter(plan.edits), [&] {
    workspace.visit(path, [&](const ide::View& view) { after = operationsIn(view, begin, end + growth); });
  });
  for (const std::string& operation : after)
    require(before.contains(operation) || (!plan.newFunction.empty() && ide::containsWord(operation, plan.newFunction)),
            "the result would use " + operation + ", which the code does not now");
}

} // namespace

void refuse(const llvm::Twine& reason) { throw Refusal{reason.str()}; }

Operations operationsIn(const ide::View& view, uint32_t begin, uint32_t end) {
  Operations found;
  for (const uint32_t number : view.treesIn(begin, end))
    for (const sema::Body* body : number > 0 ? ide::bodiesOf(view, number) : std::vector<const sema::Body*>())
      sema::forEachExpr(*body, body->root,
                        [&](const sema::Expr& expr) { found.insert(operationOf(view.program, *body, expr)); });
  found.erase("");
  return found;
}

std::vector<Offer> offers(const ide::View& view, FileRange selection) {
  std::vector<Offer> found;
  for (const Refactoring& each : refactorings)
    if (each.applies(view, trimmed(selection)))
      found.push_back(each.offer);
  return found;
}

llvm::Expected<ide::Change> perform(Text name, FileRange selection, const Answers& answers, ide::Workspace& workspace) {
  const auto* chosen = llvm::find_if(refactorings, [&](const Refactoring& each) { return name == each.offer.name; });
  if (chosen == std::end(refactorings))
    return llvm::createStringError("there is no refactoring '" + name + "'");

  Plan plan;
  try {
    workspace.visit(selection.file->path(), [&](const ide::View& view) {
      require(chosen->applies(view, trimmed(selection)), chosen->needs);
      plan = chosen->plan({view, trimmed(selection), answers, workspace});
    });
    plan.edits = joined(std::move(plan.edits));
    if (llvm::Error error = ide::checkEdits(plan.edits, workspace, plan.affected))
      return error;
    if (plan.mayAlsoDo)
      compareOperations(plan, workspace);
  } catch (const Refusal& refusal) {
    return llvm::createStringError(refusal.reason);
  }

  ide::Change change{std::move(plan.edits)};
  ide::warnOfHostFiles(change, workspace);
  return change;
}

} // namespace patois::refactor

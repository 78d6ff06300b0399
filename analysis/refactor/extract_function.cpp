// Moves statements or an expression into a function of their own, and calls that.
#include "analysis/refactor/effects.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::refactor {
namespace {

/// Those of one block that the range holds, if it holds no part of any other.
std::vector<NodeId> statementsIn(const Site& site, FileRange range) {
  for (const auto& [index, block] : llvm::enumerate(site.tree().nodes)) {
    const FileRange whole = block.kind == Kind::Block ? site.rangeOf(block.span) : FileRange();
    if (whole.file != range.file || range.begin <= whole.begin || range.end >= whole.end)
      continue;

    std::vector<NodeId> inside;
    bool isCut = false;
    for (const NodeId statement : site.tree().children(NodeId(index))) {
      const FileRange own = site.rangeOf(statement);
      if (range.begin <= own.begin && own.end <= range.end)
        inside.push_back(statement);
      else
        isCut |= own.begin < range.end && range.begin < own.end;
    }
    if (!inside.empty() && !isCut)
      return inside;
  }
  return {};
}

class Extractor {
public:
  explicit Extractor(const Request& request)
      : request(request), site(*Site::around(request.view, request.selection)), program(site.program),
        statements(statementsIn(site, request.selection)),
        expression(statements.empty() ? site.expressionAt(request.selection) : NodeId()),
        span(expression ? site[expression].span
                        : Span{site[statements.front()].span.begin, site[statements.back()].span.end}) {}

  Plan run() {
    site.requireSound();
    site.requireMovable(span);
    const Decl& outer = program[site.function];
    require(outer.kind != DeclKind::Accessor && program[outer.parent].kind != DeclKind::Interface,
            "the code is in an accessor or an interface, which has no room for another function");
    require(!site.isInside(expression ? expression : statements.front(),
                           {Kind::Lambda, Kind::Function, Kind::Struct, Kind::Expand, Kind::Try}),
            "the code is in a lambda, a local declaration, an expansion or a 'try'");
    require(!site.isInside(expression ? expression : statements.front(), {Kind::NoDiff}),
            "the code is under 'no_diff'");
    require(!expression || !isWrittenTo(site, expression),
            "the expression is written to, and a function would give a copy");
    requireOneExit();

    effects = effectsWithin(site, span);
    const auto isDeclared = [&](Text word) {
      return ide::containsWord(site.view.file.text(), word) || !program.resolveName(site.view.module, word).empty();
    };
    name = site.freshName(chosenName(request.answers, "extracted"), isDeclared);
    findVariables();
    return {.edits = edits(), .mayAlsoDo = Operations(), .newFunction = name};
  }

private:
  void requireOneExit() {
    returns = !expression && site[statements.back()].kind == Kind::Return;
    const auto leaves = [&](NodeId jump, llvm::ArrayRef<Kind> targets) {
      for (NodeId outer = site.parentOf(jump); holds(span, site[outer].span); outer = site.parentOf(outer))
        if (site[jump].name ? site[outer].kind == Kind::Labeled && site[outer].name == site[jump].name
                            : llvm::is_contained(targets, site[outer].kind))
          return false;
      return true;
    };
    for (const NodeId node : site.nodesIn(span)) {
      const Kind kind = site[node].kind;
      const bool escapes =
          (kind == Kind::Return && (!returns || program[site.function].kind == DeclKind::Constructor) &&
           leaves(node, {Kind::Lambda})) ||
          (kind == Kind::Break && leaves(node, {Kind::For, Kind::While, Kind::DoWhile, Kind::Switch})) ||
          (kind == Kind::Continue && leaves(node, {Kind::For, Kind::While, Kind::DoWhile})) ||
          ((kind == Kind::Case || kind == Kind::Default) && leaves(node, {Kind::Switch})) ||
          (kind == Kind::Defer && leaves(node, {Kind::Block})) || kind == Kind::Throw || kind == Kind::Try ||
          kind == Kind::IntrinsicAsm;
      require(!escapes, "'" + site.tokenAt(site[node].span.begin).text() + "' at " + ide::placeOf(site.rangeOf(node)) +
                            " reaches outside the selection");
    }
  }

  void findVariables() {
    for (const ide::Occurrence& use : site.view.occurrences(site.number)) {
      const Decl& decl = program[use.decl];
      const bool isVariable = decl.kind == DeclKind::Local || decl.kind == DeclKind::Parameter;
      if (!isVariable && (decl.place.unit != site.view.unit || decl.place.tree != site.number))
        continue;

      const bool isUsedInside = holds(span, site[use.place.node].focus);
      const bool isDeclaredInside = decl.place.tree == site.number && holds(span, site[decl.place.node].focus);
      const bool isUsedOutside =
          !isUsedInside || (use.declares && site.isInInactiveCode(decl.name.text()) && isAtTop(decl.place.node));
      if (isDeclaredInside ? !isUsedOutside : !isUsedInside)
        continue;
      require(isVariable && decl.passing != Passing::Ref,
              "'" + decl.name.text() + "' cannot be passed to another function");
      (isDeclaredInside ? outputs : inputs).insert(use.decl);
    }
    require(!returns || outputs.empty(), "the selection declares variables that are used after its 'return'");
  }

  bool isAtTop(NodeId declaration) const { return llvm::is_contained(statements, site.parentOf(declaration)); }

  /// The first statement to mention the variable gives it a value, without reading it.
  bool isSetFirst(DeclId variable) const {
    for (const NodeId statement : statements) {
      if (!effectsOf(site, statement).reads.contains(variable))
        continue;
      const NodeId assignment = site.tree().child(statement, 0);
      return !returns && site[statement].kind == Kind::ExpressionStatement && site[assignment].kind == Kind::Assign &&
             site[assignment].op == syntax::Operator::None &&
             site[site.tree().child(assignment, 0)].kind == Kind::Name &&
             !effectsOf(site, site.tree().child(assignment, 1)).reads.contains(variable);
    }
    return false;
  }

  std::string variableText(DeclId variable, Text as = "") const {
    return (program[variable].has(Trait::NoDiff) ? "no_diff " : "") +
           declarationOf(program, program.typeOf(variable), as.empty() ? program[variable].name.text() : as);
  }

  /// The texts of a list in the outer function's head.
  std::vector<std::string> partsOf(syntax::DeclSlot slot) const {
    const Place head = program[site.function].place;
    std::vector<std::string> parts;
    for (const NodeId part : site.view.tree(0).list(head.node, slot)) {
      Text text = ide::textOf(ide::extentOf(program, {head.unit, 0, part}));
      text.consume_front("where ");
      parts.push_back(text.str());
    }
    return parts;
  }

  std::string attributes(const std::string& lineBreak) const {
    std::string text;
    for (const Attr mark : {Attr::Differentiable, Attr::BackwardDifferentiable, Attr::ForwardDifferentiable})
      if (program.attributeOf(site.function, mark))
        text += infoOf(mark).words.split(' ').first.str() + lineBreak;
    if (!text.empty() && program.attributeOf(site.function, Attr::NoDiffThis))
      text += "[NoDiffThis]" + lineBreak;
    if (effects.writes.contains(site.function))
      text += "[mutating]" + lineBreak;

    const bool isMember = program[program[site.function].parent].isAggregate();
    return text + (isMember && !effects.reads.contains(site.function) ? "static " : "");
  }

  std::vector<TextEdit> edits() const {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const DeclId input : inputs) {
      parameters.push_back((!effects.writes.contains(input) ? ""
                            : isSetFirst(input)             ? "out "
                                                            : "inout ") +
                           variableText(input));
      arguments.push_back(program[input].name.str());
    }

    const FileRange range = site.rangeOf(span);
    const FileRange outer = site.extent();
    const std::string here = indentationAt(range);
    const std::string margin = indentationAt(outer);
    const std::string first = indentationAt(site.rangeOf(site.tree().child(site.tree().root, 0)));
    const std::string inner = first.size() > margin.size() ? first : margin + "    ";
    std::string body = reindented(ide::textOf(range), here, inner);

    std::string result = "void";
    std::string before;
    if (expression) {
      result = program.print(site.typeOf(expression));
      body = "return " + body + ";";
    } else if (returns) {
      result = program.print(program.signatureOf(program.selfTerm(site.function)).result);
      before = "return ";
    } else if (outputs.size() == 1) {
      result = program.print(program.typeOf(outputs[0]));
      before = variableText(outputs[0]) + " = ";
      body += "\n" + inner + "return " + program[outputs[0]].name.str() + ";";
    }
    for (const DeclId output : outputs.size() > 1 ? outputs.getArrayRef() : llvm::ArrayRef<DeclId>()) {
      const std::string own = program[output].name.str();
      const std::string passed = site.freshName(own + "Out");
      parameters.push_back("out " + variableText(output, passed));
      arguments.push_back(own);
      before += variableText(output) + ";\n" + here;
      body += llvm::join_items("", "\n", inner, passed, " = ", own, ";");
    }

    std::vector<std::string> generics;
    for (const DeclId parameter : program[site.function].ownGenerics())
      generics.push_back(program[parameter].name.str());
    const auto inAngles = [](llvm::ArrayRef<std::string> list) {
      return list.empty() ? "" : "<" + llvm::join(list, ", ") + ">";
    };
    std::string head = attributes("\n" + margin) + result + " " + name + inAngles(partsOf(syntax::Generics)) + "(" +
                       llvm::join(parameters, ", ") + ")";
    for (const std::string& clause : partsOf(syntax::Where))
      head += " where " + clause;

    const FileRange brace = site.rangeOf(Span{0, 1});
    const bool breaksBeforeBrace =
        range.file->lineText(range.file->lineColumn(brace.begin).line).ltrim().starts_with("{");
    const std::string definition =
        head + (breaksBeforeBrace ? "\n" + margin : " ") + "{\n" + inner + body + "\n" + margin + "}";
    const std::string call = name + inAngles(generics) + "(" + llvm::join(arguments, ", ") + ")";
    const bool followsWord = ide::isWordCharacter(range.file->text()[range.begin - 1]);
    return {{range, (followsWord ? " " : "") + before + call + (expression ? "" : ";")}, placed(definition, margin)};
  }

  /// After the outer function, but for HLSL, whose other compilers need a function before its first call.
  TextEdit placed(const std::string& definition, const std::string& margin) const {
    const FileRange outer = site.extent();
    const SourceFile& file = *outer.file;
    const Span braces = site[site.tree().root].span;
    require(&file == &site.view.file && !site.tokenAt(braces.end - 1).expansion, "a macro declares the function");
    if (Text(file.path()).ends_with(".slang") || Text(file.path()).ends_with(".slangh"))
      return insertionAt(&file, outer.end, "\n\n" + margin + definition);

    uint32_t line = file.lineColumn(outer.begin).line;
    while (line > 1 && file.lineText(line - 1).ltrim().starts_with("//"))
      --line;
    return insertionAt(&file, file.lineStart(line), margin + definition + "\n\n");
  }

  const Request& request;
  const Site site;
  sema::Program& program;
  const std::vector<NodeId> statements;
  const NodeId expression;
  const Span span;

  /// The last statement is a `return`, so the call is one too.
  bool returns = false;
  Effects effects;
  std::string name;
  llvm::SetVector<DeclId> inputs;
  /// Declared in the selection, and used after it.
  llvm::SetVector<DeclId> outputs;
};

} // namespace

bool selectsCode(const ide::View& view, FileRange selection) {
  const std::optional<Site> site = selection.begin < selection.end ? Site::around(view, selection) : std::nullopt;
  return site && (!statementsIn(*site, selection).empty() || site->expressionAt(selection));
}

Plan extractFunction(const Request& request) { return Extractor(request).run(); }

} // namespace patois::refactor

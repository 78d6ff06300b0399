// The overloads of the call that the cursor is in. The call is found in the text, since it is rarely finished.
#include "analysis/ide/features.h"
#include "analysis/ide/scope.h"
#include "analysis/ide/signature_labels.h"
#include "analysis/ide/typed.h"
#include "analysis/ide/undeclared.h"
#include "analysis/ide/words.h"
#include "analysis/ide/written.h"

namespace patois::ide {
namespace {

using Text = llvm::StringRef;
using Tokens = llvm::ArrayRef<Token>;

struct OpenCall {
  /// The callee's name, or `fwd_diff` or `bwd_diff`.
  FileRange name;
  size_t argument = 0;
  /// The bracket is a `<`, which may yet be a comparison.
  bool isGeneric = false;
};

/// The bracket that opens what closes at `index`. For `>`, none unless only generic arguments could be between.
std::optional<size_t> openerOf(Tokens tokens, size_t index) {
  const bool isAngle = !tokens[index].closesBracket();
  int depth = 0;
  for (size_t at = index + 1; at-- > 0 && !tokens[at].is(';');) {
    const Token& token = tokens[at];
    if (isAngle && (token.is('{') || token.is("&&") || token.is("||") || token.is('?') || token.is('=')))
      break;
    depth += token.closesBracket() - token.opensBracket();
    if (isAngle)
      depth += token.is('>') + 2 * token.is(">>") - token.is('<');
    if (depth <= 0)
      return at > 0 && (!isAngle || token.is('<')) ? std::optional(at) : std::nullopt;
  }
  return std::nullopt;
}

/// The brackets that are open at the offset and follow a name, innermost first.
std::vector<OpenCall> openCallsAt(const WrittenText& written, uint32_t offset) {
  const Tokens tokens = Tokens(written.tokens).take_while([&](const Token& token) { return token.offset < offset; });
  const auto endsArguments = [](const Token& token) { return token.is(')') || token.is('>') || token.is(">>"); };
  std::vector<OpenCall> calls;
  size_t argument = 0;
  for (size_t index = tokens.size(); index-- > 1 && !tokens[index].is(';');) {
    const Token& token = tokens[index];
    if (token.closesBracket() || endsArguments(token)) {
      index = openerOf(tokens, index).value_or(index);
      continue;
    }
    argument += token.is(',');
    if (!token.opensBracket() && !token.is('<'))
      continue;

    size_t name = index - 1;
    if (token.is('(') && endsArguments(tokens[name]))
      name = openerOf(tokens, name).value_or(index) - 1;
    else if (token.is('(') && tokens[name].is(']'))
      name = openerOf(tokens, name).value_or(index) - 1;
    if ((token.is('(') || token.is('<')) && tokens[name].isWord())
      calls.push_back({written.rangeOf(tokens[name]), argument, token.is('<')});
    argument = token.is('<') ? argument : 0;
  }
  return calls;
}

/// What the language spells as a call.
std::optional<SignatureLabel> labelOfOperator(Text name) {
  if (name == "sizeof" || name == "alignof" || name == "countof")
    return labelOf("int " + name.str(), {"typeOrValue"});
  if (name == "fwd_diff" || name == "bwd_diff" || name == "__fwd_diff" || name == "__bwd_diff")
    return labelOf(name.str(), {"function"});
  if (name == "register")
    return labelOf("register", {"slot", "space"});
  return name == "packoffset" ? std::optional(labelOf("packoffset", {"offset"})) : std::nullopt;
}

/// Everything of that name which is in scope there. It voids the view.
void visitNamesakes(FileRange name, Workspace& workspace, llvm::function_ref<void(sema::Program&, TermId)> visit) {
  const Text text = textOf(name);
  visitScope(name, workspace, [&](const View& edited, const sema::Completions& found) {
    llvm::SmallVector<TermId, 1> named(found.candidates.begin(), found.candidates.end());
    llvm::erase_if(named, [&](TermId term) {
      return !edited.program[term].decl || edited.program[edited.program[term].decl].name != text;
    });
    if (named.size() <= 1 && found.includesGlobals)
      llvm::append_range(named, edited.program.resolveName(edited.module, text));
    for (size_t i = 0; i < named.size(); ++i)
      if (llvm::find(named, named[i]) == named.begin() + i)
        visit(edited.program, named[i]);
  });
}

SignatureHelp helpForGeneric(const View& view, const OpenCall& call) {
  SignatureHelp help{.activeParameter = call.argument};
  if (const auto named = view.occurrenceAt(call.name.begin)) {
    if (!named->declares)
      addGenericLabel(view.program, named->decl, help.signatures);
    return help;
  }
  for (const TermId named : view.program.resolveName(view.module, textOf(call.name)))
    if (const DeclId decl = view.program[named].decl)
      addGenericLabel(view.program, decl, help.signatures);
  return help;
}

SignatureHelp helpForCall(const View& view, const OpenCall& call, Workspace& workspace) {
  sema::Program& program = view.program;
  SignatureHelp help{.activeParameter = call.argument};
  const auto use = view.macroAt(call.name.begin);
  const preprocess::Macro* macro = use ? use->macro : guessMacro(view, call.name.begin);
  if (macro && macro->isFunction) {
    help.signatures.push_back(labelOfMacro(*macro));
    help.activeParameter = std::min(call.argument, macro->isVariadic ? macro->parameters.size() - 1 : call.argument);
    return help;
  }

  auto callee = view.occurrenceAt(call.name.begin);
  if (callee && callee->declares)
    return {};
  // A macro may be another name for a function or a type.
  if (macro && !macro->body.empty())
    for (const TermId named : program.resolveName(view.module, macro->body.back().text()))
      addCallLabels(program, named, help.signatures);
  if (const auto own = callee ? std::nullopt : labelOfOperator(textOf(call.name)))
    help.signatures.push_back(*own);
  if (!help.signatures.empty())
    return help;

  callee = callee ? callee : guessOccurrence(view, call.name.begin);
  std::optional<SignatureLabel> chosen;
  if (callee && program[callee->decl].isFunction()) {
    chosen = labelOfFunction(program, callee->target, callee->decl);
  } else if (callee) {
    if (const TermId constructor = constructorCalledAt(view, *callee))
      chosen = labelOfFunction(program, constructor, program[constructor].decl);
    addCallLabels(program, program[callee->decl].isType() && callee->type ? callee->type : callee->target,
                  help.signatures);
  }
  if (help.signatures.empty())
    visitNamesakes(call.name, workspace,
                   [&](sema::Program& edited, TermId named) { addCallLabels(edited, named, help.signatures); });

  // The chosen overload is shown with its generic arguments filled in.
  if (chosen && llvm::none_of(help.signatures, [&](const SignatureLabel& label) { return label.text == chosen->text; }))
    help.signatures.insert(help.signatures.begin(), *chosen);
  const auto active = llvm::find_if(help.signatures, [&](const SignatureLabel& label) {
    return chosen && chosen->parameters.size() > call.argument ? label.text == chosen->text
                                                               : label.parameters.size() > call.argument;
  });
  help.activeSignature = active == help.signatures.end() ? 0 : active - help.signatures.begin();
  return help;
}

} // namespace

SignatureHelp signatureHelp(const View& view, uint32_t offset, Workspace& workspace) {
  for (const OpenCall& call : openCallsAt(WrittenText(view.file), offset)) {
    const Text name = textOf(call.name);
    if (llvm::is_contained(statementKeywords, name) && !labelOfOperator(name))
      continue;
    if (!call.isGeneric)
      return helpForCall(view, call, workspace);
    if (SignatureHelp help = helpForGeneric(view, call); !help.signatures.empty())
      return help;
  }
  return {};
}

} // namespace patois::ide

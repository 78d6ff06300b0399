// The overloads of the call that the cursor is in. The call is found among the tokens, since it is rarely finished.
#include "analysis/ide/features.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/scope.h"

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

struct OpenCall {
  /// The callee's name, or `fwd_diff` or `bwd_diff`.
  FileRange name;
  size_t argument = 0;
};

/// The token before the brackets that close at `index`.
size_t beforeBrackets(llvm::ArrayRef<Token> tokens, size_t index, char open, char close) {
  for (int depth = 0; index > 0 && !tokens[index].is(';');) {
    depth += tokens[index].is(close) + 2 * (close == '>' && tokens[index].is(">>")) - tokens[index].is(open);
    --index;
    if (depth <= 0)
      break;
  }
  return index;
}

std::optional<OpenCall> openCallAt(const View& view, uint32_t offset) {
  const llvm::ArrayRef<Token> tokens = view.expanded().tokens;
  OpenCall call;
  int depth = 0;
  for (size_t index = view.tokenBefore(offset).value_or(0); index > 0 && !tokens[index].is(';'); --index) {
    const Token& token = tokens[index];
    call.argument += depth == 0 && token.is(',');
    depth += token.closesBracket() - token.opensBracket();
    if (depth >= 0)
      continue;
    size_t name = index - 1;
    if (tokens[name].is(')'))
      name = beforeBrackets(tokens, name, '(', ')');
    else if (tokens[name].is('>') || tokens[name].is(">>"))
      name = beforeBrackets(tokens, name, '<', '>');
    if (token.is('(') && tokens[name].isWord() && view.shows(tokens[name])) {
      call.name = view.expanded().spellingOf(tokens[name]);
      return call;
    }
    depth = 0;
    call.argument = 0;
  }
  return std::nullopt;
}

SignatureLabel labelOf(sema::Program& program, TermId callee, DeclId decl) {
  SignatureLabel label{program.printDeclaration(callee), {}, documentationOf(program, decl)};
  const Text text = label.text;
  int depth = 0;
  for (size_t end = text.rfind(')'), at = end; end != Text::npos && depth >= 0 && at-- > 0;) {
    depth += Text(")]>").contains(text[at]) - Text("([<").contains(text[at]);
    if (depth < 0 || (depth == 0 && text[at] == ',')) {
      if (const Text parameter = text.slice(at + 1, end).trim(); !parameter.empty())
        label.parameters.insert(label.parameters.begin(), parameter.str());
      end = at;
    }
  }
  return label;
}

void addOverloads(sema::Program& program, TermId named, std::vector<SignatureLabel>& labels) {
  const DeclId id = program[named].decl;
  if (id && program[id].isFunction())
    return labels.push_back(labelOf(program, named, id));
  const TermId type = id && program[id].kind == DeclKind::TypeAlias ? program.typeOf(named) : named;
  const DeclId owner = program[type].decl;
  if (owner && program[owner].kind == DeclKind::Struct)
    for (const DeclId member : llvm::ArrayRef(program[owner].members).vec())
      if (program[member].kind == DeclKind::Constructor)
        labels.push_back(labelOf(program, program.substitute(program.selfTerm(member), type), member));
}

} // namespace

SignatureHelp signatureHelp(const View& view, uint32_t offset, Workspace& workspace) {
  const auto call = openCallAt(view, offset);
  if (!call)
    return {};
  SignatureHelp help{.activeParameter = call->argument};
  std::optional<SignatureLabel> chosen;
  if (const auto callee = view.occurrenceAt(call->name.begin); callee && callee->declares)
    return {};
  else if (callee && view.program[callee->decl].isFunction())
    chosen = labelOf(view.program, callee->target, callee->decl);

  const Text name = textOf(call->name);
  visitScope(call->name, workspace, [&](const View& edited, const sema::Completions& found) {
    llvm::SmallVector<TermId, 1> named(found.candidates.begin(), found.candidates.end());
    llvm::erase_if(named, [&](TermId term) {
      return !edited.program[term].decl || edited.program[edited.program[term].decl].name != name;
    });
    if (named.size() <= 1 && found.includesGlobals)
      llvm::append_range(named, edited.program.resolveName(edited.module, name));
    for (size_t i = 0; i < named.size(); ++i)
      if (llvm::find(named, named[i]) == named.begin() + i)
        addOverloads(edited.program, named[i], help.signatures);
  });
  // The chosen overload is shown with its generic arguments filled in.
  if (chosen && llvm::none_of(help.signatures, [&](const SignatureLabel& label) { return label.text == chosen->text; }))
    help.signatures.insert(help.signatures.begin(), *chosen);
  const auto active = llvm::find_if(help.signatures, [&](const SignatureLabel& label) {
    return chosen && chosen->parameters.size() > call->argument ? label.text == chosen->text
                                                                : label.parameters.size() > call->argument;
  });
  help.activeSignature = active == help.signatures.end() ? 0 : active - help.signatures.begin();
  return help;
}

} // namespace patois::ide

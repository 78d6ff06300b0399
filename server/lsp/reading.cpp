// The requests that explain the text.
#include "compiler/report/placement.h"
#include "server/lsp/session.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::lsp {
namespace {

using Text = llvm::StringRef;

constexpr Text tokenTypes[] = {"namespace",     "type",       "struct",   "interface", "enum",
                               "typeParameter", "enumMember", "variable", "parameter", "property",
                               "function",      "method",     "macro",    "decorator", "comment"};

/// Comments come from files of any origin: outside code spans, nothing in them may become a link, an image or HTML.
std::string asMarkdown(Text prose) {
  std::string text;
  for (size_t i = 0; i < prose.size(); ++i) {
    const size_t close = prose[i] == '`' ? prose.find_first_of("`\n", i + 1) : Text::npos;
    if (close != Text::npos && close > i + 1 && prose[close] == '`' && !prose.substr(close + 1).starts_with("`")) {
      text += prose.slice(i, close + 1);
      i = close;
      continue;
    }
    if (Text("\\`<>[]*_&#~").contains(prose[i]))
      text += '\\';
    text += prose[i];
  }
  return text;
}

std::string asCodeBlock(Text code) {
  std::string fence = "```";
  while (code.contains(fence))
    fence += '`';
  return fence + "slang\n" + code.str() + "\n" + fence;
}

/// Given a parameter's text, a client marks the first match, and `int a` is also in `uint ab`.
json parametersOf(const ide::SignatureLabel& label, bool asOffsets) {
  json parameters = json::array();
  Text before = label.text.ends_with('>') ? Text(label.text) : Text(label.text).rsplit(')').first;
  for (const std::string& parameter : llvm::reverse(label.parameters)) {
    before = before.take_front(before.rfind(parameter));
    const uint32_t begin = utf16Width(before);
    parameters.insert(parameters.begin(),
                      json{{"label", asOffsets ? json{begin, begin + utf16Width(parameter)} : json(parameter)}});
  }
  return parameters;
}

} // namespace

json Session::hover(const Question& question) {
  const ide::View& view = question.view;
  auto found = ide::hover(view, question.offset);
  if (!found)
    return nullptr;
  if (const auto occurrence = view.occurrenceAt(question.offset); occurrence && occurrence->decl) {
    const Target target = workspace->projectOf(view.file.path()).shaderTarget();
    if (std::string placement = report::describePlacement(view.program, view.module, occurrence->decl, target);
        !placement.empty())
      found->paragraphs.push_back(std::move(placement));
  }
  // The client lists its favourite first.
  const json& formats = lookup(capabilities, "/textDocument/hover/contentFormat");
  const bool isMarkdown = lists(formats, "markdown") && formats.front() != "plaintext";
  std::string text = isMarkdown ? asCodeBlock(found->code) : found->code;
  for (const std::string& paragraph : found->paragraphs)
    text += "\n\n" + (isMarkdown ? asMarkdown(paragraph) : paragraph);
  return {{"contents", {{"kind", isMarkdown ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", translator.range(found->range)}};
}

FileRange Session::requestedRange(const Question& question) const {
  const SourceFile& file = question.view.file;
  const json& range = lookup(question.params, "/range");
  return range.is_null() ? FileRange{&file, 0, static_cast<uint32_t>(file.text().size())}
                         : translator.rangeOf(file, range);
}

json Session::tokenLegend() {
  return {{"tokenTypes", std::vector<std::string>(std::begin(tokenTypes), std::end(tokenTypes))},
          {"tokenModifiers", {"declaration", "readonly", "defaultLibrary", "differentiable", "inactive"}}};
}

json Session::semanticTokens(const Question& question) {
  const FileRange range = requestedRange(question);
  const SourceFile& file = *range.file;
  std::vector<uint32_t> data;
  uint32_t lastLine = 1;
  uint32_t lastOffset = 0;
  for (const ide::Highlight& token : ide::semanticTokens(question.view, range.begin, range.end)) {
    const uint32_t line = file.lineColumn(token.range.begin).line;
    const Text type = token.isInactive ? "comment" : kindsOf(token.category, nullptr).token;
    uint32_t modifiers = 0;
    for (const bool bit :
         {token.isInactive, token.isDifferentiable, token.isInLibrary, token.isConstant, token.declares})
      modifiers = modifiers << 1 | bit;
    data.insert(data.end(), {line - lastLine,
                             translator.width(file.text().slice(line == lastLine ? lastOffset : file.lineStart(line),
                                                                token.range.begin)),
                             translator.width(ide::textOf(token.range)),
                             static_cast<uint32_t>(llvm::find(tokenTypes, type) - std::begin(tokenTypes)), modifiers});
    lastLine = line;
    lastOffset = token.range.begin;
  }
  return {{"data", data}};
}

json Session::inlayHints(const Question& question) {
  const FileRange range = requestedRange(question);
  json hints = json::array();
  for (const ide::InlayHint& hint : ide::inlayHints(question.view, range.begin, range.end))
    if (lookup(settings, hint.isType ? "/slang/inlayHints/deducedTypes" : "/slang/inlayHints/parameterNames") != false)
      hints.push_back({{"position", translator.position(*range.file, hint.offset)},
                       {"label", hint.label},
                       {"kind", hint.isType ? 1 : 2},
                       {"paddingRight", !hint.isType}});
  if (lookup(settings, "/patois/checkpointHints") != false)
    addCheckpointHints(question.view, range, hints);
  return hints;
}

json Session::foldingRanges(const Question& question) {
  json items = json::array();
  for (const ide::Fold& fold : ide::folds(question.view)) {
    items.push_back({{"startLine", fold.firstLine - 1}, {"endLine", fold.lastLine - 1}});
    if (fold.isComment)
      items.back()["kind"] = "comment";
  }
  return items;
}

json Session::selectionRanges(const Question& question) {
  // Clients' JSON parsers limit depth.
  constexpr size_t mostLevels = 60;
  const SourceFile& file = question.view.file;
  json items = json::array();
  for (const json& position : question.params.at("positions")) {
    const uint32_t offset = translator.offsetOf(file, position);
    std::vector<FileRange> ranges = ide::selections(question.view, offset);
    ranges.resize(std::clamp<size_t>(ranges.size(), 1, mostLevels), {&file, offset, offset});
    json item;
    for (const FileRange range : llvm::reverse(ranges))
      item = item.is_null() ? json{{"range", translator.range(range)}}
                            : json{{"range", translator.range(range)}, {"parent", std::move(item)}};
    items.push_back(std::move(item));
  }
  return items;
}

json Session::signatureHelp(const Question& question) {
  const ide::SignatureHelp help = ide::signatureHelp(question.view, question.offset, *workspace);
  json signatures = json::array();
  const bool takesOffsets =
      clientHas("/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport");
  for (const ide::SignatureLabel& label : help.signatures)
    signatures.push_back({{"label", label.text},
                          {"parameters", parametersOf(label, takesOffsets)},
                          {"documentation", label.documentation}});
  if (signatures.empty())
    return nullptr;
  return {{"signatures", std::move(signatures)},
          {"activeSignature", help.activeSignature},
          {"activeParameter", help.activeParameter}};
}

} // namespace patois::lsp

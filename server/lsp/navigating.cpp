// The requests that lead from one place to others.
#include "server/lsp/session.h"

namespace patois::lsp {
namespace {

constexpr size_t mostWorkspaceSymbols = 200;
constexpr llvm::StringLiteral documentSymbolKinds = "/textDocument/documentSymbol/symbolKind/valueSet";

json nestedSymbols(llvm::ArrayRef<ide::Symbol> symbols, const Translator& translator, const json& kinds) {
  json items = json::array();
  for (const ide::Symbol& symbol : symbols)
    items.push_back({{"name", symbol.name},
                     {"detail", symbol.detail},
                     {"kind", kindsOf(symbol.category, kinds).symbol},
                     {"range", translator.range(symbol.extent)},
                     {"selectionRange", translator.range(symbol.nameRange)},
                     {"children", nestedSymbols(symbol.children, translator, kinds)}});
  return items;
}

json flatSymbol(const ide::Symbol& symbol, const ide::Symbol* container, Translator& translator, const json& kinds) {
  return {{"name", symbol.name},
          {"kind", kindsOf(symbol.category, kinds).symbol},
          {"location", translator.location(symbol.nameRange)},
          {"containerName", container ? container->name : ""}};
}

void addFlatSymbols(llvm::ArrayRef<ide::Symbol> symbols, const ide::Symbol* container, Translator& translator,
                    const json& kinds, json& items) {
  for (const ide::Symbol& symbol : symbols) {
    items.push_back(flatSymbol(symbol, container, translator, kinds));
    addFlatSymbols(symbol.children, &symbol, translator, kinds, items);
  }
}

} // namespace

json Session::definition(const Question& question) {
  const std::vector<FileRange> found = ide::definitions(question.view, question.offset);
  for (const FileRange place : found)
    noteArrival(question.view, place);
  return translator.locations(found);
}

json Session::declaration(const Question& question) {
  return translator.locations(ide::declarations(question.view, question.offset));
}

json Session::typeDefinition(const Question& question) {
  return translator.locations(ide::typeDefinitions(question.view, question.offset));
}

json Session::implementation(const Question& question) {
  std::vector<FileRange> ranges;
  for (const ide::Symbol& symbol : ide::implementations(question.view, question.offset, *workspace))
    ranges.push_back(symbol.nameRange);
  return translator.locations(ranges);
}

json Session::references(const Question& question) {
  const bool withDeclaration = lookup(question.params, "/context/includeDeclaration") == true;
  std::vector<FileRange> ranges;
  for (const ide::Use& use : ide::references(question.view, question.offset, workspace.get()))
    if (withDeclaration || !use.declares)
      ranges.push_back(use.range);
  return translator.locations(ranges);
}

json Session::highlights(const Question& question) {
  json items = json::array();
  for (const ide::Use& use : ide::references(question.view, question.offset, nullptr))
    items.push_back({{"range", translator.range(use.range)}});
  return items;
}

json Session::documentSymbols(const Question& question) {
  const std::vector<ide::Symbol> symbols = ide::outline(question.view.parsed(), question.view.file);
  const json& kinds = lookup(capabilities, documentSymbolKinds);
  if (clientHas("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"))
    return nestedSymbols(symbols, translator, kinds);
  json items = json::array();
  addFlatSymbols(symbols, nullptr, translator, kinds, items);
  return items;
}

json Session::workspaceSymbols(const json& params) {
  const json& kinds = lookup(capabilities, "/workspace/symbol/symbolKind/valueSet");
  json items = json::array();
  for (const auto& [symbol, container] :
       workspace->index(true).search(params.at("query").get<std::string>(), mostWorkspaceSymbols))
    items.push_back(flatSymbol(*symbol, container, translator, kinds));
  return items;
}

json Session::documentLinks(const Question& question) {
  json items = json::array();
  for (const ide::Link& link : ide::links(question.view))
    items.push_back({{"range", translator.range(link.range)}, {"target", translator.uriOf(*link.target)}});
  return items;
}

json Session::hierarchyItems(llvm::ArrayRef<ide::Symbol> symbols) {
  const json& kinds = lookup(capabilities, documentSymbolKinds);
  json items = json::array();
  for (const ide::Symbol& symbol : symbols)
    items.push_back({{"name", symbol.name},
                     {"detail", symbol.detail},
                     {"kind", kindsOf(symbol.category, kinds).symbol},
                     {"uri", translator.uriOf(*symbol.extent.file)},
                     {"range", translator.range(symbol.extent)},
                     {"selectionRange", translator.range(symbol.nameRange)}});
  return items;
}

json Session::calls(llvm::ArrayRef<ide::Related> related, const char* direction) {
  json items = json::array();
  for (const auto& [symbol, sites] : related) {
    json& item = items.emplace_back(json{{direction, hierarchyItems(symbol).front()}, {"fromRanges", json::array()}});
    for (const FileRange site : sites)
      item["fromRanges"].push_back(translator.range(site));
  }
  return items;
}

json Session::prepareCallHierarchy(const Question& question) {
  const auto function = ide::functionAt(question.view, question.offset);
  return function ? hierarchyItems(*function) : json();
}

json Session::incomingCalls(const Question& question) {
  return calls(ide::callers(question.view, question.offset, *workspace), "from");
}

json Session::outgoingCalls(const Question& question) {
  return calls(ide::callees(question.view, question.offset), "to");
}

json Session::prepareTypeHierarchy(const Question& question) {
  const auto type = ide::typeAt(question.view, question.offset);
  return type ? hierarchyItems(*type) : json();
}

json Session::supertypes(const Question& question) {
  return hierarchyItems(ide::supertypes(question.view, question.offset));
}

json Session::subtypes(const Question& question) {
  return hierarchyItems(ide::implementations(question.view, question.offset, *workspace));
}

} // namespace patois::lsp

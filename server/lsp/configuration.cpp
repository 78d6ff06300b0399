// Capabilities, settings, folders and watched files.
#include "server/lsp/session.h"

#include <llvm/Support/Path.h>

namespace patois::lsp {

json Session::initialize(const json& params) {
  capabilities = lookup(params, "/capabilities");
  translator.usesUtf8 = lists(lookup(capabilities, "/general/positionEncodings"), "utf-8");
  translator.linksNotes = clientHas("/textDocument/publishDiagnostics/relatedInformation") ||
                          clientHas("/textDocument/diagnostic/relatedInformation");
  translator.linksCodes = clientHas("/textDocument/publishDiagnostics/codeDescriptionSupport") ||
                          clientHas("/textDocument/diagnostic/codeDescriptionSupport");
  roots.clear();
  for (const json& folder : lookup(params, "/workspaceFolders"))
    roots.push_back(translator.pathOf(folder.at("uri")));
  if (const json& root = lookup(params, "/rootUri"); roots.empty() && root.is_string())
    roots.push_back(translator.pathOf(root));
  translator.untitledFolder = roots.empty() ? normalPath(".") : roots.front();
  reconfigure();
  takeSettings(lookup(params, "/initializationOptions"));
  isInitialized = true;

  json commands;
  for (const WorkerCommand& command : workerCommands)
    commands.push_back("patois." + command.name.str());
  for (const llvm::StringRef name : documentCommands)
    commands.push_back("patois." + name.str());
  json offered{
      {"positionEncoding", translator.usesUtf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", 2}, {"save", true}}},
      {"completionProvider", {{"triggerCharacters", {".", ":", "[", "#", "\"", "/"}}}},
      {"documentOnTypeFormattingProvider", {{"firstTriggerCharacter", "}"}, {"moreTriggerCharacter", {";"}}}},
      {"signatureHelpProvider", {{"triggerCharacters", {"(", ",", "<"}}}},
      {"renameProvider",
       clientHas("/textDocument/rename/prepareSupport") ? json{{"prepareProvider", true}} : json(true)},
      {"semanticTokensProvider", {{"legend", tokenLegend()}, {"full", true}, {"range", true}}},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"documentLinkProvider", {{"resolveProvider", false}}},
      {"executeCommandProvider", {{"commands", commands}, {"workDoneProgress", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
  };
  for (const std::string feature :
       {"hover", "definition", "declaration", "typeDefinition", "implementation", "references", "documentHighlight",
        "documentSymbol", "workspaceSymbol", "callHierarchy", "typeHierarchy", "inlayHint", "foldingRange",
        "selectionRange", "documentFormatting", "documentRangeFormatting"})
    offered[feature + "Provider"] = true;
  offered["codeActionProvider"] = lookup(capabilities, "/textDocument/codeAction/codeActionLiteralSupport").is_null()
                                      ? json(true)
                                      : json{{"codeActionKinds",
                                              {"quickfix", "refactor", "refactor.extract", "refactor.inline",
                                               "refactor.rewrite", "source.organizeImports"}}};
  // A client that both pulled and was pushed to would show everything twice.
  isPulled = !lookup(capabilities, "/textDocument/diagnostic").is_null() &&
             lookup(capabilities, "/textDocument/publishDiagnostics").is_null();
  if (isPulled)
    offered["diagnosticProvider"] = {{"interFileDependencies", true}, {"workspaceDiagnostics", false}};
  return {{"capabilities", std::move(offered)}, {"serverInfo", {{"name", "patois"}, {"version", PATOIS_VERSION}}}};
}

void Session::initialized() {
  fetchSettings();
  const auto subscribe = [&](const std::string& method, const json& options) {
    const json registration{{"id", method}, {"method", method}, {"registerOptions", options}};
    if (clientHas("/" + method + "/dynamicRegistration"))
      ask("client/registerCapability", {{"registrations", json::array({registration})}});
  };
  json watchers = json::array();
  for (const char* pattern :
       {"**/*.{slang,slangh,hlsl,hlsli,fx,fxh,usf,ush,h,inl,inc}", "**/{patois,slangdconfig}.json"})
    watchers.push_back({{"globPattern", pattern}});
  subscribe("workspace/didChangeWatchedFiles", {{"watchers", watchers}});
  // A client that is asked for its settings need not say that they changed, unless it is told to.
  subscribe("workspace/didChangeConfiguration", json::object());
}

void Session::fetchSettings() {
  if (clientHas("/workspace/configuration"))
    ask("workspace/configuration", {{"items", json::array({{{"section", "slang"}}, {{"section", "patois"}}})}},
        [this](const json& values) { takeSettings({{"slang", values.at(0)}, {"patois", values.at(1)}}); });
}

void Session::takeSettings(const json& sections) {
  const json before = settings;
  for (const std::string name : {"slang", "patois"})
    if (const json& section = lookup(sections, "/" + name); section.is_object())
      settings[name] = section;
  if (settings != before)
    reconfigure();
}

void Session::reconfigure() {
  project::Settings given = project::readSlangdSection(lookup(settings, "/slang"));
  for (CompilerFlag& flag : given.flags)
    if (llvm::StringRef rest = flag.value; flag.name == "-I" && rest.consume_front("${workspaceFolder}"))
      flag.value = "." + rest.str();
  llvm::append_range(given.flags, flags);
  const json& configuration = lookup(settings, "/patois/configuration");
  workspace->configure(roots, std::move(given), configuration.is_string() ? configuration.get<std::string>() : "");
  announceChange();
  needsIndex = true;
  refreshClient();
}

/// For when what the client shows of open documents may have changed without an edit.
void Session::refreshClient() {
  if (documents.empty())
    return;
  for (const std::string feature : {"semanticTokens", "inlayHint", "codeLens"})
    if (clientHas("/workspace/" + feature + "/refreshSupport"))
      ask(("workspace/" + feature + "/refresh").c_str(), nullptr);
  if (isPulled && clientHas("/workspace/diagnostics/refreshSupport"))
    ask("workspace/diagnostic/refresh", nullptr);
}

json Session::projectOf(const json& params) {
  const project::Project& project = workspace->projectOf(translator.pathOf(params.at("textDocument").at("uri")));
  const project::Settings& stored = project.settings();
  json names = json::array();
  for (const std::string& name : llvm::make_first_range(stored.configurations))
    names.push_back(name);
  return {{"root", translator.uriOf(project.root())},
          {"settings", stored.file ? json(translator.uriOf(*stored.file)) : json()},
          {"options", workspace->optionWords(project)},
          {"configurations", names},
          {"configuration", names.empty() ? json() : json(workspace->configurationOf(project))}};
}

void Session::changeFolders(const json& event) {
  for (const json& folder : lookup(event, "/removed"))
    llvm::erase(roots, translator.pathOf(folder.at("uri")));
  for (const json& folder : lookup(event, "/added"))
    roots.push_back(translator.pathOf(folder.at("uri")));
  reconfigure();
}

void Session::changeWatchedFiles(const json& changes) {
  constexpr int changed = 2;
  bool listing = false;
  bool areAllOpen = true;
  for (const json& change : changes) {
    const std::string path = translator.pathOf(change.at("uri"));
    if (llvm::is_contained({project::settingsName, project::slangdSettingsName}, llvm::sys::path::filename(path)))
      return reconfigure();
    listing |= change.at("type") != changed || !workspace->isListed(path);
    areAllOpen &= documents.contains(path);
  }
  if (!workspace->refreshDisk(listing) && areAllOpen)
    return;

  announceChange();
  needsIndex = true;
  refreshClient();
}

} // namespace patois::lsp

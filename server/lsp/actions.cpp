// Fixes and refactorings, each in the form that the client can take.
#include "analysis/refactor/refactor.h"
#include "server/lsp/session.h"

namespace patois::lsp {
namespace {

/// `refactor` also asks for `refactor.extract`.
bool isAskedFor(llvm::StringRef kind, const json& only) {
  return !only.is_array() || std::any_of(only.begin(), only.end(), [&](const json& wanted) {
    return (kind + ".").str().starts_with(wanted.get<std::string>() + ".");
  });
}

json commandOf(const std::string& title, const char* name, json argument) {
  return {{"title", title}, {"command", name}, {"arguments", json::array({std::move(argument)})}};
}

} // namespace

json Session::editFor(const ide::Change& change) {
  for (const ide::TextEdit& edit : change.edits) {
    const std::string& path = edit.range.file->path();
    if (!documents.contains(path) &&
        llvm::none_of(roots, [&](const std::string& root) { return project::isInside(path, root); }))
      throw Refusal{rpc::RequestFailed, "this would also change '" + path + "', which is outside the workspace"};
  }
  for (const std::string& warning : change.warnings)
    connection.notify("window/showMessage", {{"type", 2}, {"message", warning}});
  return translator.workspaceEdit(change.edits);
}

json Session::codeActions(const Question& question) {
  const json& only = lookup(question.params, "/context/only");
  const json& document = question.params.at("textDocument");
  const FileRange range = requestedRange(question);
  const bool takesLiterals = !lookup(capabilities, "/textDocument/codeAction/codeActionLiteralSupport").is_null();
  // First, since fixes void the view.
  const std::vector<refactor::Offer> offers = refactor::offers(question.view, range);

  json actions = json::array();
  const auto addCommand = [&](const char* kind, const json& command) {
    actions.push_back(takesLiterals ? json{{"title", command["title"]}, {"kind", kind}, {"command", command}}
                                    : command);
  };
  const bool hasHostHeader = isAskedFor("refactor", only) && offersHostHeader(question.view, range);

  const bool wantsFixes = isAskedFor("quickfix", only) || isAskedFor("refactor", only);
  for (const ide::Fix& fix : wantsFixes ? ide::fixes(question.view, range, *workspace) : std::vector<ide::Fix>()) {
    const char* kind = fix.diagnostic ? "quickfix" : "refactor";
    if (!isAskedFor(kind, only))
      continue;
    const json edit = translator.workspaceEdit(fix.edits);
    if (!takesLiterals) {
      actions.push_back(commandOf(fix.title, "patois.applyEdit", {{"textDocument", document}, {"edit", edit}}));
      continue;
    }

    json& action = actions.emplace_back(json{{"title", fix.title}, {"kind", kind}, {"edit", edit}});
    if (fix.diagnostic)
      action["diagnostics"].push_back(translator.diagnostic(*fix.diagnostic));
    if (fix.isCertain && clientHas("/textDocument/codeAction/isPreferredSupport"))
      action["isPreferred"] = true;
  }

  // A refactoring checks its result, which is too slow for every move of the cursor. So it is a command, unless the
  // client could not apply what that gives.
  for (const refactor::Offer& offer : offers) {
    if (!isAskedFor(offer.kind, only))
      continue;
    const json command =
        commandOf(offer.title, "patois.refactor",
                  {{"textDocument", document}, {"range", translator.range(range)}, {"refactoring", offer.name}});
    if (!takesLiterals || clientHas("/workspace/applyEdit")) {
      addCommand(offer.kind, command);
      continue;
    }

    json action{{"title", offer.title}, {"kind", offer.kind}};

    llvm::Expected<ide::Change> change = refactor::perform(offer.name, range, {}, *workspace);
    if (change)
      action["edit"] = translator.workspaceEdit(change->edits);
    else
      action["disabled"] = {{"reason", llvm::toString(change.takeError())}};
    if (action.contains("edit") || clientHas("/textDocument/codeAction/disabledSupport"))
      actions.push_back(std::move(action));
  }
  if (hasHostHeader)
    addCommand("refactor",
               commandOf("Write this struct for the host, in C++", "patois.writeHostHeader",
                         {{"textDocument", document}, {"position", translator.position(*range.file, range.begin)}}));
  return actions;
}

json Session::refactor(const Question& question) {
  const json& params = question.params;
  const refactor::Answers answers{params.value("name", ""), params.value("declaration", ""), params.value("value", "")};
  const std::string name = params.at("refactoring");
  json edit = editFor(orRefuse(refactor::perform(name, requestedRange(question), answers, *workspace)));
  if (params.value("apply", false))
    ask("workspace/applyEdit", {{"edit", edit}});
  return edit;
}

json Session::applyEdit(const Question& question) {
  ask("workspace/applyEdit", {{"edit", question.params.at("edit")}});
  return nullptr;
}

} // namespace patois::lsp

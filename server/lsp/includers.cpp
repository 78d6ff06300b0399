// The file that a header is seen through: the one that the user came from, or chose.
#include "server/lsp/session.h"

#include <llvm/Support/Path.h>

namespace patois::lsp {

void Session::noteArrival(const ide::View& from, FileRange place) {
  if (!place.file || place.file == &from.file)
    return;
  const std::string& path = place.file->path();
  const auto includes = [&](UnitId id) {
    const syntax::Unit& unit = from.program.unit(id);
    return &unit.file() != place.file && unit.reads(path) && from.program.findUnit(unit.file().path());
  };

  UnitId includer = from.unit;
  for (uint32_t other = 0; !includes(includer); includer = UnitId(other++))
    if (other == from.program.unitCount())
      return;
  if (workspace->setIncluder(path, from.program.unit(includer).file().path(), false)) {
    invalidate();
    refreshClient();
  }
}

json Session::includers(const Question& question) {
  const std::string path = question.view.file.path();
  const std::string current = question.view.parsed().file().path();
  json candidates = json::array();
  for (const std::string& includer : workspace->includersOf(path))
    candidates.push_back(translator.uriOf(includer));
  return {{"current", current == path ? json() : json(translator.uriOf(current))},
          {"candidates", std::move(candidates)}};
}

/// Without an `includer`, the next one: a client without a plug-in has no list to offer.
json Session::chooseIncluder(const Question& question) {
  const std::string path = question.view.file.path();
  const std::string current = question.view.parsed().file().path();
  const std::vector<std::string> candidates = workspace->includersOf(path);
  if (candidates.empty())
    throw Refusal{rpc::RequestFailed, "no file includes '" + path + "'"};

  const size_t next = (llvm::find(candidates, current) - candidates.begin() + 1) % candidates.size();
  const std::string chosen =
      question.params.contains("includer") ? translator.pathOf(question.params["includer"]) : candidates[next];
  if (!llvm::is_contained(candidates, chosen))
    throw Refusal{rpc::RequestFailed, "'" + chosen + "' does not include '" + path + "'"};
  workspace->setIncluder(path, chosen, true);
  invalidate();
  refreshClient();
  return translator.uriOf(chosen);
}

void Session::addIncluderLens(const ide::View& view, json& lenses) {
  const SourceFile& includer = view.parsed().file();
  if (&includer == &view.file)
    return;
  const json argument{{"textDocument", {{"uri", translator.uriOf(view.file)}}}};
  lenses.push_back({{"range", translator.range({&view.file, 0, 0})},
                    {"command",
                     {{"title", "Seen through " + llvm::sys::path::filename(includer.path()).str()},
                      {"command", "patois.chooseIncluder"},
                      {"arguments", json::array({argument})}}}});
}

} // namespace patois::lsp

// The requests that format a document, a range, or the line just typed.
#include "analysis/format/format.h"
#include "server/lsp/session.h"

namespace patois::lsp {

json Session::formatting(const Question& question) {
  const SourceFile& file = question.view.file;
  const json& options = question.params.at("options");
  constexpr unsigned widestIndent = 16;
  const format::Style asked{.indentWidth = std::clamp(options.value("tabSize", 4U), 1U, widestIndent),
                            .useTabs = !options.value("insertSpaces", true)};
  project::Project& project = workspace->projectOf(file.path());
  // A header is viewed through the file that includes it, but formatted by itself.
  const auto unit = project.units().load(file.path(), question.view.program.options());
  if (!unit)
    return nullptr;

  FileRange range{&file, 0, static_cast<uint32_t>(file.text().size())};
  if (question.params.contains("range"))
    range = translator.rangeOf(file, question.params["range"]);
  else if (question.params.contains("position"))
    range = {&file, file.lineStart(file.lineColumn(question.offset).line), question.offset};
  const bool isWhole = !question.params.contains("range") && !question.params.contains("position");
  json edits = json::array();
  for (const format::Edit& edit : format::formatEdits(**unit, orRefuse(project.styleFor(file.path(), asked))))
    if (isWhole || (edit.end >= range.begin && edit.end < range.end))
      edits.push_back(translator.edit({{&file, edit.begin, edit.end}, edit.text}));
  return edits;
}

} // namespace patois::lsp

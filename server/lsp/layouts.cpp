// A struct's layouts, and the same struct for the host.
#include "analysis/base/disk_files.h"
#include "compiler/report/host_header.h"
#include "compiler/report/struct_layout.h"
#include "server/lsp/session.h"
#include "server/views/layout_page.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::lsp {
namespace {

TermId structNamedBy(sema::Program& program, TermId named, TermId type = {}) {
  const DeclId decl = program[named].decl;
  if (!decl || (!program[decl].isVariable() && !program[decl].isType()))
    return {};
  const bool isItself = program[decl].isType() && program[decl].kind != DeclKind::TypeAlias;
  return report::structWithin(program, type ? type : isItself ? named : program.typeOf(named));
}

/// At the offset, or else the one whose field is there.
TermId structAt(const ide::View& view, uint32_t offset) {
  const auto name = view.occurrenceAt(offset);
  if (!name)
    return {};
  const TermId own = structNamedBy(view.program, name->target, name->type);
  const Decl& decl = view.program[name->decl];
  return own || decl.kind != DeclKind::Field
             ? own
             : structNamedBy(view.program, view.program.terms().named(decl.parent, view.program[name->target].args));
}

/// A `cbuffer` has no name that a look-up finds.
TermId structCalled(const ide::View& view, llvm::StringRef name) {
  for (const TermId named : view.program.resolveName(view.module, name))
    if (const TermId found = structNamedBy(view.program, named))
      return found;
  for (const ide::Occurrence& other : view.occurrences(0))
    if (const TermId found = other.declares ? structNamedBy(view.program, other.target) : TermId();
        found && view.program.print(found) == name)
      return found;
  return {};
}

json toJson(const report::StructLayout& layout, const sema::Program& program, Translator& translator) {
  json fields = json::array();
  uint64_t used = 0;
  for (const report::FieldLayout& field : layout.fields) {
    json& entry = fields.emplace_back(json{{"name", field.name},
                                           {"type", field.type},
                                           {"offset", field.bytes.offset},
                                           {"size", field.bytes.size},
                                           {"runs", json::array()}});
    for (const report::Bytes run : field.runs)
      entry["runs"].push_back({run.offset, run.size});
    if (const FileRange place = field.place ? program.rangeOf(field.place) : FileRange(); place.file)
      entry.update({{"uri", translator.uriOf(*place.file)}, {"line", place.file->lineColumn(place.begin).line}});
    used += field.used;
  }
  return {{"rules", report::nameOf(layout.rules)},
          {"title", layout.title},
          {"uses", layout.uses},
          {"size", layout.size},
          {"padding", layout.size - std::min(used, layout.size)},
          {"alignment", layout.alignment},
          {"fields", std::move(fields)},
          {"hostHeader", layout.hostHeader}};
}

} // namespace

json Session::layout(const Question& question) {
  const ide::View& view = question.view;
  const json& name = lookup(question.params, "/type");
  const TermId type = name.is_string() ? structCalled(view, name.get<std::string>()) : structAt(view, question.offset);
  if (!type)
    throw Refusal{rpc::RequestFailed, name.is_string() ? "there is no struct " + name.dump()
                                                       : "there is no struct here, and nothing that holds one"};

  const Target target = workspace->projectOf(view.file.path()).shaderTarget();
  json result{{"type", view.program.print(type)}};
  for (const report::StructLayout& each : orRefuse(report::layOutStruct(view.program, view.module, type, target)))
    result["layouts"].push_back(toJson(each, view.program, translator));
  if (lookup(question.params, "/format") == "html")
    result["html"] = views::layoutPage(result);
  return result;
}

/// Beside the source, in the layout that is asked for, or else the one that the project uses.
json Session::writeHostHeader(const Question& question) {
  const json found = layout(question);
  const json& layouts = found["layouts"];
  const json& rules = lookup(question.params, "/rules");
  const auto chosen = std::find_if(layouts.begin(), layouts.end(),
                                   [&](const json& each) { return rules.is_null() || each["rules"] == rules; });
  if (chosen == layouts.end())
    throw Refusal{rpc::InvalidParams, "'rules' is std430, std140, dx, scalar or c"};

  std::string stem = found["type"];
  llvm::erase_if(stem, std::not_fn(ide::isWordCharacter));
  const std::string path =
      normalPath((llvm::sys::path::parent_path(question.view.file.path()) + "/" + stem + ".hpp").str());
  if (const auto old = DiskFiles().read(path); old && !(*old)->text().starts_with(report::hostHeaderMark))
    throw Refusal{rpc::RequestFailed, "'" + path + "' exists, and patois did not write it"};

  const std::string uri = translator.uriOf(path);
  const json start{{"line", 0}, {"character", 0}};
  const json insertion{{"range", {{"start", start}, {"end", start}}}, {"newText", (*chosen)["hostHeader"]}};
  json edit{{"documentChanges", json::array({{{"kind", "create"}, {"uri", uri}, {"options", {{"overwrite", true}}}},
                                             {{"textDocument", {{"uri", uri}, {"version", nullptr}}},
                                              {"edits", json::array({insertion})}}})}};
  if (question.params.value("apply", false))
    ask("workspace/applyEdit", {{"edit", edit}}, [this, uri](const json&) {
      if (clientHas("/window/showDocument/support"))
        ask("window/showDocument", {{"uri", uri}, {"takeFocus", true}});
    });
  return edit;
}

bool Session::offersHostHeader(const ide::View& view, FileRange selection) const {
  const auto name = view.occurrenceAt(selection.begin);
  return lists(lookup(capabilities, "/workspace/workspaceEdit/resourceOperations"), "create") && name &&
         name->declares && name->place.tree == 0 && view.program[name->decl].kind != DeclKind::Parameter &&
         structNamedBy(view.program, name->target);
}

} // namespace patois::lsp

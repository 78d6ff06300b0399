// The requests that set breakpoints.
#include "server/worker/debug/adapter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace patois::worker {
namespace {

using interpreter::Check;

struct Filter {
  Check check;
  const char* name;
  const char* label;
};

constexpr std::array<Filter, 5> filters{{
    {Check::Bounds, "bounds", "Index out of bounds"},
    {Check::Race, "race", "Race between threads"},
    {Check::NotFinite, "nan", "Origin of a NaN or infinity"},
    {Check::NeverGiven, "uninitialized", "Value that was never given"},
    {Check::Barrier, "barrier", "Barrier that not every thread reaches"},
}};

} // namespace

Adapter::Json Adapter::exceptionFilters() {
  Json all = Json::array();
  for (const Filter& filter : filters)
    all.push_back({{"filter", filter.name}, {"label", filter.label}, {"default", true}});
  return all;
}

Adapter::Json Adapter::setExceptionBreakpoints(const Json& arguments) {
  std::set<uint32_t> checks;
  for (const Json& name : arguments.at("filters")) {
    // NOLINTNEXTLINE(readability-qualified-auto): only some libraries make the iterator a pointer.
    const auto filter = llvm::find_if(filters, [&](const Filter& each) { return name == each.name; });
    if (filter == filters.end())
      throw Refusal{"there is no exception filter " + name.dump()};
    checks.insert(codeOf(filter->check));
  }

  settings.checks = checks;
  return Json::object();
}

Adapter::Json Adapter::setBreakpoints(const Json& arguments, bool ofFunctions) {
  const std::string path = ofFunctions ? "" : normalPath(arguments.at("source").at("path").get<std::string>());
  std::vector<debug::Breakpoint> kept = settings.breakpoints;
  llvm::erase_if(kept, [&](const debug::Breakpoint& each) { return each.path == path; });

  Json described = Json::array();
  for (const Json& asked : arguments.value("breakpoints", Json::array())) {
    const auto textAt = [&](const char* key) {
      return asked.value(key, Json()).is_null() ? "" : asked[key].get<std::string>();
    };
    const auto hitCondition = debug::HitCondition::parse(textAt("hitCondition"));
    if (!hitCondition) {
      described.push_back({{"verified", false}, {"message", "a hit count is N, or N after one of > >= < <= == %"}});
      continue;
    }

    debug::Breakpoint breakpoint{.id = ++lastBreakpoint, .path = path, .condition = textAt("condition")};
    breakpoint.hitCondition = *hitCondition;
    if (ofFunctions)
      breakpoint.function = asked.at("name");
    else
      breakpoint.line = asked.at("line").get<int64_t>() + 1 - firstLine;
    if (!textAt("logMessage").empty())
      breakpoint.logMessage = textAt("logMessage");

    locate(breakpoint);
    described.push_back(describe(breakpoint));
    kept.push_back(std::move(breakpoint));
  }

  settings.breakpoints = std::move(kept);
  return {{"breakpoints", described}};
}

void Adapter::locate(debug::Breakpoint& breakpoint) const {
  if (debugger)
    breakpoint.position = breakpoint.path.empty() ? debugger->lines.statementOf(breakpoint.function)
                                                  : debugger->lines.statementAt(breakpoint.path, breakpoint.line);
}

Adapter::Json Adapter::describe(const debug::Breakpoint& breakpoint) const {
  Json described{{"id", breakpoint.id}, {"verified", breakpoint.position.has_value()}};
  if (breakpoint.position) {
    described.update(describe(*breakpoint.position));
    described.erase("column");
  } else {
    described["reason"] = debugger ? "failed" : "pending";
    described["message"] = debugger ? "this launch has no code there" : "nothing has been launched";
  }
  return described;
}

Adapter::Json Adapter::describe(const debug::Position& position) const {
  if (!position.file)
    return {{"line", 0}, {"column", 0}};

  // The protocol counts columns in UTF-16.
  int64_t column = firstColumn;
  for (const unsigned char byte : position.file->lineText(position.at.line).take_front(position.at.column - 1))
    column += byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;

  const std::string& path = position.file->path();
  return {{"source", {{"name", llvm::sys::path::filename(path).str()}, {"path", path}}},
          {"line", position.at.line - 1 + firstLine},
          {"column", column}};
}

} // namespace patois::worker

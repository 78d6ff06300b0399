// The requests that look at a stopped thread. A frame's id is one more than the index of its scope.
#include "server/worker/debug/adapter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {
namespace {

using interpreter::Scope;

/// For a client that asks for all of a buffer.
constexpr uint64_t mostVariables = 10'000;

bool holdsReals(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Struct)
    return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsReals(types, field.type); });
  if (type.kind == ir::TypeKind::Array)
    return holdsReals(types, type.element);
  return type.kind <= ir::TypeKind::Matrix && isReal(type.scalar);
}

} // namespace

Adapter::Json Adapter::stackTrace(const Json& arguments) {
  const Stopped& state = requireStopped();
  const std::vector<Scope>& all = state.inspector.thread.scopes;

  std::vector<Json> frames;
  for (size_t index = all.size(); index-- > 0;) {
    const Scope& scope = all[index];
    if (!scope.mark)
      continue;

    const bool isTop = index + 1 == all.size();
    const Place place = !isTop               ? all[index + 1].call->place
                        : state.stop.finding ? state.stop.finding->place
                                             : scope.mark->place;
    Json frame = describe(debugger->lines.of(place));
    frame["id"] = index + 1;
    frame["name"] = scope.mark->function + (scope.mark->sweep == ir::Mark::Reverse ? " (reverse sweep)" : "");
    frames.push_back(std::move(frame));
  }

  const size_t levels = arguments.value("levels", size_t{0});
  const auto wanted =
      llvm::ArrayRef(frames).drop_front(std::min(arguments.value("startFrame", size_t{0}), frames.size()));
  return {{"stackFrames", wanted.take_front(levels == 0 ? frames.size() : levels).vec()},
          {"totalFrames", frames.size()}};
}

size_t Adapter::scopeOf(const Json& arguments) {
  const std::vector<Scope>& all = requireStopped().inspector.thread.scopes;
  const size_t id = arguments.value("frameId", all.size());
  if (id == 0 || id > all.size() || !all[id - 1].mark)
    throw Refusal{"there is no frame " + std::to_string(id)};
  return id - 1;
}

Adapter::Node Adapter::nodeOf(const Json& arguments) {
  const size_t reference = arguments.at("variablesReference");
  if (reference == 0 || reference > requireStopped().nodes.size())
    throw Refusal{"there are no variables " + std::to_string(reference)};
  return current->nodes[reference - 1];
}

size_t Adapter::add(const Node& node) {
  current->nodes.push_back(node);
  return current->nodes.size();
}

Adapter::Json Adapter::scopes(const Json& arguments) {
  const size_t index = scopeOf(arguments);
  const std::vector<Scope>& all = current->inspector.thread.scopes;
  const flat::Mark& mark = *all[index].mark;

  Json list = Json::array();
  const auto offer = [&](const char* name, Node::Kind kind) {
    list.push_back({{"name", name}, {"variablesReference", add({kind, index})}, {"expensive", kind == Node::Group}});
  };
  offer("Locals", Node::Locals);
  list[0].update({{"presentationHint", "locals"}, {"line", debugger->lines.startOf(mark) - 1 + firstLine}});
  if (mark.sweep != ir::Mark::Plain)
    offer("Gradients", Node::Gradients);
  if (!current->inspector.globals().empty())
    offer("Globals", Node::Globals);
  if (index + 1 == all.size() && current->inspector.kernel.threadsInGroup() > 1)
    offer("Group", Node::Group);
  return {{"scopes", list}};
}

std::vector<debug::Variable> Adapter::variablesOf(const Node& node, uint64_t start, uint64_t count) {
  debug::Inspector& inspector = current->inspector;
  const Scope& scope = inspector.thread.scopes[node.scope];
  if (node.kind != Node::Parts)
    return node.kind == Node::Locals      ? inspector.localsOf(scope)
           : node.kind == Node::Gradients ? inspector.derivativesOf(scope)
                                          : inspector.globals();

  std::vector<debug::Variable> parts;
  for (uint64_t i = start; i < inspector.countParts(node.whole) && parts.size() < count; ++i)
    parts.push_back(inspector.partOf(node.whole, i));
  return parts;
}

Adapter::Json Adapter::describe(const debug::Variable& variable, size_t scope) {
  const debug::Inspector& inspector = current->inspector;
  const uint64_t parts = inspector.countParts(variable.datum);
  Json described{{"name", variable.name},
                 {"type", variable.type},
                 {"value", inspector.textOf(variable.datum)},
                 {"variablesReference", parts == 0 ? 0 : add({Node::Parts, scope, variable.datum})}};

  if (parts != 0 && inspector.isList(variable.datum))
    described["indexedVariables"] = parts;
  if (!inspector.isSettable(variable.datum))
    described["presentationHint"] = {{"attributes", Json::array({"readOnly"})}};
  return described;
}

Adapter::Json Adapter::groupVariables(const Node& node) {
  const interpreter::Thread& thread = current->inspector.thread;
  Json list = Json::array();
  if (node.kind == Node::Group) {
    for (const auto [column, local] : llvm::enumerate(current->inspector.localsOf(thread.scopes.back())))
      list.push_back({{"name", local.name},
                      {"value", "in each thread"},
                      {"variablesReference", add({.kind = Node::GroupColumn, .column = column})}});
    return list;
  }

  if (current->group.empty())
    current->group = debugger->tabulateGroup(thread);
  for (const debug::GroupRow& row : current->group)
    list.push_back({{"name", interpreter::textOf(row.thread)},
                    {"value", node.column < row.values.size() ? row.values[node.column] : "(does not come here)"},
                    {"variablesReference", 0},
                    {"presentationHint", {{"attributes", Json::array({"readOnly"})}}}});
  return list;
}

Adapter::Json Adapter::variables(const Json& arguments) {
  const Node node = nodeOf(arguments);
  if (node.kind == Node::Group || node.kind == Node::GroupColumn)
    return {{"variables", groupVariables(node)}};

  Json list = Json::array();
  const bool isList = node.kind == Node::Parts && current->inspector.isList(node.whole);
  if (arguments.value("filter", "") == (isList ? "named" : "indexed"))
    return {{"variables", list}};

  const uint64_t count = arguments.value("count", uint64_t{0});
  const uint64_t room = count == 0 ? mostVariables : std::min(count, mostVariables);
  for (const debug::Variable& variable : variablesOf(node, arguments.value("start", uint64_t{0}), room))
    list.push_back(describe(variable, node.scope));

  const Scope& scope = current->inspector.thread.scopes[node.scope];
  if (node.kind == Node::Gradients && scope.mark->sweep == ir::Mark::Forward)
    for (const debug::Variable& local : current->inspector.localsOf(scope))
      if (holdsReals(local.datum.types(), local.datum.held.type))
        list.push_back({{"name", local.name}, {"value", "(not yet)"}, {"variablesReference", 0}});
  return {{"variables", list}};
}

Adapter::Json Adapter::setVariable(const Json& arguments) {
  const Node node = nodeOf(arguments);
  if (node.kind == Node::Group || node.kind == Node::GroupColumn)
    throw Refusal{"select the thread to set its variable"};

  // An element is found by its number, since a buffer may have very many.
  const std::string name = arguments.at("name");
  uint64_t start = 0;
  const bool isElement = !llvm::StringRef(name).trim("[]").getAsInteger(10, start);
  const std::vector<debug::Variable> candidates = variablesOf(node, start, isElement ? 1 : mostVariables);
  const auto target = llvm::find_if(candidates, [&](const debug::Variable& each) { return each.name == name; });
  if (target == candidates.end())
    throw Refusal{"there is no variable '" + name + "'"};

  debug::Inspector& inspector = current->inspector;
  const Scope& scope = inspector.thread.scopes[node.scope];
  if (!inspector.isSettable(target->datum))
    throw Refusal{scope.mark->sweep == ir::Mark::Plain ? "'" + name + "' is never assigned, and cannot be set"
                                                       : "a derivative's variables cannot be set"};

  auto value = expressions->evaluate(inspector, scope, arguments.at("value").get<std::string>(), target->type);
  if (llvm::Error error = value ? debugger->assign(inspector, target->datum, value->datum) : value.takeError())
    throw Refusal{llvm::toString(std::move(error))};
  current->group.clear();
  return describe(*target, node.scope);
}

Adapter::Json Adapter::evaluate(const Json& arguments) {
  const size_t scope = scopeOf(arguments);
  const std::string text = arguments.at("expression");
  if (llvm::StringRef rest = llvm::StringRef(text).trim(); rest.consume_front(":thread")) {
    const Json thread = Json::parse("[" + rest.trim(" ()[]").str() + "]", nullptr, false);
    selectThread(thread.is_discarded() ? Json(rest.trim().str()) : thread);
    return {{"result", "thread " + interpreter::textOf(current->command->thread)}, {"variablesReference", 0}};
  }

  debug::Inspector& inspector = current->inspector;
  auto value = expressions->evaluate(inspector, inspector.thread.scopes[scope], text);
  if (!value)
    throw Refusal{llvm::toString(value.takeError())};

  Json described = describe(*value, scope);
  described["result"] = described["value"];
  described.erase("value");
  described.erase("name");
  return described;
}

Adapter::Json Adapter::exceptionInfo() {
  const std::optional<Diagnostic>& finding = requireStopped().stop.finding;
  if (!finding)
    throw Refusal{"the thread has not stopped at a finding"};

  std::string notes;
  for (const Note& note : finding->notes)
    if (const debug::Position position = debugger->lines.of(note.place); position.file)
      notes += position.file->path() + ":" + std::to_string(position.at.line) + ": " + note.message + "\n";
  return {{"exceptionId", finding->codeText()},
          {"description", finding->message},
          {"breakMode", "always"},
          {"details", {{"message", finding->message}, {"stackTrace", notes}}}};
}

} // namespace patois::worker

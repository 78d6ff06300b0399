// A graph for Graphviz, and a run's timeline for Perfetto.
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace patois::tasks {
namespace {

std::string dotString(llvm::StringRef text) {
  std::string result = "\"";
  for (const char c : text)
    result += c == '"' || c == '\\' ? std::string{'\\', c} : c == '&' ? "&amp;" : std::string{c};
  return result + "\"";
}

std::string namesOf(const State& state, llvm::ArrayRef<uint32_t> items) {
  llvm::SetVector<llvm::StringRef> names;
  for (const uint32_t index : items)
    names.insert(state.items[index].values.name);
  return llvm::join(names, ", ");
}

/// Solid where the later task uses what the earlier wrote, and dashed where it only must not overwrite it too soon.
void printEdge(const State& state, uint32_t from, uint32_t to, llvm::raw_ostream& out) {
  const Uses& earlier = state.tasks[from].uses;
  const Uses& later = state.tasks[to].uses;
  std::vector<uint32_t> shared;
  llvm::copy_if(earlier.writes, std::back_inserter(shared), [&](uint32_t index) {
    return llvm::is_contained(later.reads, index) || llvm::is_contained(later.writes, index);
  });
  const bool isFlow = !shared.empty();
  if (!isFlow)
    llvm::copy_if(earlier.reads, std::back_inserter(shared),
                  [&](uint32_t index) { return llvm::is_contained(later.writes, index); });
  out << "  t" << from << " -> t" << to << " [label=" << dotString(namesOf(state, shared))
      << (isFlow ? "" : ", style=dashed") << "];\n";
}

} // namespace

std::string Graph::dot() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "digraph tasks {\n  fontname=\"sans-serif\"; labeljust=l;\n"
      << "  node [shape=box, fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\", fontsize=11];\n";
  std::vector<size_t> ends;
  auto group = state->groups.begin();
  for (const auto [index, task] : llvm::enumerate(state->tasks)) {
    for (; group != state->groups.end() && group->first == index; ++group) {
      if (group->end == index)
        continue;
      out << "  subgraph cluster" << group - state->groups.begin() << " { label=" << dotString(group->label) << ";\n";
      ends.push_back(group->end);
    }
    out << "  t" << index << " [label=" << dotString(task.name) << (task.kernel ? "" : ", shape=ellipse") << "];\n";
    for (; !ends.empty() && ends.back() == index + 1; ends.pop_back())
      out << "  }\n";
  }
  Dependencies order;
  for (const auto [index, task] : llvm::enumerate(state->tasks))
    for (const uint32_t earlier : order.add(task.uses))
      printEdge(*state, earlier, index, out);
  return text + "}\n";
}

std::string Graph::trace() const {
  using llvm::json::fixUTF8;
  using llvm::json::Object;
  constexpr double microseconds = 1000;
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream out(stream);
  std::map<std::optional<uint64_t>, int64_t> tracks{{std::nullopt, 0}};
  out.objectBegin();
  out.attributeArray("traceEvents", [&] {
    for (const TimedTask& timed : state->timeline) {
      const Task& task = state->tasks[timed.task];
      out.value(Object{{"name", fixUTF8(task.name)},
                       {"ph", "X"},
                       {"pid", 1},
                       {"tid", 1 + tracks.emplace(timed.lane, tracks.size()).first->second},
                       {"ts", microseconds * timed.startMs},
                       {"dur", microseconds * (timed.endMs - timed.startMs)},
                       {"args", Object{{"task", timed.task},
                                       {"reads", fixUTF8(namesOf(*state, task.uses.reads))},
                                       {"writes", fixUTF8(namesOf(*state, task.uses.writes))}}}});
    }
    for (const int64_t track : llvm::make_second_range(tracks))
      out.value(Object{{"name", "thread_name"},
                       {"ph", "M"},
                       {"pid", 1},
                       {"tid", 1 + track},
                       {"args", Object{{"name", track == 0 ? "host" : "lane " + std::to_string(track)}}}});
  });
  out.objectEnd();
  return text + "\n";
}

} // namespace patois::tasks

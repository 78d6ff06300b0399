#include "analysis/capabilities/describe.h"

#include "analysis/capabilities/inference.h"
#include "analysis/language/capabilities.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::capabilities {
namespace {

/// Whether the cases say no more than that it can run in any language that shaders are compiled to.
bool isEveryLanguage(llvm::ArrayRef<std::string> cases) {
  const auto isThere = [&](llvm::StringRef name) { return llvm::is_contained(cases, name); };
  return llvm::all_of(llvm::ArrayRef(languageNames).take_front(static_cast<size_t>(Language::Llvm)), isThere);
}

std::string describe(const CapabilitySet& set, char quote) {
  static const CapabilitySet baseline = evaluateCapabilities("sm_4_0_version");

  llvm::MapVector<StageBits, std::vector<std::string>> byStages;
  for (const CapabilitySet::Case& each : set.cases()) {
    const Features* basic = baseline.featuresIn(each.language, Stage::Compute);
    std::vector<llvm::StringRef> words = namesOf(basic ? each.features & ~*basic : each.features);
    words.insert(words.begin(), nameOf(each.language));
    byStages[each.stages].push_back(llvm::join(words, " + "));
  }

  std::vector<std::string> parts;
  for (const auto& [stages, cases] : byStages) {
    const std::vector<llvm::StringRef> names(cases.begin(), cases.end());
    const std::string targets = isEveryLanguage(cases) ? "" : listNames(names, "or", quote);
    const std::string where = stages == everyStage ? "" : "the " + listNames(namesOf(stages), "or", 0) + " stage";
    if (!targets.empty() || !where.empty())
      parts.push_back(targets + (targets.empty() || where.empty() ? "" : " in ") + where);
  }
  return llvm::join(parts, "; or ");
}

} // namespace

std::string listNames(llvm::ArrayRef<llvm::StringRef> names, llvm::StringRef conjunction, char quote) {
  const std::string mark(quote ? 1 : 0, quote);
  std::string text;
  for (const auto [index, name] : llvm::enumerate(names)) {
    if (index > 0)
      text += index + 1 < names.size() ? ", " : (" " + conjunction + " ").str();
    text += mark + name.str() + mark;
  }
  return text;
}

std::string describe(const CapabilitySet& set) {
  const std::string text = describe(set, '\'');
  return text.empty() ? "'sm_4_0' or its equal" : text;
}

std::string describeNeeds(sema::Program& program, DeclId decl) {
  Inference inference(program);
  const std::string text = describe(inference.of(decl).set, '`');
  return text.empty() ? "" : "Needs " + text + ".";
}

} // namespace patois::capabilities

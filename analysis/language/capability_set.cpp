#include "analysis/language/capability_set.h"

#include "analysis/base/stable_sort.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace patois {
namespace {

using Case = CapabilitySet::Case;

std::vector<Case> inEveryLanguage(StageBits stages) {
  std::vector<Case> cases;
  for (size_t language = 0; language < std::size(languageNames); ++language)
    cases.push_back({static_cast<Language>(language), stages});
  return cases;
}

} // namespace

CapabilitySet::CapabilitySet(std::vector<Case> cases) : free(false) {
  stableSort(cases, {}, [](const Case& each) { return std::pair(each.language, each.stages); });
  for (const Case& each : cases) {
    const auto same = llvm::find_if(
        listed, [&](const Case& kept) { return kept.language == each.language && kept.features == each.features; });
    if (same != listed.end())
      same->stages |= each.stages;
    else if (each.stages != 0)
      listed.push_back(each);
  }
}

CapabilitySet::CapabilitySet(Stage stage) : CapabilitySet(inEveryLanguage(bitOf(stage))) {}

llvm::ArrayRef<Case> CapabilitySet::cases() const {
  static const std::vector<Case> all = inEveryLanguage(everyStage);
  return free ? all : listed;
}

StageBits CapabilitySet::stagesIn(Language language) const {
  StageBits found = 0;
  for (const Case& each : cases())
    if (each.language == language)
      found |= each.stages;
  return found;
}

StageBits CapabilitySet::stages() const {
  StageBits found = 0;
  for (const Case& each : cases())
    found |= each.stages;
  return found;
}

const Features* CapabilitySet::featuresIn(Language language, Stage stage) const {
  for (const Case& each : cases())
    if (each.language == language && (each.stages & bitOf(stage)) != 0)
      return &each.features;
  return nullptr;
}

bool CapabilitySet::implies(const CapabilitySet& other) const {
  return other.free || llvm::all_of(cases(), [&](const Case& own) {
           StageBits covered = 0;
           for (const Case& theirs : other.listed)
             if (theirs.language == own.language && (theirs.features & own.features) == theirs.features)
               covered |= theirs.stages;
           return (own.stages & ~covered) == 0;
         });
}

CapabilitySet operator&(const CapabilitySet& a, const CapabilitySet& b) {
  if (a.free || b.free)
    return a.free ? b : a;

  std::vector<Case> common;
  for (const Case& left : a.listed)
    for (const Case& right : b.listed)
      if (left.language == right.language)
        common.push_back({left.language, left.stages & right.stages, left.features | right.features});
  return CapabilitySet(std::move(common));
}

CapabilitySet operator|(const CapabilitySet& a, const CapabilitySet& b) {
  std::vector<Case> all;
  for (const CapabilitySet& part : {a & b, a.without(b), b.without(a)})
    llvm::append_range(all, part.cases());
  return CapabilitySet(std::move(all));
}

CapabilitySet CapabilitySet::without(const CapabilitySet& other) const {
  std::vector<Case> left = cases();
  for (Case& each : left)
    each.stages &= ~other.stagesIn(each.language);
  return CapabilitySet(std::move(left));
}

CapabilitySet CapabilitySet::refinedBy(const CapabilitySet& other) const {
  CapabilitySet joined = *this & other;
  if (free || other.free)
    return joined;

  std::vector<Case> all = joined.listed;
  for (const Case& each : listed)
    if (!joined.allows(each.language))
      all.push_back(each);
  return CapabilitySet(std::move(all));
}

} // namespace patois

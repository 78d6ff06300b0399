#include "server/worker/gradcheck_report.h"

#include "runtime/data/json_numbers.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;

/// A larger point is found again by its seed.
constexpr size_t mostNumbersShown = 64;

Json toJson(const calls::Claim& claim) {
  Json json = {{"forward", claim.forward ? data::jsonOf(*claim.forward) : Json()},
               {"backward", claim.backward ? data::jsonOf(*claim.backward) : Json()}};
  if (claim.dependsOnSeed)
    json["dependsOnSeed"] = true;
  return json;
}

const char* nameOf(calls::Finding::Kind kind) {
  switch (kind) {
  case calls::Finding::Stopped: return "stopped";
  case calls::Finding::NotFinite: return "not-finite";
  case calls::Finding::Precision: return "precision";
  case calls::Finding::Race: break;
  }
  return "race";
}

} // namespace

Json placeOf(sema::Program& program, Place place) {
  const FileRange range = program.rangeOf(place);
  return {{"file", range.file ? range.file->path() : ""},
          {"line", range.file ? range.file->lineColumn(range.begin).line : 0}};
}

Json pointOf(const calls::Domain& domain, const calls::Numbers& point) {
  Json shown = Json::object();
  for (size_t i = 0; i < point.size() && shown.size() < mostNumbersShown; ++i)
    if (domain.isWorthShowing(i))
      shown[domain.inputName(i)] = data::jsonOf(point[i]);
  return shown;
}

Json findingsOf(sema::Program& program, const calls::Domain& domain, const calls::Verdict& verdict) {
  Json all = Json::array();
  for (const calls::Finding& finding : verdict.findings) {
    Json& entry = all.emplace_back(Json{{"kind", nameOf(finding.kind)},
                                        {"message", finding.message},
                                        {"fails", finding.fails},
                                        {"points", finding.count},
                                        {"point", pointOf(domain, finding.point)}});
    if (finding.place && !program.isInLibrary(finding.place))
      entry.update(placeOf(program, finding.place));
  }
  return all;
}

Json mismatchesOf(const calls::Verdict& verdict, size_t slangc) {
  Json all = Json::array();
  for (const calls::Mismatch& each : verdict.mismatches) {
    Json& row =
        all.emplace_back(Json{{"output", each.output}, {"input", each.input}, {"differences", each.differences}});
    row.update(toJson(each.claims[0]));
    if (slangc < each.claims.size())
      row["slangc"] = toJson(each.claims[slangc]);
  }
  return all;
}

std::vector<Unreached> unreachedOf(llvm::ArrayRef<probe::Site> sites, const calls::Verdict& verdict) {
  // Each instance of a generic function, and each element of a vector's `select`, is a site of its own.
  std::vector<std::pair<Unreached, bool>> merged;
  for (const auto [cell, isReached] : llvm::enumerate(verdict.reached)) {
    const Unreached side{sites[cell / 2], cell % 2 != 0};
    if (!side.site.isReported || !side.site.isPossible.at(cell % 2))
      continue;
    const auto known = llvm::find_if(merged, [&](const auto& other) {
      return other.first.site.place == side.site.place && other.first.site.kind == side.site.kind &&
             other.first.outcome == side.outcome;
    });
    if (known == merged.end())
      merged.emplace_back(side, isReached);
    else
      known->second = known->second || isReached;
  }

  std::vector<Unreached> unreached;
  for (const auto& [side, isReached] : merged)
    if (!isReached)
      unreached.push_back(side);
  return unreached;
}

} // namespace patois::worker

// A verdict as the entry that `gradcheck --format json` prints.
#pragma once

#include "analysis/sema/program.h"
#include "runtime/calls/verdict.h"

#include <nlohmann/json.hpp>

namespace patois::worker {

/// `file` and `line`.
nlohmann::ordered_json placeOf(sema::Program& program, Place place);
/// The inputs that are worth showing, by name.
nlohmann::ordered_json pointOf(const calls::Domain& domain, const calls::Numbers& point);
nlohmann::ordered_json findingsOf(sema::Program& program, const calls::Domain& domain, const calls::Verdict& verdict);
/// With the claims of the first candidate, and under `slangc` those of that one if there is one.
nlohmann::ordered_json mismatchesOf(const calls::Verdict& verdict, size_t slangc);

/// A side of a branch, a case or a custom derivative, to which none of its instances came at any point.
struct Unreached {
  probe::Site site;
  bool outcome = false;
};
std::vector<Unreached> unreachedOf(llvm::ArrayRef<probe::Site> sites, const calls::Verdict& verdict);

} // namespace patois::worker

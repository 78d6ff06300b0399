#include "analysis/types/term.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois {

TermTable::TermTable() { get(TermKind::Error, {}, 0, {}); }

TermId TermTable::get(TermKind kind, DeclId decl, int64_t value, llvm::ArrayRef<TermId> args) {
  constexpr uint64_t multiplier = 0x9E3779B97F4A7C15ULL;
  uint64_t hash = (static_cast<uint64_t>(kind) << 32 | decl.index) * multiplier + static_cast<uint64_t>(value);
  for (const TermId arg : args)
    hash = (hash ^ hash >> 29) * multiplier + arg.index;
  // The two largest keys are the map's own.
  auto& bucket = byHash[hash & INT64_MAX];
  for (const TermId id : bucket) {
    const Term& known = terms[id];
    if (known.kind == kind && known.decl == decl && known.value == value && known.args == args)
      return id;
  }
  Term term{.kind = kind,
            .hasParameters = kind == TermKind::Parameter,
            .hasOpened = kind == TermKind::Opened,
            .hasError = kind == TermKind::Error,
            .decl = decl,
            .value = value,
            .args = args.copy(arena)};
  for (const TermId id : args) {
    const Term& arg = terms[id];
    term.hasParameters |= arg.hasParameters;
    term.hasOpened |= arg.hasOpened;
    term.hasError |= arg.hasError;
    term.depth = std::max(term.depth, static_cast<uint16_t>(arg.depth + 1));
    term.parts = llvm::SaturatingAdd(term.parts, arg.parts);
  }
  return bucket.emplace_back(terms.add(term));
}

bool TermTable::contains(TermId whole, TermId part) const {
  return whole == part || (terms[whole].depth > terms[part].depth &&
                           llvm::any_of(terms[whole].args, [&](TermId arg) { return contains(arg, part); }));
}

} // namespace patois

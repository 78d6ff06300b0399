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
  auto key = static_cast<uint32_t>(hash * multiplier >> 33);
  auto entry = byHash.try_emplace(key);
  for (; !entry.second; entry = byHash.try_emplace(++key & INT32_MAX)) {
    const Term& known = terms[entry.first->second];
    if (known.kind == kind && known.decl == decl && known.value == value && known.args == args)
      return entry.first->second;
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
  return entry.first->second = terms.add(term);
}

bool TermTable::contains(TermId whole, TermId part) const {
  return whole == part || (terms[whole].depth > terms[part].depth &&
                           llvm::any_of(terms[whole].args, [&](TermId arg) { return contains(arg, part); }));
}

} // namespace patois

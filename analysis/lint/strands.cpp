#include "analysis/lint/strands.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace patois::lint {
namespace {

/// Past this many, new strands do not tell fields apart, so that a set stays small.
constexpr size_t mostDetailed = 48;

/// Whether `wide` says all that `narrow` does.
bool covers(const Strand& wide, const Strand& narrow) {
  const auto kindOf = [](const Strand& each) {
    return std::tuple(each.origin, each.state, each.isStepped, each.isBits, each.source, each.loss);
  };
  if (kindOf(wide) != kindOf(narrow))
    return false;
  if (wide.isCopy)
    return narrow.isCopy && wide.from == narrow.from && wide.at == narrow.at;
  return narrow.from.startsWith(wide.from) && narrow.at.startsWith(wide.at);
}

} // namespace

bool Path::startsWith(const Path& prefix) const {
  return prefix.length <= length &&
         std::equal(prefix.fields.begin(), prefix.fields.begin() + prefix.length, fields.begin());
}

bool Strands::add(Strand strand) {
  if (llvm::any_of(all, [&](const Strand& known) { return covers(known, strand); }))
    return false;
  if (all.size() >= mostDetailed) {
    strand.from = strand.at = {};
    strand.isCopy = false;
  }
  all.push_back(strand);
  return true;
}

bool Strands::add(const Strands& others) {
  bool grew = false;
  for (const Strand& strand : others)
    grew |= add(strand);
  return grew;
}

Strands Strands::field(uint32_t index) const {
  return changed([&](Strand& strand) {
    if (Path& at = strand.at; at.length != 0) {
      const uint32_t first = at.fields[0];
      at = {static_cast<uint8_t>(at.length - 1), {at.fields[1], at.fields[2], 0}};
      return first == index;
    }
    strand.isCopy &= strand.from.length < Path::longest;
    if (strand.isCopy)
      strand.from.fields.at(strand.from.length++) = index;
    return true;
  });
}

Strands Strands::asField(uint32_t index) const {
  return changed([&](Strand& strand) {
    const Path at = strand.at;
    strand.isCopy &= at.length < Path::longest;
    strand.at = {std::min<uint8_t>(at.length + 1, Path::longest), {index, at.fields[0], at.fields[1]}};
    return true;
  });
}

Strands Strands::blended() const {
  return changed([](Strand& strand) {
    strand.at = {};
    strand.isCopy = false;
    return true;
  });
}

Strands Strands::without(const Path& part) const {
  return changed([&](const Strand& strand) { return !strand.at.startsWith(part); });
}

bool Strands::has(Strand::State state) const {
  return llvm::any_of(all, [&](const Strand& strand) { return strand.state == state; });
}

} // namespace patois::lint

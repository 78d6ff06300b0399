#include "analysis/language/spirv_grammar.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::spirv {

namespace {

using Visit = llvm::function_ref<void(llvm::StringRef, llvm::ArrayRef<uint32_t>)>;

void visitKinds(llvm::StringRef kinds, llvm::ArrayRef<uint32_t>& words, Visit visit);

void visitOne(llvm::StringRef kind, llvm::ArrayRef<uint32_t>& words, Visit visit) {
  if (kind.starts_with("Pair"))
    return visitKinds(kind == "PairIdRefIdRef"            ? "IdRef IdRef"
                      : kind == "PairLiteralIntegerIdRef" ? "LiteralInteger IdRef"
                                                          : "IdRef LiteralInteger",
                      words, visit);
  size_t count = kind == "LiteralContextDependentNumber" ? words.size() : 1;
  while (kind == "LiteralString" && count < words.size() && words[count - 1] >> 24 != 0)
    ++count;
  const uint32_t first = words[0];
  visit(kind, words.take_front(count));
  words = words.drop_front(count);
  if (kind == "LiteralSpecConstantOpInteger")
    visitKinds("IdRef*", words, visit);
  else if (const Kind* known = kind.starts_with("Id") ? nullptr : findKind(kind))
    forEachEnumerant(*known, first, [&](const Entry& entry) { visitKinds(entry.operands, words, visit); });
}

void visitKinds(llvm::StringRef kinds, llvm::ArrayRef<uint32_t>& words, Visit visit) {
  while (!kinds.empty() && !words.empty()) {
    const auto [kind, rest] = kinds.split(' ');
    visitOne(kind.rtrim("?*"), words, visit);
    if (!kind.ends_with("*"))
      kinds = rest;
  }
}

} // namespace

const Entry* Kind::find(uint32_t value) const {
  const Entry* found = llvm::partition_point(entries, [&](const Entry& entry) { return entry.value < value; });
  return found != entries.end() && found->value == value ? found : nullptr;
}

const Entry* Kind::find(llvm::StringRef wanted) const {
  const Entry* found = llvm::find_if(entries, [&](const Entry& entry) { return entry.name == wanted; });
  return found == entries.end() ? nullptr : found;
}

const Kind* findKind(llvm::StringRef name) {
  const Kind* found = llvm::partition_point(allKinds(), [&](const Kind& kind) { return kind.name < name; });
  return found != allKinds().end() && found->name == name ? found : nullptr;
}

void forEachOperand(const Entry& opcode, llvm::ArrayRef<uint32_t> words, Visit visit) {
  visitKinds(opcode.operands, words, visit);
  visitKinds("LiteralInteger*", words, visit);
}

void forEachEnumerant(const Kind& kind, uint32_t word, llvm::function_ref<void(const Entry&)> visit) {
  if (!kind.isMask || word == 0) {
    if (const Entry* entry = kind.find(word))
      visit(*entry);
    return;
  }
  for (uint32_t rest = word; rest != 0; rest &= rest - 1)
    if (const Entry* entry = kind.find(rest & -rest))
      visit(*entry);
}

} // namespace patois::spirv

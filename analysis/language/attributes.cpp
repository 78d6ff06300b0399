#include "analysis/language/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace patois {
namespace {

using namespace sites;

constexpr AttributeInfo attributes[] = {
#define ATTRIBUTE(name, ...) {Attr::name, #name, __VA_ARGS__},
#include "analysis/language/attributes.def"
#undef ATTRIBUTE
};

static_assert(std::ranges::all_of(attributes,
                                  [](const AttributeInfo& row) { return row.support.size() == allTargets.size(); }),
              "each attribute must say what each target does with it");

/// "A, B and C".
std::string titlesWith(const AttributeInfo& row, Support support) {
  llvm::SmallVector<llvm::StringRef> titles;
  for (const Target target : allTargets)
    if (row.supportIn(target) == support)
      titles.push_back(infoOf(target).title);
  if (titles.size() == allTargets.size())
    return "every target";
  const std::string last = titles.empty() ? "" : titles.pop_back_val().str();
  return titles.empty() ? last : llvm::join(titles, ", ") + " and " + last;
}

} // namespace

std::string Spelling::text() const {
  switch (form) {
  case AttributeForm::Brackets:
    return word.starts_with("vk_") ? "[vk::" + word.substr(3).str() + "]" : "[" + word.str() + "]";
  case AttributeForm::Layout: return "layout(" + word.str() + ")";
  case AttributeForm::Colon: return ": " + word.str();
  case AttributeForm::Modifier: break;
  }
  return word.str();
}

llvm::SmallVector<Spelling, 4> AttributeInfo::spellings() const {
  llvm::SmallVector<Spelling, 4> all;
  for (const llvm::StringRef word : llvm::split(words, ' ')) {
    const AttributeForm form = word.starts_with("[")   ? AttributeForm::Brackets
                               : word.starts_with("(") ? AttributeForm::Layout
                               : word.starts_with(":") ? AttributeForm::Colon
                                                       : AttributeForm::Modifier;
    if (!word.empty())
      all.push_back({form, word.trim("[]():")});
  }
  return all;
}

std::string AttributeInfo::describeSupport() const {
  const std::string dropping = titlesWith(*this, Support::Hint);
  const std::string refusing = titlesWith(*this, Support::Refused);
  const std::string dropped = dropping.empty() ? "" : "It is a hint that is dropped for " + dropping + ".";
  const std::string refused = refusing.empty() ? "" : "It is refused for " + refusing + ".";
  return dropped + (dropped.empty() || refused.empty() ? "" : " ") + refused;
}

llvm::ArrayRef<AttributeInfo> allAttributes() { return attributes; }

Attr findAttribute(AttributeForm form, llvm::StringRef word) {
  using ByForm = std::array<Attr, 4>;
  static const llvm::StringMap<ByForm> byWord = [] {
    llvm::StringMap<ByForm> map;
    for (const AttributeInfo& row : attributes)
      for (const Spelling& spelling : row.spellings())
        map[spelling.word][static_cast<size_t>(spelling.form)] = row.attribute;
    return map;
  }();
  return byWord.lookup(word)[static_cast<size_t>(form)];
}

} // namespace patois

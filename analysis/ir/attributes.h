// What a declaration says to a shader's host or to the next stage: its attributes, modifiers and semantics.
#pragma once

#include "analysis/base/name.h"
#include "analysis/base/place.h"
#include "analysis/language/attributes.h"

#include <variant>
#include <vector>

namespace patois::ir {

/// A semantic has itself, in upper case, as its one word.
struct Attribute {
  Attr kind = Attr::Unknown;
  /// The arguments that are integer constants.
  llvm::SmallVector<int64_t, 2> numbers;
  /// Those that are strings or other names: `register(t0, space1)` has two.
  llvm::SmallVector<Name, 2> words;
  Place place;
};

/// One that a struct of the user's declares. Only the reflection reads it.
struct UserAttribute {
  Name name;
  /// An argument that is no constant is the `monostate`.
  std::vector<std::variant<std::monostate, int64_t, double, Name>> arguments;
};

struct Attributes {
  std::vector<Attribute> all;
  /// Of the declaration.
  Place place;
  std::vector<UserAttribute> users;

  const Attribute* find(Attr kind) const {
    for (const Attribute& attribute : all)
      if (attribute.kind == kind)
        return &attribute;
    return nullptr;
  }
  bool has(Attr kind) const { return find(kind) != nullptr; }
  std::optional<uint32_t> number(Attr kind, size_t index = 0) const {
    const Attribute* found = find(kind);
    return found && index < found->numbers.size() ? std::optional<uint32_t>(found->numbers[index]) : std::nullopt;
  }
  /// Empty when there is none.
  llvm::StringRef word(Attr kind, size_t index = 0) const {
    const Attribute* found = find(kind);
    return found && index < found->words.size() ? found->words[index].text() : "";
  }
  /// That of the attribute, or else of the declaration.
  Place placeOf(Attr kind) const { return has(kind) && find(kind)->place ? find(kind)->place : place; }
};

} // namespace patois::ir

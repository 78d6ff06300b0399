// What a declaration says to a shader's host or to the next stage: its attributes, modifiers and semantics.
#pragma once

#include "analysis/base/name.h"
#include "analysis/base/place.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace patois::ir {

/// `[vk::binding(1, 2)]` is named `vk_binding`, and so is GLSL's `layout(binding = 1, set = 2)`. A semantic is named
/// `semantic`, with itself in upper case as its one word.
struct Attribute {
  Name name;
  /// The arguments that are integer constants.
  llvm::SmallVector<int64_t, 2> numbers;
  /// Those that are strings or other names: `register(t0, space1)` has two.
  llvm::SmallVector<Name, 2> words;
};

struct Attributes {
  std::vector<Attribute> all;
  /// Of the declaration.
  Place place;

  const Attribute* find(llvm::StringRef name) const {
    for (const Attribute& attribute : all)
      if (attribute.name == name)
        return &attribute;
    return nullptr;
  }
  bool has(llvm::StringRef name) const { return find(name) != nullptr; }
  std::optional<uint32_t> number(llvm::StringRef name, size_t index = 0) const {
    const Attribute* found = find(name);
    return found && index < found->numbers.size() ? std::optional<uint32_t>(found->numbers[index]) : std::nullopt;
  }
  /// Empty when there is none.
  llvm::StringRef word(llvm::StringRef name, size_t index = 0) const {
    const Attribute* found = find(name);
    return found && index < found->words.size() ? found->words[index].text() : "";
  }
};

} // namespace patois::ir

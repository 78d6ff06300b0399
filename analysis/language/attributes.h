// The attributes, modifiers and layout qualifiers of attributes.def, as an enum and a look-up.
#pragma once

#include "analysis/language/targets.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <string>

namespace patois {

enum class Attr : uint8_t {
  /// A user's attribute, or a word that means nothing.
  Unknown,
#define ATTRIBUTE(name, ...) name,
#include "analysis/language/attributes.def"
#undef ATTRIBUTE
};

/// How one is written: `[word]`, `word`, `layout(word)` or `: word(...)`.
enum class AttributeForm : uint8_t { Brackets, Modifier, Layout, Colon };

/// What an attribute may stand on.
namespace sites {
enum : uint32_t {
  Module = 1 << 0,
  Import = 1 << 1,
  Struct = 1 << 2,
  Interface = 1 << 3,
  Enum = 1 << 4,
  Extension = 1 << 5,
  Function = 1 << 6,
  Constructor = 1 << 7,
  Accessor = 1 << 8,
  /// A property or a subscript.
  Storage = 1 << 9,
  Global = 1 << 10,
  Field = 1 << 11,
  Parameter = 1 << 12,
  Local = 1 << 13,
  /// A `cbuffer`, or a block of GLSL.
  Block = 1 << 14,
  OtherDeclaration = 1 << 15,
  Loop = 1 << 16,
  If = 1 << 17,
  Switch = 1 << 18,
  OtherStatement = 1 << 19,

  Type = Struct | Interface | Enum,
  Callable = Function | Constructor | Accessor | Storage,
  /// What the host or another stage can give a value.
  Shared = Global | Field | Parameter | Block,
  Variable = Shared | Local,
  Declaration = Loop - 1,
};
} // namespace sites

enum class Support : char {
  Honoured = 'y',
  /// It cannot change what the program computes on that target, so it is dropped.
  Hint = 'h',
  /// An error at its line, when the code that has it is compiled.
  Refused = '-',
};

struct Spelling {
  AttributeForm form;
  llvm::StringRef word;

  /// As a user writes it: `[vk::binding]`, `layout(binding)`.
  std::string text() const;
};

struct AttributeInfo {
  Attr attribute;
  /// Its name in `Attr`.
  llvm::StringLiteral name;
  llvm::StringLiteral words;
  /// As those of a Slang function.
  llvm::StringLiteral parameters;
  uint32_t sites;
  /// A `Support` for each `Target`.
  llvm::StringLiteral support;
  /// Empty for what only the standard library uses.
  llvm::StringLiteral meaning;

  llvm::SmallVector<Spelling, 4> spellings() const;
  Support supportIn(Target target) const { return static_cast<Support>(support[static_cast<size_t>(target)]); }
  /// A sentence on the targets that drop or refuse it; empty when all honour it.
  std::string describeSupport() const;
};

/// Without `Unknown`.
llvm::ArrayRef<AttributeInfo> allAttributes();
inline const AttributeInfo& infoOf(Attr attribute) { return allAttributes()[static_cast<size_t>(attribute) - 1]; }
/// `::` is written as `_`.
Attr findAttribute(AttributeForm form, llvm::StringRef word);

} // namespace patois

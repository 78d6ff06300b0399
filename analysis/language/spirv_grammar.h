// SPIR-V's opcodes and enumerants by name and number, with their operands and what they need. The tables are generated
// from the Khronos grammar.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace patois::spirv {

struct Entry {
  llvm::StringLiteral name;
  uint32_t value;
  /// Their kinds, between spaces. One that ends in `?` is optional, and one in `*` repeats.
  llvm::StringLiteral operands;
  /// Any one will do, and the first is preferred. Those of a capability are the ones that it implies.
  llvm::StringLiteral capabilities;
  /// Needed before SPIR-V 1.`minorVersion`.
  llvm::StringLiteral extension;
  uint8_t minorVersion;
};

/// `Op` has the instructions, and `Glsl` those of GLSL.std.450.
struct Kind {
  llvm::StringLiteral name;
  bool isMask;
  llvm::ArrayRef<Entry> entries;

  const Entry* find(uint32_t value) const;
  const Entry* find(llvm::StringRef wanted) const;
};

llvm::ArrayRef<Kind> allKinds();
/// Null for a kind that is an id or a literal.
const Kind* findKind(llvm::StringRef name);

/// Gives each operand of an instruction (without its first word) with its kind; a string or a number of any width is
/// one operand. Words that the grammar does not expect are `LiteralInteger`s.
void forEachOperand(const Entry& opcode, llvm::ArrayRef<uint32_t> words,
                    llvm::function_ref<void(llvm::StringRef kind, llvm::ArrayRef<uint32_t>)> visit);
/// The enumerants in one word: a mask has one for each bit.
void forEachEnumerant(const Kind& kind, uint32_t word, llvm::function_ref<void(const Entry&)> visit);

} // namespace patois::spirv

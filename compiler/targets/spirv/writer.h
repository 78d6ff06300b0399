// Collects the sections of a SPIR-V module, and works out the capabilities and extensions that its instructions need.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <spirv/unified1/spirv.hpp>

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace patois::spirv {

using Word = uint32_t;
using Words = llvm::SmallVector<Word, 8>;

/// In the module's order.
enum Section : uint8_t { Imports, EntryPoints, Modes, Strings, Names, Annotations, Globals, Functions, SectionCount };

void appendString(Words& words, llvm::StringRef text);
void appendInstruction(std::vector<Word>& section, Word opcode, llvm::ArrayRef<Word> operands);

class Writer {
public:
  explicit Writer(unsigned minorVersion) : minorVersion(minorVersion) {}

  Word newId() { return bound++; }
  void add(Section section, Word opcode, llvm::ArrayRef<Word> operands) {
    appendInstruction(sections[section], opcode, operands);
  }
  /// Each adds its instruction unless an equal one is there.
  Word type(Word opcode, llvm::ArrayRef<Word> operands = {});
  Word constant(Word opcode, Word type, llvm::ArrayRef<Word> operands = {});
  Word string(llvm::StringRef text);
  Word import(llvm::StringRef set);
  void addOnce(Section section, Word opcode, llvm::ArrayRef<Word> operands);

  void decorate(Word id, spv::Decoration decoration, llvm::ArrayRef<Word> operands = {});
  void name(Word id, llvm::StringRef text);
  /// For what the grammar cannot tell, such as the width of a type.
  void require(Word capability) { capabilities.insert(capability); }
  void requireExtension(llvm::StringRef name) { extensions.insert(name.str()); }

  std::vector<Word> finish();

  const unsigned minorVersion;
  std::array<std::vector<Word>, SectionCount> sections;

private:
  Word intern(Section section, Word opcode, Word type, llvm::ArrayRef<Word> operands);
  void inferRequirements();

  Word bound = 1;
  std::map<Words, Word> interned;
  std::set<Word> capabilities;
  std::set<std::string> extensions;
};

} // namespace patois::spirv

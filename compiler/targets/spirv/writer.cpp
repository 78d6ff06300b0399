#include "compiler/targets/spirv/writer.h"

#include "analysis/language/spirv_grammar.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::spirv {

void appendString(Words& words, llvm::StringRef text) {
  const size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  for (const auto [index, letter] : llvm::enumerate(text.bytes()))
    words[start + index / 4] |= Word(letter) << (8 * (index % 4));
}

void appendInstruction(std::vector<Word>& section, Word opcode, llvm::ArrayRef<Word> operands) {
  section.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
  section.insert(section.end(), operands.begin(), operands.end());
}

Word Writer::intern(Section section, Word opcode, Word type, llvm::ArrayRef<Word> operands) {
  Words words = {opcode, type};
  words.append(operands.begin(), operands.end());
  Word& id = interned[words];
  if (id != 0)
    return id;
  words[0] = type;
  words[1] = id = newId();
  add(section, opcode, llvm::ArrayRef(words).drop_front(type == 0 ? 1 : 0));
  return id;
}

Word Writer::type(Word opcode, llvm::ArrayRef<Word> operands) { return intern(Globals, opcode, 0, operands); }
Word Writer::constant(Word opcode, Word type, llvm::ArrayRef<Word> operands) {
  return intern(Globals, opcode, type, operands);
}

Word Writer::string(llvm::StringRef text) {
  Words words;
  appendString(words, text);
  return intern(Strings, spv::OpString, 0, words);
}

Word Writer::import(llvm::StringRef set) {
  if (set.starts_with("NonSemantic.") && minorVersion < 6)
    requireExtension("SPV_KHR_non_semantic_info");
  Words words;
  appendString(words, set);
  return intern(Imports, spv::OpExtInstImport, 0, words);
}

void Writer::addOnce(Section section, Word opcode, llvm::ArrayRef<Word> operands) {
  Words key = {opcode};
  key.append(operands.begin(), operands.end());
  if (interned.try_emplace(key, 0).second)
    add(section, opcode, operands);
}

void Writer::decorate(Word id, spv::Decoration decoration, llvm::ArrayRef<Word> operands) {
  Words words = {id, decoration};
  words.append(operands.begin(), operands.end());
  addOnce(Annotations, spv::OpDecorate, words);
}

void Writer::name(Word id, llvm::StringRef text) {
  constexpr size_t longest = 1000;
  if (text.empty())
    return;
  Words words = {id};
  appendString(words, text.take_front(longest));
  add(Names, spv::OpName, words);
}

void Writer::inferRequirements() {
  const Kind& opcodes = *findKind("Op");
  const Kind& known = *findKind("Capability");
  llvm::SetVector<const Entry*> used;
  for (const std::vector<Word>& section : sections)
    for (size_t at = 0; at < section.size(); at += section[at] >> spv::WordCountShift) {
      const Entry* opcode = opcodes.find(section[at] & spv::OpCodeMask);
      if (!opcode)
        continue;
      used.insert(opcode);
      forEachOperand(*opcode, llvm::ArrayRef(section).slice(at + 1, (section[at] >> spv::WordCountShift) - 1),
                     [&](llvm::StringRef name, llvm::ArrayRef<Word> words) {
                       if (const Kind* kind = name.starts_with("Id") ? nullptr : findKind(name))
                         forEachEnumerant(*kind, words[0], [&](const Entry& entry) { used.insert(&entry); });
                     });
    }

  std::set<Word> implied;
  const std::function<void(const Entry*)> imply = [&](const Entry* capability) {
    if (!capability || !implied.insert(capability->value).second)
      return;
    if (capability->minorVersion > minorVersion && !capability->extension.empty())
      requireExtension(capability->extension);
    for (const llvm::StringRef name : llvm::split(capability->capabilities, ' '))
      imply(known.find(name));
  };
  for (const Word capability : capabilities)
    imply(known.find(capability));
  for (const Entry* entry : used) {
    if (entry->capabilities.empty() && entry->minorVersion > minorVersion && !entry->extension.empty())
      requireExtension(entry->extension);
    const auto choices = llvm::split(entry->capabilities, ' ');
    if (entry->capabilities.empty() ||
        llvm::any_of(choices, [&](llvm::StringRef name) { return implied.contains(known.find(name)->value); }))
      continue;
    const Entry* capability = known.find(*choices.begin());
    require(capability->value);
    imply(capability);
  }
}

std::vector<Word> Writer::finish() {
  require(spv::CapabilityShader);
  inferRequirements();
  const bool hasVulkanModel = capabilities.contains(spv::CapabilityVulkanMemoryModel);
  if (hasVulkanModel)
    require(spv::CapabilityVulkanMemoryModelDeviceScope);
  std::vector<Word> words = {spv::MagicNumber, 0x10000 | minorVersion << 8, 0, bound, 0};
  for (const Word capability : capabilities)
    appendInstruction(words, spv::OpCapability, capability);
  for (const std::string& extension : extensions) {
    Words name;
    appendString(name, extension);
    appendInstruction(words, spv::OpExtension, name);
  }
  for (const std::vector<Word>& section : sections) {
    if (&section == &sections[EntryPoints])
      appendInstruction(words, spv::OpMemoryModel,
                        {capabilities.contains(spv::CapabilityPhysicalStorageBufferAddresses)
                             ? spv::AddressingModelPhysicalStorageBuffer64
                             : spv::AddressingModelLogical,
                         hasVulkanModel ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
    if (&section == &sections[EntryPoints] && capabilities.contains(spv::CapabilityBindlessTextureNV))
      appendInstruction(words, spv::OpSamplerImageAddressingModeNV, 64);
    llvm::append_range(words, section);
  }
  return words;
}

} // namespace patois::spirv

#include "runtime/devices/vulkan/modules.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.hpp>

#include <map>

namespace patois::devices::vulkan {
namespace {

using Words = llvm::ArrayRef<uint32_t>;

constexpr size_t headerWords = 5;

bool isPushedVariable(uint32_t opcode, Words operands) {
  return opcode == spv::OpVariable && operands.size() > 2 && operands[2] == spv::StorageClassPushConstant;
}

void append(std::vector<uint32_t>& words, uint32_t opcode, Words operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
  llvm::append_range(words, operands);
}

} // namespace

void forEachInstruction(Words words, llvm::function_ref<void(uint32_t, Words)> visit) {
  for (words = words.drop_front(std::min(headerWords, words.size())); !words.empty();) {
    const size_t length = std::clamp<size_t>(words[0] >> spv::WordCountShift, 1, words.size());
    visit(words[0] & spv::OpCodeMask, words.slice(1, length - 1));
    words = words.drop_front(length);
  }
}

std::string stringOf(Words operands) {
  const llvm::StringRef padded(reinterpret_cast<const char*>(operands.data()), sizeof(uint32_t) * operands.size());
  return padded.split('\0').first.str();
}

std::set<std::pair<uint32_t, uint32_t>> descriptorsOf(Words words) {
  std::map<uint32_t, std::pair<uint32_t, uint32_t>> byVariable;
  forEachInstruction(words, [&](uint32_t opcode, Words operands) {
    if (opcode == spv::OpDecorate && operands.size() > 2 && operands[1] == spv::DecorationDescriptorSet)
      byVariable[operands[0]].first = operands[2];
    if (opcode == spv::OpDecorate && operands.size() > 2 && operands[1] == spv::DecorationBinding)
      byVariable[operands[0]].second = operands[2];
  });
  const auto slots = llvm::make_second_range(byVariable);
  return {slots.begin(), slots.end()};
}

std::string pushedBlockName(Words words, llvm::StringRef entry) {
  Words interface;
  std::map<uint32_t, std::string> names;
  std::string found;
  forEachInstruction(words, [&](uint32_t opcode, Words operands) {
    if (opcode == spv::OpEntryPoint && operands.size() > 2 && stringOf(operands.drop_front(2)) == entry)
      interface = operands.drop_front(std::min(operands.size(), 3 + entry.size() / sizeof(uint32_t)));
    else if (opcode == spv::OpName && !operands.empty())
      names[operands[0]] = stringOf(operands.drop_front());
    else if (isPushedVariable(opcode, operands) && llvm::is_contained(interface, operands[1]))
      found = names[operands[1]];
  });
  return found;
}

std::vector<uint32_t> withPushedBuffer(Words words, uint32_t binding) {
  std::vector<uint32_t> undecorated;
  forEachInstruction(words, [&](uint32_t opcode, Words operands) {
    if (isPushedVariable(opcode, operands))
      undecorated.push_back(operands[1]);
  });

  std::vector<uint32_t> changed = words.take_front(headerWords).vec();
  forEachInstruction(words, [&](uint32_t opcode, Words operands) {
    if (opcode == spv::OpDecorate)
      for (const uint32_t variable : std::exchange(undecorated, {})) {
        append(changed, spv::OpDecorate, {variable, spv::DecorationDescriptorSet, 0});
        append(changed, spv::OpDecorate, {variable, spv::DecorationBinding, binding});
        append(changed, spv::OpDecorate, {variable, spv::DecorationNonWritable});
      }

    const size_t first = changed.size() + 1;
    append(changed, opcode, operands);
    if (isPushedVariable(opcode, operands))
      changed[first + 2] = spv::StorageClassStorageBuffer;
    if (opcode == spv::OpTypePointer && operands.size() > 1 && operands[1] == spv::StorageClassPushConstant)
      changed[first + 1] = spv::StorageClassStorageBuffer;
  });
  return changed;
}

} // namespace patois::devices::vulkan

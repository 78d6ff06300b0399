#include "compiler/targets/text/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::text {

namespace {

/// `Layer.eval<float3>` becomes `Layer_eval_float3`.
std::string identifierFor(llvm::StringRef wish) {
  constexpr size_t longest = 60;
  std::string name;
  for (const char letter : wish.take_front(longest))
    if (llvm::isAlnum(letter))
      name += letter;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  if (name.ends_with('_'))
    name.pop_back();
  return name.empty() || llvm::isDigit(name[0]) ? "t" + name : name;
}

std::string firstFree(llvm::StringRef wish, unsigned& number, llvm::function_ref<bool(const std::string&)> isTaken) {
  const std::string stem = identifierFor(wish);
  std::string name = stem;
  while (isTaken(name))
    name = stem + (wish.empty() ? "" : "_") + std::to_string(++number);
  return name;
}

} // namespace

Names::Names(llvm::StringRef words) {
  for (const llvm::StringRef word : llvm::split(words, ' '))
    reserved.insert(word);
}

std::string Names::global(llvm::StringRef wish) {
  unsigned number = 0;
  const std::string name = firstFree(wish, number, [&](const std::string& each) {
    return reserved.contains(each) || globals.contains(each) || everLocal.contains(each);
  });
  globals.insert(name);
  return name;
}

std::string Names::local(llvm::StringRef wish) {
  const std::string name = firstFree(wish, numbers[wish], [&](const std::string& each) {
    return reserved.contains(each) || globals.contains(each) || locals.contains(each);
  });
  locals.insert(name);
  everLocal.insert(name);
  return name;
}

void Names::startFunction() {
  locals.clear();
  numbers.clear();
}

std::string Names::field(llvm::StringRef wish, llvm::ArrayRef<std::string> siblings) const {
  unsigned number = 0;
  return firstFree(wish, number, [&](const std::string& each) {
    return reserved.contains(each) || llvm::is_contained(siblings, each);
  });
}

} // namespace patois::text

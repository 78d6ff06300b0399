#include "analysis/base/trailing_commas.h"

#include <llvm/ADT/StringExtras.h>

namespace patois {
namespace {

/// Of the string, comment or single character that starts the text.
size_t lengthOfToken(llvm::StringRef text) {
  if (text.starts_with("//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*"))
    return std::min(text.find("*/", 2), text.size() - 2) + 2;

  size_t length = 1;
  while (text.front() == '"' && length < text.size() && text[length] != '"')
    length += text[length] == '\\' ? 2 : 1;
  return text.front() == '"' ? length + 1 : length;
}

} // namespace

std::string withoutTrailingCommas(llvm::StringRef json) {
  std::string result = json.str();
  // The last two tokens that are neither spaces nor comments.
  size_t last = 0;
  size_t beforeLast = 0;
  for (size_t at = 0; at < json.size(); at += lengthOfToken(json.drop_front(at))) {
    if (llvm::isSpace(json[at]) || json[at] == '/')
      continue;
    const bool followsValue = !llvm::StringRef("[{,").contains(json[beforeLast]);
    if ((json[at] == ']' || json[at] == '}') && json[last] == ',' && followsValue)
      result[last] = ' ';
    beforeLast = std::exchange(last, at);
  }
  return result;
}

} // namespace patois

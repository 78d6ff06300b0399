#include "analysis/base/source.h"

#include <algorithm>

namespace patois {

SourceFile::SourceFile(std::string path, std::string text)
    : filePath(std::move(path)), contents(std::move(text)), lineStarts{0} {
  for (size_t i = 0; i < contents.size(); ++i)
    if (contents[i] == '\n' || (contents[i] == '\r' && contents[i + 1] != '\n'))
      lineStarts.push_back(static_cast<uint32_t>(i + 1));
}

LineColumn SourceFile::lineColumn(uint32_t offset) const {
  const auto next = std::upper_bound(lineStarts.begin(), lineStarts.end(), offset);
  return {static_cast<uint32_t>(next - lineStarts.begin()), offset - next[-1] + 1};
}

llvm::StringRef SourceFile::lineText(uint32_t line) const {
  return text().slice(lineStart(line), line < lineCount() ? lineStart(line + 1) : contents.size()).rtrim("\r\n");
}

} // namespace patois

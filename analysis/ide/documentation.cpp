// Finds the comment that documents a declaration.
#include "analysis/ide/relations.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

Text withoutMarkers(Text line) {
  line = line.trim();
  line.consume_back("*/");
  line = line.ltrim("/*!");
  line.consume_front("<");
  line.consume_front(" ");
  return line.rtrim();
}

/// Bottom line first.
std::vector<Text> commentAbove(const SourceFile& file, uint32_t line) {
  std::vector<Text> lines;
  for (bool inBlock = false; --line > 0;) {
    const Text text = file.lineText(line).trim();
    inBlock |= text.ends_with("*/");
    const bool opensBlock = text.contains("/*") && inBlock;
    if (inBlock ? opensBlock && !text.starts_with("/*") : !text.starts_with("//"))
      break;
    // `//TEST` lines are for a test runner, and rules of dashes are decoration.
    if (!text.starts_with("//TEST") && !withoutMarkers(text).contains("-----"))
      lines.push_back(withoutMarkers(text));
    if (opensBlock)
      break;
  }
  return lines;
}

} // namespace

std::string documentationOf(FileRange declaration) {
  if (!declaration.file)
    return "";
  const SourceFile& file = *declaration.file;
  const Text after =
      file.text().drop_front(declaration.end).take_until([](char c) { return c == '\n'; }).ltrim(" \t;,");
  if (after.starts_with("//"))
    return withoutMarkers(after).str();
  const auto [line, column] = file.lineColumn(declaration.begin);
  if (!file.lineText(line).take_front(column - 1).trim().empty())
    return "";
  return Text(llvm::join(llvm::reverse(commentAbove(file, line)), "\n")).trim().str();
}

std::string documentationOf(const sema::Program& program, DeclId decl) {
  const Decl& declared = program[decl];
  if (declared.has(Trait::Synthesized) || declared.kind == DeclKind::Namespace)
    return "";
  return documentationOf(extentOf(program, declared.place));
}

} // namespace patois::ide

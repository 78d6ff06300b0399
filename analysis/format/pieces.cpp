#include "analysis/format/pieces.h"

#include "analysis/preprocess/lexer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::format {
namespace {

using llvm::StringRef;
using syntax::Kind;

/// The comments in the text between two tokens.
void addComments(StringRef text, uint32_t begin, uint32_t end, std::vector<Piece>& pieces) {
  for (StringRef gap = text.slice(begin, end); !(gap = gap.ltrim()).empty();) {
    size_t length = gap.starts_with("/*") ? std::min(gap.find("*/", 2), gap.size()) + 2 : gap.find_first_of("\r\n");
    while (!gap.starts_with("/*") && length < gap.size() && gap[length - 1] == '\\')
      length = gap.find_first_of("\r\n", length + (gap.substr(length).starts_with("\r\n") ? 2 : 1));
    // Whatever is not a comment is a line continuation, and nothing around one moves.
    const StringRef comment = gap.take_front(length).rtrim(gap.starts_with("/") ? " \t" : "");
    pieces.push_back({comment, static_cast<uint32_t>(comment.begin() - text.begin()),
                      gap.starts_with("/") ? Role::Comment : Role::Directive});
    gap = gap.drop_front(comment.size());
  }
}

std::vector<Piece> split(StringRef text) {
  std::vector<Piece> pieces;
  llvm::BumpPtrAllocator storage;
  preprocess::Lexer lexer(text, storage);
  for (uint32_t done = 0;; done = lexer.offset()) {
    const preprocess::Token token = lexer.next();
    addComments(text, done, token.isEnd() ? static_cast<uint32_t>(text.size()) : token.offset, pieces);
    if (token.isEnd())
      return pieces;
    const bool isDirective = token.startsLine && token.is('#');
    while (isDirective && !lexer.atLineEnd())
      lexer.next();
    pieces.push_back({text.slice(token.offset, lexer.offset()).rtrim(" \t\r\n"), token.offset,
                      isDirective ? Role::Directive : Role::Plain});
  }
}

/// Each branch of a conditional starts from the brackets that were open before it.
void pairBrackets(std::vector<Piece>& pieces) {
  std::vector<int> open;
  std::vector<std::vector<int>> beforeConditional;
  size_t firstUnpaired = pieces.size();
  for (const auto& [index, piece] : llvm::enumerate(pieces)) {
    const StringRef directive = piece.role == Role::Directive ? piece.text.drop_front().ltrim() : "";
    if (directive.starts_with("if"))
      beforeConditional.push_back(open);
    else if (directive.starts_with("el") && !beforeConditional.empty())
      open = beforeConditional.back();
    else if (directive.starts_with("endif") && !beforeConditional.empty())
      beforeConditional.pop_back();
    // The parser says the same, but only of active code.
    if (piece.is("{") && index > 0 && (pieces[index - 1].is("=") || pieces[index - 1].is("return")))
      piece.role = Role::ListBrace;
    if (piece.opens()) {
      open.push_back(static_cast<int>(index));
    } else if (piece.closes() && !open.empty() &&
               StringRef("([{").find(pieces[open.back()].text[0]) == StringRef(")]}").find(piece.text[0])) {
      piece.partner = open.back();
      pieces[open.back()].partner = static_cast<int>(index);
      open.pop_back();
    } else if (piece.closes()) {
      firstUnpaired = std::min(firstUnpaired, open.empty() ? index : open.front());
    }
  }
  for (Piece& piece :
       llvm::drop_begin(pieces, std::min<size_t>(firstUnpaired, open.empty() ? pieces.size() : open.front())))
    piece.isFrozen = true;
}

void freezeUnformatted(std::vector<Piece>& pieces) {
  bool isOff = false;
  for (Piece& piece : pieces) {
    piece.isFrozen |= isOff;
    const StringRef words = piece.role == Role::Comment ? piece.text.trim("/* ").split(':').first : "";
    isOff = words == "clang-format off" || (isOff && words != "clang-format on");
  }
}

class Annotator {
public:
  Annotator(const syntax::Unit& unit, std::vector<Piece>& pieces) : unit(unit), pieces(pieces) {}

  void annotate(uint32_t number) {
    const syntax::Tree& tree = unit.tree(number);
    const SourceFile& file = unit.file();
    for (const Diagnostic& diagnostic : number == 0 ? unit.diagnostics(0) : Diagnostics()) {
      if (diagnostic.severity != Severity::Error || diagnostic.range.file != &file)
        continue;
      const uint32_t line = file.lineColumn(diagnostic.range.begin).line;
      freeze({&file, file.lineStart(line), file.lineStart(line) + static_cast<uint32_t>(file.lineText(line).size())});
    }
    for (const syntax::Node& node : tree.nodes) {
      if (node.kind == Kind::LazyBody) {
        FileRange body = unit.rangeOf(number, node.span);
        ++body.begin;
        if (body.file == &file && hasErrors(unit.diagnostics(static_cast<uint32_t>(node.value))))
          freeze(body);
        else if (body.file == &file)
          annotate(static_cast<uint32_t>(node.value));
      } else if (node.kind == Kind::InitList || node.kind == Kind::Enum || node.kind == Kind::SpirvAsm) {
        markList(unit.rangeOf(number, node.span), node.kind == Kind::SpirvAsm);
      } else if (node.kind == Kind::Binary || node.kind == Kind::Assign || node.kind == Kind::Conditional ||
                 node.kind == Kind::Unary) {
        markOperator(node, unit.rangeOf(number, node.focus));
        if (const NodeId then = node.kind == Kind::Conditional ? tree.childSlots[node.firstChild + 1] : NodeId())
          markOperator(node, unit.rangeOf(number, {tree[then].span.end, tree[then].span.end + 1}));
      }
    }
  }

private:
  llvm::MutableArrayRef<Piece> within(FileRange range) {
    if (range.file != &unit.file())
      return {};
    const auto first = llvm::partition_point(pieces, [&](const Piece& piece) { return piece.begin < range.begin; });
    const auto last = llvm::partition_point(pieces, [&](const Piece& piece) { return piece.begin < range.end; });
    return llvm::MutableArrayRef(pieces).slice(first - pieces.begin(), std::max(first, last) - first);
  }

  void freeze(FileRange range) {
    for (Piece& piece : within(range))
      piece.isFrozen = true;
  }

  void markList(FileRange range, bool isAssembly) {
    const auto inside = within(range);
    auto* brace = llvm::find_if(inside, [](const Piece& piece) { return piece.is("{"); });
    if (brace == inside.end())
      return;
    brace->role = Role::ListBrace;
    if (isAssembly)
      freeze({range.file, brace->end(), range.end});
  }

  void markOperator(const syntax::Node& node, FileRange range) {
    const auto inside = within(range);
    // A use of a macro stands for all that it expands to.
    if (inside.size() != 1 || inside[0].text.find_first_not_of("+-*/%<>=!~&|^?:") != StringRef::npos)
      return;
    if (node.kind != Kind::Unary)
      inside[0].role = Role::BinaryOperator;
    else if (node.op < syntax::Operator::PostIncrement)
      inside[0].role = Role::PrefixOperator;
  }

  const syntax::Unit& unit;
  std::vector<Piece>& pieces;
};

} // namespace

std::vector<Piece> piecesOf(const syntax::Unit& unit) {
  std::vector<Piece> pieces = split(unit.file().text());
  pairBrackets(pieces);
  freezeUnformatted(pieces);
  Annotator(unit, pieces).annotate(0);

  uint32_t done = 0;
  for (Piece& piece : pieces) {
    piece.gap = unit.file().text().slice(done, piece.begin);
    // Nothing moves after a line continuation.
    piece.isFrozen |= done > 0 && unit.file().text()[done - 1] == '\\';
    done = piece.end();
  }
  return pieces;
}

size_t breaksIn(StringRef text) { return std::max(text.count('\n'), text.count('\r')); }

int columnAfter(StringRef text, int column, int tabWidth) {
  for (const char c : text) {
    const bool continuesCharacter = (c & 0xC0) == 0x80;
    column = c == '\n' || c == '\r' ? 0
             : c == '\t'            ? column + tabWidth - column % tabWidth
                                    : column + !continuesCharacter;
  }
  return column;
}

void measure(llvm::MutableArrayRef<Piece> pieces, int tabWidth) {
  int line = 0;
  int column = 0;
  int indentation = 0;
  for (Piece& piece : pieces) {
    piece.line = line + static_cast<int>(breaksIn(piece.gap));
    piece.startsLine = piece.line != line || &piece == pieces.begin();
    piece.column = columnAfter(piece.gap, column, tabWidth);
    piece.indentation = indentation = piece.startsLine ? piece.column : indentation;
    line = piece.line + static_cast<int>(breaksIn(piece.text));
    column = columnAfter(piece.text, piece.column, tabWidth);
  }
}

} // namespace patois::format

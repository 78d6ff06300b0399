// Chooses each line's indentation from the brackets and the statement that it is in.
#pragma once

#include "analysis/format/format.h"
#include "analysis/format/pieces.h"

namespace patois::format {

class Indenter {
public:
  Indenter(const SourceFile& file, llvm::ArrayRef<Piece> pieces, const Style& style);

  /// The column for a piece that starts a line.
  int columnFor(size_t index) const;
  /// Takes in the next piece, which is on a line indented to `column`.
  void advance(size_t index, int column, bool startsLine);
  /// Whether the next piece is inside an initializer list or the like.
  bool isInList() const;

private:
  /// A line's indentation, new and as it was.
  struct Line {
    int column = 0;
    int original = 0;
  };

  /// An open bracket, or the file.
  struct Scope {
    bool isBlock = true;
    bool isList = false;
    /// Whether its `case`s stand as far out as its braces.
    bool hasFlushCases = false;
    bool hasCases = false;
    Line owner;
    int inner = 0;
    /// The line that the current statement starts on, or its last `if`, `for` and the like.
    Line statement;
    bool isInStatement = false;
    bool isInLabel = false;
    /// After `if (...)`, `else` and the like, which one statement follows.
    bool awaitsBody = false;
    bool isInHeader = false;
    std::vector<Line> openIfs;
  };

  int originalColumn(size_t index) const;
  size_t nextCode(size_t index) const;
  void followDirective(llvm::StringRef directive);
  void open(size_t index);
  void close(const Piece& piece);

  const SourceFile& file;
  llvm::ArrayRef<Piece> pieces;
  int width;
  Line line;
  llvm::StringRef firstWord;
  std::vector<Scope> scopes{1};
  std::vector<std::vector<Scope>> beforeConditional;
};

} // namespace patois::format

// Chooses each line's indentation from the brackets and the statement that it is in.
#pragma once

#include "analysis/format/format.h"
#include "analysis/format/pieces.h"

namespace patois::format {

class Indenter {
public:
  Indenter(llvm::ArrayRef<Piece> pieces, const Style& style);

  /// The column for a piece that starts a line.
  int columnFor(size_t index) const;
  /// How much of that is indentation, and not alignment.
  int marginFor(size_t index) const;
  /// Where the style puts a brace that comes next.
  Braces nextBraces() const;
  /// Takes in the next piece, which now stands at `column`.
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
    /// The index of its bracket, and that of the first piece of its current statement.
    size_t bracket = 0;
    size_t start = 0;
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

  int originalColumn(size_t index) const { return pieces[index].indentation; }
  std::optional<int> alignedColumn(size_t index) const;
  const Scope& innermostBlock() const;
  size_t nextCode(size_t index) const;
  void followDirective(llvm::StringRef directive);
  void open(size_t index);
  void close(const Piece& piece);

  llvm::ArrayRef<Piece> pieces;
  const Style& style;
  /// The new ones, of the pieces so far.
  std::vector<int> columns;
  int width;
  Line line;
  llvm::StringRef firstWord;
  /// The statement so far declares a type.
  bool declaresType = false;
  std::vector<Scope> scopes{1};
  std::vector<std::vector<Scope>> beforeConditional;
};

} // namespace patois::format

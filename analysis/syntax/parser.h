// Runs tree-sitter. No other file sees its types.
#pragma once

#include "analysis/syntax/concrete.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>

struct TSTree;

namespace patois::syntax {

/// Holds the last text and its tree, so that each parse redoes only what differs from the one before.
class Parser {
public:
  /// The position of the first piece that the grammar cannot take; the number of pieces when they end too early.
  std::optional<size_t> parse(llvm::ArrayRef<Piece> pieces);
  /// The same for input that is likely to fail, in one pass that is slower for each byte not parsed before.
  std::optional<size_t> probe(llvm::ArrayRef<Piece> pieces);
  /// A parser that starts from this one's tree, and leaves it alone.
  Parser fork() const;
  /// The tree of the pieces just parsed without error. It points into them.
  std::vector<ConcreteNode> flatten(llvm::ArrayRef<Piece> pieces) const;

private:
  struct TreeDeleter {
    void operator()(TSTree* tree) const;
  };

  std::string render(llvm::ArrayRef<Piece> pieces);
  void load(llvm::ArrayRef<Piece> pieces);
  void edit(const std::string& newText);
  bool reparse();
  void forgetErrors();
  std::optional<size_t> locateFailure();

  std::string text;
  /// For each byte of the text, and its end, the piece that it belongs to or precedes.
  std::vector<uint32_t> pieceAt;
  std::unique_ptr<TSTree, TreeDeleter> tree;
};

} // namespace patois::syntax

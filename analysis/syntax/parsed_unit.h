// The one implementation of `Unit`, with what the editor needs beyond it: the tokens that spans count.
#pragma once

#include "analysis/syntax/outline.h"
#include "analysis/syntax/parser.h"
#include "analysis/syntax/problem.h"
#include "analysis/syntax/unit.h"

#include <mutex>

namespace patois::syntax {

class ParsedUnit final : public Unit {
public:
  /// Takes over the declarations of `previous` if their tokens are unchanged. Else `parser` parses them, and is quicker
  /// the closer they are to what it parsed last.
  ParsedUnit(preprocess::Expanded expanded, const ParsedUnit* previous, Parser& parser);

  const SourceFile& file() const override { return *text().files.front(); }
  const Tree& tree(uint32_t number) const override { return parsed(number).tree; }
  uint32_t treeCount() const override { return static_cast<uint32_t>(slots.size()); }
  Diagnostics diagnostics(uint32_t number) const override;
  uint64_t hash(uint32_t number) const override { return slots[number]->hash; }
  FileRange rangeOf(uint32_t number, Span span) const override;
  std::vector<Note> expansionNotes(uint32_t number, Span span) const override;
  std::optional<Severity> warningLevel(uint32_t code, uint32_t number, Span span) const override;
  std::optional<LanguageVersion> languageVersion() const override { return text().languageVersion; }
  bool isGlsl() const override { return text().isGlsl; }
  bool reads(llvm::StringRef path) const override;
  std::shared_ptr<const Unit> withOwnBodies(const Unit* previous) const override;
  std::shared_ptr<const Unit> flip(uint32_t number, NodeId node) const override;

  const preprocess::Expanded& text() const { return source->text; }
  /// Tree N + 1 is the body at N.
  llvm::ArrayRef<BodyBounds> bodies() const { return source->bodies; }
  /// From a position in a tree's span to an index into `text().tokens`, and back. A body's braces belong to the body.
  uint32_t tokenIndex(uint32_t number, uint32_t position) const;
  std::pair<uint32_t, uint32_t> treePosition(uint32_t tokenIndex) const;

private:
  struct Source {
    preprocess::Expanded text;
    std::vector<BodyBounds> bodies;
  };

  /// A tree depends only on what its hash covers, so units share slots, and whichever asks first fills one.
  struct Slot {
    uint64_t hash = 0;
    /// Positions of the tokens at which the checker overruled a guess.
    std::vector<uint32_t> flips;
    std::once_flag once;
    Tree tree;
    Problems problems;
  };

  static std::shared_ptr<Slot> emptySlot(uint64_t hash);
  Pieces piecesOf(uint32_t number) const;
  const Slot& parsed(uint32_t number) const;
  void parse(uint32_t number, Slot& slot, Parser& parser) const;

  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<Slot>> slots;
};

} // namespace patois::syntax

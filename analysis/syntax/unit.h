// One source file after preprocessing and parsing, and the cache that hands such units out.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/options.h"
#include "analysis/syntax/tree.h"

#include <memory>
#include <optional>

namespace patois::syntax {

/// A file with its `#include`s spliced in. Tree 0 holds the declarations; each function body is a tree of its own,
/// parsed on first use, whose spans are relative to its opening brace. Safe to share between threads.
class Unit {
public:
  virtual ~Unit() = default;

  virtual const SourceFile& file() const = 0;
  /// Tree 0 (root: File) or a LazyBody's tree (root: Block).
  virtual const Tree& tree(uint32_t number) const = 0;
  virtual uint32_t treeCount() const = 0;
  /// Syntax errors of that tree. Those of the preprocessor belong to tree 0.
  virtual Diagnostics diagnostics(uint32_t number) const = 0;
  /// Equal hashes mean equal trees but for their spans. Tree 0's does not depend on what is inside bodies.
  virtual uint64_t hash(uint32_t number) const = 0;

  /// Where the user sees the span: for text that a macro's definition supplied, the macro's use.
  virtual FileRange rangeOf(uint32_t number, Span span) const = 0;
  /// Notes that lead from `rangeOf` through the macros that produced the span.
  virtual std::vector<Note> expansionNotes(uint32_t number, Span span) const = 0;
  /// What `#pragma warning` makes of a warning here: its severity, or nothing when it is silenced.
  virtual std::optional<Severity> warningLevel(uint32_t code, uint32_t number, Span span) const = 0;
  /// What `#language` says.
  virtual std::optional<LanguageVersion> languageVersion() const = 0;
  /// Whether `#version` or `#language glsl` occurs.
  virtual bool isGlsl() const = 0;

  /// Whether the file is its own or one that it includes.
  virtual bool reads(llvm::StringRef path) const = 0;

  /// A copy that parses bodies for itself, so that their trees go when it does. It takes over those of `previous`, if
  /// given, whose tokens are unchanged.
  virtual std::shared_ptr<const Unit> withOwnBodies(const Unit* previous) const = 0;
  /// The same unit with the other reading of a node that is flagged Guessed. Null if it was flipped before.
  virtual std::shared_ptr<const Unit> flip(uint32_t number, NodeId node) const = 0;
};

/// Thread-safe. Gives the same object for as long as the file, what it includes and the options are unchanged.
class UnitSource {
public:
  virtual ~UnitSource() = default;
  virtual llvm::ErrorOr<std::shared_ptr<const Unit>> load(llvm::StringRef path, const LanguageOptions& options) = 0;
};

/// Parses part of a file that has no directives, without preprocessing: declarations of the standard library, or a
/// declaration made up around a name from the command line. Costs time for the part alone.
std::shared_ptr<const Unit> parseFragment(std::shared_ptr<const SourceFile> file, uint32_t begin, uint32_t end);

} // namespace patois::syntax

// The editor's features, in offsets and labels. Each has its own source file. None fails: no answer is an empty one.
#pragma once

#include "analysis/ide/workspace.h"

#include <llvm/Support/Error.h>

namespace patois::ide {

struct TextEdit {
  FileRange range;
  std::string text;
};

/// What a rename or a refactoring does.
struct Change {
  std::vector<TextEdit> edits;
  /// What the user should look at afterwards.
  std::vector<std::string> warnings;
};

// hover.cpp

struct Hover {
  FileRange range;
  /// Slang.
  std::string code;
  /// Prose, with code between backticks.
  std::vector<std::string> paragraphs;
};

std::optional<Hover> hover(const View& view, uint32_t offset);

// navigation.cpp

/// On a function's own name: its custom derivatives, or the function that it is one of.
std::vector<FileRange> definitions(const View& view, uint32_t offset);
/// The requirements that a member satisfies; else where the name is declared, be it only a prototype.
std::vector<FileRange> declarations(const View& view, uint32_t offset);
std::vector<FileRange> typeDefinitions(const View& view, uint32_t offset);

struct Link {
  FileRange range;
  const SourceFile* target = nullptr;
};

std::vector<Link> links(const View& view);

// references.cpp

/// Without a workspace, those in the view's file.
std::vector<Use> references(const View& view, uint32_t offset, Workspace* workspace);

// rename.cpp

/// The name at the offset, or why it cannot be renamed.
llvm::Expected<FileRange> renameTarget(const View& view, uint32_t offset);
/// All of the edits, or why not. It voids the view.
llvm::Expected<Change> rename(const View& view, uint32_t offset, llvm::StringRef newName, Workspace& workspace);

// hierarchy.cpp

struct Related {
  Symbol symbol;
  /// The calls that relate it, which are in the caller.
  std::vector<FileRange> sites;
};

std::optional<Symbol> functionAt(const View& view, uint32_t offset);
std::optional<Symbol> typeAt(const View& view, uint32_t offset);
std::vector<Related> callers(const View& view, uint32_t offset, Workspace& workspace);
std::vector<Related> callees(const View& view, uint32_t offset);
std::vector<Symbol> supertypes(const View& view, uint32_t offset);
/// The types that conform to an interface or derive from a struct, or the members that satisfy a requirement.
std::vector<Symbol> implementations(const View& view, uint32_t offset, Workspace& workspace);

// semantic_tokens.cpp

struct Highlight {
  /// Within one line.
  FileRange range;
  Category category = Category::Variable;
  bool declares = false;
  bool isConstant = false;
  bool isInLibrary = false;
  bool isDifferentiable = false;
  /// A line that a conditional turns off; the category says nothing.
  bool isInactive = false;
};

/// In order, without overlaps.
std::vector<Highlight> semanticTokens(const View& view, uint32_t begin, uint32_t end);

// inlay_hints.cpp

struct InlayHint {
  uint32_t offset = 0;
  std::string label;
  /// Else a parameter's name.
  bool isType = false;
};

std::vector<InlayHint> inlayHints(const View& view, uint32_t begin, uint32_t end);

// folding.cpp

struct Fold {
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
  bool isComment = false;
};

std::vector<Fold> folds(const View& view);

// selection.cpp

/// Innermost first; each holds the one before.
std::vector<FileRange> selections(const View& view, uint32_t offset);

// signature_help.cpp

struct SignatureLabel {
  std::string text;
  std::vector<std::string> parameters;
  std::string documentation;
};

struct SignatureHelp {
  std::vector<SignatureLabel> signatures;
  size_t activeSignature = 0;
  size_t activeParameter = 0;
};

SignatureHelp signatureHelp(const View& view, uint32_t offset, Workspace& workspace);

// completion.cpp

struct Completion {
  std::string label;
  Category category = Category::Keyword;
  std::string detail;
  std::string documentation;
  /// Lower comes first.
  unsigned rank = 0;
  /// The `import` that the name needs.
  std::optional<TextEdit> import;
};

struct CompletionList {
  /// What an item replaces.
  FileRange range;
  std::vector<Completion> items;
  /// Typing on may bring other items.
  bool isIncomplete = false;
};

CompletionList complete(const View& view, uint32_t offset, Workspace& workspace);

// fixes.cpp

struct Fix {
  std::string title;
  std::vector<TextEdit> edits;
  /// What it mends, if anything.
  std::optional<Diagnostic> diagnostic;
  /// It is one insertion, and the diagnostic has no other remedy worth asking about.
  bool isCertain = false;
};

std::vector<Fix> fixes(const View& view, FileRange range, Workspace& workspace);

// lenses.cpp

struct Lens {
  FileRange range;
  /// As the checkpoint report and `-entry` name it.
  std::string function;
  /// Among the module's definitions of that name, from 1; 0 when it is the only one.
  uint32_t overload = 0;
  bool isKernel = false;
  Differentiability differentiability = Differentiability::None;
};

/// One for each function that the file defines.
std::vector<Lens> lenses(const View& view);

} // namespace patois::ide

// The preprocessor's state, shared by the files of this folder. Other layers call `expand`.
#pragma once

#include "analysis/preprocess/expanded.h"
#include "analysis/preprocess/lexer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <bitset>

namespace patois::preprocess {

using Tokens = std::vector<Token>;

class Preprocessor {
public:
  Preprocessor(const LanguageOptions& options, FileSystem& files, const FileSearch& search)
      : options(options), files(files), search(search) {}
  Expanded run(std::shared_ptr<const SourceFile> file);

  template <typename... Arguments, typename... Given>
  void report(const Token& token, const Message<Arguments...>& message, const Given&... arguments) {
    addDiagnostic(token, message.code, message.severity, fillMessage(message.format, {std::string(arguments)...}));
  }

private:
  friend class Condition;

  struct Conditional {
    Token directive;
    bool active = false;
    /// No later branch can be active.
    bool settled = false;
    bool sawElse = false;
    /// Where the text that this conditional itself turned off begins.
    std::optional<uint32_t> inactiveFrom;
  };

  struct OpenFile {
    Lexer lexer;
    uint16_t index = 0;
    std::vector<Conditional> conditionals;
    /// What `#line` makes of `__LINE__` and `__FILE__`.
    int64_t lineShift = 0;
    std::string presumedPath;
  };

  /// Tokens that are read before the file goes on.
  struct Pending {
    Tokens tokens;
    size_t next = 0;
    /// The macro that they replace, which is not expanded within them.
    const Macro* macro = nullptr;
    /// Reading stops at their end: an argument or a directive's line, expanded by itself.
    bool isolated = false;
  };

  // preprocessor.cpp: reading.
  void addDiagnostic(const Token& token, uint32_t code, Severity severity, std::string message);
  void open(std::shared_ptr<const SourceFile> file);
  void closeFile();
  Token nextFromFile();
  Token nextUnexpanded();
  void emit(const Token& token);
  bool isActive() const;
  OpenFile& current() { return openFiles.back(); }
  const SourceFile& sourceOf(const Token& token) const { return *out.files[token.file]; }

  // directives.cpp
  void directive(const Token& hash);
  Tokens readLine();
  bool conditionalDirective(const Token& hash, const Token& name);
  bool conditionHolds(const Token& name);
  void include(const Token& name);
  void includeFile(const std::string& spelled, const Token& place);
  void lineDirective(const Token& name);
  void languageDirective(const Token& name);
  void expectNoMore(const Token& name, llvm::ArrayRef<Token> rest);

  // pragmas.cpp
  void pragma(const Token& name);
  void pragmaWarning(const Token& name, llvm::ArrayRef<Token> line);
  void popWarnings(const Token& name);

  // macros.cpp
  void define(const Token& hash, const Token& directiveName);
  bool readParameters(Macro& macro, llvm::ArrayRef<Token>& line);
  void undefine(const Token& directiveName);
  const Macro* find(const Token& name) const;
  bool isDefined(const Token& name);
  Token next();
  void replaceBuiltin(Token& name);
  bool expandMacro(const Macro& macro, const Token& name);
  std::optional<std::vector<Tokens>> readArguments(const Macro& macro, const Token& name, Token& close);
  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, ExpansionId use);
  Tokens expandAlone(Tokens tokens);
  Token stringize(const Tokens& argument, Token hash);
  void paste(Tokens& tokens, const Token& right, const Token& operation);

  const LanguageOptions& options;
  FileSystem& files;
  const FileSearch& search;
  Expanded out;
  std::vector<OpenFile> openFiles;
  std::vector<Pending> pending;
  llvm::StringMap<const Macro*> macros;
  /// By a name's first letter and length, so that most words need no hashing.
  std::bitset<size_t{256} * 32> mayBeMacro;
  llvm::DenseSet<const Macro*> busy;
  std::vector<const SourceFile*> includedOnce;
  /// For each open `#pragma warning(push)`, itself and the number of rules before it.
  std::vector<std::pair<Token, size_t>> warningPushes;
  size_t work = 0;
  unsigned argumentDepth = 0;
  /// A limit was passed and reported; the input ends there.
  bool exhausted = false;
};

/// Evaluates the line of an `#if` or `#elif`.
bool evaluateCondition(Preprocessor& preprocessor, const Token& directive, Tokens line);

/// The most tokens that includes and macros may add to one file.
constexpr size_t mostWork = size_t{1} << 23;

} // namespace patois::preprocess

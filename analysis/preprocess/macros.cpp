// Defining and expanding macros.
#include "analysis/preprocess/preprocessor.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::preprocess {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> missingName{15102, "'#{0}' needs a macro's name"};
constexpr Message<Text> redefinition{15400, "the macro '{0}' is already defined", Severity::Warning};
constexpr Message<Text> notDefined{15401, "there is no macro '{0}' to undefine", Severity::Warning};
constexpr Message<Text> badParameters{15403, "expected {0} in the macro's parameters"};
constexpr Message<Text> builtinRedefinition{15404, "this replaces the built-in macro '{0}'", Severity::Warning};
constexpr Message<> pasteAtStart{15405, "a macro cannot begin with '##'"};
constexpr Message<> pasteAtEnd{15406, "a macro cannot end with '##'"};
constexpr Message<> stringizeNoParameter{15407, "'#' must be followed by one of the macro's parameters"};
constexpr Message<Text> duplicateParameter{15408, "the macro already has a parameter '{0}'"};
constexpr Message<> variadicNotLast{15409, "'...' must be the macro's last parameter"};
constexpr Message<Text, Text, Text> argumentCount{15501, "the macro '{0}' takes {1}, not {2}"};
constexpr Message<Text> unclosedArguments{15502, "the arguments of the macro '{0}' have no closing ')'"};
constexpr Message<Text> badPaste{15503, "'##' gives '{0}', which is not one token", Severity::Warning};
constexpr Message<Text> runaway{90002, "expanding '{0}' passes the limit of 8 million tokens or 200 nested arguments"};

constexpr unsigned mostArgumentDepth = 200;

size_t filterSlot(const Token& name) { return size_t{static_cast<uint8_t>(*name.data)} * 32 + name.length % 32; }
bool isBuiltin(const Token& name) { return name.is("__LINE__") || name.is("__FILE__"); }

std::optional<size_t> parameterIndex(const Macro& macro, const Token& token) {
  const auto found = llvm::find(macro.parameters, token.text());
  return found == macro.parameters.end() ? std::nullopt : std::optional<size_t>(found - macro.parameters.begin());
}

bool haveSameText(const Macro& a, const Macro& b) {
  return a.parameters == b.parameters && std::ranges::equal(a.body, b.body, {}, &Token::text, &Token::text);
}

void appendEscaped(std::string& literal, llvm::StringRef text) {
  for (const char c : text) {
    if (c == '"' || c == '\\')
      literal += '\\';
    literal += c;
  }
}

} // namespace

bool Preprocessor::readParameters(Macro& macro, llvm::ArrayRef<Token>& line) {
  Token last = line.front();
  const auto accept = [&](bool matches) {
    if (matches) {
      last = line.front();
      line = line.drop_front();
    }
    return matches;
  };
  const auto acceptText = [&](llvm::StringRef text) { return accept(!line.empty() && line.front().is(text)); };
  acceptText("(");
  while (!acceptText(")")) {
    if (!macro.parameters.empty() && !acceptText(",")) {
      report(last, badParameters, "',' or ')'");
      return false;
    }
    if (macro.isVariadic)
      report(last, variadicNotLast);
    const bool isNamed = accept(!line.empty() && line.front().isWord());
    if (isNamed && parameterIndex(macro, last))
      report(last, duplicateParameter, last.text());
    macro.parameters.push_back(isNamed ? last.text() : "__VA_ARGS__");
    macro.isVariadic = acceptText("...");
    if (!isNamed && !macro.isVariadic) {
      report(last, badParameters, "a name");
      return false;
    }
  }
  return true;
}

void Preprocessor::define(const Token& hash, const Token& directiveName) {
  const Tokens tokens = readLine();
  if (tokens.empty() || !tokens.front().isWord())
    return report(directiveName, missingName, directiveName.text());
  Macro macro{.name = tokens.front(), .definition = {&sourceOf(hash), hash.offset, out.spellingOf(tokens.back()).end}};
  auto body = llvm::ArrayRef(tokens).drop_front();
  macro.isFunction = !body.empty() && body.front().is('(') && !body.front().followsSpace;
  if (macro.isFunction && !readParameters(macro, body))
    return;
  if (!body.empty() && body.front().is("##"))
    return report(body.front(), pasteAtStart);
  if (!body.empty() && body.back().is("##"))
    return report(body.back(), pasteAtEnd);
  for (size_t i = 0; macro.isFunction && i < body.size(); ++i)
    if (body[i].is('#') && (i + 1 == body.size() || !parameterIndex(macro, body[i + 1])))
      return report(body[i], stringizeNoParameter);
  macro.body = body;
  const Macro*& slot = macros[macro.name.text()];
  if (slot && !haveSameText(*slot, macro))
    report(macro.name, redefinition, macro.name.text());
  else if (!slot && isBuiltin(macro.name))
    report(macro.name, builtinRedefinition, macro.name.text());
  mayBeMacro.set(filterSlot(macro.name));
  slot = &out.macros.emplace_back(std::move(macro));
}

void Preprocessor::undefine(const Token& directiveName) {
  const Tokens line = readLine();
  if (line.empty() || !line.front().isWord())
    return report(directiveName, missingName, directiveName.text());
  if (!isDefined(line.front()))
    report(line.front(), notDefined, line.front().text());
  macros.erase(line.front().text());
  expectNoMore(directiveName, llvm::ArrayRef(line).drop_front());
}

const Macro* Preprocessor::find(const Token& name) const {
  return mayBeMacro[filterSlot(name)] ? macros.lookup(name.text()) : nullptr;
}

bool Preprocessor::isDefined(const Token& name) {
  const Macro* macro = find(name);
  if (macro)
    out.mentions.push_back({macro, out.spellingOf(name)});
  return macro || isBuiltin(name);
}

Token Preprocessor::next() {
  for (;;) {
    Token token = nextUnexpanded();
    if (!token.isWord() || token.painted)
      return token;
    const Macro* macro = find(token);
    if (!macro) {
      if (*token.data == '_' && isBuiltin(token))
        replaceBuiltin(token);
      return token;
    }
    token.painted = busy.contains(macro);
    if (token.painted || !expandMacro(*macro, token))
      return token;
  }
}

void Preprocessor::replaceBuiltin(Token& name) {
  const FileRange use = out.rangeOf(name);
  std::string text;
  if (name.is("__LINE__")) {
    name.kind = TokenKind::Number;
    text = std::to_string(use.file->lineColumn(use.begin).line + (openFiles.empty() ? 0 : current().lineShift));
  } else {
    name.kind = TokenKind::String;
    text = "\"";
    appendEscaped(text, openFiles.empty() ? use.file->path() : current().presumedPath);
    text += '"';
  }
  name.setText(llvm::StringRef(text).copy(out.storage));
}

/// False when the name stays as it is.
bool Preprocessor::expandMacro(const Macro& macro, const Token& name) {
  Token last = name;
  std::vector<Tokens> arguments;
  if (macro.isFunction) {
    const Token following = nextUnexpanded();
    if (!following.is('(')) {
      if (!following.isEnd())
        pending.push_back({.tokens = {following}});
      return false;
    }
    auto read = readArguments(macro, name, last);
    if (!read)
      return true;
    arguments = std::move(*read);
  }
  const bool endsInSameText = last.file == name.file && last.expansion == name.expansion && last.offset >= name.offset;
  const ExpansionId use(out.expansions.size());
  out.expansions.push_back({&macro, name, out.spellingOf(endsInSameText ? last : name).end});
  Tokens tokens = argumentDepth < mostArgumentDepth ? substitute(macro, arguments, use) : Tokens();
  work += tokens.size() + 1;
  if (work > mostWork || argumentDepth >= mostArgumentDepth) {
    report(name, runaway, name.text());
    exhausted = true;
  }
  if (!tokens.empty()) {
    tokens.front().startsLine = name.startsLine;
    tokens.front().followsSpace = name.followsSpace;
  }
  busy.insert(&macro);
  pending.push_back({.tokens = std::move(tokens), .macro = &macro});
  return true;
}

std::optional<std::vector<Tokens>> Preprocessor::readArguments(const Macro& macro, const Token& name, Token& close) {
  const size_t wanted = macro.parameters.size();
  std::vector<Tokens> arguments(1);
  for (int depth = 0;;) {
    Token token = nextUnexpanded();
    if (token.isEnd()) {
      report(name, unclosedArguments, name.text());
      return std::nullopt;
    }
    if (depth == 0 && token.is(')')) {
      close = token;
      break;
    }
    depth += token.is('(') - token.is(')');
    if (depth == 0 && token.is(',') && !(macro.isVariadic && arguments.size() == wanted)) {
      arguments.emplace_back();
      continue;
    }
    if (const Macro* named = token.isWord() ? find(token) : nullptr; named && busy.contains(named))
      token.painted = true;
    arguments.back().push_back(token);
    ++work;
  }
  if (wanted == 0 && arguments.size() == 1 && arguments.front().empty())
    arguments.clear();
  if (macro.isVariadic && arguments.size() + 1 == wanted)
    arguments.emplace_back();
  if (arguments.size() == wanted)
    return arguments;
  const size_t least = wanted - macro.isVariadic;
  // The name may have been passed to the macro that writes the arguments.
  report(close.expansion == name.expansion ? name : close, argumentCount, name.text(),
         (macro.isVariadic ? "at least " : "") + std::to_string(least) + (least == 1 ? " argument" : " arguments"),
         std::to_string(arguments.size()));
  return std::nullopt;
}

Tokens Preprocessor::expandAlone(Tokens tokens) {
  const llvm::SaveAndRestore deeper(argumentDepth, argumentDepth + 1);
  const size_t level = pending.size();
  pending.push_back({.tokens = std::move(tokens), .isolated = true});
  Tokens result;
  for (Token token = next(); !token.isEnd(); token = next())
    result.push_back(token);
  pending.resize(level);
  return result;
}

Token Preprocessor::stringize(const Tokens& argument, Token hash) {
  std::string literal = "\"";
  for (const Token& token : argument) {
    if (token.followsSpace && literal.size() > 1)
      literal += ' ';
    appendEscaped(literal, token.text());
  }
  literal += '"';
  work += literal.size();
  hash.kind = TokenKind::String;
  hash.setText(llvm::StringRef(literal).copy(out.storage));
  return hash;
}

void Preprocessor::paste(Tokens& tokens, const Token& right, const Token& operation) {
  const Token left = tokens.back();
  const llvm::StringRef joined = llvm::StringRef((left.text() + right.text()).str()).copy(out.storage);
  work += joined.size();
  const Token whole = Lexer(joined, out.storage).next();
  if (whole.length != joined.size()) {
    report(operation, badPaste, joined);
    tokens.push_back(right);
    return;
  }
  tokens.back() = operation;
  tokens.back().kind = whole.kind;
  tokens.back().followsSpace = left.followsSpace;
  tokens.back().setText(joined);
}

Tokens Preprocessor::substitute(const Macro& macro, const std::vector<Tokens>& arguments, ExpansionId use) {
  const auto bodyToken = [&](size_t index) {
    Token token = macro.body[index];
    token.expansion = use;
    return token;
  };
  Tokens result;
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  // Whether the operand before a `##` gave any token.
  bool hasLeft = false;
  for (size_t i = 0; i < macro.body.size() && result.size() <= mostWork; ++i) {
    const bool pastes = macro.body[i].is("##");
    const size_t operation = pastes ? i++ : i;
    Token token = bodyToken(i);
    const auto parameter = parameterIndex(macro, token);
    if (macro.isFunction && token.is('#'))
      token = stringize(arguments[parameterIndex(macro, macro.body[++i]).value_or(0)], token);
    llvm::ArrayRef<Token> piece = token;
    if (parameter && (pastes || (i + 1 < macro.body.size() && macro.body[i + 1].is("##")))) {
      piece = arguments[*parameter];
    } else if (parameter) {
      std::optional<Tokens>& argument = expanded[*parameter];
      if (!argument)
        argument = expandAlone(arguments[*parameter]);
      piece = *argument;
    }
    const bool isEmpty = piece.empty();
    const size_t start = result.size();
    const bool isVariadic = macro.isVariadic && parameter == arguments.size() - 1;
    if (pastes && hasLeft && isVariadic && result.back().is(',')) {
      // `, ## __VA_ARGS__` drops the comma when no argument follows it.
      if (isEmpty)
        result.pop_back();
      hasLeft = false;
    } else if (pastes && hasLeft && !isEmpty) {
      paste(result, piece.front(), bodyToken(operation));
      piece = piece.drop_front();
    }
    result.insert(result.end(), piece.begin(), piece.end());
    if (!pastes && !isEmpty)
      result[start].followsSpace = token.followsSpace;
    hasLeft = !isEmpty || (pastes && hasLeft);
  }
  return result;
}

} // namespace patois::preprocess

// The integer arithmetic of `#if` and `#elif`.
#include "analysis/preprocess/preprocessor.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::preprocess {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> extraTokens{15103, "unexpected text at the end of '#{0}'"};
constexpr Message<Text> expectedToken{15200, "expected '{0}' in this condition"};
constexpr Message<> expectedOperand{15201, "expected an integer or a macro in this condition"};
constexpr Message<> divisionByZero{15202, "this condition divides by zero"};
constexpr Message<Text> badDefined{15203, "expected {0} after 'defined'"};
constexpr Message<Text> missingCondition{15204, "'#{0}' has no condition", Severity::Warning};
constexpr Message<Text> undefinedName{15205, "'{0}' is not a macro, so it counts as 0", Severity::Warning};
constexpr Message<> tooDeep{90003, "this condition nests more than 200 levels deep"};

constexpr unsigned mostDepth = 200;

int precedence(const Token& token) {
  return llvm::StringSwitch<int>(token.text())
      .Case("?", 1)
      .Case("||", 2)
      .Case("&&", 3)
      .Case("|", 4)
      .Case("^", 5)
      .Case("&", 6)
      .Cases("==", "!=", 7)
      .Cases("<", ">", "<=", ">=", 8)
      .Cases("<<", ">>", 9)
      .Cases("+", "-", 10)
      .Cases("*", "/", "%", 11)
      .Default(0);
}

int64_t apply(llvm::StringRef op, int64_t a, int64_t b) {
  // Unsigned, so that overflow wraps.
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const bool divides = b != 0 && b != -1;
  return static_cast<int64_t>(llvm::StringSwitch<uint64_t>(op)
                                  .Case("||", a != 0 || b != 0)
                                  .Case("&&", a != 0 && b != 0)
                                  .Case("|", x | y)
                                  .Case("^", x ^ y)
                                  .Case("&", x & y)
                                  .Case("==", a == b)
                                  .Case("!=", a != b)
                                  .Case("<", a < b)
                                  .Case(">", a > b)
                                  .Case("<=", a <= b)
                                  .Case(">=", a >= b)
                                  .Case("<<", x << (y & 63))
                                  .Case(">>", a >> (y & 63))
                                  .Case("+", x + y)
                                  .Case("-", x - y)
                                  .Case("*", x * y)
                                  .Case("/", divides ? a / b : x * y)
                                  .Default(divides ? a % b : 0));
}

} // namespace

class Condition {
public:
  Condition(Preprocessor& preprocessor, const Token& directive) : preprocessor(preprocessor), directive(directive) {}

  bool evaluate(Tokens line) {
    const size_t level = preprocessor.pending.size();
    preprocessor.pending.push_back({.tokens = std::move(line), .isolated = true});
    advance();
    const bool holds = binary(1) != 0;
    if (!token.isEnd())
      fail(extraTokens, directive.text());
    while (!token.isEnd())
      advance();
    preprocessor.pending.resize(level);
    return holds && !failed;
  }

private:
  void advance() { token = preprocessor.next(); }

  template <typename MessageT, typename... Arguments>
  int64_t fail(const MessageT& message, const Arguments&... arguments) {
    if (!std::exchange(failed, true))
      preprocessor.report(token.isEnd() ? directive : token, message, arguments...);
    return 0;
  }

  void expect(llvm::StringRef text) {
    if (token.is(text))
      advance();
    else
      fail(expectedToken, text);
  }

  /// The name after `defined` or `__has_feature`, which is not expanded.
  Token testedName() {
    token = preprocessor.nextUnexpanded();
    const bool parenthesized = token.is('(');
    if (parenthesized)
      token = preprocessor.nextUnexpanded();
    const Token name = token;
    if (!name.isWord())
      fail(badDefined, "a macro's name");
    if (parenthesized && !preprocessor.nextUnexpanded().is(')'))
      fail(badDefined, "')'");
    advance();
    return name;
  }

  int64_t operand() {
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > mostDepth)
      return fail(tooDeep);
    if (token.is("defined"))
      return preprocessor.isDefined(testedName());
    if (token.is("__has_feature"))
      return testedName().is("hlsl_vk_buffer_pointer");
    const Token first = token;
    uint64_t value = 0;
    if (first.isWord()) {
      if (isEvaluated)
        preprocessor.report(first, undefinedName, first.text());
    } else if (first.kind == TokenKind::Character && first.length == 3) {
      value = static_cast<uint8_t>(first.data[1]);
    } else if (first.is('(')) {
      advance();
      const int64_t inner = binary(1);
      expect(")");
      return inner;
    } else if (first.is('!') || first.is('~') || first.is('-') || first.is('+')) {
      advance();
      const int64_t inner = operand();
      return first.is('!') ? inner == 0 : first.is('~') ? ~inner : apply(first.text(), 0, inner);
    } else if (first.text().rtrim("uUlLzZ").getAsInteger(0, value)) {
      return fail(expectedOperand);
    }
    advance();
    return static_cast<int64_t>(value);
  }

  int64_t binaryIf(bool needed, int level) {
    const llvm::SaveAndRestore evaluated(isEvaluated, isEvaluated && needed);
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    return binary(level);
  }

  int64_t binary(int least) {
    int64_t left = operand();
    for (int level = precedence(token); level >= least && !failed; level = precedence(token)) {
      const Token op = token;
      advance();
      if (op.is('?')) {
        const int64_t whenTrue = binaryIf(left != 0, 1);
        expect(":");
        const int64_t whenFalse = binaryIf(left == 0, 1);
        left = left != 0 ? whenTrue : whenFalse;
        continue;
      }
      const int64_t right = binaryIf(!op.is(left != 0 ? "||" : "&&"), level + 1);
      if (right == 0 && isEvaluated && (op.is('/') || op.is('%')))
        return fail(divisionByZero);
      left = apply(op.text(), left, right);
    }
    return left;
  }

  Preprocessor& preprocessor;
  Token directive;
  Token token;
  unsigned depth = 0;
  bool isEvaluated = true;
  bool failed = false;
};

bool evaluateCondition(Preprocessor& preprocessor, const Token& directive, Tokens line) {
  if (!line.empty())
    return Condition(preprocessor, directive).evaluate(std::move(line));
  preprocessor.report(directive, missingCondition, directive.text());
  // `#elif` alone reads as `#else`.
  return directive.is("elif");
}

} // namespace patois::preprocess

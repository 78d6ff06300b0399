#include "analysis/syntax/literals.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Error.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace patois::syntax {
namespace {

using Text = llvm::StringRef;
constexpr Message<> notOneCharacter{10001, "a character literal must hold exactly one character"};
constexpr Message<> octal{10002, "a leading '0' makes this number octal", Severity::Warning};
constexpr Message<Text> badDigit{10003, "this number has a digit that base {0} lacks"};
constexpr Message<> badUtf8{10006, "this literal is not valid UTF-8; save the file in that encoding"};
constexpr Message<Text> badEscape{10007, "'{0}' is not a valid escape sequence"};
constexpr Message<Text, Text> shortUnicodeEscape{10008, "'{0}' needs exactly {1} hexadecimal digits"};
constexpr Message<Text> escapeOutOfRange{10009, "'{0}' does not fit in one byte of a string"};
constexpr Message<> integerTooLarge{10012, "this number is too large for any integer type"};
constexpr Message<Text> badCodePoint{10013, "'{0}' is not a Unicode character"};
constexpr Message<Text> badSuffix{39999, "a number cannot end in '{0}'"};
constexpr Message<> becomesUnsigned{40004, "this number is too large for 'int64_t', so it is unsigned",
                                    Severity::Warning};
constexpr Message<Text> realTooLarge{40009, "this number is too large for '{0}'", Severity::Warning};
constexpr Message<Text> realTooSmall{40010, "this number is too small for '{0}', where it is zero", Severity::Warning};
constexpr Message<Text> tooManyBits{40019, "this number has more bits than '{0}' holds", Severity::Warning};

bool isOctalDigit(char c) { return c >= '0' && c <= '7'; }

void readInteger(Text digits, unsigned base, Text suffix, bool isNegated, Node& node, Problems& problems) {
  node.kind = Kind::IntLiteral;
  node.name = Name(suffix);
  if (base == 10 && digits.size() > 1 && digits.front() == '0') {
    base = 8;
    problems.push_back(problem(node.span, octal));
  }
  node.flags |= base == 10 ? 0 : NonDecimal;
  if (digits.empty() || llvm::any_of(digits, [&](char c) { return llvm::hexDigitValue(c) >= base; }))
    problems.push_back(problem(node.span, badDigit, std::to_string(base)));
  else if (digits.getAsInteger(base, node.value))
    problems.push_back(problem(node.span, integerTooLarge));
  else if (base == 10 && !suffix.contains('u') && node.value > uint64_t{INT64_MAX} + (isNegated ? 1 : 0))
    problems.push_back(problem(node.span, becomesUnsigned));
  if (!llvm::is_contained({"", "u", "l", "ul", "lu", "ll", "ull", "llu", "z", "uz", "zu"}, suffix))
    problems.push_back(problem(node.span, badSuffix, suffix));
}

/// Whether the type that the suffix names can hold the number.
void checkRange(Text digits, bool isHex, Text suffix, Span span, Problems& problems) {
  const bool isHalf = suffix.contains('h');
  const bool isDouble = suffix.contains('l');
  const Text type = isHalf ? "half" : isDouble ? "double" : "float";
  llvm::APFloat exact(isHalf     ? llvm::APFloat::IEEEhalf()
                      : isDouble ? llvm::APFloat::IEEEdouble()
                                 : llvm::APFloat::IEEEsingle());

  const std::string whole = isHex ? ("0x" + digits + (digits.contains('p') ? "" : "p0")).str() : digits.str();
  const auto status = llvm::expectedToOptional(exact.convertFromString(whole, llvm::APFloat::rmNearestTiesToEven));
  if (!status || *status == llvm::APFloat::opOK)
    return;

  if (exact.isInfinity())
    problems.push_back(problem(span, realTooLarge, type));
  else if (exact.isZero())
    problems.push_back(problem(span, realTooSmall, type));
  else if (isHex)
    problems.push_back(problem(span, tooManyBits, type));
}

/// As `std::from_chars`, which Emscripten's library lacks for reals. It has no other locale than C's.
std::from_chars_result readDouble(Text text, bool isHex, double& value) {
#ifdef __EMSCRIPTEN__
  const Text prefix = isHex ? "0x" : "";
  const std::string whole = (prefix + text).str();
  char* end = nullptr;
  errno = 0;
  const double read = std::strtod(whole.c_str(), &end);

  const auto length = static_cast<size_t>(end - whole.c_str());
  if (length <= prefix.size())
    return {text.begin(), std::errc::invalid_argument};
  const bool fits = errno != ERANGE || (read != 0 && std::isfinite(read));
  if (fits)
    value = read;
  return {text.begin() + (length - prefix.size()), fits ? std::errc() : std::errc::result_out_of_range};
#else
  return std::from_chars(text.begin(), text.end(), value, isHex ? std::chars_format::hex : std::chars_format::general);
#endif
}

void readReal(Text text, bool isHex, Node& node, Problems& problems) {
  double value = 0;
  const auto [end, error] = readDouble(text, isHex, value);
  Text suffix = text.drop_front(end - text.begin());
  const bool overflows = error == std::errc::result_out_of_range && !text.contains('-');
  const bool fitsHalf = error == std::errc() && (value == 0 || (value > 1e-7 && value < 65504));
  if (isHex || !fitsHalf)
    checkRange(text.take_front(end - text.begin()), isHex, suffix, node.span, problems);

  if (suffix.consume_front("#inf") || overflows)
    value = std::numeric_limits<double>::infinity();
  if (!llvm::is_contained({"", "f", "h", "hf", "fh", "l", "lf", "fl"}, suffix))
    problems.push_back(problem(node.span, badSuffix, suffix));
  // Rounded once, from the digits: a `double` between could round the other way.
  if (!isHex && !suffix.empty() && !suffix.contains('l') && std::isfinite(value)) {
    llvm::APFloat narrow(suffix.contains('h') ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle());
    const auto status = llvm::expectedToOptional(
        narrow.convertFromString(text.take_front(end - text.begin()), llvm::APFloat::rmNearestTiesToEven));
    if (status && narrow.isFiniteNonZero())
      value = narrow.convertToDouble();
  }
  node.kind = Kind::FloatLiteral;
  node.name = Name(suffix);
  node.value = std::bit_cast<uint64_t>(value);
}

struct Escape {
  uint32_t value = 0;
  /// A code point, not a byte.
  bool isUnicode = false;
};

/// Reads the escape sequence that `rest` starts with.
Escape readEscape(Text& rest, Span span, Problems& problems) {
  const Text whole = rest;
  const auto spelled = [&] { return whole.drop_back(rest.size()); };
  rest = rest.drop_front();
  Escape escape;
  if (const Text digits = rest.take_front(3).take_while(isOctalDigit); !digits.empty()) {
    rest = rest.drop_front(digits.size());
    digits.getAsInteger(8, escape.value);
    return escape;
  }
  const char letter = rest.empty() ? '\0' : rest.front();
  rest = rest.substr(1);
  if (const size_t simple = Text("abfnrtv\\'\"?").find(letter); simple != Text::npos)
    return {static_cast<uint32_t>("\a\b\f\n\r\t\v\\'\"?"[simple])};
  escape.isUnicode = letter == 'u' || letter == 'U';
  if (!escape.isUnicode && letter != 'x') {
    problems.push_back(problem(span, badEscape, spelled()));
    return escape;
  }
  const bool isBraced = rest.consume_front("{");
  const size_t width = isBraced || letter == 'x' ? Text::npos : letter == 'u' ? 4 : 8;
  const Text digits = rest.take_front(width).take_while(llvm::isHexDigit);
  rest = rest.drop_front(digits.size());
  if (width != Text::npos && digits.size() != width)
    problems.push_back(problem(span, shortUnicodeEscape, whole.take_front(2), std::to_string(width)));
  else if ((isBraced && !rest.consume_front("}")) || digits.getAsInteger(16, escape.value))
    problems.push_back(problem(span, badEscape, spelled()));
  return escape;
}

Text withoutQuotes(Text spelling) {
  Text inside = spelling.drop_front();
  inside.consume_back(spelling.take_front());
  return inside;
}

} // namespace

void readNumber(Text spelling, bool isNegated, Node& node, Problems& problems) {
  std::string lower = spelling.lower();
  llvm::erase(lower, '_');
  Text text = lower;
  const unsigned base = text.consume_front("0x") ? 16 : text.consume_front("0b") ? 2 : 10;
  const Text digits = text.take_while(base == 16 ? llvm::isHexDigit : llvm::isDigit);
  const Text rest = text.drop_front(digits.size());
  if (base != 2 && !rest.empty() && Text(base == 16 ? ".p#" : ".e#").contains(rest.front()))
    readReal(text, base == 16, node, problems);
  else
    readInteger(digits, base, rest, isNegated, node, problems);
}

void readCharacter(Text spelling, Node& node, Problems& problems) {
  node.kind = Kind::IntLiteral;
  node.name = Name("u");
  Text rest = withoutQuotes(spelling);
  if (rest.empty())
    return problems.push_back(problem(node.span, notOneCharacter));
  if (rest.starts_with("\\")) {
    node.value = readEscape(rest, node.span, problems).value;
  } else {
    const llvm::UTF8* at = rest.bytes_begin();
    llvm::UTF32 codePoint = 0;
    if (llvm::convertUTF8Sequence(&at, rest.bytes_end(), &codePoint, llvm::strictConversion) != llvm::conversionOK)
      return problems.push_back(problem(node.span, badUtf8));
    node.value = codePoint;
    rest = rest.drop_front(at - rest.bytes_begin());
  }
  if (!rest.empty())
    problems.push_back(problem(node.span, notOneCharacter));
}

std::string readString(Text spelling, Span span, Problems& problems) {
  std::string text;
  if (spelling.starts_with("R")) {
    text = spelling.split('(').second.rsplit(')').first;
    llvm::erase(text, '\r');
    return text;
  }
  for (Text rest = withoutQuotes(spelling); !rest.empty();) {
    if (rest.consume_front("\\\r\n") || rest.consume_front("\\\n") || rest.consume_front("\\\r"))
      continue;
    if (!rest.starts_with("\\")) {
      text += rest.front();
      rest = rest.drop_front();
      continue;
    }
    const Text before = rest;
    const Escape escape = readEscape(rest, span, problems);
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT] = {static_cast<char>(escape.value)};
    char* end = escape.isUnicode ? bytes : bytes + 1;
    if (escape.isUnicode ? !llvm::ConvertCodePointToUTF8(escape.value, end) : escape.value > UINT8_MAX)
      problems.push_back(
          problem(span, escape.isUnicode ? badCodePoint : escapeOutOfRange, before.drop_back(rest.size())));
    text.append(bytes, end);
  }
  return text;
}

} // namespace patois::syntax

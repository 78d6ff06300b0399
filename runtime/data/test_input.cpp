// The language of `//TEST_INPUT` lines.
#include "runtime/data/input.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>

#include <cmath>

namespace patois::data {

namespace {

constexpr unsigned deepestValue = 64;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

class LineParser {
public:
  LineParser(llvm::StringRef text, TestInputs& inputs) : rest(text), inputs(inputs) {}

  /// Gives the value that the line binds, if it does.
  std::optional<Input> line() {
    if (accept("type_conformance")) {
      std::string conformance = typeName();
      expect(":");
      conformance += ":" + typeName();
      inputs.conformances.push_back(accept("=") ? conformance + "=" + std::to_string(count()) : conformance);
    } else if (accept("type") || accept("entryPointSpecializationArg") || accept("entryPointExistentialType")) {
      inputs.kernelArguments.push_back(inputs.types.emplace_back(typeName()));
    } else if (accept("globalSpecializationArg") || accept("global_type") || accept("globalExistentialType")) {
      inputs.types.push_back(typeName());
    } else if (accept("set")) {
      const std::string name = path();
      expect("=");
      Input input = value(0);
      input.name = name;
      return input;
    } else if (!accept("render_targets")) {
      Input input = resource();
      for (bool more = accept(":"); more; more = accept(",") || startsWord()) {
        if (accept("out")) {
          input.isOutput = true;
        } else if (accept("name")) {
          accept("=");
          input.name = path();
        } else {
          break;
        }
      }
      return input;
    }
    return std::nullopt;
  }

  /// The first thing that was wrong.
  std::string problem;

private:
  void fail(const llvm::Twine& expected) {
    if (problem.empty())
      problem = ("expected " + expected +
                 (rest.empty() ? " at the end of the line" : " before '" + rest.take_front(20) + "'"))
                    .str();
    rest = {};
  }
  bool accept(llvm::StringRef token) {
    rest = rest.ltrim();
    const bool runsOn =
        isWordCharacter(token.back()) && rest.size() > token.size() && isWordCharacter(rest[token.size()]);
    return !runsOn && rest.consume_front(token);
  }
  void expect(llvm::StringRef token) {
    if (!accept(token))
      fail("'" + token + "'");
  }
  bool startsWord() {
    rest = rest.ltrim();
    return !rest.empty() && isWordCharacter(rest[0]) && !llvm::isDigit(rest[0]);
  }
  /// Whether more items follow before the closing token.
  bool before(llvm::StringRef closing) {
    if (accept(closing))
      return false;
    if (rest.empty())
      fail("'" + closing + "'");
    return !rest.empty();
  }
  std::string word() {
    rest = rest.ltrim();
    const llvm::StringRef text = rest.take_while(isWordCharacter);
    rest = rest.drop_front(text.size());
    if (text.empty())
      fail("a name");
    return text.str();
  }
  uint32_t count() {
    uint32_t number = 0;
    rest = rest.ltrim();
    if (rest.consumeInteger(0, number))
      fail("a whole number");
    return number;
  }
  std::string path() {
    std::string text = word();
    while (true) {
      if (accept(".")) {
        text += "." + word();
      } else if (accept("[")) {
        text += "[" + std::to_string(count()) + "]";
        expect("]");
      } else {
        return text;
      }
    }
  }
  std::string typeName(unsigned depth = 0) {
    std::string text = word();
    while (depth < deepestValue) {
      if (accept(".") || accept("::")) {
        text += "." + word();
      } else if (accept("<")) {
        text += "<" + typeName(depth + 1);
        while (accept(","))
          text += "," + typeName(depth + 1);
        expect(">");
        text += ">";
      } else {
        break;
      }
    }
    return text;
  }

  /// Without a point or an exponent it is an integer's bits, whatever it is stored in.
  void number(Input& into) {
    const bool isNegative = accept("-");
    rest = rest.ltrim();
    const bool isHex = rest.starts_with_insensitive("0x");
    size_t length = 0;
    while (length < rest.size() && (isWordCharacter(rest[length]) || rest[length] == '.' ||
                                    (length > 0 && !isHex && llvm::toLower(rest[length - 1]) == 'e' &&
                                     (rest[length] == '-' || rest[length] == '+'))))
      ++length;
    const llvm::StringRef text = rest.take_front(length);
    uint64_t whole = 0;
    double real = 0;
    if (!text.rtrim("uUlL").getAsInteger(isHex ? 0 : 10, whole)) {
      into.integer = static_cast<int64_t>(isNegative ? 0 - whole : whole);
      into.words.push_back(static_cast<uint32_t>(*into.integer));
    } else if (!text.rtrim("fFhH").empty() && llvm::to_float(text.rtrim("fFhH"), real)) {
      llvm::APFloat bits(*(into.real = isNegative ? -real : real));
      bool losesDigits = false;
      bits.convert(text.ends_with_insensitive("h") ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                   llvm::APFloat::rmNearestTiesToEven, &losesDigits);
      into.words.push_back(bits.bitcastToAPInt().getZExtValue());
      into.hasOverflowed |= bits.isInfinity() && std::isfinite(real);
    } else {
      return fail("a number");
    }
    rest = rest.drop_front(length);
  }

  void data(Input& into) {
    expect("[");
    while (before("]")) {
      if (startsWord()) {
        into.addresses[into.words.size()] = word();
        into.words.resize(into.words.size() + 2);
      } else {
        number(into);
      }
      accept(",");
    }
    into.real.reset();
    into.integer.reset();
  }

  Input resource() {
    const llvm::StringRef start = rest.ltrim();
    const std::string kind = word();
    Input input{.type = kind};
    if (kind == "ubuffer" || kind == "RWTextureBuffer") {
      input.kind = Input::Buffer;
    } else if (llvm::StringRef(kind).contains("Texture")) {
      input.kind = Input::Texture;
    } else if (kind == "AccelerationStructure") {
      // The format's one scene: a triangle half a unit in front of the origin.
      input.kind = Input::Buffer;
      for (const float coordinate : {0.F, 0.F, .5F, 0.F, 1.F, .5F, 1.F, 0.F, .5F})
        input.words.push_back(llvm::bit_cast<uint32_t>(coordinate));
    } else if (kind == "Sampler") {
      input.kind = Input::Sampler;
    } else if (kind != "uniform" && kind != "cbuffer") {
      rest = start;
      fail("'ubuffer', 'cbuffer', 'uniform', a texture, 'Sampler', 'AccelerationStructure' or 'set'");
    }
    for (const bool hasOptions = accept("("); hasOptions && before(")"); accept(",")) {
      const llvm::StringRef option = rest.ltrim();
      const std::string name = word();
      const bool hasValue = accept("=");
      if (input.kind >= Input::Texture || name == "format") {
        input.options[name] = hasValue ? word() : "";
      } else if (name == "data") {
        data(input);
      } else if (name == "stride") {
        input.stride = count();
      } else if (name == "count") {
        input.count = count();
      } else if (name == "counter") {
        input.counter = count();
      } else {
        rest = option;
        fail("'data', 'stride', 'count', 'counter' or 'format'");
      }
    }
    return input;
  }

  Input value(unsigned depth) {
    Input input;
    if (depth > deepestValue) {
      fail("less nesting");
    } else if (const bool isBraced = accept("{"); isBraced || accept("[")) {
      input.kind = Input::List;
      for (; before(isBraced ? "}" : "]"); accept(",")) {
        const llvm::StringRef start = rest;
        std::string name = startsWord() ? word() : "";
        if (!accept(":")) {
          name.clear();
          rest = start;
        }
        input.items.emplace_back(value(depth + 1)).name = name;
      }
    } else if (accept("new")) {
      input.kind = Input::Object;
      if (startsWord())
        input.type = inputs.types.emplace_back(typeName());
      input.items.push_back(value(depth + 1));
    } else if (accept("out")) {
      input = value(depth + 1);
      input.isOutput = true;
    } else if (accept("specialize")) {
      for (expect("("); before(")"); accept(","))
        inputs.types.push_back(typeName());
      return value(depth + 1);
    } else if (accept("dynamic")) {
      return value(depth + 1);
    } else if (startsWord()) {
      return resource();
    } else {
      number(input);
    }
    return input;
  }

  llvm::StringRef rest;
  TestInputs& inputs;
};

} // namespace

TestInputs parseTestInputs(const SourceFile& file, Diagnostics& diagnostics) {
  TestInputs inputs;
  for (uint32_t line = 1; line <= file.lineCount(); ++line) {
    const llvm::StringRef whole = file.lineText(line);
    llvm::StringRef text = whole.ltrim();
    if (!text.consume_front("//") || !(text = text.ltrim()).consume_front("TEST_INPUT") ||
        !(text = text.ltrim()).consume_front(":"))
      continue;
    const FileRange range{&file, file.lineStart(line), static_cast<uint32_t>(file.lineStart(line) + whole.size())};
    LineParser parser(text, inputs);
    std::optional<Input> input = parser.line();
    if (!parser.problem.empty())
      diagnostics.push_back({.code = badInput.code, .range = range, .message = parser.problem});
    else if (input)
      inputs.values.emplace_back(std::move(*input)).range = range;
  }
  return inputs;
}

} // namespace patois::data

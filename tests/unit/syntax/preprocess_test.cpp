#include "tests/unit/syntax/fixture.h"

namespace patois::syntax {
namespace {

preprocess::Expanded expanded(Fixture& fixture, const std::string& text) {
  fixture.write("main.slang", text);
  return preprocess::expand(*fixture.files.read("memory/main.slang"), fixture.options, fixture.files);
}

std::string spelled(const preprocess::Expanded& result) {
  std::string text;
  for (const Token& token : llvm::ArrayRef(result.tokens).drop_back())
    text += (text.empty() ? "" : " ") + token.text().str();
  return text;
}

void check(const std::string& source, const std::string& tokens, const std::string& diagnostics = "") {
  Fixture fixture;
  const auto result = expanded(fixture, source);
  EXPECT_EQ(spelled(result), tokens) << source;
  EXPECT_EQ(summary(result.diagnostics), diagnostics) << source;
}

TEST(Preprocess, Tokens) {
  check("a>>=1.5e-3f+0x1p+2 /*x*/ 0xe+1 // y", "a >>= 1.5e-3f + 0x1p+2 0xe + 1");
  check("1.xxx 2.0.rg 1.f", "1 . xxx 2.0 . rg 1.f");
  check("lo\\\r\nng +\\\n= R\"x(a)\")x\"", "long += R\"x(a)\")x\"");
  check("a `\n\"open\n/* b", "a \"open", "1:E10000 2:E10005 3:E10011");
}

TEST(Preprocess, Macros) {
  check("#define N 4\n#define F(a, b) a * (b)\nF(N, F(1, 2)) F", "4 * ( 1 * ( 2 ) ) F");
  check("#define x x + y\n#define y x\nx", "x + x");
  check("#define S(a) #a\n#define X(a) S(a)\n#define N 4\nS(N  +\"q\") X(N)", R"("N +\"q\"" "4")");
  check("#define C(a, b) a##b\n#define AB 7\nC(A, B) C(, z) C(z,) C(1, 2)", "7 z z 12");
  check("#define V(f, ...) f(0, ##__VA_ARGS__)\nV(g) V(g, 1, 2)", "g ( 0 ) g ( 0 , 1 , 2 )");
  check("#define ID(a) a\n#define CALL ID\nCALL(1) ID(ID)(2)", "1 ID ( 2 )");
  check("#define L __LINE__\n\nL\n#line 40\n__LINE__ __SLANG__", "3 40 1");
}

TEST(Preprocess, MacroMistakes) {
  check("#define EACH(F) F(1, 2)\n#define ONE(a) a\nEACH(ONE)\n\\\n", "", "1:E15501 4:E10011");
  check("#define F(a) a\nF(1, 2)\nF(", "", "2:E15501 3:E15502");
  check("#define A(x, x) x\n#define B ## b\n#define C(x) #y\n#undef D", "", "1:E15408 2:E15405 3:E15407 4:E15401");
  check("#define A 1\n#define A 1\n#define A 2\nA", "2", "3:E15400");
}

TEST(Preprocess, Conditionals) {
  check("#if 1 + 2 * 3 == 7 && !defined(A)\na\n#elif 1\nb\n#else\nc\n#endif", "a");
  check("#if 0\n#if 1 / 0\n#else\nit's\n#endif\n#elif (0 ? 1 / 0 : -8 >> 1) == -4\nb\n#endif", "b");
  check("#if defined A && A > 1\na\n#endif\n#if B\n#endif", "", "4:E15205");
  check("#if (1\n#endif\n#else\n#if 1 % 0\n#endif\n#ifdef A", "", "1:E15200 3:E15001 4:E15202 6:E15000");
  check("#error it's over\n#bogus\n#include", "", "1:E15900 2:E15101 3:E15102");
}

TEST(Preprocess, Includes) {
  Fixture fixture;
  fixture.options.includeFolders = {"memory/lib"};
  fixture.options.defines = {{"SIZE", "8"}};
  fixture.write("lib/once.h", "#pragma once\n#define TWICE(x) x x\nonce");
  fixture.write("my loop.h", "#include \"my loop.h\"");
  const auto result = expanded(
      fixture, "#include <once.h>\n#include \"lib\\once.h\"\nTWICE(SIZE)\n#include \"none.h\"\n#include \"my loop.h\"");
  EXPECT_EQ(spelled(result), "once 8 8");
  EXPECT_EQ(summary(result.diagnostics), "4:E15300 1:E15302");
  EXPECT_EQ(result.diagnostics.front().notes.size(), 2U);
}

TEST(Preprocess, PragmaWarningHoldsFromItsPlace) {
  check("#pragma warning(push)\n#pragma warning(disable: 15205)\n#if A\n#endif\n#pragma warning(pop)\n#if A\n#endif\n"
        "#pragma warning(suppress: 15205)\n#if A\n#endif",
        "", "6:E15205");
}

TEST(Preprocess, TokensLeadBackToTheSource) {
  Fixture fixture;
  const auto result = expanded(fixture, "#define IN(x) x + 1\n#define OUT(x) IN(x)\nOUT(arg)\n#if 0\noff\n#endif");
  const auto textOf = [](FileRange range) { return range.file->text().slice(range.begin, range.end).str(); };
  EXPECT_EQ(textOf(result.rangeOf(result.tokens[0])), "arg");
  EXPECT_EQ(textOf(result.rangeOf(result.tokens[1])), "OUT(arg)");
  EXPECT_EQ(result.expansionNotes(result.tokens[1]).size(), 2U);
  EXPECT_EQ(textOf(result.inactiveRanges.at(0)), "\noff\n");
}

TEST(Preprocess, RunawayExpansionIsRefused) {
  std::string source = "#define ID(x) x\n";
  for (int i = 0; i < 300; ++i)
    source += "ID(";
  Fixture fixture;
  EXPECT_EQ(summary(expanded(fixture, source + "1" + std::string(300, ')')).diagnostics), "2:E90002");
}

} // namespace
} // namespace patois::syntax

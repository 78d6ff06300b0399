#include "tests/unit/syntax/fixture.h"

#include <random>

namespace patois::syntax {
namespace {

const std::string program = R"(import lights;
#define SQUARE(x) ((x) * (x))
interface IShape { associatedtype Hit : IDifferentiable; float area(); }
struct Disc<T : IFloat, let N : int> : IShape where T : IBar
{
    vector<T, N> centre;
    property float radius { get { return 1.0; } }
    [Differentiable] float area() { return 3.14 * SQUARE(radius); }
}
enum Side { Front, Back = 2 };
static const float weights[2] = { 0.25, (float)3 };
float total<S : IShape>(S shapes[4], inout int sample : COUNT)
{
    float sum = 0;
    for (int i = 0; i < 4; ++i)
    {
        if (shapes[i].area() > 1) { sum += load<float>(i); } else continue;
    }
    return sum;
}
)";

std::string everything(const ParsedUnit& unit) {
  std::string text = summary(allDiagnostics(unit));
  for (uint32_t number = 0; number <= unit.bodies().size(); ++number) {
    text += "\n" + printed(unit, number);
    for (const Node& node : unit.tree(number).nodes) {
      const FileRange range = unit.rangeOf(number, node.span);
      EXPECT_LE(range.begin, range.end);
      EXPECT_LE(range.end, range.file->text().size());
      text += " " + std::to_string(range.begin);
    }
  }
  return text;
}

TEST(Unit, IncrementalEqualsFresh) {
  const std::vector<std::string> insertions{"",   "",   "{",         "}",       "(",  ")", "<", ">",      ";",
                                            "\n", "x.", " float y ", "struct ", "\"", "[", "=", "#if 0\n"};
  std::mt19937 random(7);
  Fixture edited;
  edited.cache.setEdited(normalPath("memory/main.slang"), true);
  std::string text;
  for (int step = 0; step < 400; ++step) {
    if (step % 4 == 0)
      text = program;
    const size_t at = random() % text.size();
    const size_t removed = random() % 6;
    text.replace(at, removed, insertions[random() % insertions.size()]);
    Fixture fresh;
    ASSERT_EQ(everything(*edited.parse(text)), everything(*fresh.parse(text))) << text;
  }
}

TEST(Unit, AnEditInABodyKeepsTheOtherTrees) {
  Fixture fixture;
  const auto shared = fixture.parse(program);
  const auto before = shared->withOwnBodies(nullptr);
  EXPECT_EQ(summary(allDiagnostics(*shared)), "");
  EXPECT_EQ(fixture.parse(program), shared);
  std::string text = program;
  const auto after =
      fixture.parse("// moved\n" + text.replace(text.find("1.0"), 3, "2.0 + 1"))->withOwnBodies(before.get());
  EXPECT_NE(before->hash(1), after->hash(1));
  for (const uint32_t number : {0, 2, 3})
    EXPECT_EQ(&before->tree(number), &after->tree(number));
  const Tree& tree = after->tree(0);
  const FileRange name = after->rangeOf(0, tree[tree.list(tree.root, Body).back()].focus);
  EXPECT_EQ(name.file->text().slice(name.begin, name.end), "total");
}

TEST(Unit, AChangedIncludeGivesANewUnit) {
  Fixture fixture;
  const auto missing = fixture.parse("#include \"a.h\"");
  fixture.write("a.h", "int a;");
  EXPECT_EQ(summary(missing->diagnostics(0)), "1:E15300");
  EXPECT_EQ(printed(*fixture.parse("#include \"a.h\""), 0), "(File _ _ _ _ _ _ [(Variable a _ _ _ int)])");
}

TEST(Unit, AGuessFlipsOnce) {
  const auto guessed = [](const Unit& unit) {
    const auto& nodes = unit.tree(1).nodes;
    return NodeId(std::ranges::find_if(nodes, [](const Node& node) { return node.has(Guessed); }) - nodes.begin());
  };
  const auto check = [&](const std::string& source, const std::string& expected) {
    Fixture fixture;
    const auto unit = fixture.parse("void f() { return " + source + "; }");
    const auto flipped = unit->flip(1, guessed(*unit));
    EXPECT_EQ(printed(*flipped, 1), "(Block (Return " + expected + "))");
    EXPECT_EQ(flipped->flip(1, guessed(*flipped)), nullptr);
  };
  check("(T)-x * y", "(Binary * (Cast T (Unary - x)) y)");
  check("f(a < b, c > (d))", "(Call f (Binary < a b) (Binary > c (Paren d)))");
}

TEST(Unit, AFragmentIsParsedAlone) {
  const auto file = std::make_shared<SourceFile>("library", "??? int a; ???");
  EXPECT_EQ(printed(*parseFragment(file, 4, 10), 0), "(File _ _ _ _ _ _ [(Variable a _ _ _ int)])");
}

} // namespace
} // namespace patois::syntax

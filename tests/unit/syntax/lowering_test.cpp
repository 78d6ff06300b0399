#include "tests/unit/syntax/fixture.h"

namespace patois::syntax {
namespace {

std::string joined(const Tree& tree, llvm::ArrayRef<NodeId> nodes) {
  std::string text;
  for (const NodeId node : nodes)
    text += (text.empty() ? "" : " ") + print(tree, node);
  return text;
}

void declarations(const std::string& source, const std::string& expected, const std::string& errors = "") {
  Fixture fixture;
  const auto unit = fixture.parse(source);
  const Tree& tree = unit->tree(0);
  EXPECT_EQ(joined(tree, tree.list(tree.root, Body)), expected) << source;
  EXPECT_EQ(summary(allDiagnostics(*unit)), errors) << source;
}

void statements(const std::string& source, const std::string& expected, const std::string& errors = "") {
  Fixture fixture;
  const auto unit = fixture.parse("void f() {" + source + "}");
  const Tree& tree = unit->tree(1);
  EXPECT_EQ(joined(tree, tree.children(tree.root)), expected) << source;
  EXPECT_EQ(summary(allDiagnostics(*unit)), errors) << source;
}

void expression(const std::string& source, const std::string& expected, const std::string& errors = "") {
  statements("return " + source + ";", "(Return " + expected + ")", errors);
}

TEST(Lowering, Operators) {
  expression("a + b * -c++ << 1", "(Binary << (Binary + a (Binary * b (Unary - (Unary ++ c)))) 1)");
  expression("a += b ? c : d = 1", "(Assign + a (Conditional b c (Assign d 1)))");
  expression("x as T is U", "(Is (As x T) U)");
  expression("(a, b)", "(Paren (Binary , a b))");
  expression("no_diff fwd_diff(f)(x).d", "(NoDiff (Member d (Call (ForwardDiff f) x)))");
  expression("(int x) => x + 1", "(Lambda [(Parameter x _ _ _ int)] _ (Binary + x 1))");
  expression("f(expand each x)", "(Call f (Expand (Each x)))");
}

TEST(Lowering, Guesses) {
  expression("f<A<B>, 2>(x)", "(Call (Generic f (Generic A B) 2) x)");
  expression("f(a < b, c > d)", "(Call f (Binary < a b) (Binary > c d))");
  expression("i < n >> 1", "(Binary < i (Binary >> n 1))");
  expression("(float)-x * y", "(Binary * (Cast float (Unary - x)) y)");
  expression("(a) - x", "(Binary - (Paren a) x)");
  expression("(T)++x", "(Cast T (Unary ++ x))");
  expression("(S*)p + sizeof(int*)", "(Binary + (Cast (PointerType S) p) (Call sizeof (PointerType int)))");
  statements("sample = point; line sample;",
             "(ExpressionStatement (Assign sample point)) (Declarations (Variable sample _ _ _ line))");
}

TEST(Lowering, Literals) {
  expression("{0x10u, 0b11, 1.5h, 1e2, 0x1p3, 'a', true}", "(InitList 16u 3 1.500h 100.000 8.000 97u true)");
  expression(R"x("a\x41\u00e9" R"(\n)")x", "\"aA\xC3\xA9\\n\"");
  expression("{18446744073709551616, '', 1q, \"\\u12\"}", "(InitList 0 0u 1q \"" + std::string(1, '\0') + "\")",
             "1:E10012 1:E10001 1:E39999 1:E10008");
}

TEST(Lowering, Statements) {
  statements("for (int i = 0;; i++) if (let x = y) break out; else continue;",
             "(For (Declarations (Variable i _ _ _ int _ _ 0)) _ (Unary ++ i) (If (Variable x _ _ _ _ _ _ y) (Break "
             "out) (Continue)))");
  statements("[unroll] do {} while (a); [a] int b;", "(Attributed [(Attribute unroll unroll)] (DoWhile a (Block))) "
                                                     "(Declarations (Variable b [(Attribute a a)] _ _ int))");
  statements("do { throw e; } catch (e : E) {}", "(DoCatch (Block (Throw e)) (Catch (Parameter e _ _ _ E) (Block)))");
  statements("__target_switch { case hlsl: case glsl: __intrinsic_asm \"x\"; default: ; }",
             "(TargetSwitch (TargetCase hlsl) (TargetCase glsl (IntrinsicAsm \"x\")) (TargetCase (Empty)))");
  statements("$for (i in Range(3)) defer discard;", "(CompileTimeFor i _ 3 (Defer (Discard)))");
}

TEST(Lowering, SpirvAsm) {
  expression("spirv_asm { %a:%a = OpTypeBool; OpKill 1 }", "(SpirvAsm % a : % a = OpTypeBool ; OpKill 1)",
             "1:E29105 1:E29118");
  expression("spirv_asm { OpTypeBool %t; result:%t = OpNot $a.b }",
             "(SpirvAsm OpTypeBool % t ; result : % t = OpNot $ (Member b a))");
  expression("spirv_asm { %a = Nop\n%b = OpNot %c }", "(SpirvAsm % a = Nop % b = OpNot % c)", "1:E29100 2:E20003");
}

TEST(Lowering, Declarations) {
  declarations("int* a[2][3], b;", "(Variable a _ _ _ (Index (Index (PointerType int) 3) 2)) (Variable b _ _ _ int)");
  declarations(
      "[vk::binding(1)] static T t : register(t0);",
      "(Variable t [(Attribute vk_binding (Member binding vk) 1) (Modifier static) (Semantic register t0)] _ _ T)");
  declarations("T operator+<each T : I, let N : int = 2>(void) where T == U {}",
               "(Function + _ [(TypeParameter T I) (ValueParameter N int 2)] [(WhereEquals T U)] T [] _ (LazyBody))");
  declarations("struct S : I { uint a : 3; } s;\nstruct T {}\nS t;",
               "(Struct S _ _ _ _ _ [I] [(Variable a _ _ _ uint _ _ _ 3)]) (Variable s _ _ _ S) (Struct T _ _ _ _ _ _ "
               "[]) (Variable t _ _ _ S)");
  declarations("import a.b; namespace x::y {}",
               "(Import a.b) (Namespace x _ _ _ _ _ _ [(Namespace y _ _ _ _ _ _ [])])");
  declarations("property p : int { get { return 1; } set; }",
               "(Property p _ _ _ int _ _ [(Accessor get _ _ _ _ _ _ (LazyBody)) (Accessor set)])");
  declarations("uniform B { } b[2];",
               "(BufferBlock B [(Modifier uniform)] _ _ _ _ _ [] (Variable b _ _ _ (Index B 2)))");
  declarations("associatedtype A;", "(EmptyDeclaration A)", "1:E30102");
}

TEST(Repair, KeepsWhatIsWritten) {
  statements("x = a +\nfloat y = 2;",
             "(ExpressionStatement (Assign x (Binary + a (Error)))) (Declarations (Variable y _ _ _ float _ _ 2))",
             "2:E20002");
  statements("f(a.\n", "(ExpressionStatement (Call f (Member a)))", "2:E20001");
  statements("int a = 3 ]\n; g();", "(Declarations (Variable a _ _ _ int _ _ 3)) (ExpressionStatement (Call g))",
             "1:E20001");
  statements("if (a { b(); }", "(If a (Block (ExpressionStatement (Call b))))", "1:E20001");
  declarations("void f(struct S {} a);", "(Function f _ _ _ void [(Parameter a _ _ _ (Error))])", "1:E30102");
  declarations("int a\nint b;", "(Variable a _ _ _ int) (Variable b _ _ _ int)", "2:E20001");
  declarations("void f();\n{ }", "(Function f _ _ _ void [])", "1:E20102");
}

TEST(Repair, BracesAreMatchedByIndentation) {
  const std::string expected = "(Function f _ _ _ void [] _ (LazyBody)) (Variable after _ _ _ int)";
  declarations("void f()\n{\n  if (a) {\n    b();\n}\nint after;", expected, "5:E20001");
  declarations("void f() {\n  b();\nint after;", expected, "2:E20001");
  declarations("void f() {\n  if (a)\n    b();\n  }\n  c();\n}\nint after;", expected, "4:E20003");
}

TEST(Repair, NoiseHasALimit) {
  std::string source = "int first;\n";
  for (int i = 0; i < 150; ++i)
    source += "a b c + ;\nint ok;\n";
  Fixture fixture;
  const auto unit = fixture.parse(source);
  EXPECT_EQ(unit->diagnostics(0).size(), 101U);
  EXPECT_EQ(unit->diagnostics(0).back().code, 90004U);
  EXPECT_NE(printed(*unit, 0).find("(Variable first"), std::string::npos);
}

TEST(Repair, DepthHasALimit) {
  Fixture fixture;
  EXPECT_EQ(
      summary(allDiagnostics(*fixture.parse("int a = " + std::string(5000, '(') + "1" + std::string(5000, ')') + ";"))),
      "1:E90005");
}

} // namespace
} // namespace patois::syntax

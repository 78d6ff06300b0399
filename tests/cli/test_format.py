"""`patois fmt`, through the built executable."""

import random
import re
import textwrap

from test_cli import REPOSITORY, CommandTest

MESSY = """interface ILayer{associatedtype Input;
property float bias{get;}}
   // A comment.
float f( float x,float y ){
if(x>-y)
return x*y+1;
else if (x < 0) {
for(int i=0;i<2;i++)   x-=1;}
switch (int(x)) {
case 0:
break;
}
#if FAST
      float table[] = { 1,   2,
                        30,  4 };
#endif
return max(x,
           y);}"""

TIDY = """interface ILayer {
    associatedtype Input;
    property float bias { get; }
}
// A comment.
float f(float x, float y) {
    if (x > -y)
        return x * y + 1;
    else if (x < 0) {
        for (int i = 0; i < 2; i++) x -= 1;
    }
    switch (int(x)) {
    case 0:
        break;
    }
#if FAST
    float table[] = { 1,   2,
                      30,  4 };
#endif
    return max(x,
               y);
}
"""


class Format(CommandTest):
    def formatted(self, content):
        self.write({"a b.slang": content})
        self.patois("fmt", "a b.slang")
        self.patois("fmt", "--check", "a b.slang")
        return (self.root / "a b.slang").read_bytes()

    def test_layout(self):
        self.assertEqual(self.formatted(MESSY).decode(), TIDY)

    def test_check_changes_nothing(self):
        self.write({"a.slang": MESSY})
        self.assertEqual(self.patois("fmt", "--check", status=1).stdout, "a.slang:1: is not formatted\n")
        self.assertEqual((self.root / "a.slang").read_text(), MESSY)

    def test_keeps_encodings_and_line_ends(self):
        for encode in (lambda t: t.encode("utf-8-sig"), lambda t: t.encode("utf-16"), lambda t: t.encode("latin-1")):
            saved = [encode(("// é\n" + text).replace("\n", "\r\n")) for text in (MESSY, TIDY)]
            self.assertEqual(self.formatted(saved[0]), saved[1])

    def test_keeps_links_and_permissions(self):
        self.write({"real.slang": MESSY})
        (self.root / "real.slang").chmod(0o640)
        (self.root / "link.slang").symlink_to("real.slang")
        self.patois("fmt", "link.slang")
        self.assertEqual((self.root / "real.slang").read_text(), TIDY)
        self.assertEqual((self.root / "real.slang").stat().st_mode & 0o777, 0o640)

    def test_leaves_a_damaged_body_alone(self):
        damaged = "void f() {\n  int x=1 +;\n      g( );\n}\n"
        self.assertEqual(self.formatted(damaged + "int  g( );\n").decode(), damaged + "int g();\n")

    def test_style_from_settings(self):
        self.write({"patois.json": {"format": {"useTabs": True, "braces": "next-line"}}})
        self.assertEqual(self.formatted("void f() {\nreturn;}").decode(), "void f()\n{\n\treturn;\n}\n")

    def test_spaces_conditions_and_choices(self):
        self.assertIn(b"if (a) a = a ? -1 : a;", self.formatted("void f(int a) { if(a)a = a ? -1:a; }"))

    def test_keeps_columns_as_their_lines_move(self):
        table = """\
            float2 low  = float2(-1.0, -1.0); // one
            float2 high = float2( 1.0, 10.0); // two
            low = clamp(low,
                        high - 1,
                        high);
            """
        text = "void f() {\n" + textwrap.indent(textwrap.dedent(table), "{0}") + "}\n"
        self.assertEqual(self.formatted(text.replace("{0}", " ")).decode(), text.replace("{0}", "    "))

    def test_a_continuation_follows_its_first_argument(self):
        self.assertEqual(self.formatted("int n=max(1,\n          2);").decode(), "int n = max(1,\n            2);\n")

    def test_leaves_what_is_switched_off(self):
        kept = "// clang-format off\n  int  a=1;\n // clang-format on\n"
        self.assertEqual(self.formatted(kept + "int  b=1;").decode(), kept + "int b = 1;\n")

    def test_wraps_at_the_limit(self):
        self.write({"patois.json": {"format": {"columnLimit": 40}}})
        text = "float mixed(float first, float second, float third) { return lerp(first * second, third * third, 0.5) + 1; }"
        expected = """\
            float mixed(float first, float second,
                        float third) {
                return lerp(first * second,
                            third * third, 0.5) + 1;
            }
            """
        self.assertEqual(self.formatted(text).decode(), textwrap.dedent(expected))

    def test_style_from_other_tools_files(self):
        text = "void f(int a) {\nif (a) {\nreturn;\n}\n}\n"
        self.write({".editorconfig": "root = true\n[*]\nindent_size = 8\n[*.{slang,hlsl}]\nindent_style = tab\n"})
        self.assertEqual(self.formatted(text).decode(), "void f(int a) {\n\tif (a) {\n\t\treturn;\n\t}\n}\n")

        sections = (
            "---\nLanguage: Cpp\nIndentWidth: 8\n---\nLanguage: CSharp\nBasedOnStyle: WebKit\nIndentWidth: '3' # Odd.\n"
        )
        self.write({".clang-format": sections + "SpaceBeforeParens: Never\n"})
        self.assertEqual(self.formatted(text).decode(), "void f(int a)\n{\n   if(a) {\n      return;\n   }\n}\n")

        self.write({"patois.json": {"format": {"indentWidth": 1}}})
        self.assertEqual(self.formatted(text).decode(), "void f(int a)\n{\n if(a) {\n  return;\n }\n}\n")

        self.write({".clang-format": "IndentWidth: [2\nUseTab: }\n"})
        self.assertIn(".clang-format:", self.patois("fmt", "a b.slang", status=2).stderr)

    def test_our_own_slang_is_formatted(self):
        """When this fails, run `patois fmt analysis/stdlib examples`."""
        self.patois("fmt", "--check", str(REPOSITORY / "analysis/stdlib"), str(REPOSITORY / "examples"))

    def test_changes_only_white_space_and_is_stable(self):
        generator = random.Random(6)
        self.write({".clang-format": "ColumnLimit: 50\nBreakBeforeBraces: Allman\n"})
        for path in sorted((REPOSITORY / "tests/unit/sema/cases").glob("*.slang")):
            text = re.sub(r"//.*", "", path.read_text())
            shaken = re.sub(r"\s+", lambda _: generator.choice([" ", " ", "  ", "\n", "\n\t", " /* c */ "]), text)
            self.assertEqual("".join(self.formatted(shaken).decode().split()), "".join(shaken.split()), path)

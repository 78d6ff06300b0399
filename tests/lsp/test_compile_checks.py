"""What only compiling finds, in the editor."""

from fixture import ServerTest

ENTRY_POINTS = """
interface IShape { float area(); }
extern static const int count;
RWStructuredBuffer<float> result;
StructuredBuffer<IShape> shapes;
int half<int N>() { static_assert(N % 2 == 0, "N must be even"); return N / 2; }
[numthreads(1, 1, 1)] void dispatches() { result[0] = shapes[0].area(); }
[numthreads(1, 1, 1)] void links() { result[0] = count; }
[numthreads(1, 1, 1)] void asserts() { result[0] = half<3>(); }
"""

FOR_ONE_TARGET = """
RWStructuredBuffer<float> result;
extern static const int count;
[numthreads(1, 1, 1)] void one() { __target_switch { case spirv: static_assert(false, "no"); default: result[0] = 1; } }
[numthreads(1, 1, 1)] void all() { result[0] = count; }
"""


class CompileChecks(ServerTest):
    def codes(self, count):
        return sorted(d["code"] for d in self.published(wanted=lambda found: len(found) == count))

    def test_each_entry_point_is_compiled_from_the_unsaved_text(self):
        self.start(ENTRY_POINTS)
        self.assertEqual(self.codes(3), ["E41400", "E45001", "E50100"])

        self.document.edit((7, 0), (8, 0), "struct Dot : IShape { float area() { return 0; } }\n")
        self.assertEqual(self.codes(1), ["E45001"])

    def test_an_error_in_an_import_shows_in_the_open_file(self):
        self.start("""
            //- main.slang
            import tiles;
            RWStructuredBuffer<int> result;
            [numthreads(1, 1, 1)] void main() { result[0] = tileCount(); }
            //- tiles.slang
            extern static const int tiles;
            int tileCount() { return tiles; }
            """)
        (found,) = self.published(wanted=bool)
        self.assertEqual((found["code"], found["range"]["start"]["line"]), ("E45001", 2))
        self.assertIn("tiles.slang", str(found))

    def test_the_target_is_that_of_the_settings(self):
        self.start(FOR_ONE_TARGET)
        self.assertEqual([d["code"] for d in self.published(wanted=bool)], ["E45001"])

        self.start("//- main.slang" + FOR_ONE_TARGET + '//- patois.json\n{"target": "spirv"}')
        self.assertEqual(self.codes(2), ["E41400", "E45001"])

    def test_hover_says_what_a_function_needs(self):
        self.start("float slope(float x) { return ddx(x); }\nfloat f(float x) { return §slope(x); }")
        self.assertRegex(self.ask("hover")["contents"]["value"], "Needs .*fragment")

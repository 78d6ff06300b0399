"""The cache of compiled kernels, in a folder of the test's own."""

import json
from concurrent.futures import ThreadPoolExecutor

from command import KernelTest

KERNEL = """import gains;
interface IShape { float area(); }
struct Disc : IShape { float radius; float area() { return 3 * radius * radius; } }
struct Scene { IShape shape; row_major float2x2 turn; }
//TEST_INPUT:set scene = { new Disc{2.0}, {1.0, 2.0, 3.0, 4.0} }
uniform Scene scene;
uniform int at;
//TEST_INPUT:ubuffer(count=2, stride=4):out,name=values
RWStructuredBuffer<float> values;
[numthreads(1, 1, 1)] void computeMain() {
    int rounded = scene.turn[0][1];
    printf("%s %d\\n", "at", at);
    values[at] = gain * EXTRA * scene.shape.area() + rounded;
}
"""


class Cache(KernelTest):
    def setUp(self):
        super().setUp()
        self.cache = self.root / "cache"
        (self.root / "library").mkdir()
        (self.root / "library" / "gains.slang").write_text("static const float gain = 2;")
        (self.root / "k.slang").write_text(KERNEL)

    def launch(self, *arguments, extra=1, status=0, limit=""):
        environment = {"PATOIS_KERNEL_CACHE": str(self.cache), "PATOIS_KERNEL_CACHE_BYTES": limit}
        options = ["-I", "library", f"-DEXTRA={extra}", "--print", "json", *arguments]
        return self.patois("run", "k.slang", *options, environment=environment, status=status)

    def outcome(self, *arguments, **options):
        report = json.loads(self.launch(*arguments, **options).stdout)
        return report["cached"], report["outputs"]["values"]

    def entries(self):
        return list(self.cache.glob("llvmcache-*"))

    def test_another_value_of_a_constant_is_another_kernel(self):
        (self.root / "library" / "gains.slang").write_text("extern static const float gain = 2;")
        self.assertEqual(self.outcome(), (False, [26, 0]))
        self.assertEqual(self.outcome("-constant", "gain=3"), (False, [38, 0]))

    def test_a_second_run_compiles_nothing_and_says_the_same(self):
        first, second = self.launch(), self.launch()
        self.assertRegex(first.stderr, r"(?s)k\.slang:11:.*warning.*at 0")
        self.assertEqual(second.stderr, first.stderr)
        self.assertEqual([json.loads(each.stdout)["cached"] for each in (first, second)], [False, True])
        self.assertEqual(self.outcome("--bind", "at=1"), (True, [0, 26]))

    def test_sources_and_options_are_in_the_key(self):
        self.launch()
        self.assertEqual(self.outcome(extra=2), (False, [50, 0]))
        self.assertEqual(self.outcome("--lanes", 1), (False, [26, 0]))
        (self.root / "library" / "gains.slang").write_text("static const float gain = 3;")
        self.assertEqual(self.outcome(), (False, [38, 0]))
        (self.root / "gains.slang").write_text("static const float gain = 4;")
        self.assertEqual(self.outcome(), (False, [50, 0]))

    def test_a_fault_of_a_cached_kernel_has_its_line(self):
        first, second = (self.launch("--bind", "at=5", "--strict", status=1).stderr for _ in range(2))
        self.assertRegex(first, r"k\.slang:13:.*E92021")
        self.assertEqual(second, first)

    def test_a_damaged_entry_is_rebuilt(self):
        self.launch()
        self.assertEqual(len(self.entries()), 2)
        for entry in self.entries():
            whole = entry.read_bytes()
            for damaged in [b"", whole[: len(whole) // 2], whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]]:
                entry.write_bytes(damaged)
                self.assertEqual(self.outcome(), (False, [26, 0]))
                self.assertEqual(self.outcome(), (True, [26, 0]))

    def test_it_stays_within_its_bound_and_spares_other_files(self):
        self.launch()
        limit = 2 * sum(entry.stat().st_size for entry in self.entries())
        (self.cache / "notes.txt").write_text("mine")
        for extra in range(2, 7):
            self.launch(extra=extra, limit=str(limit))
        self.assertLessEqual(sum(entry.stat().st_size for entry in self.entries()), limit)
        self.assertTrue(self.entries() and (self.cache / "notes.txt").exists())

    def test_processes_share_it(self):
        with ThreadPoolExecutor(6) as pool:
            outcomes = list(pool.map(lambda index: self.outcome(extra=1 + index % 2)[1], range(12)))
        self.assertEqual(outcomes, [[26, 0], [50, 0]] * 6)

    def test_a_folder_that_cannot_be_made_costs_only_time(self):
        self.cache.write_text("a file is in the way")
        self.assertEqual([self.outcome(), self.outcome()], [(False, [26, 0])] * 2)

"""What `--sanitize` finds, and what it must let pass."""

import json

from command import KernelTest

BIND = ["--bind", "results=zeros:16"]


def kernel(body, declarations="", threads=4):
    """The declarations are line 2, and the body starts at line 4."""
    return (
        f"RWStructuredBuffer<float> results;\n{declarations}\n"
        f'[shader("compute")] [numthreads({threads}, 1, 1)] void computeMain(uint3 id : SV_DispatchThreadID) {{\n'
        f"{body}\n}}\n"
    )


class Sanitizer(KernelTest):
    def finds(self, pattern, source, *options):
        with self.subTest(source):
            done = self.run_kernel(source, "--sanitize", *BIND, *options, status=1)
            self.assertRegex(done.stderr, "(?s)" + pattern)
            self.assertEqual(done.stderr.count("error["), 1)

    def passes(self, source, *options):
        with self.subTest(source):
            self.assertNotIn("[E920", self.run_kernel(source, "--sanitize", *BIND, *options).stderr)

    def test_indices(self):
        self.finds(r":4:.*E92021.*index 16 is outside the 16 .*\(3, 0, 0\)", kernel("results[13 + id.x] = 1;"))
        self.finds(
            r":2:.*index -1 .*:4:.*in 'at', which 'computeMain' calls",
            kernel(
                "float a[2] = {}; results[id.x] = at(a, int(id.x) - 1);", "float at(float a[2], int i) { return a[i]; }"
            ),
        )

    def test_texels(self):
        texture = "RWTexture2D<float> picture; Texture2D<float> source; SamplerState linear;"
        bind = ["--bind", "picture=zeros:2x3", "--bind", "source=zeros:2x3"]
        for body in ["results[id.x] = picture[id.xy];", "picture[id.xy] = 1;", "results[id.x] = source.Load(id);"]:
            self.finds(r":4:.*E92021.*texel \(3, 0, 0\) is outside the texture's 3 x 2", kernel(body, texture), *bind)
        self.finds("level 1 is outside", kernel("results[id.x] = source.Load(int3(0, 0, 1));", texture), *bind)
        self.passes(kernel("picture[uint2(id.x % 2, id.x / 2)] = source[uint2(2, 1)];", texture), *bind)

    def test_races(self):
        tile = "groupshared float tile[4];"
        barrier = "GroupMemoryBarrierWithGroupSync();"
        neighbour = "tile[id.x] = id.x + 1;%s\nresults[id.x] = tile[(id.x + 1) %% 4];%s\ntile[id.x] = 0;"
        self.finds(r":4:.*E92024.*'tile'.*:5:.*reads it here", kernel(neighbour % ("", barrier), tile))
        self.finds(r":6:.*E92024.*:5:", kernel(neighbour % (barrier, ""), tile))
        self.passes(kernel(neighbour % (barrier, barrier), tile))
        self.passes(kernel(neighbour % (("GroupMemoryBarrierWithWaveSync();",) * 2), tile))

        self.finds(r"E92024.*\(1, 0, 0\) reads part of 'results'.*\(0, 0, 0\) writes", kernel("results[0] += 1;"))
        self.finds("E92024", kernel("results[0] = id.x;"))
        self.finds("E92024", kernel(f"{barrier} results[0] += 1; {barrier}", threads=1), "--groups", "2,1,1")
        self.passes(kernel("results[0] = 1;"))

    def test_atomics_order_what_fences_publish(self):
        count = "RWStructuredBuffer<Atomic<uint>> count; RWStructuredBuffer<uint8_t> bytes;"
        options = ["--bind", "count=zeros:1", "--bind", "bytes=zeros:4", "--groups", "4,1,1"]
        last = "results[id.x] = 1; %s if (count[0].add(1) == 3) results[4] = results[0] + results[1];"
        self.passes(kernel(last % "DeviceMemoryBarrier();", count, 1), *options)
        self.finds("E92024", kernel(last % "", count, 1), *options)
        self.passes(kernel("bytes[id.x] = uint8_t(id.x + count[0].load());  count[0].add(1);", count, 1), *options)
        self.finds(
            "E92024.*atomically",
            kernel(
                "if (id.x == 0) n = 0; GroupMemoryBarrierWithGroupSync(); InterlockedAdd(n, 1); results[id.x] = n;",
                "groupshared int n;",
            ),
        )

    def test_the_origin_of_a_nan(self):
        root = "float root(float x) { return sqrt(x); }"
        self.finds(
            r":2:.*E92025.*sqrt\(-1\) gives nan, in thread \(2, 0, 0\).*results\[2\].*:4:.*in 'root'",
            kernel("float a[2] = { root(1.0 - id.x), 2 };\nresults[id.x] = 3 * a[id.x / 4] + 1;", root),
        )
        self.finds(r":4:.*1 / 0 gives inf", kernel("let far = 1.0 / id.x;\nresults[id.x] = far - far;"))
        self.finds(r":4:.*log\(0\) gives -inf", kernel("let low = log(0.0);\nresults[id.x] = low;"))
        self.finds(
            r":4:.*half\(1e\+05\) gives inf", kernel("let small = half(1e5 * (id.x + 1));\nresults[id.x] = small;")
        )
        self.finds(
            r":4:.*nan is read from memory",
            kernel("let x = given[0];\nresults[id.x] = x;", "StructuredBuffer<float> given;"),
            *["--bind", 'given=["NaN"]'],
        )

    def test_a_nan_that_reaches_no_output(self):
        self.passes(kernel("results[id.x] = min(1.0 / id.x, 2);"))
        self.passes(kernel("let x = sqrt(1.0 - id.x); results[id.x] = isnan(x) ? 0 : x;"))
        self.passes(kernel("results[id.x] = 1.0 / id.x; results[id.x] = 0;"))

    def test_the_direction_in_a_derivative(self):
        (self.root / "f.slang").write_text(
            "[Differentiable] float inner(float x) { return acos(x) + log(x + 1); }\n"
            "[Differentiable] float f(float x) { float y = x; for (int i = 0; i < 2; i++) y += inner(x); return y; }\n"
        )
        for point, pattern in [
            (
                "1",
                r":1:52:.*/ 0 gives -inf in the derivative of this, on the way backwards.*a gradient.*:2:.*in 'inner'",
            ),
            ("2", r":1:52:.*acos\(2\) gives nan on the way forwards.*the result.*:2:.*in 'inner'"),
        ]:
            done = self.patois("call", "f.slang", "f", point, "--grad", "--sanitize", status=1)
            self.assertRegex(done.stderr, "(?s)" + pattern)
        self.patois("call", "f.slang", "f", "0.5", "--grad", "--sanitize")

        checked = self.patois("gradcheck", "f.slang", "--function", "f", "--at", "2", "--format", "json", status=1)
        finding = json.loads(checked.stdout)["functions"][0]["findings"][0]
        self.assertEqual(finding["line"], 1)
        self.assertIn("acos(2) gives nan", finding["message"])

    def test_values_that_were_never_given(self):
        self.finds(
            r":5:.*E92026.*written.*\(2, 0, 0\).*:4:.*declared",
            kernel("float x; if (id.x < 2) x = 1;\nresults[id.x] = x;"),
        )
        self.finds("E92026.*decides", kernel("int a[4]; a[id.x] = 1;\nif (a[0] > 0) results[id.x] = 1;"))
        self.finds("E92026", kernel("for (int i = 0; i < 2; i++) { float a[2]; a[i] = 1; results[id.x] = a[0]; }"))
        self.finds("E92026.*atomic", kernel("InterlockedAdd(n, 1);", "groupshared int n;"))

        pair = "struct Pair { float a; float b; } float first(Pair p) { return p.a; } void give(out float x) { x = 1; }"
        self.passes(kernel("Pair p; give(p.a); Pair q = p; results[id.x] = first(q);", pair))
        self.passes(kernel("Bits b; b.low = 1; results[id.x] = b.low;", "struct Bits { uint low : 3; uint high : 5; }"))

    def test_outputs_and_results_that_were_never_given(self):
        for body, declaration in [
            ("float x = 0; give(id.x, x); results[id.x] = x;", "void give(uint i, out float x) { if (i > 0) x = 1; }"),
            ("results[id.x] = some(id.x);", "float some(uint i) { if (i > 0) return 1; }"),
        ]:
            self.finds(r":4:\d+: error\[E92026.*\(0, 0, 0\).*:2:.*without a value", kernel(body, declaration))
        self.passes(kernel("give(results[id.x]);", "void give(out float x) { x = 1; }"))

    def test_a_first_zero_is_a_write(self):
        self.finds("E92024", kernel("if (id.x == 3) flag = 0; results[id.x] = flag;", "groupshared int flag;"))

    def test_a_local_of_no_type(self):
        self.passes(kernel("let nothing = idle();", "void idle() {}"))

    def test_barriers(self):
        barrier = "GroupMemoryBarrierWithGroupSync();"
        self.finds(
            r":5:.*E92027.*\(0, 0, 0\) waits.*\(3, 0, 0\) has ended", kernel(f"if (id.x == 3) return;\n{barrier}")
        )
        self.finds(r":4:.*waits at another.*:5:", kernel(f"if (id.x < 2) {barrier}\nelse {barrier}"))
        self.finds("another iteration", kernel(f"for (int i = 0; i < 2; i++) if (i == id.x % 2) {barrier}"))
        self.passes(kernel(f"for (int i = 0; i < 2; i++) if (id.y == 0) {barrier}"))

    def test_a_job(self):
        (self.root / "k.slang").write_text(kernel("results[id.x] = 1 / results[id.x];"))
        job = {
            "source": "k.slang",
            "data": {"results": {"type": "float", "values": [1, 0, 2, 3]}},
            "tasks": [{"kernel": "computeMain", "threads": "results", "bind": {"results": "results"}}],
            "outputs": ["results"],
        }
        (self.root / "k.job.json").write_text(json.dumps(job))
        self.assertRegex(
            self.patois("run", "k.job.json", "--sanitize", status=1).stderr, r"k.slang:4:.*1 / 0 gives inf"
        )

    def test_another_device_is_refused(self):
        done = self.run_kernel(kernel(""), "--sanitize", "--device", "vulkan", status=2)
        self.assertIn("--sanitize runs on the interpreter", done.stderr)

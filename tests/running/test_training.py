"""What a job needs to train: loops that count, clear, copy, log and stop, and data that kernels take in any form."""

import json
import os
import pty
import random
import struct
import subprocess

from test_jobs import JobTest

SOURCE = """
[shader("compute")] [numthreads(1, 1, 1)]
void append(uniform RWStructuredBuffer<uint> trail, uniform uint digit) { trail[0] = trail[0] * 31 + digit + 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void note(uniform RWStructuredBuffer<float> seen, uniform StructuredBuffer<uint> at, uniform float step) { seen[at[0]] = step / 2; }

[shader("compute")] [numthreads(4, 1, 1)]
void scale(uint i : SV_DispatchThreadID, uniform RWStructuredBuffer<float> x, uniform float by) { x[i] *= by; }

struct Rule { float3 gain; float bias[2]; }
ConstantBuffer<Rule> rule;
[shader("compute")] [numthreads(1, 1, 1)]
void apply(uniform RWStructuredBuffer<float> x) { x[0] = x[0] * rule.gain.z + rule.bias[1]; }

[shader("compute")] [numthreads(4, 1, 1)]
void tally(uint i : SV_DispatchThreadID, uniform RWStructuredBuffer<Atomic<uint>> total) { total[0].add(i); }

[shader("compute")] [numthreads(2, 2, 1)]
void paint(uint2 at : SV_DispatchThreadID, uniform RWTexture2D<float4> image, uniform float base)
{
    image[at] = base + at.x + 10 * at.y;
}

[shader("compute")] [numthreads(1, 1, 1)]
void look(uniform Texture2D<float4> image, uniform SamplerState nearest, uniform RWStructuredBuffer<float> x)
{
    x[0] += image.SampleLevel(nearest, float2(0.9, 0.9), 0).y;
}

[shader("compute")] [numthreads(1, 1, 1)]
void flatten(uniform StructuredBuffer<float4> texels, uniform RWStructuredBuffer<float> x) { x[1] += texels[4].w; }
"""


def launch(kernel, threads=1, **bind):
    return {"kernel": kernel, "threads": threads, "bind": bind}


def halve(**more):
    return launch("scale", "x", x="x", by=0.5) | more


def floats(**values):
    return {name: {"type": "float", "values": each} for name, each in values.items()}


class RandomLoops:
    """Nested loops with indices and periods, and the trail that carrying them out one by one leaves."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0
        self.values = {"a": 1, "b": 2}
        self.data = {name: {"type": "uint", "values": [start]} for name, start in self.values.items()}
        self.tasks = [self.loop([]) for _ in range(3)]
        for task in self.tasks:
            self.follow(task, 0)

    def loop(self, indices):
        self.loops += 1
        index = f"i{self.loops}"
        tasks = [self.task([*indices, index]) for _ in range(self.random.randint(1, 4))]
        return {"repeat": self.random.randrange(6), "index": index, "tasks": tasks}

    def task(self, indices):
        kind = self.random.random()
        to, other = self.random.sample("ab", 2)
        if kind < 0.25 and len(indices) < 3:
            task = self.loop(indices)
        elif kind < 0.3:
            task = {"clear": to, "value": 7}
        elif kind < 0.4:
            task = {"copy": other, "to": to}
        else:
            task = launch("append", trail=to, digit=self.random.choice([*indices, other, 5]))
        return task | ({"every": self.random.randint(1, 3)} if self.random.random() < 0.4 else {})

    def follow(self, task, step):
        if step % task.get("every", 1):
            return
        if "clear" in task:
            self.values[task["clear"]] = task["value"]
        elif "copy" in task:
            self.values[task["to"]] = self.values[task["copy"]]
        elif "kernel" in task:
            to, digit = task["bind"]["trail"], task["bind"]["digit"]
            self.values[to] = (self.values[to] * 31 + self.values.get(digit, digit) + 1) % 2**32
        for index in range(task.get("repeat", 0)):
            self.values[task["index"]] = index
            for inner in task["tasks"]:
                self.follow(inner, index)


class Training(JobTest):
    source = SOURCE

    def everywhere(self, data, tasks, expected):
        for device in self.devices():
            for backend in ("stream", "graph"):
                with self.subTest(device=device, backend=backend):
                    found = self.job(data, tasks, list(expected), "--device", device, "--backend", backend)
                    self.assertEqual(found, expected)

    def logs(self, data, tasks):
        self.write(data, tasks, [])
        return json.loads(self.patois("run", "j.json", "--print", "json").stdout)["logs"]

    def test_random_loops_give_what_program_order_gives(self):
        for seed in range(int(os.environ.get("JOB_SEEDS", 2))):
            job = RandomLoops(seed)
            self.everywhere(job.data, job.tasks, {name: [job.values[name]] for name in "ab"})

    def test_an_index_binds_to_a_buffer_or_any_number(self):
        loop = {"repeat": 3, "index": "n", "tasks": [launch("note", seen="seen", at="n", step="n")]}
        self.everywhere(floats(seen=[9, 9, 9, 9]), [loop], {"seen": [0, 0.5, 1, 9]})

    def test_a_loop_stops_on_a_condition(self):
        inner = {"repeat": 100, "tasks": [halve(), {"stop": "x", "below": 1}, launch("append", trail="n", digit=0)]}
        data = floats(x=[4, 8]) | {"n": {"type": "uint", "values": [0]}}
        self.everywhere(data, [{"repeat": 2, "tasks": [inner]}], {"x": [0.25, 0.5], "n": [32]})

        growing = {"repeat": 100, "tasks": [launch("scale", x="x", by=2), {"stop": "x", "above": 5, "every": 4}]}
        self.assertEqual(self.job(floats(x=[1]), [growing], ["x"]), {"x": [32]})

    def test_a_loop_cannot_stop_on_nan(self):
        loop = {"repeat": 9, "tasks": [launch("scale", x="x", by=0), {"stop": "x", "below": 1}]}
        self.assertIn("'x' is NaN", self.job(floats(x=["Infinity"]), [loop], [], status=1))

    def test_a_log_keeps_the_mean_at_each_step(self):
        loop = {"repeat": 5, "tasks": [halve(), {"every": 2, "tasks": [{"log": "x"}]}]}
        self.assertEqual(self.logs(floats(x=[16, 48]), [loop]), {"x": {"steps": [0, 2, 4], "values": [16, 4, 1]}})

    def test_a_log_shows_what_is_not_finite(self):
        loop = {"repeat": 2, "tasks": [{"log": "x"}, launch("scale", x="x", by=0)]}
        self.assertEqual(self.logs(floats(x=["-Infinity"]), [loop])["x"]["values"], ["-Infinity", "NaN"])

    def test_a_long_log_is_thinned_and_keeps_its_ends(self):
        steps = self.logs(floats(x=[1]), [{"repeat": 40000, "tasks": [{"log": "x"}]}])["x"]["steps"]
        self.assertEqual((steps[0], steps[-1]), (0, 39999))
        self.assertLess(len(steps), 17000)

    def test_a_terminal_plots_a_log_as_it_arrives(self):
        self.write(
            floats(x=[1]), [{"repeat": 2_000_000_000, "tasks": [launch("scale", x="x", by=-1), {"log": "x"}]}], []
        )
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([os.environ["PATOIS"], "run", "j.json"], cwd=self.root, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b"\033[?7h" not in shown.partition(b"  x ")[2]:
                shown += os.read(ours, 4096)
            process.terminate()
        self.assertRegex(shown.decode(errors="replace"), "  x [▁-█]+")

    def test_clear_and_copy_give_data_its_contents(self):
        data = {"zeros": {"like": "x"}, "ones": {"type": "float2", "shape": [2.0]}, "old": {"like": "x"}}
        tasks = [{"clear": "zeros"}, {"clear": "ones", "value": [1, 2]}, halve(), {"copy": "x", "to": "old"}, halve()]
        expected = {"zeros": [0, 0], "ones": [1, 2, 1, 2], "old": [2, 4], "x": [1, 2]}
        self.everywhere(data | floats(x=[4, 8]), tasks, expected)

    def test_data_binds_to_constants_and_atomics(self):
        data = floats(x=[2]) | {
            "rule": {"type": "Rule", "value": {"gain": [1, 2, 3], "bias": [4, 5]}},
            "total": {"type": "uint", "values": [1]},
        }
        tasks = [
            launch("apply", x="x", rule="rule"),
            launch("scale", x="x", by="rate"),
            launch("tally", 5, total="total"),
        ]
        self.everywhere(data | {"rate": {"type": "float", "value": 2}}, tasks, {"x": [22], "total": [11]})

    def test_one_task_writes_the_texture_that_others_read(self):
        data = floats(x=[0, 0]) | {"image": {"type": "float4", "shape": [2, 3]}}
        tasks = [
            launch("paint", "image", image="image", base="n"),
            launch("look", image="image", nearest="sampler:point", x="x"),
            launch("flatten", texels="image", x="x"),
        ]
        self.everywhere(data, [{"repeat": 3, "index": "n", "tasks": tasks}], {"x": [12 + 13 + 14, 11 + 12 + 13]})

    def test_mistakes_are_refused_with_their_line(self):
        data = floats(x=[1, 2], y=[1]) | {"empty": {"like": "x"}}
        for task, cause in [
            (halve(every=2), "'every' is outside any loop"),
            ({"repeat": 2, "tasks": [halve(every=0)]}, "from 1 up"),
            ({"stop": "x", "below": 1}, "'stop' is outside any loop"),
            ({"repeat": 2, "tasks": [{"stop": "x"}]}, "'below' or 'above'"),
            ({"repeat": 2, "index": "x", "tasks": []}, "the name of other data"),
            ({"copy": "x", "to": "y"}, "cannot be copied"),
            ({"copy": "empty", "to": "x"}, "'empty'"),
            ({"log": "absent"}, "'absent'"),
            (launch("scale", x="y", by="x"), "'by' is of type 'float'"),
        ]:
            with self.subTest(cause):
                said = self.job(data, [task], [], status=1)
                self.assertRegex(said, r"j\.json:3:")
                self.assertIn(cause, said)

    def test_a_file_as_users_save_it(self):
        (self.root / "k.slang").write_text(SOURCE)
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }"
        (self.root / "x.npy").write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + b"\0\0\0@")
        (self.root / "J.JOB.JSON").write_text("""{"source": "k.slang", "outputs": ["x,]", /* last */ ],
            "data": {"x,]": {"type": "float", "file": "x.npy",},},
            "tasks": [{"kernel": "scale", "threads": 1.0, "bind": {"x": "x,]", "by": 3}}, // one
            ],}""")
        outputs = json.loads(self.patois("run", "J.JOB.JSON", "--print", "json").stdout)["outputs"]
        self.assertEqual(outputs, {"x,]": [6]})

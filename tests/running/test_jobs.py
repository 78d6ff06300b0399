"""Job files, through the built executable."""

import json
import os
import pty
import random
import re
import signal
import subprocess
from pathlib import Path

from command import KernelTest

SOURCE = """
[shader("compute")] [numthreads(8, 1, 1)]
void mix(uint i : SV_DispatchThreadID, uniform StructuredBuffer<uint> a, uniform RWStructuredBuffer<uint> b,
         uniform RWStructuredBuffer<uint> to, uniform uint k) { to[i] = 3 * a[i] + b[i] + k; }

[shader("compute")] [numthreads(4, 1, 1)]
void bump(uint i : SV_DispatchThreadID, uniform RWStructuredBuffer<uint> to) { InterlockedAdd(to[i / 2], i); }

[shader("compute")] [numthreads(4, 1, 1)]
void copy<T>(uint i : SV_DispatchThreadID, uniform StructuredBuffer<T> from, uniform RWStructuredBuffer<T> to) { to[i] = from[i]; }

[shader("compute")] [numthreads(1, 1, 1)]
void slow(uniform RWStructuredBuffer<uint> to, uniform uint steps) { uint x = 1; for (uint i = 0; i < steps; i++) x = x * x + i; to[0] = x; }

struct Mixed { half3 h; bool b; double d; uint8_t small[2]; }
struct Rows<T> { StructuredBuffer<uint> offsets; RWStructuredBuffer<T> values; }

[shader("compute")] [numthreads(4, 1, 1)]
void scan<T : IArithmetic>(uint row : SV_DispatchThreadID, uniform Rows<T> rows)
{
    for (uint i = rows.offsets[row] + 1; i < rows.offsets[row + 1]; i++)
        rows.values[i] = rows.values[i] + rows.values[i - 1];
}
"""
DATA = {"x": {"type": "uint", "values": [1, 2, 3]}, "y": {"like": "x"}, "f": {"type": "float", "value": 1}}


def mix(a, b, to, k=0, threads=3):
    return {"kernel": "mix", "threads": threads, "bind": {"a": a, "b": b, "to": to, "k": k}}


def copy(element, source, to):
    return {"kernel": f"copy<{element}>", "threads": source, "bind": {"from": source, "to": to}}


class RandomJob:
    """Tasks over six arrays, and what carrying them out one by one gives."""

    def __init__(self, seed, aliases=True):
        self.aliases = aliases
        self.random = random.Random(seed)
        self.values = {name: [self.random.randrange(9) for _ in range(11)] for name in "abcdef"}
        self.data = {name: {"type": "uint", "values": list(start)} for name, start in self.values.items()}
        self.tasks = []
        for _ in range(6):
            self.tasks.append(self.task(3))
            self.follow(self.tasks[-1])
            if self.random.random() < 0.5:
                name = self.random.choice("abcdef")
                self.tasks.append({"expect": name, "values": list(self.values[name])})

    def launch(self, inputs, to):
        threads = self.random.randrange(12)
        if self.random.random() < 0.2:
            return {"kernel": "bump", "threads": threads, "bind": {"to": to}}
        a, b = self.random.choices(inputs, k=2) if self.aliases else self.random.sample(inputs[1:], 2)
        return mix(a, b, to, self.random.randrange(99), threads)

    def task(self, depth):
        kind = self.random.random()
        if depth and kind < 0.5:
            return {
                "repeat": self.random.randrange(4),
                "tasks": [self.task(depth - 1) for _ in range(self.random.randrange(7))],
            }
        names = self.random.sample("abcdef", 6)
        if kind > 0.85:
            return {"set": [self.launch(names[3:], to) for to in names[:3]]}
        return self.launch(names, names[0])

    def follow(self, task):
        for inner in task.get("set", []) + task.get("tasks", []) * task.get("repeat", 0):
            self.follow(inner)
        bound = {name: self.values.get(value, value) for name, value in task.get("bind", {}).items()}
        for i in range(task.get("threads", 0)):
            if task["kernel"] == "bump":
                bound["to"][i // 2] = (bound["to"][i // 2] + i) % 2**32
            else:
                bound["to"][i] = (3 * bound["a"][i] + bound["b"][i] + bound["k"]) % 2**32


class JobTest(KernelTest):
    source = SOURCE

    def write(self, data, tasks, outputs):
        """Each task has a line of its own, from line 3."""
        (self.root / "k.slang").write_text(self.source)
        head = json.dumps({"source": "k.slang", "data": data, "outputs": outputs})[:-1]
        lines = ",\n".join(map(json.dumps, tasks))
        (self.root / "j.json").write_text(f'\ufeff// A comment.\r\n{head}, "tasks": [\n{lines}]}}')

    def job(self, data, tasks, outputs, *arguments, status=0):
        self.write(data, tasks, outputs)
        done = self.patois("run", "j.json", "--print", "json", "--strict", *arguments, status=status)
        return done.stderr if status else json.loads(done.stdout)["outputs"]

    def devices(self):
        listing = json.loads(self.patois("devices", "--format", "json").stdout)
        return [device["name"] for device in listing["devices"] if device["available"]]


class Jobs(JobTest):
    def test_random_jobs_give_what_program_order_gives(self):
        for device in self.devices():
            for seed in range(int(os.environ.get("JOB_SEEDS", 12 if device == "cpu" else 3))):
                job = RandomJob(seed, aliases=device != "webgpu")
                for backend in ("stream", "graph"):
                    with self.subTest(device=device, seed=seed, backend=backend):
                        found = self.job(
                            job.data, job.tasks, list(job.values), "--backend", backend, "--device", device
                        )
                        self.assertEqual(found, job.values)

    def test_ragged_rows_and_generic_kernels(self):
        data = {"h": {"type": "half", "rows": [[], [0.5, 1, 2], [4]]}, "n": {"type": "int", "rows": [[1, 1], []]}}
        launches = [{"kernel": f"scan<{data[n]['type']}>", "threads": n, "bind": {"rows": n}} for n in data]
        outputs = self.job(data, [{"set": launches}], list(data))
        self.assertEqual(outputs, {"h": [[], [0.5, 1.5, 3.5], [4]], "n": [[1, 2], []]})

    def test_element_types(self):
        given = {
            "bool": ([True, False], [1, 0]),
            "int64_t": ([-(2**62) - 1], [-(2**62) - 1]),
            "uint64_t": ([2**64 - 1], [2**64 - 1]),
            "int16_t2": ([[1, -2], [3, 4]], [1, -2, 3, 4]),
            "float2x2": ([[[1, 2], [3, 4]]], [1, 2, 3, 4]),
            "Mixed": ([{"h": [1, 2, 3], "b": True, "d": 0.1, "small": [4, 5]}] * 2, [1, 2, 3, 1, 0.1, 4, 5] * 2),
            "double": ([], []),
        }
        data = {f"{name} in": {"type": name, "values": values} for name, (values, _) in given.items()}
        data |= {name: {"like": f"{name} in"} for name in given}
        outputs = self.job(data, [copy(name, f"{name} in", name) for name in given], list(given))
        self.assertEqual(outputs, {name: flat for name, (_, flat) in given.items()})

    def test_data_takes_the_layout_of_each_device(self):
        data = {
            "a": {"type": "float3", "values": [[1, 2, 3], [4, 5, 6]]},
            "b": {"like": "a"},
            "none": {"type": "float3", "rows": [[], []]},
        }
        for device in self.devices():
            outputs = self.job(data, [copy("float3", "a", "b")], ["b", "none"], "--device", device)
            self.assertEqual(outputs, {"b": [1, 2, 3, 4, 5, 6], "none": [[], []]}, device)

    def test_one_value_fills_a_shape(self):
        data = {
            "a": {"type": "int2", "shape": [2, 1], "value": [7, 8]},
            "b": {"like": "a", "type": "float", "value": 0.1},
        }
        tasks = [{"expect": "b", "values": [0.1, 0.1]}]
        self.assertEqual(self.job(data, tasks, ["a"]), {"a": [7, 8, 7, 8]})

    def test_mistakes_are_refused_with_their_line_before_anything_runs(self):
        for task, cause in [
            (mix("x", "y", "x"), "'y' is read before any task writes it"),
            (mix("y", "x", "y"), "'y' is read before any task writes it"),
            ({"kernel": "bump", "threads": 1, "bind": {"to": "y"}}, "'y' is read before any task writes it"),
            ({"repeat": 1, "tasks": [{"repeat": 0, "tasks": [mix("x", "x", "y")]}, mix("y", "x", "x")]}, "'y' is read"),
            (mix("x", "x", "z"), "no data 'z'"),
            (mix("f", "x", "y"), "'f' gives it a buffer of 'float'"),
            (mix("x", "x", "y", k=0.5), "'k' is of type 'uint'"),
            (mix("x", "x", "y") | {"kernel": "mux"}, "no kernel 'mux'"),
            (mix("x", "x", "y") | {"kernel": "scan"}, "'scan' does not name one kernel"),
            (mix("x", "x", "y") | {"bind": {"c": "x"}}, "no parameter 'c'"),
            (mix("x", "x", "y") | {"bind": {"a": "x", "b": "x"}}, "uses 'to', which nothing binds"),
            (mix("x", "x", "y") | {"thread": 1}, "unknown key 'thread'"),
            ({"set": [mix("x", "x", "y"), mix("x", "x", "x")]}, "conflict over 'x'"),
            ({"set": [{"expect": "f", "value": 1}]}, "only launches"),
            ({"expect": "x", "values": [1, 2]}, "'x' has 3 numbers, not 2"),
            ({"save": "x", "file": "x.png"}, "cannot save 'x'.*a height and a width"),
            ({"save": "x", "file": "nowhere/x.npy"}, "folder does not exist"),
        ]:
            with self.subTest(cause):
                message = self.job(DATA, [{"save": "f", "file": "early.npy"}, task], [], status=1)
                self.assertRegex(message, f"j.json:4:.*{cause}")
                self.assertFalse((self.root / "early.npy").exists())

    def test_mistakes_in_data(self):
        for entry, cause in [
            ({"type": "flaot"}, "'d' has the unknown type 'flaot'"),
            ({"type": "Rows<int>"}, "not plain data"),
            (
                {"type": "int", "values": [1, 2, 3], "shape": [2, 2]},
                r"'d' has the shape \[2, 2\], and its contents \[3\]",
            ),
            ({"type": "int", "shape": [1, 1, 1, 1]}, "more than three dimensions"),
            ({"type": "double4", "shape": [100000, 100000]}, "more than 4 GiB"),
            ({"type": "uint8_t", "values": [256]}, "'d'.*256"),
            ({"type": "int", "file": "absent.npy"}, "'d'.*absent.npy"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.job({"d": entry}, [], [], status=1), f"j.json:2:.*{cause}")
        for text, cause in [
            ('{"version": 2}', "version 1 only"),
            ('{"data": {"a": 1,\n"a": 2}}', "2:.*'a' is given twice"),
        ]:
            (self.root / "j.json").write_text(text)
            self.assertRegex(self.patois("run", "j.json", status=1).stderr, cause)

    def test_a_failed_expectation_shows_the_first_difference(self):
        data = {"v": {"type": "float2", "values": [1, 2, 3, 4.5, 5, 6, 7, 8], "shape": [2, 2]}}
        task = {"expect": "v", "values": [1, 2.2, 3, 4, 0, 6, 7, 8], "within": 0.25}
        self.assertRegex(self.job(data, [task], [], status=1), r"j.json:3:.*v\[0\]\[1\].y is 4.5, not 4\n")

    def test_bind_replaces_the_contents_of_data(self):
        self.assertEqual(self.job(DATA, [copy("uint", "x", "y")], ["y"], "--bind", "x=[5, 6]"), {"y": [5, 6]})
        self.assertEqual(
            self.job(DATA, [], ["f", "y"], "--bind", "f=2.5", "--bind", "y=7"), {"f": [2.5], "y": [7, 7, 7]}
        )
        self.assertIn("no data 'z'", self.job(DATA, [], [], "--bind", "z=1", status=2))

    def test_the_graph_has_just_the_edges_that_order_tasks(self):
        data = DATA | {'"z"': {"like": "x"}}
        tasks = [
            {"set": [copy("uint", "x", "y"), copy("uint", "x", '"z"')]},
            copy("uint", '"z"', "x"),
            {"expect": "y", "values": [1, 2, 3]},
        ]
        self.job(data, tasks, [], "--dot", "g.dot")
        edges = re.findall(r"t(\d) -> t(\d) \[(.*)\]", (self.root / "g.dot").read_text())
        self.assertEqual(
            edges, [("0", "2", 'label="x", style=dashed'), ("1", "2", r'label="\"z\""'), ("0", "3", 'label="y"')]
        )

    def test_the_trace_has_each_task_in_its_order(self):
        tasks = [{"repeat": 3, "tasks": [mix("x", "x", "y"), mix("y", "y", "x")]}, {"expect": "f", "value": 1}]
        self.job(DATA, tasks, [], "--trace", "t.json")
        events = [
            event for event in json.loads((self.root / "t.json").read_text())["traceEvents"] if event["ph"] == "X"
        ]
        events.sort(key=lambda event: event["ts"])
        self.assertEqual([event["args"]["writes"] for event in events], ["y", "x"] * 3 + [""])
        for earlier, later in zip(events, events[1:], strict=False):
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"])

    def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_old_output(self):
        launch = {"kernel": "slow", "threads": 1, "bind": {"to": "y", "steps": 10**6}}
        self.write(DATA, [{"repeat": 20000, "tasks": [launch]}, {"save": "y", "file": "y.npy"}], [])
        (self.root / "y.npy").write_text("old")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([os.environ["PATOIS"], "run", "j.json"], cwd=self.root, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while not re.search(rb" [1-9]\d?%", shown):
                shown += os.read(ours, 4096)
            workers = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, 130)
        self.assertEqual([Path(f"/proc/{worker}").exists() for worker in workers], [False])
        self.assertEqual((self.root / "y.npy").read_text(), "old")

"""Job files, through the built executable."""

import json
import random
import struct

from command import KernelTest

SOURCE = """
[shader("compute")] [numthreads(8, 1, 1)]
void mix(uint i : SV_DispatchThreadID, uniform StructuredBuffer<uint> a, uniform RWStructuredBuffer<uint> b,
         uniform RWStructuredBuffer<uint> to, uniform uint k) { to[i] = 3 * a[i] + b[i] + k; }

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


class Jobs(KernelTest):
    def job(self, data, tasks, outputs, *arguments, status=0):
        """Each task has a line of its own, from line 3."""
        (self.root / "k.slang").write_text(SOURCE)
        head = json.dumps({"source": "k.slang", "data": data, "outputs": outputs})[:-1]
        lines = ",\n".join(map(json.dumps, tasks))
        (self.root / "j.json").write_text(f'// A comment.\n{head}, "tasks": [\n{lines}]}}')
        done = self.patois("run", "j.json", "--print", "json", "--strict", *arguments, status=status)
        return done.stderr if status else json.loads(done.stdout)["outputs"]

    def test_random_jobs_give_what_program_order_gives(self):
        for seed in range(3):
            generator = random.Random(seed)
            values = {name: [generator.randrange(9) for _ in range(11)] for name in "abcdef"}
            data = {name: {"type": "uint", "values": list(start)} for name, start in values.items()}
            tasks = []
            for _ in range(4):
                launches = [(*generator.choices("abcdef", k=3), k, generator.randrange(12)) for k in range(8)]
                repeats = generator.randrange(4)
                tasks.append({"repeat": repeats, "tasks": [mix(*launch) for launch in launches]})
                for a, b, to, k, threads in launches * repeats:
                    values[to][:threads] = [(3 * values[a][i] + values[b][i] + k) % 2**32 for i in range(threads)]
                tasks.append({"expect": "a", "values": list(values["a"])})
            for backend in ("stream", "graph"):
                self.assertEqual(self.job(data, tasks, list(values), "--backend", backend), values)

    def test_ragged_rows_and_generic_kernels(self):
        data = {"h": {"type": "half", "rows": [[], [0.5, 1, 2], [4]]}, "n": {"type": "int", "rows": [[1, 1], []]}}
        launches = [{"kernel": f"scan<{data[n]['type']}>", "threads": n, "bind": {"rows": n}} for n in data]
        outputs = self.job(data, [{"set": launches}], list(data))
        self.assertEqual(outputs, {"h": [[], [0.5, 1.5, 3.5], [4]], "n": [[1, 2], []]})

    def test_saving_and_loading(self):
        self.job(DATA, [mix("x", "x", "y"), {"save": "y", "file": "y.npy"}], [])
        saved = (self.root / "y.npy").read_bytes()
        self.assertIn(b"'descr': '<u4', 'fortran_order': False, 'shape': (3, )", saved)
        self.assertEqual(saved[10 + struct.unpack("<H", saved[8:10])[0] :], struct.pack("<3I", 4, 8, 12))
        loaded = {"z": {"type": "float", "file": "y.npy"}}
        self.assertEqual(self.job(loaded, [], ["z"]), {"z": [4, 8, 12]})
        (self.root / "y.npy").write_bytes(saved[:-1])
        self.assertRegex(self.job(loaded, [], ["z"], status=1), "j.json:2:.*y.npy")

    def test_mistakes_are_refused_with_their_line(self):
        for task, cause in [
            (mix("x", "y", "x"), "'y' is read before any task writes it"),
            (mix("x", "x", "z"), "no data 'z'"),
            (mix("f", "x", "y"), "'f' gives it a buffer of 'float'"),
            (mix("x", "x", "y") | {"kernel": "scan"}, "'scan' does not name one kernel"),
            (mix("x", "x", "y") | {"bind": {"c": "x"}}, "no parameter 'c'"),
            (mix("x", "x", "y") | {"thread": 1}, "unknown key 'thread'"),
            ({"set": [mix("x", "x", "y"), mix("x", "x", "x")]}, "conflict over 'x'"),
            ({"expect": "x", "values": [1, 2.5, 3], "within": 0.25}, r"x\[1\] is 2, not 2.5"),
        ]:
            with self.subTest(cause):
                self.assertRegex(
                    self.job(DATA, [{"expect": "f", "value": 1}, task], [], status=1), f"j.json:4:.*{cause}"
                )

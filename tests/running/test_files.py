"""Arrays and pictures, in and out of kernels and jobs."""

import ast
import json
import shutil
import struct
import zlib
from pathlib import Path

from test_jobs import JobTest, copy

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
INVERT = """
[shader("compute")] [numthreads(1, 1, 1)]
void invert(uint2 at : SV_DispatchThreadID, uniform Texture2D<float4> from, [format("rgba32f")] uniform WTexture2D<float4> to)
{
    to.Store(at, float4(1 - from[at].rgb, 1));
}
"""
BLEND = """
Texture2D<float4> from;
SamplerState how;
RWStructuredBuffer<float> red;
[numthreads(1, 1, 1)] void computeMain() { red[0] = from.SampleLevel(how, float2(0.4375, 0.5), 0).r; }
"""


def npy(descr, shape, numbers, fortran=False):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    body = struct.pack(f"{descr[0]}{len(numbers)}{ {'i2': 'h', 'f4': 'f', 'f8': 'd'}[descr[1:]] }", *numbers)
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + body


def read_npy(path):
    content = path.read_bytes()
    end = 10 + struct.unpack("<H", content[8:10])[0]
    header = ast.literal_eval(content[10:end].decode())
    return header["descr"], header["shape"], content[end:]


def png(rows, colour=2, depth=8):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    width = len(rows[0]) // {0: 1, 2: 3}[colour]
    pixels = b"".join(b"\0" + struct.pack(f">{len(row)}{'B' if depth == 8 else 'H'}", *row) for row in rows)
    header = struct.pack(">IIBBBBB", width, len(rows), depth, colour, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


class Files(JobTest):
    def load(self, name, element, content=None, status=0, **keys):
        if content is not None:
            (self.root / name).write_bytes(content)
        outputs = self.job({"d": {"type": element, "file": name, **keys}}, [], ["d"], status=status)
        return outputs if status else outputs["d"]

    def test_npy_in_either_byte_order_and_axis_order(self):
        for descr in ("<f4", ">f8", ">i2"):
            self.assertEqual(self.load("a.npy", "int", npy(descr, (2, 3), [1, 2, 3, 4, 5, 6])), [1, 2, 3, 4, 5, 6])
            self.assertEqual(
                self.load("a.npy", "half3", npy(descr, (2, 3), [1, 4, 2, 5, 3, 6], True)), [1, 2, 3, 4, 5, 6]
            )

    def test_npy_as_other_writers_spell_it(self):
        def file(header, version=1, after=b""):
            length = struct.pack("<H" if version == 1 else "<I", len(header))
            return b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + bytes([1, 3, 2, 4]) + after

        usual = "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }\n"
        for content in [
            file(usual, 3),
            file(usual.replace("2", "2L")),
            file('{"shape" : (2,2),\n"fortran_order" :\tTrue, "descr" : "u1"}'),
            file(usual, after=file(usual)),
        ]:
            self.assertEqual(self.load("a.npy", "int", content), [1, 2, 3, 4])
        for content, cause in [
            (file(usual, 4), "version"),
            (file(usual.replace("True", "1")), "'fortran_order'"),
            (file("{'descr': '<f4', 'fortran_order': False, 'shape': (-7,)}"), "'shape'"),
            (file(usual.replace("(2", f"({2**64}, 2")), "'shape'"),
            (file(usual, after=b"\0"), "does not match"),
        ]:
            self.assertIn(cause, self.load("a.npy", "int", content, status=1))

    def test_npy_out_keeps_shape_and_type(self):
        (self.root / "a.npy").write_bytes(npy("<f8", (3, 1, 2), [1, 2, 3, 4, 5, 6]))
        data = {
            "a": {"type": "uint2", "file": "a.npy"},
            "b": {"like": "a"},
            "flags": {"type": "bool", "values": [True, False]},
        }
        self.job(data, [copy("uint2", "a", "b"), {"save": "b", "file": "b.npy"}], [], "--save", "flags=flags.npy")
        self.assertEqual(read_npy(self.root / "b.npy"), ("<u4", (3, 1, 2), struct.pack("<6I", 1, 2, 3, 4, 5, 6)))
        self.assertEqual(read_npy(self.root / "flags.npy"), ("|b1", (2,), b"\1\0"))

    def test_bad_files_are_refused_with_their_name(self):
        whole = npy("<f4", (2, 3), [1, 2, 3, 4, 5, 6.5])
        radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 16\n\2\2\0\x10"
        for name, element, content, cause in [
            ("a.npy", "float", whole[:-1], "a.npy.*does not match"),
            ("a.npy", "int", whole, "number 5 is 6.5"),
            ("a.npy", "float4", whole, "6 numbers: each element has 4"),
            ("a.png", "float", png([[1, 2, 3]])[:45], "a.png"),
            ("a.png", "float", b"text", "a.png"),
            ("a.hdr", "float", radiance, "a.hdr.*cut short"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.load(name, element, content, status=1), f"j.json:2:.*'d'.*{cause}")
        self.assertIn("its contents [2, 3]", self.load("a.npy", "float", whole, status=1, shape=[3, 2]))

    def test_pictures_as_buffers(self):
        picture = png([[255, 0, 51, 9, 9, 9]])
        self.assertEqual(self.load("a.png", "float4", picture)[:4], [1, 0, 0.2, 1])
        self.assertEqual(self.load("a.png", "uint8_t3", picture), [255, 0, 51, 9, 9, 9])
        self.assertEqual(self.load("a.png", "uint", png([[1000], [65535]], colour=0, depth=16)), [1000, 65535])

    def test_hdr_keeps_what_is_brighter_than_white(self):
        values = [8, 0.5, 2] * 32
        self.job({"d": {"type": "float3", "shape": [2, 16], "values": values}}, [{"save": "d", "file": "d.hdr"}], [])
        self.assertEqual(self.load("d.hdr", "float3"), values)

    def test_pictures_as_textures_with_bind_and_save(self):
        (self.root / "in.png").write_bytes(png([[255, 0, 51, 1, 2, 3, 4, 5, 6], [0] * 9]))
        expected = [0, 255, 204, 254, 253, 252, 251, 250, 249] + [255] * 9
        data = {"a": {"type": "float4", "file": "in.png"}, "b": {"like": "a"}}
        launch = {"kernel": "invert", "threads": [3, 2], "bind": {"from": "a", "to": "b"}}
        for device in self.devices():
            with self.subTest(device):
                options = ["--bind", "from=in.png", "--bind", "to=zeros:2x3", "--groups", "3,2,1", "--device", device]
                self.run_kernel(INVERT, *options, "--save", f"to={device}.png")
                self.assertEqual(self.load(f"{device}.png", "uint3", shape=[2, 3]), expected)
                with self.subTest("in a job"):
                    self.source = INVERT
                    self.job(data, [launch, {"save": "b", "file": "job.png"}], [], "--device", device)
                    self.assertEqual(self.load("job.png", "uint3"), expected)

    def test_samplers(self):
        (self.root / "in.png").write_bytes(png([[0, 255]], colour=0))
        for how, red in [("point", 0), ("linear", 0.375)]:
            bindings = ["--bind", "from=in.png", "--bind", f"how=sampler:{how}", "--bind", "red=zeros:1"]
            self.assertEqual(self.outputs(BLEND, *bindings), {"red": [red]})

    def test_a_mistaken_save_is_refused(self):
        for saved, cause in [
            ("blue=a.npy", "no output 'blue'; .*red"),
            ("red=a.txt", "must end in"),
            ("red=a.png", "a height"),
        ]:
            self.assertRegex(self.run_kernel(BLEND, "--bind", "red=zeros:1", "--save", saved, status=2).stderr, cause)


class Examples(JobTest):
    def test_each_loss_falls(self):
        shutil.copytree(EXAMPLES, self.root, dirs_exist_ok=True)
        for name, factor in [("splats", 10), ("network", 5), ("material", 1000)]:
            loss = json.loads(self.patois("run", f"{name}.job.json", "--print", "json", "--strict").stdout)["outputs"][
                "loss"
            ]
            self.assertLess(loss[-1] * factor, loss[0], name)
        self.assertEqual((self.root / "splats.png").read_bytes()[12:24], b"IHDR" + struct.pack(">II", 64, 64))

"""`call` and `gradcheck` through buffers, textures, tensors and groups of threads."""

import json
import struct
import tempfile
from pathlib import Path

from harness import SlangTest

BUFFERS = """StructuredBuffer<float> weights;
RWByteAddressBuffer %(gradient)s;
[BackwardDerivative(weightBackward)] float weight(int i) { return weights[i]; }
void weightBackward(int i, float d) { %(gradient)s.InterlockedAddF32(4 * i, %(added)s); }
[Differentiable] float loss(float x) {
    float sum = 0;
    for (int i = 0; i < 100; i++) sum += sin(weight(i) * x) + no_diff weight(i);
    return sum * sum;
}
"""

# The fields and conventions of SlangPy's tensors.
TENSORS = """struct Tensor<T, int D> { StructuredBuffer<T> _data; uint _shape[D]; uint _strides[D]; uint _offset; }
struct RWTensor<T, int D> { RWStructuredBuffer<T> _data; uint _shape[D]; uint _strides[D]; uint _offset; }
struct Sums<int D> { RWByteAddressBuffer _data; uint _shape[D]; uint _strides[D]; uint _offset, _element_byte_stride; }
struct Matrix {
    Tensor<float, 2> _primal;
    Sums<2> _grad_out;
    uint at(uint row, uint column) { return row * _primal._strides[0] + column * _primal._strides[1]; }
    [BackwardDerivative(loadBackward)] float load(uint row, uint column) { return _primal._data[at(row, column)]; }
    void loadBackward(uint row, uint column, float d) {
        _grad_out._data.InterlockedAddF32(at(row, column) * _grad_out._element_byte_stride, d);
    }
}
struct Results {
    RWTensor<float2, 1> _primal;
    Tensor<float2, 1> _grad_in;
    [BackwardDerivative(storeBackward)] void store(uint i, float2 value) { _primal._data[i] = value; }
    void storeBackward(uint i, inout DifferentialPair<float2> value) { value = diffPair(value.p, _grad_in._data[i]%s); }
}
[Differentiable] void rows(Matrix m, Results results, uint row) {
    results.store(row, float2(m.load(row, 0) * m.load(row, 1), m.load(row, m._primal._shape[1] - 1)));
}
"""

GROUP = """groupshared float shared[4];
groupshared uint count;
[BackwardDerivative(totalBackward)] float total(float x, uint lane) {
    GroupMemoryBarrierWithGroupSync();
    shared[lane] = x * x;
    GroupMemoryBarrierWithGroupSync();
    float sum = 0;
    for (uint i = 0; i < count; i++) sum += shared[i];
    return sum;
}
void totalBackward(inout DifferentialPair<float> x, uint lane, float d) {
    GroupMemoryBarrierWithGroupSync();
    shared[lane] = d;
    GroupMemoryBarrierWithGroupSync();
    float sum = 0;
    for (uint i = 0; i < %s; i++) sum += shared[i];
    x = diffPair(x.p, lane < count ? 2 * x.p * sum : 0);
}
"""
TOGETHER = ["--function", "total", "--threads", "4", "--bind", "lane=SV_GroupIndex", "--bind", "count=3"]

TEXTURE = """Texture2D<float2> image;
RWTexture2D<float2> imageGrad;
[BackwardDerivative(texelBackward)] float2 texel(int2 at) { return image[at]; }
void texelBackward(int2 at, float2 d) { imageGrad[at] = imageGrad[at] + d%s; }
struct Filter { float gain; [Differentiable] float edge(int2 at) { return gain * dot(texel(at), texel(at + int2(1, 0))); } }
"""


def npy(shape, values, code="<f4", order=False):
    header = f"{{'descr': '{code}', 'fortran_order': {order}, 'shape': {shape}, }}".ljust(117) + "\n"
    body = struct.pack(f"{code[0]}{len(values)}f", *values)
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + body


class Memory(SlangTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, source, *options, status=0):
        done = self.patois("gradcheck", source, "--format", "json", *options, status=status)
        return json.loads(done.stdout)["functions"][-1]

    def call(self, source, *options):
        return json.loads(self.patois("call", source, *options, "--format", "json").stdout)["calls"][0]

    def test_a_gradient_buffer_is_found_by_its_name(self):
        self.assertEqual(self.check(BUFFERS % {"gradient": "weights_grad", "added": "d"})["status"], "passed")
        found = self.check(BUFFERS % {"gradient": "weights_grad", "added": "-d"}, "--function", "loss", status=1)
        self.assertEqual(found["fault"]["function"], "weightBackward")
        self.assertIn("weights (mixture", found["mismatches"][0]["input"])

    def test_one_wrong_element_of_a_large_input_is_found(self):
        source = BUFFERS % {"gradient": "sums", "added": "i == 71 ? -d : d"}
        options = ["--function", "loss", "--bind", "weights=random:100"]
        self.assertEqual(self.check(source, *options)["status"], "passed")
        self.assertEqual(self.check(source, *options, "--pair", "weights=sums", status=1)["status"], "failed")

    def test_tensors(self):
        options = ["--function", "rows", "--threads", "3", "--bind", "row=SV_DispatchThreadID"]
        self.assertEqual(self.check(TENSORS % "", *options)["status"], "passed")
        found = self.check(TENSORS % ".yx", *options, status=1)
        self.assertEqual(found["fault"]["function"], "Results.storeBackward")

    def test_call_gives_memory_and_its_gradient_in_either_order_of_a_file(self):
        for contents in [npy((2, 3), [1, 2, 3, 4, 5, 6]), npy((2, 3), [1, 4, 2, 5, 3, 6], ">f4", True)]:
            (self.folder / "m.npy").write_bytes(contents)
            arguments = [self.folder / "m.npy", "zeros:2", "SV_DispatchThreadID"]
            found = self.call(TENSORS % "", "rows", *arguments, "--threads", "2", "--grad")
            self.assertEqual(found["outputs"], {"results": [[2, 3], [20, 6]]})
            self.assertEqual(found["gradients"], {"sum": {"m": [[2, 1, 1], [5, 4, 1]]}})

    def test_an_array_that_does_not_fit_is_refused_by_name(self):
        for arguments, message in [
            (["[1,2,3]", "zeros:2", "0"], "'m' takes an array of 2 dimensions, not one of the shape (3)"),
            (["[[1,2]]", "[[1,2,3]]", "0"], "'results' takes an array of 1 dimension with 2 numbers in each element"),
            (["[[1,2]]", "zeros:1", "0.5"], "'row' holds integers, and cannot take 0.5"),
            (["--bind", "m=[[1,2]]", "--bind", "row=0"], "nothing binds 'results'"),
            (["--bind", "n=1"], "no input 'n'; it has m, results, row"),
        ]:
            self.assertIn(message, self.patois("call", TENSORS % "", "rows", *arguments, status=2).stderr)

    def test_threads_that_share_memory(self):
        self.assertEqual(self.check(GROUP % "4", *TOGETHER)["status"], "passed")
        found = self.check(GROUP % "count", *TOGETHER, status=1)
        self.assertEqual(found["mismatches"][0]["output"], "result of thread 3")

    def test_textures_and_this(self):
        options = ["--function", "Filter.edge", "--bind", "image=random:4x5", "--bind", 'this={"gain": 2}']
        self.assertEqual(self.check(TEXTURE % "", *options)["status"], "passed")
        self.assertEqual(self.check(TEXTURE % " * 2", *options, status=1)["fault"]["function"], "texelBackward")

    def test_the_settings_keep_a_functions_inputs(self):
        inputs = {"threads": 4, "groupSize": [4, 1, 1], "bind": {"lane": "SV_GroupIndex", "count": 3, "x": "x.npy"}}
        (self.folder / "patois.json").write_text(json.dumps({"inputs": {"a.slang": {"total": inputs}}}))
        (self.folder / "x.npy").write_bytes(npy((4,), [1, 2, 3, 4]))
        path = self.folder / "a.slang"
        path.write_text(GROUP % "count")
        self.assertEqual(self.check(path, status=1)["point"]["x of thread 2"], 3)
        self.assertEqual(self.call(path, "total")["outputs"], {"result": [14] * 4})

    def test_an_interface_gets_a_type_that_conforms(self):
        source = """interface IScale { float factor(); }
struct Twice : IScale { float by; float factor() { return 2 * by; } }
[Differentiable] float scaled(IScale scale, float x) { return scale.factor() * x; }"""
        self.assertEqual(self.call(source, "scaled", "3", "5", "--grad")["gradients"], {"result": {"x": 6}})

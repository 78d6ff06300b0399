"""Layout arguments and options mean on the CPU and CUDA what they do on Vulkan."""

import pytest
from conftest import devices, one_thread

# Each word of the input holds its own index, so a read says where it was.
WORDS = "data=[" + " ".join(map(str, range(96))) + "]"
RECORD = """struct Inner { uint64_t wide; uint narrow; }
struct Record { uint first; uint3 triple; uint pair[2]; uint2x3 grid; Inner inner; uint last; }
RWStructuredBuffer<uint> o;
"""
READ = (
    "o[0] = {0}.triple.x; o[1] = {0}.pair[o[1] + 1]; o[2] = {0}.grid[1][2]; o[3] = {0}.inner.narrow; o[4] = {0}.last;"
)
PLACES = {
    "C": [1, 5, 11, 14, 16],
    "Scalar": [1, 5, 11, 14, 15],
    "Std430": [4, 8, 15, 18, 20],
    "Std140": [4, 12, 25, 30, 32],
    "Dx": [1, 8, 21, 26, 27],
}
STRIDES = {"C": 18, "Scalar": 16, "Std430": 24, "Std140": 36}


def read(patois, device, declaration, record, *options):
    kind = "cbuffer" if "Constant" in declaration else "ubuffer"
    source = one_thread(f"{RECORD}//TEST_INPUT: {kind}({WORDS}):name=r\n{declaration} r;", READ.format(record))
    return patois.outputs(source, "--bind=o=zeros:5", "--device", device, *options)["o"]


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("rules", STRIDES)
def test_the_argument_of_a_buffer(patois, device, rules):
    found = read(patois, device, f"StructuredBuffer<Record, {rules}DataLayout>", "r[1]")
    assert found == [place + STRIDES[rules] for place in PLACES[rules]]
    assert (
        read(patois, device, f"ConstantBuffer<Record, {rules}DataLayout>", "r", "-fvk-use-dx-layout") == PLACES[rules]
    )


@devices("cpu", "cuda")
@pytest.mark.parametrize("rules", STRIDES)
def test_the_argument_of_a_pointer(patois, device, rules):
    pointer = f"uniform Ptr<Record, Access.ReadWrite, AddressSpace.Device, {rules}DataLayout>"
    assert read(patois, device, pointer, "r[1]") == [place + STRIDES[rules] for place in PLACES[rules]]


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize(
    ("option", "block", "buffer"), [("scalar", "Scalar", "Scalar"), ("dx", "Dx", "Scalar"), ("c", "C", "C")]
)
def test_options(patois, device, option, block, buffer):
    assert read(patois, device, "ConstantBuffer<Record>", "r", f"-fvk-use-{option}-layout") == PLACES[block]
    assert read(patois, device, "StructuredBuffer<Record>", "r[0]", f"-fvk-use-{option}-layout") == PLACES[buffer]


@devices("cpu", "cuda")
def test_values_are_bound_copied_and_printed_in_each_layout(patois, device):
    source = one_thread(
        """struct S { bool on; float3 v; float a[2]; }
StructuredBuffer<S, Std140DataLayout> padded;
RWStructuredBuffer<S> plain;
RWStructuredBuffer<S, Std430DataLayout> back;""",
        "plain[0] = padded[1]; back[1] = plain[0]; uint count, stride; padded.GetDimensions(count, stride);"
        "back[0].a = { count, stride };",
    )
    values = ["--bind=padded=[0,1,2,3,4,5, 1,6,7,8,9,10]", "--bind=plain=zeros:1", "--bind=back=zeros:2"]
    record = [1, 6, 7, 8, 9, 10]
    assert patois.outputs(source, *values, "--device", device) == {
        "plain": record,
        "back": [0, 0, 0, 0, 2, 64, *record],
    }


@devices("cpu", "cuda")
def test_a_bool_is_one_byte_in_the_layout_of_c(patois, device):
    source = one_thread(
        """struct Flags { bool a; bool2 b; bool c; uint after; }
//TEST_INPUT: ubuffer(data=[0x01000001 7]):out,name=flags
RWStructuredBuffer<Flags> flags;
//TEST_INPUT: ubuffer(data=[0 0 0 0 0]):out,name=words
RWStructuredBuffer<Flags, ScalarDataLayout> words;""",
        "flags[0].b[flags[0].after - 6] = flags[0].c; flags[0].a = false; words[0] = flags[0];",
    )
    assert patois("run", source, "--print", "hex", "--device", device).stdout.split() == "1010000 7 0 0 1 1 7".split()


def test_a_pointer_to_a_local_whose_layout_is_not_that_of_the_device(patois):
    source = one_thread(
        """struct Node { bool isSet; bool isLast; float2x2 turn; Node* next; }
RWStructuredBuffer<float> o;
float total(Node* node) { return (node.isSet ? node.turn[0][1] : 0) + (node.isLast ? 0 : total(node.next)); }""",
        "Node nodes[3]; for (int i = 0; i < 3; i++) nodes[i] = { i != 1, i == 2, float2x2(0, i + 1, 100, 0), nullptr };"
        "nodes[0].next = &nodes[1]; nodes[1].next = &nodes[2]; o[0] = total(&nodes[0]);",
    )
    assert patois.outputs(source, "--bind=o=zeros:1") == {"o": [4]}


def test_an_address_cannot_be_kept_in_a_pointer_of_another_layout(patois):
    source = one_thread(
        "RWStructuredBuffer<float3, Std430DataLayout> o; RWStructuredBuffer<float3*> kept;", "kept[0] = &o[0];"
    )
    said = patois("run", source, "--bind=o=zeros:1", "--bind=kept=zeros:1", status=1).stderr
    assert "a.slang:2:" in said and "another layout" in said


def test_webgpu_does_not_count_its_padding(patois):
    source = one_thread(
        "StructuredBuffer<half> counted, other; RWStructuredBuffer<int> o;",
        "o[0] = counted.getCount() + int(other[0]);",
    )
    values = ["--bind=o=zeros:1", "--bind=other=[10]", "--device", "webgpu"]
    assert patois.outputs(source, *values, "--bind=counted=zeros:4") == {"o": [14]}
    for count in 0, 3:
        assert "would pad" in patois("run", source, *values, f"--bind=counted=zeros:{count}", status=1).stderr


SHARED_BOOLS = """struct Cell { int count; bool3 flags; bool more[2]; float weight; };
groupshared bool odd[16]; groupshared Cell cells[16]; RWStructuredBuffer<int> o;
[numthreads(16, 1, 1)] void main(int i : SV_GroupIndex)
{
    odd[i] = i % 2 == 1;
    cells[i] = Cell(i, bool3(i & 2, i & 4, false), { true, false }, 0.5);
    cells[i].flags[2 - i / 16] = i >= 8;
    InterlockedAdd(cells[i].count, 100);
    GroupMemoryBarrierWithGroupSync();
    let cell = cells[15 - i];
    o[i] = int(odd[15 - i]) + dot(int3(cell.flags), int3(2, 4, 8)) + 1000 * cell.count * int(cell.more[o[i]]);
}"""


@devices("cpu", "cuda", "vulkan", "webgpu")
def test_threads_share_bools_that_lie_side_by_side(patois, device):
    found = patois.outputs(SHARED_BOOLS, "--bind=o=zeros:16", "--device", device)["o"]
    assert found == [other + 1000 * (other + 100) for other in reversed(range(16))]


def test_shared_bools_are_words_in_wgsl(patois):
    text = patois("compile", SHARED_BOOLS, "-target", "wgsl").stdout
    assert "var<workgroup> odd: array<u32, 16>;" in text and "flags: vec3<u32>," in text

"""Small rules of the language in which the values are slangc 2026.16's."""

from conftest import devices, one_thread

TYPES = """RWStructuredBuffer<int> o;
struct Flags { bool a; bool b; }
struct Mixed { int a; float3 b; }
enum Small : int8_t { Least = -128 }
int pair<L : IBufferDataLayout>() { return sizeof(Mixed[2], L); }"""
VALUES = {
    "sizeof(Flags)": 2,
    "sizeof(Flags, Std430DataLayout)": 8,
    "alignof(Mixed, Std430DataLayout)": 16,
    "pair<Std430DataLayout>()": 60,
    "pair<DefaultDataLayout>()": 32,
    "5 << 33": 0,
    "Small.Least == 0x80": 1,
    "int(pow(double(o[0] + 1), 2.0) * 100)": 900,
}


@devices("cpu", "vulkan")
def test_constants(patois, device):
    source = one_thread(TYPES, " ".join(f"o[{i}] = {expression};" for i, expression in enumerate(VALUES)))
    assert patois.outputs(source, f"--bind=o=zeros:{len(VALUES)}", "--device", device)["o"] == list(VALUES.values())


@devices("cpu", "vulkan")
def test_atomics_reach_the_buffer_itself(patois, device):
    declarations = """struct Counter { Atomic<uint> n; property uint now { [constref] get { return n.load(); } } }
        RWStructuredBuffer<Counter> counters; RWStructuredBuffer<int> o;"""
    source = one_thread(declarations, "InterlockedAdd(o[0], counters[0].now);")
    assert patois.outputs(source, '--bind=counters=[{"n": [7]}]', "--bind=o=[1]", "--device", device)["o"] == [8]


def test_coherent_memory_is_read_every_time_in_cuda(patois):
    for qualifier, is_volatile in ("globallycoherent", True), ("", False):
        source = one_thread(f"{qualifier} RWStructuredBuffer<int> o;", "while (o[0] == 0) {}")
        assert ("#define MEMORY volatile" in patois("compile", source, "-target", "cuda").stdout) == is_volatile

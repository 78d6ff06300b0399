"""Pointers into device memory, which SPIR-V holds as two words."""

from conftest import devices, one_thread

WALK = one_thread(
    "struct Node { float weight; uint16_t tag; int steps[3]; } uniform Node* nodes; RWStructuredBuffer<int> o;",
    """int back = o[0]; uint ahead = o[1];
    Node* last = nodes + ahead;
    last[back].steps[ahead] += 100;
    o[0] = (last - 1)->steps[2];
    o[1] = last->tag + int(nodes->weight);
    o[2] = last + back == nodes + 1 && last != nullptr;
    int sum = 0;
    for (int* at = &nodes->steps[0]; at != &nodes->steps[0] + 3; at++) sum += *at;
    o[3] = sum;""",
)
NODES = ", ".join(f'{{"weight": {n + 1}, "tag": {10 * n}, "steps": [{n}, {n + 4}, {n + 8}]}}' for n in range(3))


@devices("cpu", "vulkan", "cuda")
def test_steps_in_both_directions(patois, device):
    outputs = patois.outputs(WALK, f"--bind=nodes=[{NODES}]", "--bind=o=[-1, 2, 0, 0]", "--device", device)
    assert outputs["o"] == [109, 21, 1, 12]

"""The Vulkan device enables the extensions that a module declares. The validation layers say if it does not."""

import json

from conftest import one_thread

VOTE = """RWStructuredBuffer<uint> o;
bool agree(bool x)
{
    return spirv_asm { OpExtension "%s"; OpCapability SubgroupVoteKHR; result:$$bool = OpSubgroupAllKHR $x };
}"""


def test_one_that_the_driver_has_is_enabled(patois):
    source = one_thread(VOTE % "SPV_KHR_subgroup_vote", "o[0] = agree(o[0] > 0) ? 5 : 6;")
    assert patois.outputs(source, "--bind=o=[1]", "--device", "vulkan") == {"o": [5]}


def test_kernels_that_were_loaded_before_still_run(patois):
    kernels = """[numthreads(1, 1, 1)] void first() { o[0] += 1; }
[numthreads(1, 1, 1)] void second() { o[0] += agree(o[0] > 0) ? 10 : 20; }"""
    patois.write(VOTE % "SPV_KHR_subgroup_vote" + "\n" + kernels)
    launches = [{"kernel": name, "threads": 1, "bind": {"o": "o"}} for name in ("first", "second", "first")]
    job = {"source": "a.slang", "data": {"o": {"type": "uint", "values": [0]}}, "tasks": launches, "outputs": ["o"]}
    assert patois.outputs(patois.write(json.dumps(job), "a.job.json"), "--device", "vulkan") == {"o": [12]}


def test_one_that_it_lacks_is_named(patois):
    for name, cause in [("SPV_NV_shader_sm_builtins", "lacks VK_NV_shader_sm_builtins"), ("SPV_X_y", "cannot enable")]:
        source = one_thread(VOTE % name, "o[0] = agree(o[0] > 0) ? 5 : 6;")
        said = patois("run", source, "--bind=o=[1]", "--device", "vulkan", status=2).stderr
        assert name in said and cause in said

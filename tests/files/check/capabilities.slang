#language slang 2025
import shared;

[require(hlsl)] void direct() {}
[require(spirv)] void vulkan() {}
float total(float x) { return WaveActiveSum(x); }

// A switch needs only what each case needs in its own target.
[require(hlsl_spirv)] public void either()
{
    __target_switch
    {
    case hlsl: direct();
    case spirv: vulkan();
    }
}

[require(hlsl_spirv)] public void withDefault()
{
    __target_switch
    {
    case hlsl: direct();
    default: vulkan();
    }
}

void wrongCase()
{
    __target_switch
    {
    case hlsl: vulkan();
    //~ error E36101 at 'vulkan': 'case hlsl' needs 'spirv', but the code around it needs 'hlsl'
    }
}

// A promise is held against bodies in other modules too.
[require(spirv)] public void throughAnImport() { helper(); }
//~ error E36117 at 'throughAnImport': 'throughAnImport' is declared for the vertex stage, but what it uses is not
[require(spirv, fragment)] public void inItsStage() { helper(); }
[require(hlsl, sm_5_0)] public float throughACall(float x) { return total(x); }
//~ error E36104 at 'throughACall': 'throughACall' needs 'sm_6_0', which its '[require]' does not list

// An internal declaration only adds to what it uses.
[require(hlsl)] float addsToItsUses(float x) { return total(x); }
void conflict() { addsToItsUses(1); vulkan(); }
//~ error E36100 at 'vulkan': 'vulkan' needs 'spirv', but the code before it needs 'hlsl + sm_6_0'

void byStage()
{
    __stage_switch
    {
    case fragment: discard;
    default: break;
    }
}
[require(compute)] public void anyStage() { byStage(); }
//~ error E36117 at 'anyStage': 'anyStage' is declared for the compute stage, but what it uses is not

[require(hlsl)] struct Handle { void use() {} }
void throughAType(Handle handle) { vulkan(); }
//~ error E36100 at 'vulkan': 'vulkan' needs 'spirv', but the code before it needs 'hlsl'
void throughALambda() { let run = () => direct(); vulkan(); }
//~ error E36100 at 'vulkan': 'vulkan' needs 'spirv', but the code before it needs 'hlsl'

int recursive(int n) { direct(); return n > 0 ? recursive(n - 1) : 0; }

// file: shared.slang
module shared;
public void helper() { discard; }

// options: -capability spvDescriptorHeapEXT
// has: BuiltIn ResourceHeapEXT
// has: BuiltIn SamplerHeapEXT
// lacks: Binding
[shader("compute")] [numthreads(1, 1, 1)]
void copy(uniform Texture2D.Handle texture, uniform SamplerState.Handle sampler, uniform RWStructuredBuffer<float4>.Handle results)
{
    results[0] = texture.SampleLevel(sampler, float2(0), 0);
}

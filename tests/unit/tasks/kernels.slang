[shader("compute")]
[numthreads(4, 1, 1)]
void scale(uint i : SV_DispatchThreadID, uniform RWStructuredBuffer<float3> values, uniform float by)
{
    values[i] *= by;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void stray(uniform RWStructuredBuffer<float3> values, uniform int at)
{
    printf("at %d\n", at);
    values[at] = 0;
}

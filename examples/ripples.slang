// Rings on water, for the live preview. Drag in the picture to move their centre.
uniform float time;
uniform float2 resolution;
uniform float2 pointer;

//TEST_INPUT: set wavelength = 0.12
uniform float wavelength;
//TEST_INPUT: set fading = 2.5
uniform float fading;
//TEST_INPUT: set color = { 0.15, 0.55, 0.9 }
uniform float3 color;

float height(float distance)
{
    return cos(6.2832 * distance / wavelength - 3 * time) * exp(-fading * distance);
}

[shader("fragment")]
float4 ripples(float2 uv : TEXCOORD) : SV_Target
{
    float2 centre = all(pointer == 0) ? float2(0.5) : pointer / resolution;
    return float4(color * (0.7 + 0.8 * height(length(uv - centre))), 1);
}

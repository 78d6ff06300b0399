// The light that a rough, coloured surface reflects. fit_surface.py finds its material from that.

struct Material : IDifferentiable
{
    float3 albedo;
    float roughness;
    float specular;
}

/// The normal is z, and both directions point away from the surface.
[Differentiable]
float3 shade(Material material, no_diff float3 toLight, no_diff float3 toEye, float gain = 1)
{
    let halfway = normalize(toLight + toEye);
    let alpha = material.roughness * material.roughness;
    let spread = halfway.z * halfway.z * (alpha * alpha - 1) + 1;
    let lobe = alpha * alpha / (3.14159265 * spread * spread);
    let fresnel = material.specular + (1 - material.specular) * pow(1 - saturate(dot(toEye, halfway)), 5);
    return gain * toLight.z * (material.albedo / 3.14159265 + 0.25 * lobe * fresnel);
}

// kernels/brdf.slang, with its gradient written by hand. What no light changes is computed, and differentiated, once.
#include "common.isph"

#define LIGHTS 8

typedef float<3> float3;

static inline float dot3(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float3 unit(float3 a) { return a * (1.0f / sqrt(dot3(a, a))); }

export void gradients(uniform float output[], uniform int first, uniform int end) {
  foreach (thread = first ... end) {
    const float3 albedo = {noise(thread, 0), noise(thread, 1), noise(thread, 2)};
    const float roughness = 0.3f + 0.6f * noise(thread, 3);
    const float3 normal = {noise(thread, 4) - 0.5f, noise(thread, 5) - 0.5f, 2.0f};
    const float3 eye = {0.0f, 0.6f, 0.8f};

    const float shrink = 1.0f / sqrt(dot3(normal, normal));
    const float3 n = normal * shrink;
    const float a2 = roughness * roughness;
    const float nv = max(dot3(n, eye), 0.01f);
    const float rootV = sqrt(nv * nv * (1 - a2) + a2);

    float3 lights[LIGHTS], halves[LIGHTS];
    float edges[LIGHTS], rootsL[LIGHTS];
    float3 sum = {0, 0, 0};
    for (uniform int i = 0; i < LIGHTS; i++) {
      const float3 towards = {noise(thread, 10 + i) - 0.5f, noise(thread, 20 + i) - 0.5f, 1.0f};
      const float3 light = lights[i] = unit(towards);
      if (((uint32)thread + i) % 3 == 0) {
        sum += albedo * (max(dot3(n, light), 0.0f) * 0.31830988f);
      } else {
        const float3 h = halves[i] = unit(light + eye);
        const float nh = dot3(n, h), nl = max(dot3(n, light), 0.01f);
        const float d = nh * nh * (a2 - 1) + 1;
        const float rootL = rootsL[i] = sqrt(nl * nl * (1 - a2) + a2);
        const float grazing = max(1 - dot3(h, eye), 0.001f);
        const float edge = edges[i] = (grazing * grazing) * (grazing * grazing) * grazing;
        sum += (albedo + (1 - albedo) * edge) * (0.5f * a2 * nl / (3.14159265f * d * d * (nl * rootV + nv * rootL)));
      }
    }

    const float3 seed = 2 * (sum - 0.5f);
    float3 dAlbedo = {0, 0, 0}, dN = {0, 0, 0};
    float dA2 = 0, dNv = 0, dRootV = 0;
    for (uniform int i = LIGHTS - 1; i >= 0; i--) {
      const float3 light = lights[i];
      const float facing = dot3(n, light);
      if (((uint32)thread + i) % 3 == 0) {
        dAlbedo += seed * (max(facing, 0.0f) * 0.31830988f);
        dN += light * (facing > 0 ? dot3(seed, albedo) * 0.31830988f : 0);
      } else {
        const float3 h = halves[i];
        const float nh = dot3(n, h), nl = max(facing, 0.01f), rootL = rootsL[i], edge = edges[i];
        const float overD = 1 / (nh * nh * (a2 - 1) + 1), overBelow = 1 / (nl * rootV + nv * rootL);
        const float shape = (0.5f / 3.14159265f) * overD * overD * overBelow;
        const float scale = shape * a2 * nl;
        dAlbedo += seed * ((1 - edge) * scale);

        const float dScale = dot3(seed, albedo + (1 - albedo) * edge);
        const float dD = -2 * dScale * scale * overD, dBelow = -dScale * scale * overBelow;
        const float dSquareL = 0.5f * dBelow * nv / rootL;
        const float dNl = dScale * shape * a2 + dBelow * rootV + dSquareL * 2 * nl * (1 - a2);
        dA2 += dScale * shape * nl + dD * nh * nh + dSquareL * (1 - nl * nl);
        dNv += dBelow * rootL;
        dRootV += dBelow * nl;
        dN += h * (dD * 2 * nh * (a2 - 1)) + light * (facing > 0.01f ? dNl : 0);
      }
    }

    const float dSquareV = 0.5f * dRootV / rootV;
    dA2 += dSquareV * (1 - nv * nv);
    dNv += dSquareV * 2 * nv * (1 - a2);
    dN += eye * (dot3(n, eye) > 0.01f ? dNv : 0);
    const float3 total = dAlbedo + (dN - n * dot3(n, dN)) * shrink;
    output[thread] = total.x + 2 * total.y + 3 * total.z + 2 * roughness * dA2;
  }
}

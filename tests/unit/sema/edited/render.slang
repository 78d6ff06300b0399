import shapes;
#include "settings.slangh"
cbuffer View { Ray camera; float exposure; }
RWStructuredBuffer<float> image;
float shade<S : IShape>(S shape) { if (let hit = shape.intersect(camera)) return square(hit.distance); return 0; }
float mix(Plane plane) { struct Local { Ray ray; float get() { return ray.origin.x; } } Local local; local.ray = plane.rays.items[0]; return local.get(); }
[shader("compute")] [numthreads(Count, 1, 1)] void main(uint id : SV_DispatchThreadID) {
Sphere sphere = { float4(centre(Sphere(1)), SCALE) };
int key = keyOf(sphere);
image[id] = shade(sphere) * exposure + noise.layered(noise.Seed(key)) + wave(gain());
}

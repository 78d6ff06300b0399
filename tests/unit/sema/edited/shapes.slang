module shapes;
__exported import base;
__include shapes_part;
public struct Sphere : IShape {
public typealias Key = int;
public float4 ball;
public int key() { return Count; }
public Optional<Hit> intersect(Ray ray) { Hit hit = { length(ray.origin - ball.xyz), Fast }; return hit; }
}
public float brightness(Sphere sphere) { let colour = sphere.ball.xyz; return luminance(colour); }
public float3 centre(Sphere sphere) { let ball = sphere.ball; return ball.xyz; }
public S.Key keyOf<S : IShape>(S shape) { return shape.key(); }
public static const var Limit = Twice + 1;
static float first = 1, second = 2;
namespace noise {
public float layered(Seed seed) { return hash(seed.value) + helper(first); }
}

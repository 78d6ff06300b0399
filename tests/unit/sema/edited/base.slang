module base;
public static const int Count = 4;
public static const int Twice = Count * 2;
public typealias Colour = float3;
public struct Ray { public float3 origin; public float3 direction = float3(0, 0, 1); }
public struct Hit : IDifferentiable { public float distance; public no_diff int kind; }
public interface IShape { associatedtype Key; Key key(); Optional<Hit> intersect(Ray ray); }
public struct Stack<T, let N : int> { public T items[N]; [mutating] public void put(T item) { items[0] = item; } }
[UnscopedEnum] public enum Mode { Fast, Exact = Count }
public float luminance(float3 colour) { return dot(colour, Colour(0.2, 0.7, 0.1)); }
public float blend(float a, float b = Twice) { return a + b; }
public float blend(int a) { return a; }
public float wave(float x) { return sin(x); }
[Differentiable] public float square(float x) { return x * x; }
namespace noise {
public float hash(float x) { return frac(x * Count); }
public struct Seed { public uint value; }
}

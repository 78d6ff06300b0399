// Associated types resolve through conformances, extensions and other modules.
import shapes;

extension float : IShape
{
    typealias Point = float;
    float centre() { return this; }
}

T.Point centreOf<T : IShape>(T shape) { return shape.centre(); } // type: centre
//~ centre: T.Point IShape.centre()

void uses(Disc disc)
{
    Disc.Point point = centreOf(disc); // type: Point centreOf
    //~ Point: float2
    //~ centreOf: float2 centreOf<Disc>(Disc shape)
    let scalar = centreOf(1.0); // type: scalar
    //~ scalar: const float scalar
    float3.Differential slope = {}; // type: slope
    //~ slope: float3 slope
}

// file: shapes.slang
interface IShape
{
    associatedtype Point;
    Point centre();
}

struct Disc : IShape
{
    typealias Point = float2;
    float2 middle;
    float2 centre() { return middle; }
}

interface IShape { associatedtype Twin : IShape; }
extension float : IShape { typedef double Twin; }
extension double : IShape { typedef float Twin; }
extension<T : IShape, let N : int> Array<T, N> : IShape { typedef Array<T.Twin, N> Twin; }

struct Holder<T : IShape> { T.Twin value; }

void resolves(Holder<float[2]> holder, Holder<double[3][2]> nested)
{
    double[2] same = holder.value;
    float[3][2] deep = nested.value;
    float[2] other = holder.value; // E30019
}

interface IStage { associatedtype Value; Value run(Value v); }
A.Value chain<A : IStage, B : IStage>(A a, B b, A.Value v) where A.Value == B.Value { return b.run(a.run(v)); }
A.Value unrelated<A : IStage, B : IStage>(B b, A.Value v) { return b.run(v); } // E30019

interface ICell { associatedtype Content; }
interface ITightCell : ICell { associatedtype Content : IArithmetic; }
T.Content twice<T : ITightCell>(T.Content c) { return c + c; }

interface ISized { static const int size; }
struct Three : ISized { static const int size = 3; }
float[T.size + 1] longer<T : ISized>() { return {}; }
static float[4] four = longer<Three>();
static float[5] five = longer<Three>(); // E30019

struct Missing : IShape {} // E38100
struct WrongBound : IShape { typealias Twin = int; } // E38029

float total<let N : int>(float values[N]) { return values[0]; }
float[A + B] join<int A, int B>(float[A] a, float[B] b) { return {}; }
float[B + A] swapped<int A, int B>(float[A] a, float[B] b) { return join(a, b); }
__generic<T : IArithmetic> T square(T x) { return x * x; }
T make<T>() { return T(); }
void same<T>(T a, T b) {}

struct Plain {}
struct Box<T = int, let N : int = 2> { T items[N]; }
extension<T : IFloat, let N : int> Box<T, N> { T first() { return items[0]; } }

int count<each T>(expand each T values) { return countof(T); }
Tuple<T, int> append<each T>(Tuple<T> t) { return makeTuple(expand each t, 0); }

void uses()
{
    float three[3] = {};
    total(three);
    float[6] six = join(three, three);
    float3 v = square(float3(1, 2, 3));
    same(1, 2.5);
    same(1, Plain()); // E30442
    square(Plain()); // E38029
    make(); // E30439
    Box<> fallback;
    Box<float> reals;
    reals.first();
    fallback.first(); // E30027
    Box<int, 2, 3> tooMany; // E39999
    int n = count(1, 2.0, v);
    Tuple<float, bool, int> longer = append(makeTuple(1.0, true));
}

void unbounded<T>(T x) { x + x; } // E39999
interface IQuiet { void hush(); }
void maybe<T>(T x) where optional T : IQuiet
{
    if (T is IQuiet)
        x.hush();
    x.hush(); // E30403
}

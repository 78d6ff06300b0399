interface ISource
{
    associatedtype Sample;
    property gain : float { get; set; }
    Sample draw(int seed);
    float weigh(Sample s);
    float bias() { return 0; }
}

struct Exact : ISource
{
    typealias Sample = float2;
    float gain;
    float2 draw(int seed) { return 0; }
    float weigh(float2 s) { return s.x; }
    override float bias() { return 1; }
}

// Its members fit only after conversions.
struct Loose : ISource
{
    typealias Sample = float;
    float gain;
    half draw(int64_t seed, int extra = 0) { return 0; }
    static float weigh(float s) { return s; }
}

struct Wrong : ISource
{
    typealias Sample = float;
    float gain;
    Exact draw(int seed) { return {}; } // E38106
    float weigh(Exact s) { return 0; } // E38105
    float bias() { return 1; } // E30853
}

float uses(ISource a, ISource b)
{
    ISource held = Loose();
    held.gain = 2;
    if (a is Exact)
        return (a as Exact).value.gain;
    b.weigh(a.draw(0)); // E30019
    ISource bad = 1.0; // E30019
    return a.weigh(a.draw(0));
}

interface ILoopA : ILoopB {}
interface ILoopB : ILoopA {} // E39999
struct Endless { Endless inner; } // E41001

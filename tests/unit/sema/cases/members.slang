enum Kind : uint8_t { Low, High = 4, Higher }
static float table[Kind.Higher];

struct Counter
{
    int count = 1;
    private int secret = 0;
    property doubled : int { get { return count * 2; } set(value) { count = value / 2; } }
    property fixed : int { get { return 1; } }
    __subscript(int i) -> int { get { return count + i; } }
    [mutating] void step() { count++; }
    void peek() { count = 2; } // E30011
    static int alone() { return count; } // E30100
}

cbuffer Frame { float time; }

void uses(const Counter frozen, float3 v, float2x2 m)
{
    Counter c;
    c.doubled += 2;
    c.step();
    c.fixed = 2; // E30011
    c[0] = 1; // E30011
    c.secret; // E30600
    frozen.step(); // E30050
    c.cuont; // E30027
    v.zy = m._m01_m10 + time;
    v.xx = 1; // E30011
    v.w; // E30027
    time = 0; // E30011
    float five[5] = table;
    float2 flat[2] = { 1, 2, 3, 4 };
    float2 over = { 1, 2, 3 }; // E30523
    let f = (int x) => x + c.count;
    int viaLambda = f(2);
    Optional<int> some = none;
    if (let value = some)
        viaLambda = value;
}

void unknownIndex(int* p) { p[nowhere + 1] = 1; } // E30015

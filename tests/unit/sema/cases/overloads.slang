struct I {} struct U {} struct F {} struct V {} struct G {}
I pick(int x) { return {}; }
U pick(uint x) { return {}; }
F pick(float x) { return {}; }
V wide(float3 x) { return {}; }
G wide<T>(T x) { return {}; }
void tie(int a, float b) {}
void tie(float a, int b) {}
void bump(inout int x) { x++; }

struct Money { int cents; }
Money operator+(Money a, Money b) { return { a.cents + b.cents }; }

void uses(half h, uint8_t byte, float4x4 m)
{
    I a = pick(1);
    U b = pick(1u);
    F c = pick(h);
    U d = pick(byte);
    V e = wide(1.0);
    G f = wide(Money());
    tie(1, 1); // E39999
    pick(); // E39999
    bump(3); // E30047
    Money sum = Money(1) + Money(2);
    sum += sum;
    sum - sum; // E39999
    float3 mixed = lerp(float3(0), 1, 0.5) * max(h, 0) + mul(m, float4(1)).xyz;
    float rooted = sqrt(2);
    float3 cut = (float3)m[0];
    float3 silent = m[0]; // E30019
    1.5 & 2; // E39999
}

G operator/<T : IFloat>(T a, T b) { return {}; }
V operator%(float3 a, float3 b) { return {}; }
void builtinComesFirst(float x, float3 v)
{
    float quotient = x / x;
    float remainder = x % x;
    V exact = v % v;
}

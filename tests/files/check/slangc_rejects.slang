[Differentiable] float plain(float x) { for (int i = 0; i < 4; i++) x *= x; return x; }
[Differentiable] float doubling(float x) { for (int i = 1; i < 8; i *= 2) x *= x; return x; }
//~ warning slangc-rejects at 'for': slangc refuses this (E30510): it finds no bound on this loop; add [MaxIters(N)] or [ForceUnroll]
[Differentiable] float unbounded(float x, int n) { for (int i = 0; i < n; i++) x *= x; return x; }
//~ error E30510 at 'for': a loop in a differentiable function needs a bound on its iterations, and none follows from this one's condition; add [MaxIters(N)] or [ForceUnroll]
float notDifferentiated(float x) { for (int i = 1; i < 8; i *= 2) x *= x; return x; }

int twice(constexpr int n) { return 2 * n; }
int passesOn(int n) { return twice(n); }
//~ warning slangc-rejects at 'n': slangc refuses this (E40013): 'n' is no constant to it; make it 'constexpr'
int passesConstantOn(constexpr int n) { return twice(n); }

T scaled<T : __BuiltinFloatingPointType>(T x) { return x * 2; }
//~ warning slangc-rejects at '2': slangc refuses this (E39999): it does not convert a literal to a generic number; write 'T(...)'
T cast<T : __BuiltinFloatingPointType>(T x) { return x * T(2); }

void bump(inout float x) { x++; }
void diagonal(inout float2x2 m, int i)
{
    bump(m._m00_m11[i]);
    //~ warning slangc-rejects at '[': slangc refuses this (E40012): it cannot pass an element of a matrix's swizzle that is chosen at run time
    bump(m._m00_m11[1]);
}

interface IShape {}
struct Holder
{
    IShape held;
    float stored[2];
    property IShape shape { ref { return held; } }
    //~ warning slangc-rejects at 'ref': slangc refuses this (E52012): it has no 'ref' accessor of an interface type; write 'get' and 'set'
    property float values[2] { get { return stored; } set { stored = newValue; } }
}
void store(inout Holder holder) { holder.values[0] = 1; }
//~ warning slangc-rejects at '=': slangc refuses this (E40017): it cannot assign to an element of a property; assign the whole value

bool find(out float x) { x = 1; return true; }
void bump(inout float x) { x += 1; }
struct Pair { float a; float b; }
struct Empty {}

float shortCircuit(bool wanted)
{
    float x;
    if (wanted && find(x))
        return x;
    return x;
    //~ warning E41035 at 'x': 'x' has no value on some of the paths that lead here
}

float everyCase(int n)
{
    float x;
    switch (n)
    {
    case 0:
    case 1: x = 1; break;
    default: x = 2;
    }
    return x;
}

float noDefault(int n)
{
    float x;
    switch (n) { case 0: x = n; }
    return x;
    //~ warning E41035 at 'x': 'x' has no value on some of the paths that lead here
}

float onlyConstants(int n)
{
    const float scale = 2;
    float folded, computed;
    if (n == 0) { folded = 3 * scale; computed = pow(scale, 2); }
    return folded + computed;
    //~ warning E41035 at 'computed': 'computed' has no value on some of the paths that lead here
}

float filledInALoop(int n)
{
    float values[4];
    for (int i = 0; i < n; i++)
        values[i] = i;
    return values[0];
}

float carried(int n)
{
    float last;
    float sum = 0;
    for (int i = 0; i < n; i++)
    {
        sum += last;
        //~ warning E41035 at 'last': 'last' has no value on some of the paths that lead here
        last = i;
    }
    return sum;
}

float onlyAccumulated(int n)
{
    float sum;
    for (int i = 0; i < n; i++)
        sum += i;
        //~ warning E41016 at '+=': 'sum' is read before it has a value
    return sum;
    //~ warning E41016 at 'sum': 'sum' is read before it has a value
}

float copied()
{
    float first;
    float second = first;
    return second;
    //~ warning E41016 at 'second': 'second' is read before it has a value
}

float partsCount()
{
    Pair pair;
    pair.a = 1;
    float byReference;
    bump(byReference);
    Empty nothing;
    let same = nothing;
    return pair.b + byReference;
}

T ofAnyType<T>() { T value; return value; }

float constantCondition()
{
    float x;
    if (true)
        x = 1;
    while (true)
        return x;
}

void leavesEarly(bool early, out float x)
{
    if (early)
        return;
        //~ warning E41018 at 'return': this returns without giving the 'out' parameter 'x' a value
    x = 1;
}

void neverWrites(out float x)
{
}
//~ warning E41018 at '}': this returns without giving the 'out' parameter 'x' a value

struct Built
{
    float given = 1;
    float set;
    float forgotten;
    __init() { set = 1; }
    //~ warning E41020 at '__init': the constructor ends without giving 'forgotten' a value
    __init(float all) { this = Built(); }
}

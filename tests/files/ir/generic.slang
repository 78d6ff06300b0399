// Generic IR keeps terms for types and callees, and marks where a derivative ends.
interface IScale
{
    float scale(float x);
}

float twice<T : IScale>(T by, float x) { return by.scale(by.scale(x)); }
// ir: twice
//~ function twice<T> -> float (%0.by: T, %1.x: float) {
//~   %2: float = Call IScale.scale %0 %1
//~   %3: float = Call IScale.scale %0 %2
//~   Return %3
//~ }

float plain(float x) { return x; }

[Differentiable]
float held(float x, inout float count)
{
    count += 1;
    return x * no_diff plain(x);
}
// ir: held
//~ function held -> float (%0.x: float, %1.count: float*) {
//~   %2: float = Constant [4607182418800017408]
//~   %3: float = Load %1
//~   %4: float = Add %3 %2
//~   Store %1 %4
//~   %5: float = Call plain %0 flags=1
//~   %6: float = Detach %5 [1]
//~   %7: float = Multiply %0 %6
//~   Return %7
//~ }

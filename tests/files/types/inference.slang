// What `let`, literals and operators make of their operands.
void numbers(int i, uint u, half h, float3 v, float3x3 m)
{
    let mixed = i * 2.0; // type: mixed
    //~ mixed: const float mixed
    let unsigned_ = i + u; // type: unsigned_
    //~ unsigned_: const uint unsigned_
    let narrow = h * 2.0h; // type: narrow
    //~ narrow: const half narrow
    let wide = 1ll << i; // type: wide
    //~ wide: const int64_t wide
    let compared = v < 1; // type: compared
    //~ compared: const bool3 compared
    let swizzled = v.zx; // type: swizzled
    //~ swizzled: const float2 swizzled
    let row = m[1]; // type: row
    //~ row: const float3 row
    let product = mul(m, v); // type: product
    //~ product: const float3 product
    let chosen = i > 0 ? 1 : 2.5; // type: chosen
    //~ chosen: const float chosen
    let pair = makeTuple(i, v); // type: pair
    //~ pair: const Tuple<int, float3> pair
}

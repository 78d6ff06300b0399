// An attribute or a modifier stands only where the table lets it.
[Flags] struct NotAnEnum {} // E31002
[unroll] void notALoop() {} // E31002
groupshared void notAVariable() {} // E31201
nointerpolation struct NotAVarying {} // E31201

// A type and its variable share what stands before them.
uniform struct { float gain; } settings;

[shader("pixels")] void noStage() {} // E36105
[format("rgba9")] RWTexture2D<float4> noFormat; // E31101

void statements(int n)
{
    [branch] for (int i = 0; i < n; i++) {} // E31002
    [loop] while (n > 0) n--;
}

enum Small : int8_t { Least = -128 }
void constants()
{
    static_assert(Small.Least == 0x80, "compared in the tag type");
    static_assert(sizeof(-2147483648L) == 4, "the least int");
}

// What must be constant may come from constants, but not from what the host or a thread supplies.
Texture2D<float> image;
ByteAddressBuffer bytes;
uniform int2 shift;
static const int2 right = int2(1, 0);

float loads(int3 at)
{
    let fixed = image.Load(at, right);
    let moving = image.Load(at, shift);
    //~ error E40012 at 'shift': the argument for 'offset' must be known at compile time
    return fixed + moving;
}

float guarded()
{
    float weights[2] = {1, 2};
    return right.y > 0 ? weights[2] : weights[1];
    //~ warning E30029 at '2': the index 2 is outside 'float[2]', so an entry point that reaches this cannot be compiled
}

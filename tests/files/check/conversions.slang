// Which conversions happen without a cast, and what can be assigned.
enum Mode : uint { Off, On }

RWStructuredBuffer<float> values;
RWTexture2D<float> image;

void converts(Mode mode, float3 direction, bool flag, level : int)
{
    float fromEnum = mode;
    //~ error E30019 at 'mode': expected 'float', but this is 'Mode'
    float castEnum = (float)mode;
    float2x2 sameElement = 1.0;
    float2 shorter = direction;
    //~ error E30019 at 'direction': expected 'float2', but this is 'float3'
    float3 widened = 1;
    flag += true;
    //~ error E30019 at 'flag': '+=' needs a number, not 'bool'
    flag |= true;
    level = 2;
    //~ error E30011 at 'level': this cannot be assigned to
}

void writes(float position, RWTexture2D<float> other)
{
    values[uint(position)] = 1;
    values[position] = 1;
    //~ error E30011 at '[': this cannot be assigned to
    //~ warning E30081 at 'position': converting 'float' to 'int' may lose information; cast it to say that this is meant
    image = other;
    //~ error E30011 at 'image': this cannot be assigned to
    other = image;
}

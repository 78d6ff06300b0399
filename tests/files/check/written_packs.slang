// Each element of an `out` pack gets a value from the call, and those of a plain one are read.
void fill<each T : IArithmetic>(out expand each T all) { expand each all = (each T)(3); }
void use<each T>(expand each T all) {}

float filled()
{
    float a;
    int b;
    fill(a, b);
    return a + b;
}

void unfilled()
{
    float a;
    use(a, 1);
    //~ warning E41016 at 'a': 'a' is read before it has a value
}

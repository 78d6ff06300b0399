struct Wave : IDifferentiable
{
    float height;
    property float peak
    {
        get { return height; }
    }
}

[Differentiable]
float shape(
    float x,
    int kind
)
{
    float sum = x +
        2.0;
#if FAST
    if (kind > 1)
        sum += 1;
    else if (kind < 0)
    {
        sum -= 1;
    }
    else
        sum = 0;
#endif
    for (int i = 0; i < 4; i++) {
        // Each case has its own factor.
        switch (kind)
        {
        case 0:
            sum *= 2;
            break;
        default:
            break;
        }
    }
    return sum;
}

static const int none = 0;
[SpecializationConstant] const int bounces = 0;

void counted(int n, inout int j)
{
    for (int i = 0; i < none; i++) {}
    //~ warning E30514 at 'for': this loop never runs
    for (int i = 0; i < bounces; i++) {}
    for (int i = 4; 0 < i; i--) {}
    for (int i = 4; 0 < i; i++) {}
    //~ warning E30511 at '++': this moves 'i' away from the end of the loop
    for (int i = 0; i < n; i -= -1) {}
    for (j = 0; j < n; n++) {}
    //~ warning E30507 at '++': this loop starts and tests 'j', but steps 'n'
    for (uint i = 3; i >= 0; i--) {}

    [MaxIters(8)]
    //~ warning E30519 at 'MaxIters': this loop runs at most 3 times, which is less than its '[MaxIters]'
    for (int i = 0; i <= 6; i += 3) {}
    [MaxIters(8)]
    for (int i = 0; i < 4; i++) { bump(i); }
}

void bump(inout int i) { i--; }

int unreachable(int n)
{
    switch (n)
    {
        n++;
        //~ warning E41000 at 'n': this never runs
    case 0: { return 1; }
    case 1: return 2; break;
    //~ warning E41000 at 'break': this never runs
    }
    if (n > 0) return 3; else return 4;
    n++;
    { return 5; }
    // patois-ignore unreachable-code: kept for a test
    return 6;
}

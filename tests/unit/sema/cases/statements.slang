enum Failure { Bad }
int risky() throws Failure { throw Failure.Bad; }

int uses(int n)
{
    outer: for (int i = 0; i < n; i++)
        while (true)
            break outer;
    break; // E30003
    switch (n)
    {
    case 1:
    case 2 - 1: // E30605
        continue; // E30004
    default:
        break;
    }
    defer { return 1; } // E30110
    do { n = try risky(); } catch (e : Failure) { n = 0; }
    risky(); // E30094
    try risky(); // E30093
    int twice;
    int twice; // E30200
    (undefined + 1).missing(n)[2] = 3; // E30015
    return; // E30006
}

typealias Real = float;
static const int a = 1, b = 2, c = 3;
bool both(bool x, bool y) { return x && y; }
// The parser first reads each of these the other way.
float cast(float x) { return (Real)-x * 2; }
bool compare(int d) { return both(a<b, c>(d)); }

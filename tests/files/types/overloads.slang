// Which overload a call takes, and with which generic arguments.
int pick(int x) { return 0; }
int pick(float x) { return 1; }
int pick(float3 x) { return 2; }
T first<T, let N : int>(T values[N]) { return values[0]; }

void calls(uint u, half h, int3 v, bool flags[4])
{
    pick(u); // type: pick
    //~ pick: int pick(int x)
    pick(h); // type: pick
    //~ pick: int pick(float x)
    pick(v); // type: pick
    //~ pick: int pick(float3 x)
    first(flags); // type: first
    //~ first: bool first<bool, 4>(bool[4] values)
}

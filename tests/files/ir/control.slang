// Branches and loops become structured instructions, whose exits carry values.
int signOf(float x)
{
    if (x < 0)
        return -1;
    return x > 0 ? 1 : 0;
}
// ir: signOf
//~ function signOf -> int (%0.x: float) {
//~   %1: float = Constant [0]
//~   %2: bool = Less %0 %1
//~   If ^2 %2 {
//~     %3: int = Constant [-1]
//~     Return %3
//~   } {
//~     Exit ^2
//~   }
//~   %4: float = Constant [0]
//~   %5: bool = Greater %0 %4
//~   %6: int = If ^8 %5 {
//~     %7: int = Constant [1]
//~     Exit ^8 %7
//~   } {
//~     %8: int = Constant [0]
//~     Exit ^8 %8
//~   }
//~   Return %6
//~ }

int total(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += i;
    return sum;
}
// ir: total
//~ function total -> int (%0.n: int) {
//~   %1: int = Constant [0]
//~   %2.sum: int* = Variable
//~   Store %2 %1
//~   %3: int = Constant [0]
//~   %4.i: int* = Variable
//~   Store %4 %3
//~   Loop ^6 [0] {
//~     %5: int = Load %4
//~     %6: bool = Less %5 %0
//~     If ^9 %6 {
//~       Exit ^9
//~     } {
//~       Exit ^6
//~     }
//~     %7: int = Load %4
//~     %8: int = Load %2
//~     %9: int = Add %8 %7
//~     Store %2 %9
//~     %10: int = Constant [1]
//~     %11: int = Load %4
//~     %12: int = Add %11 %10
//~     Store %4 %12
//~     Next ^6
//~   }
//~   %13: int = Load %2
//~   Return %13
//~ }

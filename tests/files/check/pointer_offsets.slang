int* next(int* pointer, bool skips) { return pointer + skips; }

// Without a place for the old value, a 64-bit atomic operation takes any integer.
RWByteAddressBuffer bytes;

void counts(uint64_t large)
{
    bytes.InterlockedAdd64(0, 1);
    bytes.InterlockedMin64(0, int64_t(-1));
    bytes.InterlockedMax64(0, large); // type: InterlockedMax64
    //~ InterlockedMax64: void __WritableByteAddressBuffer.InterlockedMax64<uint64_t>(uint dest, uint64_t value)
    int old;
    bytes.InterlockedAdd64(0, 1, old);
    //~ error E39999 at '(': cannot call 'InterlockedAdd64': 'int' does not meet the constraint '__BuiltinInt64Type'
}

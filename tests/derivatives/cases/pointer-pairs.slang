// The tangent of a differentiable pointer follows it through a branch and a call with a forward rule, so the gradient
// 2x = 6 lands one slot after the tangent's.

//TEST_INPUT:ubuffer(count=4, stride=4):out,name=results
RWStructuredBuffer<float> results;

struct Slot : IDifferentiablePtrType
{
    typealias Differential = Slot;
    int index;
}

[ForwardDerivative(nextForward)] Slot next(Slot slot) { return { slot.index + 1 }; }
DifferentialPtrPair<Slot> nextForward(DifferentialPtrPair<Slot> slot)
{
    return DifferentialPtrPair<Slot>(next(slot.p), next(slot.d));
}

[BackwardDerivative(readBackward)] float read(Slot slot) { return results[slot.index]; }
void readBackward(DifferentialPtrPair<Slot> slot, float gradient) { results[slot.d.index] += gradient; }

[Differentiable]
float square(Slot slot, bool moves)
{
    if (moves)
        slot = next(slot);
    return read(slot) * read(slot);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    results[1] = 3.0;
    bwd_diff(square)(DifferentialPtrPair<Slot>(Slot(0), Slot(2)), results[0] == 0.0, 1.0);
}

// RESULTS: 0 3 0 6

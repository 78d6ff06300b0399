// An Optional of an Optional converts as its innermost value does, and each level keeps its own emptiness.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type

//TEST_INPUT: ubuffer(count=4, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

int describe(Optional<Optional<float>> value)
{
    return !value.hasValue ? -2 : !value.value.hasValue ? -1 : int(value.value.value * 1.5);
}

[numthreads(1, 1, 1)]
void computeMain()
{
    Optional<int> some = 4;
    Optional<int> empty = none;
    Optional<Optional<int>> both = some;
    Optional<Optional<int>> outerOnly = empty;
    Optional<Optional<int>> neither = none;

    outputs[0] = describe(both);
    outputs[1] = describe(outerOnly);
    outputs[2] = describe(neither);
    outputs[3] = describe((Optional<Optional<float>>)both);
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}6{{$}}
// CHECK-NEXT: {{^}}-1{{$}}
// CHECK-NEXT: {{^}}-2{{$}}
// CHECK-NEXT: {{^}}6{{$}}

// Deferred statements run on every way out, errors reach the handler of their type, and cases fall through.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

//TEST_INPUT: ubuffer(count=6, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

static int trail = 0;
void mark(int digit) { trail = 10 * trail + digit; }

enum Problem { Odd = 7 }

int halve(int n) throws Problem
{
    defer mark(1);
    if (n % 2 == 1)
        throw Problem.Odd;
    return n / 2;
}

int classify(int n)
{
    int sum = 0;
    switch (n)
    {
    case 0: sum += 1;
    default: sum += 10;
    case 2: sum += 100; break;
    case 3: return -1;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void computeMain()
{
    outer: for (int i = 0; i < 5; i++)
    {
        defer mark(2);
        for (int j = 0; j < 5; j++)
        {
            defer mark(3);
            if (j == 0)
                continue;
            if (i == 1)
                break outer;
            break;
        }
    }
    outputs[0] = trail;
    trail = 0;
    do
    {
        outputs[1] = try halve(try halve(6));
    }
    catch (problem : Problem)
    {
        outputs[1] = int(problem);
    }
    outputs[2] = trail;
    outputs[3] = classify(0);
    outputs[4] = classify(9);
    outputs[5] = classify(3);
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}332332{{$}}
// CHECK-NEXT: {{^}}7{{$}}
// CHECK-NEXT: {{^}}11{{$}}
// CHECK-NEXT: {{^}}111{{$}}
// CHECK-NEXT: {{^}}110{{$}}
// CHECK-NEXT: {{^}}-1{{$}}

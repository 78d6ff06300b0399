// The implementation, and with it the associated type, is chosen at run time, and both modes run.
// Each source reads 2 and has tangent 3.

//TEST_INPUT:ubuffer(data=[0 1], stride=4):name=choices
StructuredBuffer<uint> choices;
//TEST_INPUT:ubuffer(count=10, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

[ForwardDerivative(sourceForward)]
[BackwardDerivative(sourceBackward)]
float source(uint slot) { return 2.0; }
DifferentialPair<float> sourceForward(uint slot) { return diffPair(2.0, 3.0); }
void sourceBackward(uint slot, float gradient) { outputBuffer[8 + slot] += gradient; }

interface IReading : IDifferentiable
{
    [Differentiable] float total();
}

struct Single : IReading
{
    float value;
    [Differentiable] float total() { return value; }
}

struct Double : IReading
{
    float2 values;
    [Differentiable] float total() { return values.x + values.y; }
}

interface ISensor<int Channels>
{
    associatedtype Reading : IReading;
    [Differentiable] Reading read();
}

struct Plain : ISensor<2>
{
    typealias Reading = Single;
    [Differentiable] Single read() { return { source(0) }; }
}

struct Offset : ISensor<2>
{
    typealias Reading = Double;
    [Differentiable] Double read() { float x = source(1); return { float2(x, x + 4.0) }; }
}

ISensor<2> pick(uint choice)
{
    if (choice == 0)
        return Plain();
    return Offset();
}

[Differentiable]
float measure(uint choice)
{
    ISensor<2> sensor = pick(choice);
    return sensor.read().total();
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    outputBuffer[0] = measure(choices[0]);             // 2
    outputBuffer[1] = measure(choices[1]);             // 2 + 6
    outputBuffer[2] = fwd_diff(measure)(choices[0]).d; // 3
    outputBuffer[3] = fwd_diff(measure)(choices[1]).d; // 3 + 3
    bwd_diff(measure)(choices[0], 5.0);                // slot 8: 5
    bwd_diff(measure)(choices[1], 7.0);                // slot 9: 7 + 7
}

// RESULTS: 2 8 3 6 0 0 0 0 5 14

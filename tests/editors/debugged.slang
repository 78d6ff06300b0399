uniform float gain;

[Differentiable]
float square(float x)
{
    let product = x * x;
    return product;
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    printf("%f\n", square(gain));
}

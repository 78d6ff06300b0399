// Operations on packs of sizes.
struct Tensor<let each Size : int> {}

Tensor<__shapeConcat(A, B, 0)> stack<let each A : int, let each B : int>(Tensor<A> a, Tensor<B> b) { return {}; }
Tensor<__shapeSwap(A, 0, 1)> transposed<let each A : int>(Tensor<A> a) { return {}; }
Tensor<__shapeReduce(A, 1)> summed<let each A : int>(Tensor<A> a) { return {}; }

void shapes(Tensor<2, 3> small, Tensor<4, 3> large)
{
    let stacked = stack(small, large); // type: stacked
    //~ stacked: const Tensor<6, 3> stacked
    let turned = transposed(small); // type: turned
    //~ turned: const Tensor<3, 2> turned
    let column = summed(large); // type: column
    //~ column: const Tensor<4, 1> column
}

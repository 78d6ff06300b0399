// What is known of SlangPy's tensors: a struct of `_data`, `_shape`, `_strides` and `_offset`, which a differentiable
// one holds as `_primal`, beside `_grad_in` and `_grad_out`.
#pragma once

#include "runtime/calls/values.h"

namespace patois::calls {

/// The name by which a user knows the memory: for a tensor's data, the tensor's.
std::string publicNameOf(const probe::Memory& memory);

/// Of the tensor whose data the memory is; none for other memory.
std::optional<size_t> tensorRankOf(const probe::Shape& shape, const probe::Memory& memory);

/// The values, by input leaf, that make the tensor a dense array of those extents.
std::vector<std::pair<size_t, double>> tensorFields(const probe::Shape& shape, const probe::Memory& memory,
                                                    const Extents& extents, uint64_t elementBytes);

/// The type that SlangPy passes for one of its interfaces, as in `IDiffTensor<float, 1>`; none for another type.
std::optional<std::string> tensorForInterface(llvm::StringRef type);

constexpr const char* incomingGradient = "._grad_in";
constexpr const char* outgoingGradient = "._grad_out";

} // namespace patois::calls

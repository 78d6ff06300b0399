// The CUDA target: a flat kernel as source text that needs no headers.
#pragma once

#include "compiler/targets/flat/flatten.h"

namespace patois::cuda {

/// Takes the address of the launch block. Its blocks are one-dimensional, and its shared memory is dynamic.
constexpr const char* entrySymbol = "patois_start";

constexpr flat::Options flatOptions{
    .takesAssembly = true, .takesSums = true, .mostThreadBytes = 500 << 10, .mostSharedBytes = 48 << 10};

/// `residentGroups`: how many must fit a multiprocessor, which limits the registers. 0 leaves that open.
std::string print(const flat::Kernel& kernel, unsigned residentGroups = 0);

} // namespace patois::cuda

// A probe's kernel as Slang source, for another compiler.
#pragma once

#include "compiler/probe/shape.h"

#include <llvm/ADT/ArrayRef.h>

namespace patois::probe {

constexpr const char* wrapperName = "__patoisProbe";

/// Text to append to the function's file. It has the parameters and rows of our own probe, and no `Record` or `Replay`.
/// A kernel that is never run may have other `cells`, since not every target has `double`.
std::string wrapperSource(llvm::StringRef function, const Shape& shape, llvm::ArrayRef<Action> actions,
                          Scalar cells = Scalar::Double);

} // namespace patois::probe

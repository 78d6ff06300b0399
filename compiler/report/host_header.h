// Structs for the host: C++ whose fields lie where a shader's do, and which asserts that.
#pragma once

#include "compiler/report/declared_parameters.h"

#include <llvm/Support/Error.h>

namespace patois::report {

/// The first line of every header.
constexpr llvm::StringLiteral hostHeaderMark = "// Written by patois. Changes are lost when it is written again.";

/// One struct, after those that it holds.
std::string hostHeaderOf(layout::Layout& engine, ir::TypeId type);

/// Every struct that a parameter of the module holds, in the layout that it has there.
llvm::Expected<std::string> hostHeaderOf(sema::Program& program, ModuleId module, Target target);

/// `std140`, `dx`: also the ending of a struct that a header has in several layouts.
const char* nameOf(layout::Rules rules);

} // namespace patois::report

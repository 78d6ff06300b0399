// Checks the invariants of concrete IR: structure, visibility of values, and types.
#pragma once

#include "analysis/ir/ir.h"

#include <string>

namespace patois::ir {

/// The first broken invariant, or the empty string.
std::string validate(const Module& module, const Function& function, Form form = Form::Concrete);

/// Validation is on in builds with assertions, and in others once this is called.
void turnOnValidation();
bool isValidationOn();
/// With validation on, ends the process with the function's text when `pass` left it invalid.
void assertValid(const Module& module, const Function& function, llvm::StringRef pass);
/// Ends the process with the function's text, if there is a problem.
void abortOn(const std::string& problem, const Module& module, const Function& function, llvm::StringRef pass);

} // namespace patois::ir

// The ways to call something, or to give it generic arguments, as signature help shows them.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

SignatureLabel labelOf(const std::string& head, llvm::ArrayRef<std::string> parameters,
                       llvm::StringRef brackets = "()");
SignatureLabel labelOfFunction(sema::Program& program, TermId callee, DeclId decl);
SignatureLabel labelOfMacro(const preprocess::Macro& macro);

/// A function's, a type's constructors, the fields of an attribute, or the `operator()` of a value's type.
void addCallLabels(sema::Program& program, TermId named, std::vector<SignatureLabel>& labels);
/// Nothing unless the declaration is generic.
void addGenericLabel(sema::Program& program, DeclId decl, std::vector<SignatureLabel>& labels);

} // namespace patois::ide

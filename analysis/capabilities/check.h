// The rules of capabilities: what is declared agrees with what is used, and an entry point can run where it is sent.
#pragma once

#include "analysis/capabilities/inference.h"

namespace patois::capabilities {

/// False under `-ignore-capabilities`.
bool areChecked(const LanguageOptions& options);

/// What holds whatever the target is. Other modules' bodies are read only for a function that has a `[require]`.
void checkDeclarations(sema::Program& program, ModuleId module, llvm::ArrayRef<DeclId> declarations,
                       Diagnostics& diagnostics);

/// Whether the entry point can run in that language and stage, and within the options' profile.
void checkEntryPoint(Inference& inference, const sema::EntryPoint& entry, Language language, Diagnostics& diagnostics);

} // namespace patois::capabilities

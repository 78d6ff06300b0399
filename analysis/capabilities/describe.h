// Sets of capabilities in words.
#pragma once

#include "analysis/language/capability_set.h"
#include "analysis/sema/program.h"

#include <string>

namespace patois::capabilities {

/// "the fragment stage", "'hlsl + sm_6_0' or 'spirv + spvGroupNonUniform' in the compute or mesh stage".
std::string describe(const CapabilitySet& set);

/// "'a'", "'a' and 'b'", "'a', 'b' and 'c'".
std::string listNames(llvm::ArrayRef<llvm::StringRef> names, llvm::StringRef conjunction, char quote = '\'');

/// For hover: a sentence of Markdown on what a declaration needs beyond what every target has. Empty if nothing.
std::string describeNeeds(sema::Program& program, DeclId decl);

} // namespace patois::capabilities

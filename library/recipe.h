// From what the host asked for to what the driver takes.
#pragma once

#include "compiler/driver/formats.h"
#include "library/session.h"

namespace patois::library {

struct Description {
  std::string file;
  std::string target;
  std::vector<std::string> modules;
  /// The shader's own, with its entry points, constants and conformances.
  std::vector<std::string> options;
  bool wantsJson = false;
};

struct Recipe {
  driver::Inputs inputs;
  LanguageOptions language;
  /// None when the target is no code.
  std::optional<driver::Format> format;
  bool wantsJson = false;
};

llvm::Expected<Recipe> recipeFor(const Session& session, const Description& description);

} // namespace patois::library

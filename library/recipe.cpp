#include "library/recipe.h"

#include "compiler/driver/target_names.h"

namespace patois::library {
namespace {

llvm::Expected<CompilerFlags> apply(std::vector<std::string> words, const SessionFiles& files,
                                    LanguageOptions& language) {
  llvm::Expected<CompilerFlags> flags = parseCompilerFlags(std::move(words));
  if (!flags)
    return flags;

  for (const CompilerFlag& flag : *flags)
    if (flag.name == "-I")
      language.includeFolders.push_back(files.spellingOf(flag.value));
    else if (llvm::Error error = applyCompilerFlags(flag, "", language))
      return error;
  return flags;
}

} // namespace

llvm::Expected<Recipe> recipeFor(const Session& session, const Description& description) {
  Recipe recipe{.wantsJson = description.wantsJson};
  CompilerFlags shared;
  CompilerFlags own;
  if (llvm::Error error = apply(session.options, session.files, recipe.language).moveInto(shared))
    return error;
  if (llvm::Error error = apply(description.options, session.files, recipe.language).moveInto(own))
    return error;
  // The host's paths start at its root, and so may an import.
  if (session.files.areHosts())
    recipe.language.includeFolders.emplace_back();

  driver::Inputs& inputs = recipe.inputs;
  inputs.file = session.files.spellingOf(description.file);
  for (const std::string& module : description.modules)
    inputs.linked.push_back(session.files.spellingOf(module));
  inputs.constants = constantsIn(shared);
  inputs.addOwn(own);
  inputs.makesModule = description.target == driver::moduleTarget;

  if (!inputs.makesModule && description.target != driver::noTarget)
    if (llvm::Error error = driver::findFormat(description.target).moveInto(recipe.format))
      return error;
  return recipe;
}

} // namespace patois::library

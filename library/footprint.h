// What one compile read, so that a change of the files can be held against it without compiling.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "library/linked_units.h"

#include <set>

namespace patois::library {

struct Changes {
  /// Compiling again may give another result.
  bool matter = false;
  /// More than the insides of bodies has changed, so the checker has to start over.
  bool touchDeclarations = false;
  /// The units whose text is not what it was.
  std::vector<std::string> edited;
};

class Footprint {
public:
  /// Of all the text that the units have given.
  Footprint(std::shared_ptr<LinkedUnits> units, LanguageOptions options)
      : units(std::move(units)), options(std::move(options)), read(this->units->loaded()) {}

  /// From now on only the declarations matter, and the bodies of those functions. Layout and comments do not.
  void narrowTo(sema::Program& program, llvm::ArrayRef<Place> functions);

  Changes findChanges() const;
  /// Those that were included too.
  std::set<std::string> files() const;

private:
  std::shared_ptr<LinkedUnits> units;
  LanguageOptions options;
  std::map<std::string, LoadedUnit> read;
  /// The numbers of their trees, by unit.
  std::optional<std::map<std::string, std::set<uint32_t>>> bodies;
};

} // namespace patois::library

// What the shaders of one session share.
#pragma once

#include "compiler/driver/loader.h"
#include "library/files.h"
#include "library/linked_units.h"
#include "library/workers.h"

namespace patois::library {

/// One shader's checked module. While it is kept, an edit of a body costs the checker only that body.
struct Checked {
  Checked(SessionFiles& files, syntax::UnitSource& shared)
      : units(std::make_shared<LinkedUnits>(files, shared)),
        loader(files, *units, [this](llvm::StringRef path, const std::string& text) { units->append(path, text); }) {}

  std::shared_ptr<LinkedUnits> units;
  driver::Loader loader;
};

class Session {
public:
  Session(std::vector<std::string> options, ReadFile readFile, bool guardsCrashes)
      : options(std::move(options)), guardsCrashes(guardsCrashes), files(std::move(readFile)) {}

  /// Holds it for that owner, and drops the oldest of too many.
  void keep(const void* owner, std::unique_ptr<Checked> checked);
  /// Null when none is held.
  std::unique_ptr<Checked> take(const void* owner);

  const std::vector<std::string> options;
  const bool guardsCrashes;
  SessionFiles files;
  syntax::UnitCache units{files};

private:
  std::mutex mutex;
  std::deque<std::pair<const void*, std::unique_ptr<Checked>>> kept;

public:
  /// Last, so that its threads end before the rest does.
  Workers workers;
};

} // namespace patois::library

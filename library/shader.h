// One request for code, with its last result. Compiles run on the session's threads, so that the caller's stack does
// not matter, and so that the caller can leave at once when it cancels.
#pragma once

#include "library/footprint.h"
#include "library/recipe.h"
#include "library/result.h"

#include <condition_variable>

namespace patois::library {

class Shader {
public:
  Shader(std::shared_ptr<Session> session, const Description& description);
  ~Shader();

  SharedResult compile(const std::function<bool()>& cancelled);
  bool isStale();

private:
  struct Outcome {
    SharedResult result = nullptr;
    /// None when it is not worth keeping: the compile was cancelled, or crashed.
    std::shared_ptr<const Footprint> footprint;
    /// Of the session's files, when the result was last known to hold.
    uint64_t version = 0;
  };

  Outcome bringUpToDate(Outcome before);
  Outcome build(const Changes& changes);
  /// False when it crashed, or threw.
  bool runGuarded(llvm::function_ref<void()> work) const;

  std::shared_ptr<Session> session;
  std::optional<Recipe> recipe;
  /// Without a recipe, why.
  SharedResult refusal;

  std::mutex mutex;
  std::condition_variable ended;
  Outcome last;
  bool isBusy = false;
  std::atomic<bool> isCancelled = false;
};

} // namespace patois::library

// Remembers what `patois run` made of a file, so that running it again compiles nothing.
#pragma once

#include "server/worker/invocation.h"

namespace patois::worker {

class RunCache {
public:
  RunCache(Invocation& invocation, devices::Device& device, const LanguageOptions& language);

  /// Null unless every file that was read is as it was. Its sites have no places. Adds the warnings to the reply.
  const data::Kernel* find();
  /// With the files that the invocation has read, and the warnings in its reply.
  void store(const data::Kernel& kernel);

private:
  Invocation& invocation;
  devices::Device& device;
  const LanguageOptions& language;
  std::string key;
  ir::Module parameters;
};

} // namespace patois::worker

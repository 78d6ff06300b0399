// Compiles the stages of a picture, and draws it as often as wanted.
#pragma once

#include "server/worker/launcher.h"

namespace patois::worker {

class Drawer : public Launcher {
protected:
  explicit Drawer(Invocation& invocation) : Launcher(invocation) {}

  /// With `isAlone`, the stage is one fragment shader or kernel. False after a failure.
  bool compile(bool isAlone);
  /// The targets, and all that the file and the request give. The targets are then the first outputs.
  bool bindAll(data::Binder& binder);
  /// Draws, and writes the files.
  bool draw(data::Image& image);

  std::vector<pipeline::ShaderRequest> shaders;
  const data::Kernel* kernel = nullptr;

private:
  bool chooseStages(bool isAlone);
  bool addPartners();
  bool openDevice();
  ir::Module* specialize();
  bool bindBlank(data::Binder& binder, const std::string& path, double value = 0);
  bool bindTargets(data::Binder& binder);
  bool chooseSaved(const data::Image& image);
  Place placeOfEntry() override;

  bool hasPayloads = false;

  /// A kernel or rays draw on the writable textures that nothing binds.
  bool hasTargets() const { return stages::Drawing.has(shaders[0].stage); }
};

} // namespace patois::worker

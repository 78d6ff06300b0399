// wgpu-native, the best adapter that it has, and the plain things made on it.
#pragma once

#include "runtime/devices/library.h"
#include "runtime/devices/texels.h"
#include "runtime/devices/webgpu/api.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::devices::webgpu {

struct Texture {
  Texels texels;
  Handle handle = nullptr;
  Handle view = nullptr;
};

class Context {
public:
  llvm::Error open();

  /// Does nothing once something has failed: wgpu-native ends the process when it is given what that left behind.
  template <typename... Arguments>
  Handle call(const char* name, Arguments... arguments) {
    return failure.empty() ? library.call<Handle>(name, arguments...) : nullptr;
  }

  Handle createBuffer(uint64_t usage, uint64_t bytes);
  llvm::Expected<Texture> createTexture(const Texels& texels, const data::Image& image);
  Handle createSampler(const data::TextureHeader& sampler, bool compares);

  /// Gives the function a command encoder, and does not wait.
  void submit(llvm::function_ref<void(Handle)> commands);
  void wait();
  void read(Handle buffer, uint64_t bytes, uint8_t* into);
  void write(const Texture& texture, const data::Image& from);
  void read(const Texture& texture, data::Image& into);

  /// The first failure so far, after those words.
  llvm::Error outcome(llvm::StringRef words) const;

  Handle device = nullptr;
  Handle queue = nullptr;
  Limits limits;
  std::string description;

private:
  /// Copies into a buffer that the host can map, and from there.
  std::vector<uint8_t> fetch(uint64_t bytes, llvm::function_ref<void(Handle encoder, Handle staging)> copy);

  Library library{{"libwgpu_native.so", "wgpu_native.dll", "libwgpu_native.dylib"}};
  std::string failure;
};

} // namespace patois::devices::webgpu

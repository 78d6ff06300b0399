#include "runtime/devices/nvrtc.h"

#include "runtime/devices/library.h"

#include <llvm/ADT/ScopeExit.h>

namespace patois::devices {

llvm::Expected<std::string> compileCuda(const std::string& source, std::optional<int> capability) {
  Library nvrtc({"libnvrtc.so.13", "libnvrtc.so.12", "nvrtc64_130_0.dll", "nvrtc64_120_0.dll"});
  if (!nvrtc.has("nvrtcGetCUBIN"))
    return llvm::createStringError(
        "cannot load NVRTC 12 or 13: install the CUDA toolkit, and put its libraries on the search path");
  void* program = nullptr;
  const char* const* none = nullptr;
  if (const int status = nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, none, none))
    return llvm::createStringError(llvm::Twine("NVRTC failed: ") +
                                   nvrtc.call<const char*>("nvrtcGetErrorString", status));
  const auto release = llvm::make_scope_exit([&] { nvrtc.call("nvrtcDestroyProgram", &program); });
  const auto fetch = [&](const std::string& what) {
    size_t size = 0;
    nvrtc.call(("nvrtcGet" + what + "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    nvrtc.call(("nvrtcGet" + what).c_str(), program, bytes.data());
    return what == "CUBIN" ? bytes : bytes.substr(0, bytes.find('\0'));
  };

  const std::string architecture = capability ? "-arch=sm_" + std::to_string(*capability) : "-arch=compute_75";
  const std::array options{architecture.c_str(), "-w"};
  if (nvrtc.call("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data()) != 0)
    return llvm::createStringError("NVRTC cannot compile the generated code: " + fetch("ProgramLog"));
  return fetch(capability ? "CUBIN" : "PTX");
}

} // namespace patois::devices

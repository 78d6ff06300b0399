#include "runtime/devices/dxc.h"

#include "analysis/language/capabilities.h"
#include "runtime/devices/dxc_api.h"
#include "runtime/devices/library.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::devices {
namespace {

const char* profileOf(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return "vs";
  case Stage::Hull: return "hs";
  case Stage::Domain: return "ds";
  case Stage::Geometry: return "gs";
  case Stage::Fragment: return "ps";
  case Stage::Compute: return "cs";
  case Stage::Amplification: return "as";
  case Stage::Mesh: return "ms";
  default: return "lib";
  }
}

std::vector<std::string> modelsFor(const LanguageOptions& options) {
  const llvm::StringRef version = options.profile.version == Capability::none ? "" : nameOf(options.profile.version);
  if (const size_t at = version.find("sm_6_"); at != llvm::StringRef::npos)
    return {version.substr(at + 3).take_while([](char c) { return c == '_' || (c >= '0' && c <= '9'); }).str()};
  return {"6_0", "6_1", "6_2", "6_3", "6_4", "6_5", "6_6", "6_7", "6_8"};
}

} // namespace

llvm::Expected<std::string> compileHlsl(const std::string& source, llvm::ArrayRef<EntryPointRequest> entries,
                                        const LanguageOptions& options) {
  Library library({"libdxcompiler.so", "dxcompiler.dll", "libdxcompiler.dylib"});
  const auto create = library.find<dxc::Create>("DxcCreateInstance");
  if (!create)
    return llvm::createStringError("cannot load DXC: put its library 'dxcompiler' on the search path");

  const std::string kind = entries.size() == 1 ? profileOf(entries[0].stage) : "lib";
  std::vector<std::string> arguments{"-T", ""};
  if (kind != "lib")
    arguments.insert(arguments.end(), {"-E", entries[0].name});
  if (llvm::StringRef(source).contains("16_t"))
    arguments.emplace_back("-enable-16bit-types");
  if (options.target.debugLevel != DebugLevel::None)
    arguments.insert(arguments.end(), {"-Zi", "-Qembed_debug"});

  dxc::Outcome outcome;
  for (const std::string& model : modelsFor(options)) {
    arguments[1] = llvm::join_items("_", kind, model);
    outcome = dxc::compile(create, source, arguments);
    if (outcome.hasSucceeded)
      return std::move(outcome.code);
  }
  return llvm::createStringError("DXC refuses the generated HLSL, as " + arguments[1] + ":\n" +
                                 llvm::StringRef(outcome.messages).trim());
}

} // namespace patois::devices

#include "analysis/base/module_file.h"

#include <string>

namespace patois {
namespace {

enum Fault : uint8_t { FromSlangc = 1, OtherFormat, NoModule };

struct Faults final : std::error_category {
  const char* name() const noexcept override { return "patois module"; }
  std::string message(int fault) const override {
    const std::string remedy = "; compile it again from its source, with 'patois compile -o NAME.slang-module'";
    return (fault == FromSlangc ? "it was written by slangc, and holds that compiler's own IR, which patois cannot read"
            : fault == OtherFormat ? "it was written by another version of patois, in another format"
                                   : "it is not a compiled module") +
           remedy;
  }
};
const Faults faults;

} // namespace

std::error_code checkModuleFile(llvm::StringRef bytes) {
  const llvm::StringRef first = bytes.split('\n').first.rtrim();
  if (first == moduleHeader)
    return {};
  const bool isOurs = first.starts_with(moduleHeader.rsplit(' ').first);
  return {bytes.starts_with("RIFF") ? FromSlangc : isOurs ? OtherFormat : NoModule, faults};
}

} // namespace patois

#include "analysis/base/decode.h"

#include "analysis/base/module_file.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace patois {
namespace {

constexpr uint64_t largestFile = uint64_t{64} << 20;

/// So that the error says what the limit is.
struct TooLarge final : std::error_category {
  const char* name() const noexcept override { return "patois"; }
  std::string message(int /*code*/) const override { return "it is larger than the limit of 64 MB"; }
};
const TooLarge tooLarge;

} // namespace

std::error_code checkSourceSize(uint64_t bytes) {
  return bytes > largestFile ? std::error_code(1, tooLarge) : std::error_code();
}

llvm::ErrorOr<std::string> decodeSource(llvm::StringRef path, llvm::StringRef bytes) {
  if (const std::error_code error = checkSourceSize(bytes.size()))
    return error;

  const llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  bytes.consume_front("\xEF\xBB\xBF");
  if (const std::error_code error = isModuleFile(path) ? checkModuleFile(bytes) : std::error_code())
    return error;
  if (!llvm::hasUTF16ByteOrderMark(raw))
    return bytes.str();

  std::string text;
  if (!llvm::convertUTF16ToUTF8String(raw, text))
    return std::make_error_code(std::errc::illegal_byte_sequence);
  return text;
}

} // namespace patois

#include "analysis/base/decode.h"

#include "analysis/base/error_text.h"
#include "analysis/base/module_file.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace patois {
namespace {

constexpr uint64_t largestFile = uint64_t{64} << 20;
const ErrorText tooLarge("it is larger than the limit of 64 MB");

} // namespace

std::error_code checkSourceSize(uint64_t bytes) { return bytes > largestFile ? tooLarge.code() : std::error_code(); }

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

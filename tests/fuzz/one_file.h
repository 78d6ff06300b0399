// A file system that holds the fuzzer's input, and nothing that it could include.
#pragma once

#include "analysis/base/source.h"

namespace patois {

class OneFile final : public FileSystem {
public:
  static constexpr const char* path = "/fuzzed.slang";

  OneFile(const uint8_t* bytes, size_t size)
      : file(std::make_shared<SourceFile>(path, std::string(bytes, bytes + size))) {}

  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef wanted) override {
    if (wanted != path)
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return file;
  }

  std::shared_ptr<const SourceFile> file;
};

} // namespace patois

// The little of DXC's interface that compiles one text. It needs only the standard library, so a test can build it for
// Windows alone.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace patois::devices::dxc {

struct Guid {
  uint32_t first;
  uint16_t second;
  uint16_t third;
  std::array<uint8_t, 8> rest;
};

/// `DxcCreateInstance`. Each status is negative for a failure.
using Create = int32_t (*)(const Guid* kind, const Guid* view, void** made);

/// A COM object, whose methods are called by their places in its table.
class Object {
public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() {
    constexpr size_t release = 2;
    if (pointer)
      call<uint32_t>(release);
  }

  template <typename Result = int32_t, typename... Arguments>
  Result call(size_t method, Arguments... arguments) const {
    using Method = Result (*)(void*, Arguments...);
    return (*static_cast<Method**>(pointer))[method](pointer, arguments...);
  }

  void* pointer = nullptr;
};

struct Outcome {
  bool hasSucceeded = false;
  std::string code;
  std::string messages;
};

/// The options are ASCII.
inline Outcome compile(Create create, const std::string& text, const std::vector<std::string>& options) {
  // `IDxcCompiler3`, `IDxcOperationResult` and `IDxcBlob`.
  constexpr Guid compilerKind{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
  constexpr Guid compilerView{0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
  constexpr Guid resultView{0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
  constexpr size_t firstMethod = 3;
  constexpr uint32_t utf8 = 65001;
  const struct {
    const void* bytes;
    size_t size;
    uint32_t encoding;
  } source{text.data(), text.size(), utf8};

  std::vector<std::wstring> wide;
  std::vector<const wchar_t*> arguments;
  wide.reserve(options.size());
  for (const std::string& option : options)
    arguments.push_back(wide.emplace_back(option.begin(), option.end()).c_str());

  Object compiler;
  Object result;
  if (create(&compilerKind, &compilerView, &compiler.pointer) < 0 ||
      compiler.call(firstMethod, &source, arguments.data(), static_cast<uint32_t>(arguments.size()),
                    static_cast<void*>(nullptr), &resultView, &result.pointer) < 0)
    return {false, "", "the compiler did not start"};

  const auto bytesOf = [&](size_t method) {
    Object blob;
    const bool isThere = result.call(method, &blob.pointer) >= 0 && blob.pointer;
    const size_t size = isThere ? blob.call<size_t>(firstMethod + 1) : 0;
    return size == 0 ? "" : std::string(blob.call<const char*>(firstMethod), size);
  };
  int32_t status = -1;
  result.call(firstMethod, &status);
  const std::string messages = bytesOf(firstMethod + 2);
  return {status >= 0, bytesOf(firstMethod + 1), messages.substr(0, messages.find('\0'))};
}

} // namespace patois::devices::dxc

// What a user asks to have bound to a kernel's parameters, before any type is known.
#pragma once

#include "analysis/base/diagnostic.h"

#include <llvm/Support/Error.h>

#include <array>
#include <map>
#include <memory>
#include <optional>

namespace patois::data {

struct Array;

struct Input {
  enum Kind : uint8_t {
    /// `words`, laid over whatever is there. A lone literal has its `real` or `integer` too.
    Words,
    /// `real` or `integer`, converted to the type. From 2^63 on an integer has both, and `integer` is its bits.
    Number,
    /// `items`: fields or elements, in order or by `name`.
    List,
    /// `items[0]` is the value; `type` says of what, where an interface leaves that open.
    Object,
    /// `words`, padded to `count` elements of `stride` bytes. Without a stride, the elements are the buffer's own.
    Buffer,
    Texture,
    Sampler,
    /// `array`, for a buffer, a texture or plain data. `type` may be one of those below.
    Numbers,
  };
  static constexpr const char* picture = "picture";
  static constexpr const char* zeros = "zeros";
  /// A row for each corner of each triangle.
  static constexpr const char* mesh = "mesh";
  Kind kind = Words;
  /// A path such as `scene.lights[2].color`. Empty for the next in order.
  std::string name;
  bool isOutput = false;

  std::vector<uint32_t> words;
  /// One of them is an infinity, for a real that is too large.
  bool hasOverflowed = false;
  /// Buffers whose addresses stand in `words`, by the index of the first of two.
  std::map<size_t, std::string> addresses;
  std::optional<double> real;
  std::optional<int64_t> integer;
  std::vector<Input> items;
  std::string type;
  std::shared_ptr<const Array> array;
  uint64_t count = 0;
  std::optional<uint32_t> stride;
  uint32_t counter = 0;
  /// Of a texture: its width, height and depth, when the options do not give one size for all.
  std::optional<std::array<uint32_t, 3>> extent;
  /// Of a texture or sampler, as written.
  std::map<std::string, std::string> options;

  /// Its `//TEST_INPUT` line; no place for one from `--bind`.
  FileRange range;
};

struct TestInputs {
  std::vector<Input> values;
  /// As `-conformance` spells them.
  std::vector<std::string> conformances;
  /// The generic arguments of the entry point.
  std::vector<std::string> kernelArguments;
  /// Every type that is named as a value's or as an argument.
  std::vector<std::string> types;
};

constexpr Message<std::string> badInput{92010, "{0}"};

/// Reads the `//TEST_INPUT` lines of a file.
TestInputs parseTestInputs(const SourceFile& file, Diagnostics& diagnostics);

/// `--bind NAME=VALUE`: JSON, a file of numbers, `zeros:SHAPE`, `sampler:SETTINGS` or `texture:SETTINGS:VALUE`.
llvm::Expected<Input> parseBinding(llvm::StringRef name, llvm::StringRef value);

} // namespace patois::data

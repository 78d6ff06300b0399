// Lays a kernel's inputs out in memory.
#pragma once

#include "runtime/data/image.h"
#include "runtime/data/input.h"
#include "runtime/data/kernel.h"

#include <llvm/ADT/StringMap.h>

namespace patois::data {

class Binder {
public:
  /// Starts with plain data zero and no resource bound.
  explicit Binder(const Kernel& kernel);

  /// Binds the parameter that the input names, or else the one with that index. A later input overrides an earlier.
  /// With `showsWritable`, every buffer that it binds and the kernel may write is an output.
  llvm::Error bind(const Input& input, size_t index, bool showsWritable);

  /// Gives every parameter and vertex input values that depend only on the seed and on its path. What it cannot make
  /// stays as it was.
  void fill(uint32_t seed);
  /// The paths of the writable two-dimensional textures.
  std::vector<std::string> pictures();
  /// Calls `visit` with each scalar or vector of plain data that is outside buffers, and with where it is.
  void forEachUniform(llvm::function_ref<void(const std::string& path, ir::TypeId type, uint64_t offset)> visit);
  /// The type of the part of a parameter that a path names, and where it is in the image.
  llvm::Expected<std::pair<ir::TypeId, uint64_t>> locate(llvm::StringRef path);

  /// Of the elements of the buffer or texture that a path names, which `locate` has found.
  layout::Layout& rulesAt(llvm::StringRef path);
  /// The same for the format that it is declared with, as a texture's header has it.
  llvm::Expected<TexelFormat> formatAt(llvm::StringRef path);

  Image image;

private:
  struct Cursor {
    ir::TypeId type;
    uint64_t offset = 0;
    std::string path;
    /// Of a row of a column-major matrix.
    uint32_t stride = 0;
    layout::Layout* rules = nullptr;
    /// In a shader: what it is among the parameters, unless it is plain data; and which of that one's descriptors.
    const layout::Parameter* parameter = nullptr;
    uint32_t descriptor = 0;
    /// Of the parameter or the field that it is, or is an element of.
    const ir::Attributes* attributes = nullptr;
  };

  // binder.cpp: where each part of a parameter lies.
  uint64_t sizeOf(ir::TypeId type) { return layout.sizeOf(type, ir::AddressSpace::Device); }
  static uint64_t sizeOf(const Cursor& cursor) { return cursor.rules->sizeOf(cursor.type, ir::AddressSpace::Device); }
  /// Of what a buffer, a block or a pointer holds.
  layout::Layout& rulesWithin(const Cursor& cursor) const;
  Cursor enter(Cursor cursor, const layout::Parameter& parameter) const;
  void addShaderParameters(const Kernel& kernel);
  llvm::Expected<uint64_t> allocate(uint64_t bytes);
  void link(uint64_t at, uint64_t target);
  bool hasResources(ir::TypeId type) const;
  void prepare(const Cursor& cursor);
  /// Through that many blocks.
  Cursor contentsOf(Cursor cursor, unsigned depth = UINT_MAX) const;
  std::optional<Cursor> partOf(const Cursor& whole, size_t index);
  std::optional<Cursor> fieldOf(const Cursor& whole, llvm::StringRef name);
  llvm::Expected<Cursor> follow(std::optional<Cursor> start, llvm::StringRef path);
  /// All that a path names: several entry points may have a parameter of one name. A parameter hides a port, unless the
  /// path starts with `$`.
  llvm::Expected<std::vector<Cursor>> resolve(llvm::StringRef path);
  /// Goes on into a block, a struct or an array when `visit` gives true.
  void walk(const Cursor& cursor, llvm::function_ref<bool(const Cursor&)> visit);

  // bind_fill.cpp
  class Filler;

  // bind_values.cpp, bind_arrays.cpp, bind_texels.cpp and bind_textures.cpp
  static bool isTexture(const ir::Type& type) {
    return type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::Texture;
  }
  static bool isBuffer(const ir::Type& type) {
    return type.kind == ir::TypeKind::Pointer ||
           (type.kind == ir::TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer);
  }
  uint64_t scalarCount(ir::TypeId type) const;
  llvm::Error assign(const Cursor& cursor, const Input& input);
  llvm::Error assignWords(const Cursor& cursor, const Input& input);
  llvm::Error assignNumber(const Cursor& cursor, const Input& input);
  llvm::Error assignItems(const Cursor& cursor, llvm::ArrayRef<Input> items);
  llvm::Error assignBuffer(const Cursor& cursor, const Input& input);
  llvm::Error assignElements(const Cursor& first, uint64_t stride, llvm::ArrayRef<Input> items, uint64_t perElement);
  llvm::Error assignArray(const Cursor& cursor, const Input& input);
  llvm::Error assignToPort(const Cursor& cursor, const Input& input);
  llvm::Error assignObject(const Cursor& cursor, const Input& input);
  /// What the input or the declaration names, if that holds less than the texel's type.
  llvm::Expected<TexelFormat> formatOf(const Cursor& cursor, const Input& input) const;
  llvm::Error assignScene(const Cursor& cursor, const Input& input);
  llvm::Error assignTexture(const Cursor& cursor, const Input& input);
  /// Of its first level, or none for zeros.
  llvm::Error assignTexels(const Cursor& cursor, const Input& input, llvm::ArrayRef<uint64_t> shape,
                           llvm::ArrayRef<double> numbers);
  llvm::Error assignHandle(const Cursor& cursor, const Input& input);
  llvm::Error mismatch(const Cursor& cursor, const llvm::Twine& given) const;

  const ir::TypeTable& types;
  layout::Layout& layout;
  flat::Layouts* layouts;
  Descriptors* descriptors;
  std::vector<Cursor> parameters;
  /// Beside `Descriptors::ports`.
  std::vector<Cursor> ports;
  llvm::StringMap<uint64_t> buffers;
  std::map<ir::TypeId, uint32_t> handleCounts;
  bool showsWritable = false;
};

} // namespace patois::data

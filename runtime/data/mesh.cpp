#include "runtime/data/mesh.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace patois::data {
namespace {

struct Part {
  llvm::StringLiteral ending;
  const char* name;
  size_t width;
  std::vector<tinyobj::real_t> tinyobj::attrib_t::* values;
  int tinyobj::index_t::* index;
};

constexpr Part parts[] = {
    {".obj", "position", 3, &tinyobj::attrib_t::vertices, &tinyobj::index_t::vertex_index},
    {".obj#normals", "normal", 3, &tinyobj::attrib_t::normals, &tinyobj::index_t::normal_index},
    {".obj#texcoords", "texture coordinate", 2, &tinyobj::attrib_t::texcoords, &tinyobj::index_t::texcoord_index}};

const Part* partNamedBy(llvm::StringRef path) {
  const auto* found = llvm::find_if(parts, [&](const Part& part) { return path.ends_with_insensitive(part.ending); });
  return found == std::end(parts) ? nullptr : found;
}

} // namespace

bool isMesh(llvm::StringRef path) { return partNamedBy(path) != nullptr; }

llvm::Expected<Array> readMesh(llvm::StringRef path) {
  const Part& part = *partNamedBy(path);
  path = path.drop_back(part.ending.size() - parts[0].ending.size());
  const auto refuse = [&](const llvm::Twine& why) {
    return llvm::createStringError("cannot read '" + path + "': " + why);
  };

  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse(file.getError().message());
  llvm::StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text.str(), ""))
    return refuse(llvm::StringRef(reader.Error()).trim());
  // The library only warns of the faces that it drops for this.
  if (llvm::StringRef(reader.Warning()).contains("invalid vertex index"))
    return refuse("a face has a corner without a position");

  Array corners{.scalar = Scalar::Float};
  const llvm::ArrayRef<tinyobj::real_t> values = reader.GetAttrib().*part.values;
  for (const tinyobj::shape_t& shape : reader.GetShapes())
    for (const tinyobj::index_t& corner : shape.mesh.indices) {
      const auto index = static_cast<size_t>(corner.*part.index);
      if (index >= values.size() / part.width)
        return refuse(llvm::Twine("a face has a corner without a ") + part.name);
      llvm::append_range(corners.numbers, values.slice(index * part.width, part.width));
    }
  if (corners.numbers.empty())
    return refuse("it has no faces");

  corners.shape = {corners.numbers.size() / part.width, part.width};
  return corners;
}

} // namespace patois::data

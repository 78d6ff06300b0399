// `--fill`: seeded values for every parameter. They are tame, so that real code does something with them: integers
// are small enough to be indices and counts, and matrices are near the identity.
#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

namespace patois::data {

using ir::TypeKind;

namespace {

/// Integers are below it, and so it is also how many of an array of resources are filled.
constexpr uint64_t integerBound = 8;
constexpr uint64_t bufferElements = 256;
constexpr uint64_t bytesInABuffer = 1 << 18;
constexpr uint64_t textureSide = 16;
constexpr uint64_t vertexCount = 96;
constexpr uint64_t triangleCount = 32;
constexpr double sceneRadius = 4;

/// SplitMix64, whose numbers are the same on every system.
class Stream {
public:
  Stream(uint32_t seed, llvm::StringRef path) : state(llvm::xxh3_64bits(std::to_string(seed) + " " + path.str())) {}

  /// A multiple of 1/1024 between 0 and 1, which `half` holds too.
  double fraction() { return static_cast<double>(1 + next() % 1023) / 1024; }
  double signedFraction() { return 2 * fraction() - 1; }
  uint64_t below(uint64_t bound) { return next() % bound; }

  double valueOf(Scalar scalar) {
    return isReal(scalar) ? fraction() : static_cast<double>(below(scalar == Scalar::Bool ? 2 : integerBound));
  }

private:
  uint64_t next() {
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  uint64_t state;
};

bool succeeded(llvm::Error error) { return !llvm::errorToBool(std::move(error)); }

} // namespace

class Binder::Filler {
public:
  Filler(Binder& binder, uint32_t seed) : binder(binder), types(binder.types), image(binder.image), seed(seed) {}

  void fill(const Cursor& whole) {
    binder.walk(whole, [&](const Cursor& part) { return fillPart(part); });
  }

  /// A real vertex shader's inputs have both signs, so that its triangles spread over the target.
  void fillAttribute(const Cursor& cursor, bool isSigned) {
    Stream stream(seed, cursor.path);
    Array array{{vertexCount}};
    const auto scalars = scalarsOf(binder.rulesWithin(cursor), types[cursor.type].element);
    for (uint64_t i = 0; i < vertexCount; ++i)
      for (const PlacedScalar& placed : scalars)
        array.numbers.push_back(isSigned && isReal(placed.scalar) ? stream.signedFraction()
                                                                  : stream.valueOf(placed.scalar));
    array.shape.push_back(scalars.size());
    succeeded(binder.assignArray(cursor, inputOf(std::move(array))));
  }

private:
  /// True when its parts are yet to be filled.
  bool fillPart(const Cursor& cursor) {
    const ir::Type& type = types[cursor.type];
    if (cursor.parameter && cursor.parameter->placement >= layout::Placement::SpecializationConstant)
      return false;

    if (type.kind == TypeKind::Array && binder.hasResources(cursor.type)) {
      for (size_t i = 0; i < integerBound; ++i)
        if (const std::optional<Cursor> element = binder.partOf(cursor, i))
          fill(*element);
    } else if (type.kind == TypeKind::Pointer || (type.kind == TypeKind::Struct && type.element)) {
      fillReference(cursor);
    } else if (type.kind == TypeKind::Resource && (cursor.parameter || !binder.descriptors)) {
      fillResource(cursor, type);
    } else if (type.kind == TypeKind::Union && !type.fields.empty()) {
      fillInterfaceValue(cursor);
    } else if (type.kind >= TypeKind::Scalar && type.kind <= TypeKind::Matrix) {
      fillNumbers(cursor);
    } else {
      return true;
    }
    return false;
  }

  void fillNumbers(const Cursor& cursor) {
    const ir::Type& type = types[cursor.type];
    const bool isTransform = type.kind == TypeKind::Matrix && isReal(type.scalar);
    const size_t columns = isTransform ? types[type.element].count : 1;
    Stream stream(seed, cursor.path);
    for (const auto [index, placed] : llvm::enumerate(scalarsOf(*cursor.rules, cursor.type))) {
      const double identity = index / columns == index % columns ? 1 : 0;
      const double value = isTransform ? identity + stream.signedFraction() / 4 : stream.valueOf(type.scalar);
      storeScalar(type.scalar, value, &image.bytes[cursor.offset + placed.offset]);
    }
  }

  void fillInterfaceValue(const Cursor& cursor) {
    const auto& cases = types[cursor.type].fields;
    const ir::Field& chosen = cases[Stream(seed, cursor.path).below(cases.size())];
    const uint64_t payload = cursor.offset + layout::Layout::payloadOffset(ir::AddressSpace::Device);
    image.write(cursor.offset + layout::conformanceIdOffset, chosen.id);
    fill({chosen.type, payload, cursor.path, 0, &cursor.rules->packed()});
  }

  /// A pointer or a handle. Those within buffers share one thing for each type, so that filling ends.
  void fillReference(const Cursor& cursor) {
    const ir::Type& type = types[cursor.type];
    if (const auto known = shared.find(cursor.type); depth != 0 && known != shared.end()) {
      image.write(cursor.offset, image.read<uint64_t>(known->second));
      if (image.addresses.contains(known->second))
        image.addresses.insert(cursor.offset);
      return;
    }

    shared[cursor.type] = cursor.offset;
    fillResource(cursor, type.kind == TypeKind::Pointer ? type : types[type.element]);
  }

  void fillResource(const Cursor& cursor, const ir::Type& resource) {
    const bool isResource = resource.kind == TypeKind::Resource;
    if (isTexture(resource))
      succeeded(binder.assign(cursor, texelsFor(resource, cursor.path)));
    else if (isResource && resource.resource == ir::ResourceKind::Sampler)
      succeeded(binder.assign(cursor, {.kind = Input::Sampler, .type = "sampler"}));
    else if (isResource && ir::traitsOf(resource).role == ir::ResourceRole::AccelerationStructure)
      succeeded(binder.assign(cursor, triangles(cursor.path)));
    else if (isBuffer(resource))
      fillBuffer(cursor, resource);
  }

  void fillBuffer(const Cursor& cursor, const ir::Type& buffer) {
    // No kernel of ours has a resource within a buffer that a host could bind.
    if (!buffer.element || binder.hasResources(buffer.element))
      return;

    layout::Layout& rules = binder.rulesWithin(cursor);
    const uint64_t stride = std::max<uint64_t>(rules.strideOf(buffer.element, ir::AddressSpace::Device), 1);
    const uint64_t count = std::clamp(bytesInABuffer / stride, integerBound, bufferElements);
    if (!succeeded(binder.assign(cursor, {.kind = Input::Buffer, .count = count})) ||
        !binder.buffers.contains(cursor.path))
      return;

    const uint64_t start = binder.buffers.lookup(cursor.path);
    ++depth;
    for (uint64_t i = 0; i < count; ++i)
      fill({buffer.element, start + i * stride, cursor.path + "[" + std::to_string(i) + "]", 0, &rules});
    --depth;
  }

  Input texelsFor(const ir::Type& texture, const std::string& path) const {
    const ir::ResourceTraits traits = ir::traitsOf(texture);
    const ir::Type& texel = types[texture.element];
    const bool isCube = traits.shape == ir::TextureShape::Cube;
    Array array;
    if (traits.isArray)
      array.shape.push_back(2);
    if (isCube)
      array.shape.push_back(6);
    array.shape.insert(array.shape.end(), isCube ? 2 : static_cast<size_t>(traits.shape), textureSide);
    if (texel.count > 1)
      array.shape.push_back(texel.count);

    Stream stream(seed, path);
    array.numbers.resize(productOf(array.shape));
    for (double& number : array.numbers)
      number = stream.valueOf(texel.scalar);

    Input input = inputOf(std::move(array));
    input.options["mipMaps"] = traits.isWritable ? "1" : "0";
    return input;
  }

  Input triangles(const std::string& path) const {
    Stream stream(seed, path);
    Array corners{{triangleCount, 3, 3}};
    corners.numbers.resize(productOf(corners.shape));
    for (double& number : corners.numbers)
      number = sceneRadius * stream.signedFraction();
    return inputOf(std::move(corners));
  }

  Binder& binder;
  const ir::TypeTable& types;
  Image& image;
  uint32_t seed;
  /// How many buffers are being filled.
  unsigned depth = 0;
  /// Where the last pointer or handle of each type is.
  std::map<ir::TypeId, uint64_t> shared;
};

void Binder::fill(uint32_t seed) {
  showsWritable = true;
  Filler filler(*this, seed);
  for (const Cursor& parameter : parameters)
    filler.fill(parameter);

  for (const auto [index, cursor] : llvm::enumerate(ports))
    if (const Port& port = descriptors->ports[index]; port.kind == Port::Attribute && !port.isFixed)
      filler.fillAttribute(cursor, port.defaults.empty());
}

} // namespace patois::data

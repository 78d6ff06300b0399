#include "runtime/data/texel_format.h"

#include "analysis/language/image_formats.h"
#include "compiler/layout/image_formats.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace patois::data {

namespace {

constexpr uint32_t alphaChannel = 3;

uint32_t channelsOf(const ir::Type& element) { return std::max(element.count, 1U); }

TexelFormat::Kind kindOf(Scalar scalar) {
  return isReal(scalar) ? TexelFormat::Real : isSigned(scalar) ? TexelFormat::Signed : TexelFormat::Unsigned;
}

double narrowed(TexelFormat format, double value) {
  const double unit = format.unit();
  const double least = format.kind == TexelFormat::Snorm ? -1 : 0;
  std::array<uint8_t, sizeof(double)> held{};
  storeScalar(format.storedScalar(), unit == 0 ? value : std::nearbyint(std::clamp(value, least, 1.0) * unit),
              held.data());
  return loadScalar(format.storedScalar(), held.data()) / std::max(unit, 1.0);
}

} // namespace

Scalar TexelFormat::storedScalar() const {
  if (kind == Real || kind == Depth)
    return bits == 16 ? Scalar::Half : Scalar::Float;
  const Scalar narrowest = kind == Signed || kind == Snorm ? Scalar::Int8 : Scalar::UInt8;
  return static_cast<Scalar>(static_cast<unsigned>(narrowest) + 2 * llvm::Log2_32(bits / 8));
}

double TexelFormat::unit() const {
  return kind == Unorm   ? static_cast<double>(llvm::maxUIntN(bits))
         : kind == Snorm ? static_cast<double>(llvm::maxIntN(bits))
                         : 0;
}

bool TexelFormat::holdsAll(const ir::Type& element) const {
  // The sign of an integer is only how its bits are read.
  const bool isAlike = isReal(element.scalar) ? kind == Real : isInteger();
  return isAlike && bits >= bitWidth(element.scalar) && channels >= channelsOf(element);
}

llvm::Expected<TexelFormat> texelFormatOf(const ir::Type& element, uint8_t declared) {
  if (declared != 0)
    return texelFormatNamed(imageFormats()[declared].name);
  return TexelFormat{kindOf(element.scalar), static_cast<uint32_t>(llvm::PowerOf2Ceil(channelsOf(element))),
                     element.scalar == Scalar::Double ? 32 : bitWidth(element.scalar)};
}

llvm::Expected<TexelFormat> texelFormatNamed(llvm::StringRef name) {
  const std::string lower = name.lower();
  llvm::StringRef rest = lower;
  const llvm::StringRef channels = rest.take_until([](char c) { return c >= '0' && c <= '9'; });
  rest = rest.drop_front(channels.size());

  uint32_t bits = 0;
  const bool hasBits = !rest.consumeInteger(10, bits) && bits >= 8 && bits <= 64 && llvm::isPowerOf2_32(bits);
  const auto kind = llvm::StringSwitch<std::optional<TexelFormat::Kind>>(rest)
                        .Cases("f", "float", TexelFormat::Real)
                        .Cases("ui", "uint", TexelFormat::Unsigned)
                        .Cases("i", "sint", TexelFormat::Signed)
                        .Cases("", "unorm", TexelFormat::Unorm)
                        .Cases("_snorm", "snorm", TexelFormat::Snorm)
                        .Default(std::nullopt);
  const bool hasChannels = llvm::is_contained({"r", "rg", "rgb", "rgba", "bgra", "d"}, channels);
  const bool exists = kind == TexelFormat::Real ? bits == 16 || bits == 32 : kind < TexelFormat::Unorm || bits <= 16;
  if (!hasChannels || !hasBits || !kind || !exists)
    return llvm::createStringError("a texture of the format '" + name + "' cannot be bound yet");
  return TexelFormat{*kind, static_cast<uint32_t>(channels.size()), bits};
}

void narrowTexels(TexelFormat format, const ir::Type& element, llvm::MutableArrayRef<uint8_t> texels) {
  if (!format)
    return;
  const size_t bytes = bytesOf(element.scalar);
  for (size_t i = 0; i < texels.size() / bytes; ++i) {
    const size_t channel = i % channelsOf(element);
    uint8_t* place = &texels[i * bytes];
    const double absent = channel == alphaChannel ? 1 : 0;
    const double value = loadScalar(element.scalar, place);
    if (const double held = channel < format.channels ? narrowed(format, value) : absent; held != value)
      storeScalar(element.scalar, held, place);
  }
}

} // namespace patois::data

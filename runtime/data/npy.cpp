#include "runtime/data/npy.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace patois::data {
namespace {

/// What the group of the pattern matches in the header, which is a Python dictionary.
llvm::StringRef entryOf(llvm::StringRef header, llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  return llvm::Regex(pattern).match(header, &groups) ? groups[1] : "";
}

double decode(char kind, llvm::StringRef bytes) {
  const auto width = static_cast<unsigned>(8 * bytes.size());
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    bits |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  if (kind != 'f')
    return kind == 'i' ? static_cast<double>(llvm::SignExtend64(bits, width)) : static_cast<double>(bits);
  const llvm::fltSemantics& format = width == 16   ? llvm::APFloat::IEEEhalf()
                                     : width == 32 ? llvm::APFloat::IEEEsingle()
                                                   : llvm::APFloat::IEEEdouble();
  return llvm::APFloat(format, llvm::APInt(width, bits)).convertToDouble();
}

} // namespace

llvm::Expected<std::vector<double>> readNpy(llvm::StringRef path) {
  const auto refuse = [&](const llvm::Twine& why) {
    return llvm::createStringError("cannot read '" + path + "': " + why);
  };
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse(file.getError().message());
  llvm::StringRef rest = (*file)->getBuffer();
  if (!rest.consume_front("\x93NUMPY") || rest.size() < 6)
    return refuse("it is not a .npy file");
  const bool isFirstVersion = rest[0] == 1;
  const size_t length = isFirstVersion ? llvm::support::endian::read16le(rest.data() + 2)
                                       : llvm::support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(isFirstVersion ? 4 : 6);
  const llvm::StringRef header = rest.take_front(length);
  rest = rest.substr(length);

  const llvm::StringRef type = entryOf(header, "'descr': *'[<|=](b1|[iu][1248]|f[248])'");
  if (type.empty())
    return refuse("its elements are not little-endian integers, reals or booleans");
  llvm::SmallVector<llvm::StringRef> extents;
  entryOf(header, "'shape': *[(]([0-9, ]*)[)]").split(extents, ',', -1, false);
  if (extents.size() > 1 && entryOf(header, "'fortran_order': *(True|False)") != "False")
    return refuse("it is in Fortran order; save numpy.ascontiguousarray of it");
  const auto size = static_cast<size_t>(type[1] - '0');
  uint64_t bytes = size;
  for (const llvm::StringRef text : extents)
    if (uint64_t extent = 0; !text.trim().getAsInteger(10, extent))
      bytes = llvm::SaturatingMultiply(bytes, extent);
  if (bytes != rest.size())
    return refuse("its size does not match the shape in its header");

  std::vector<double> numbers;
  for (; !rest.empty(); rest = rest.drop_front(size))
    numbers.push_back(decode(type[0], rest.take_front(size)));
  return numbers;
}

} // namespace patois::data

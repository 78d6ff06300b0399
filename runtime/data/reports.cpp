#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace patois::data {

namespace {

constexpr Message<std::string, std::string> trapped{92020, "{0}, in thread {1}"};
constexpr Message<std::string, std::string, std::string> outOfBounds{
    92021, "index {0} is outside the {1} that exist, in thread {2}: a read gives zero, and a write is dropped",
    Severity::Warning};
constexpr Message<std::string> unbound{
    92022, "the kernel uses {0}, which nothing binds: give it a //TEST_INPUT line or --bind"};

struct Argument {
  std::optional<Scalar> scalar;
  uint64_t bits = 0;
};

uint64_t widened(std::optional<Scalar> scalar, uint64_t bits) {
  if (!scalar || bitWidth(*scalar) == 64)
    return bits;
  if (isReal(*scalar))
    return llvm::bit_cast<uint64_t>(double{llvm::bit_cast<float>(static_cast<uint32_t>(bits))});
  return isSigned(*scalar) ? llvm::SignExtend64<32>(bits) : bits;
}

/// As C's `printf`, but that each argument's own type decides its width.
void format(llvm::raw_ostream& out, llvm::StringRef text, llvm::ArrayRef<Argument> arguments,
            llvm::ArrayRef<std::string> strings) {
  constexpr size_t longestFlags = 6;
  while (!text.empty()) {
    const llvm::StringRef plain = text.take_until([](char c) { return c == '%'; });
    out << plain;
    text = text.drop_front(plain.size());
    if (text.consume_front("%%")) {
      out << '%';
      continue;
    }
    if (!text.consume_front("%"))
      break;
    const llvm::StringRef flags = text.take_front(std::min(text.find_first_not_of("-+ #.0123456789"), longestFlags));
    const llvm::StringRef rest = text.drop_front(flags.size()).ltrim("hlzjt");
    if (rest.empty() || arguments.empty() || !llvm::StringRef("diuxXocsfFeEgGaAp").contains(rest[0])) {
      out << '%';
      continue;
    }
    const char conversion = rest[0] == 'p' ? 'x' : rest[0];
    const auto [scalar, bits] = arguments[0];
    const std::string start = "%" + flags.str();
    const bool holdsReal = scalar && isReal(*scalar);
    const double real = holdsReal ? llvm::bit_cast<double>(bits) : static_cast<double>(static_cast<int64_t>(bits));
    if (!scalar)
      out << llvm::format((start + "s").c_str(), bits < strings.size() ? strings[bits].c_str() : "");
    else if (llvm::StringRef("fFeEgGaA").contains(conversion))
      out << llvm::format((start + conversion).c_str(), real);
    else if (holdsReal || conversion == 's')
      out << llvm::format((start + "g").c_str(), real);
    else if (conversion == 'c')
      out << static_cast<char>(bits);
    else if (conversion == 'd' || conversion == 'i')
      out << llvm::format((start + "lld").c_str(), static_cast<long long>(bits));
    else
      out << llvm::format((start + "ll" + conversion).c_str(),
                          static_cast<unsigned long long>(bits & llvm::maskTrailingOnes<uint64_t>(bitWidth(*scalar))));
    text = rest.drop_front();
    arguments = arguments.drop_front();
  }
}

} // namespace

Diagnostics faultsOf(const flat::Interface& kernel, const Image& image, bool isStrict) {
  Diagnostics diagnostics;
  for (const auto [index, site] : llvm::enumerate(kernel.sites)) {
    const auto fault = image.read<flat::Fault>(image.faults + index * sizeof(flat::Fault));
    if (fault.happened == 0)
      continue;
    const std::string thread = llvm::formatv("({0}, {1}, {2})", fault.thread[0], fault.thread[1], fault.thread[2]);
    Diagnostic diagnostic{.place = site.place};
    if (site.kind == flat::Site::Trap) {
      diagnostic.code = trapped.code;
      diagnostic.message = fillMessage(trapped.format, {site.text, thread});
    } else if (site.kind == flat::Site::Buffer && fault.address <= image.unbound.size()) {
      diagnostic.code = unbound.code;
      diagnostic.message = fillMessage(
          unbound.format, {fault.address == 0 ? "a resource" : "'" + image.unbound[fault.address - 1] + "'"});
    } else {
      diagnostic.code = outOfBounds.code;
      diagnostic.severity = isStrict ? Severity::Error : outOfBounds.severity;
      diagnostic.message =
          fillMessage(outOfBounds.format, {std::to_string(fault.index), std::to_string(fault.count), thread});
    }
    // Unrolling and inlining make many sites of one place, and a resource is missing only once.
    const auto repeats = [&](const Diagnostic& other) {
      return other.code == diagnostic.code &&
             (diagnostic.code == unbound.code ? other.message == diagnostic.message : other.place == site.place);
    };
    if (llvm::none_of(diagnostics, repeats))
      diagnostics.push_back(std::move(diagnostic));
  }
  return diagnostics;
}

std::string logOf(const flat::Interface& kernel, const Image& image) {
  std::string text;
  llvm::raw_string_ostream out(text);
  const auto word = [&](uint64_t index) { return image.read<uint64_t>(image.log + index * sizeof(uint64_t)); };
  const uint64_t asked = word(0);
  // A record that did not fit left zeros, so the last few words of a full log are not read.
  constexpr uint64_t margin = 4096;
  const uint64_t end = asked < flat::logWords - 1 ? asked + 1 : flat::logWords - margin;
  for (uint64_t next = 1; next < end && word(next) < kernel.sites.size();) {
    const flat::Site& site = kernel.sites[word(next++)];
    std::vector<Argument> arguments;
    for (size_t i = 0; i < site.arguments.size() && next < flat::logWords; ++i)
      arguments.push_back(
          {site.arguments[i], kernel.logsNarrowArguments ? widened(site.arguments[i], word(next++)) : word(next++)});
    format(out, site.text, arguments, kernel.strings);
  }
  if (end <= asked)
    out << "\n(the kernel printed more, which did not fit)\n";
  return text;
}

} // namespace patois::data

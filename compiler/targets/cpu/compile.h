// The CPU target: a flat kernel as machine code for this host, with a thread in each lane of its vectors.
#pragma once

#include "compiler/targets/cpu/waiting_sums.h"
#include "compiler/targets/flat/flatten.h"

#include <llvm/Support/Error.h>

namespace patois::cpu {

/// The threads of a group that run together: `lanes` consecutive ones.
struct Gang {
  const void* launch = nullptr;
  void* shared = nullptr;
  /// Gives memory, aligned to `frameAlignment`, in which a gang waits at barriers.
  void* (*allocate)(Gang* gang, uint64_t bytes) = nullptr;
  void* host = nullptr;
  WaitingSums* sums = nullptr;
  std::array<uint32_t, 3> group{};
  uint32_t firstThread = 0;
  uint32_t hasStopped = 0;
};

constexpr size_t frameAlignment = 64;
/// Runs a gang. If the kernel has barriers it only gives a frame to resume.
using Start = void* (*)(Gang*);
constexpr const char* startSymbol = "patois_start";
/// Runs a gang to its next barrier. Gives 0 if it had ended already.
using Resume = uint32_t (*)(void* frame);
constexpr const char* resumeSymbol = "patois_resume";
/// A `uint32_t`: the threads of a gang.
constexpr const char* lanesSymbol = "patois_lanes";

/// For all the lanes of a gang, which live on the stack.
constexpr uint64_t mostGangBytes = 256 << 20;
constexpr flat::Options flatOptions{
    .checkIndices = true, .takesSums = true, .mostThreadBytes = mostGangBytes, .mostSharedBytes = 64 << 20};

/// The width that suits the kernel on this host. A width of 1 is the plain form, which suits every kernel.
/// It is at most `most`, unless that is 0.
unsigned chooseLanes(const flat::Kernel& kernel, unsigned most = 0);
/// The processor and its features.
std::string hostName();
/// What the object is made for.
std::string hostTriple();

enum class Output : uint8_t { Object, LlvmText };
llvm::Expected<std::string> compile(const flat::Kernel& kernel, unsigned lanes, Output output, bool optimizes = true);

} // namespace patois::cpu

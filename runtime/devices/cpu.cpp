// Runs kernels on this machine's cores, through LLVM's ORC JIT.
#include "analysis/base/crash_guard.h"
#include "compiler/targets/cpu/compile.h"
#include "runtime/devices/core_sums.h"
#include "runtime/devices/cpu_jit.h"
#include "runtime/devices/direct.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/ThreadPool.h>
#include <llvm/Support/thread.h>
#include <llvm/TargetParser/Host.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>

namespace patois::devices {

namespace {

/// More thread storage than this does not fit on every system's default stack.
constexpr uint64_t smallFrame = 384 << 10;
constexpr uint64_t stackSlack = 64 << 20;

/// The state of one launch, shared by the threads of the pool.
struct Progress {
  const void* block = nullptr;
  Groups groups{};
  uint64_t count = 0;
  /// How many groups a thread takes at a time.
  uint64_t batch = 1;
  std::atomic<uint64_t> next = 0;
  std::atomic<bool> hasEnded = false;
  std::mutex mutex;
  std::optional<Groups> crashed;
};

/// The threads that help with one launch. One that has not begun by the time that the work is done is not waited for.
struct Team {
  Progress progress;
  std::mutex mutex;
  std::condition_variable hasLeft;
  unsigned helpers = 0;
  bool isClosed = false;
};

llvm::Error crashOf(const Progress& progress) {
  const auto& group = progress.crashed;
  if (!group)
    return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("the kernel crashed in group ({0}, {1}, {2}): it may have followed a null or stray pointer",
                    (*group)[0], (*group)[1], (*group)[2]));
}

/// One kernel as machine code.
class Program {
public:
  Program() = default;
  ~Program() {
    if (jit)
      llvm::consumeError(llvm::unwrap(LLVMOrcDisposeLLJIT(jit)));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  llvm::Error load(const flat::Interface& loaded, llvm::StringRef object) {
    kernel = &loaded;
    codeBytes = object.size();
    if (llvm::Error error = createJit(jit))
      return error;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "kernel");
    if (llvm::Error error = llvm::unwrap(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), buffer)))
      return error;
    const uint32_t* width = nullptr;
    if (llvm::Error error = lookUp(cpu::lanesSymbol, width))
      return error;
    lanes = *width;
    if (llvm::Error error = lookUp(cpu::startSymbol, start))
      return error;
    return loaded.hasBarriers ? lookUp(cpu::resumeSymbol, resume) : llvm::Error::success();
  }

  /// Runs groups of the launch until none is left.
  void help(Progress& launch) const {
    onLargeEnoughStack([&] { work(launch); });
  }

private:
  template <typename Function>
  llvm::Error lookUp(const char* symbol, Function& function) {
    LLVMOrcExecutorAddress address = 0;
    llvm::Error error = llvm::unwrap(LLVMOrcLLJITLookup(jit, &address, symbol));
    function = llvm::bit_cast<Function>(static_cast<uintptr_t>(address));
    return error;
  }

  void onLargeEnoughStack(const std::function<void()>& task) const {
    // Each instruction may spill a vector.
    constexpr uint64_t spilledPerCodeByte = 8;
    const uint64_t frame = kernel->threadBytes * lanes + spilledPerCodeByte * codeBytes;
    if (frame <= smallFrame && !kernel->needsPlainThreads)
      task();
    else
      llvm::thread(std::optional<unsigned>(2 * frame + stackSlack), task).join();
  }

  void work(Progress& launch) const {
    llvm::BumpPtrAllocator frames;
    std::vector<uint64_t> shared(kernel->sharedBytes / sizeof(uint64_t) + 1);
    CoreSums sums(shared);
    std::vector<cpu::Gang> gangs;
    const auto allocate = [](cpu::Gang* gang, uint64_t bytes) {
      return static_cast<llvm::BumpPtrAllocator*>(gang->host)->Allocate(bytes, llvm::Align(cpu::frameAlignment));
    };
    for (uint32_t first = 0; first < kernel->threadsInGroup(); first += lanes)
      gangs.push_back({.launch = launch.block,
                       .shared = shared.data(),
                       .allocate = allocate,
                       .host = &frames,
                       .sums = &sums,
                       .firstThread = first});
    std::vector<void*> waiting(gangs.size());

    Groups group{};
    const bool survived = runsWithoutCrash([&] {
      for (uint64_t first = 0; (first = launch.next.fetch_add(launch.batch)) < launch.count;) {
        for (uint64_t index = first; index < std::min(first + launch.batch, launch.count) && !launch.hasEnded;
             ++index) {
          group = {static_cast<uint32_t>(index % launch.groups[0]),
                   static_cast<uint32_t>(index / launch.groups[0] % launch.groups[1]),
                   static_cast<uint32_t>(index / launch.groups[0] / launch.groups[1])};
          std::fill(shared.begin(), shared.end(), 0);
          if (!runGroup(group, gangs, waiting))
            launch.hasEnded = true;
          frames.Reset();
        }
      }
      sums.settleAll();
    });
    if (!survived) {
      const std::lock_guard lock(launch.mutex);
      launch.crashed = group;
      launch.hasEnded = true;
    }
  }

  /// Each round takes every gang to the next barrier. False if a thread stopped the launch.
  bool runGroup(Groups group, std::vector<cpu::Gang>& gangs, std::vector<void*>& waiting) const {
    for (size_t i = 0; i < gangs.size(); ++i) {
      gangs[i].group = group;
      waiting[i] = start(&gangs[i]);
      if (gangs[i].hasStopped != 0)
        return false;
    }
    for (bool isRunning = resume != nullptr; isRunning;) {
      isRunning = false;
      for (size_t i = 0; i < gangs.size(); ++i) {
        isRunning |= resume(waiting[i]) != 0;
        if (gangs[i].hasStopped != 0)
          return false;
      }
    }
    return true;
  }

  unsigned lanes = 1;
  uint64_t codeBytes = 0;
  const flat::Interface* kernel = nullptr;
  LLVMOrcLLJITRef jit = nullptr;
  cpu::Start start = nullptr;
  cpu::Resume resume = nullptr;
};

class Cpu final : public DirectDevice {
public:
  explicit Cpu(unsigned lanes) : lanes(lanes) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
  }

  ~Cpu() override {
    if (isForked())
      std::ignore = ownPool.release();
  }

  flat::Options flatOptions() const override { return cpu::flatOptions; }
  std::string description() const override {
    return llvm::formatv("{0}, {1} threads", llvm::sys::getHostCPUName(), pool.getMaxConcurrency());
  }
  Target target() const override { return Target::Cpu; }
  std::string identity() const override { return cpu::hostName() + " " + std::to_string(lanes); }
  llvm::Expected<std::string> generate(const flat::Kernel& kernel, bool optimizes) override {
    return cpu::compile(kernel, cpu::chooseLanes(kernel, lanes), cpu::Output::Object, optimizes);
  }
  llvm::Error loadCode(data::Kernel& kernel, llvm::StringRef code) override {
    return programs[kernel.index].load(kernel, code);
  }
  llvm::Error download(uint64_t, uint64_t) override { return llvm::Error::success(); }

  llvm::Error update(uint64_t, uint64_t) override { return llvm::Error::success(); }

  llvm::Error upload(data::Image& image) override {
    memory = image.bytes.data();
    image.relocate(reinterpret_cast<uintptr_t>(memory));
    return llvm::Error::success();
  }

  /// Each launch is in the first round that follows all that it waits for.
  llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend) override {
    std::vector<std::vector<const Launch*>> rounds;
    std::vector<size_t> roundOf;
    for (const Launch& launch : launches) {
      size_t round = 0;
      for (const uint32_t earlier : launch.after)
        round = std::max(round, roundOf[earlier] + 1);
      rounds.resize(std::max(rounds.size(), round + 1));
      rounds[roundOf.emplace_back(round)].push_back(&launch);
    }
    began = std::chrono::steady_clock::now();
    list = launches.data();
    bool hasEnded = false;
    for (uint64_t i = 0; i < uint64_t{repeats} * rounds.size() && !hasEnded; ++i)
      if (llvm::Error error = runTogether(rounds[i % rounds.size()], hasEnded))
        return error;
    return elapsedMs();
  }

  bool launchesSideBySide() const override { return true; }

  llvm::Error launch(const data::Kernel& kernel, data::Image& block, Groups groups, void*, bool) override {
    block.relocate(reinterpret_cast<uintptr_t>(block.bytes.data()));
    const Program& program = programs.at(kernel.index);
    const auto team = std::make_shared<Team>();
    prepare(team->progress, block.bytes.data(), groups);
    for (uint64_t thread = 1; thread < threadsFor(team->progress) && !isForked(); ++thread)
      pool.async([team, &program] { join(*team, program); });
    program.help(team->progress);

    std::unique_lock lock(team->mutex);
    team->isClosed = true;
    team->hasLeft.wait(lock, [&] { return team->helpers == 0; });
    return crashOf(team->progress);
  }

private:
  /// The pool's threads stayed in the parent, and anything that touches it may wait for them.
  bool isForked() const { return llvm::sys::Process::getProcessId() != owner; }

  static void join(Team& team, const Program& program) {
    std::unique_lock lock(team.mutex);
    if (team.isClosed)
      return;
    ++team.helpers;
    lock.unlock();

    program.help(team.progress);
    lock.lock();
    --team.helpers;
    team.hasLeft.notify_one();
  }

  void prepare(Progress& progress, const void* block, Groups groups) const {
    constexpr uint64_t batchesPerThread = 64;
    progress.block = block;
    progress.groups = groups;
    progress.count = uint64_t{groups[0]} * groups[1] * groups[2];
    progress.batch = 1 + progress.count / (batchesPerThread * pool.getMaxConcurrency());
  }
  uint64_t threadsFor(const Progress& progress) const {
    return std::min<uint64_t>(pool.getMaxConcurrency(), progress.count);
  }

  double elapsedMs() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
  }

  void help(const Launch& launch, Progress& progress) {
    const double start = timeline ? elapsedMs() : 0;
    const bool hasShare = progress.next < progress.count;
    programs.at(launch.kernel).help(progress);
    if (!timeline || !hasShare)
      return;
    const std::lock_guard lock(timelineMutex);
    timeline->push_back({static_cast<uint32_t>(&launch - list), llvm::get_threadid(), start, elapsedMs()});
  }
  llvm::Error runTogether(llvm::ArrayRef<const Launch*> launches, bool& hasEnded) {
    std::deque<Progress> all;
    for (const Launch* launch : launches) {
      Progress& progress = all.emplace_back();
      prepare(progress, memory + launch->block, launch->groups);
      const auto share = [this, launch, &progress] { help(*launch, progress); };
      // This thread takes a share of the last, so a single group needs no other.
      const bool isLast = launch == launches.back();
      for (uint64_t thread = isLast ? 1 : 0; thread < threadsFor(progress); ++thread)
        pool.async(share);
      if (isLast)
        share();
    }
    pool.wait();
    for (const Progress& progress : all) {
      hasEnded |= progress.hasEnded;
      if (llvm::Error error = crashOf(progress))
        return error;
    }
    return llvm::Error::success();
  }

  unsigned lanes;
  std::map<size_t, Program> programs;
  const uint8_t* memory = nullptr;
  /// Of the `execute` in progress.
  std::chrono::steady_clock::time_point began;
  const Launch* list = nullptr;
  std::mutex timelineMutex;
  const llvm::sys::Process::Pid owner = llvm::sys::Process::getProcessId();
  std::unique_ptr<llvm::DefaultThreadPool> ownPool = std::make_unique<llvm::DefaultThreadPool>();
  llvm::DefaultThreadPool& pool = *ownPool;
};

} // namespace

std::unique_ptr<Device> openCpu(unsigned lanes) { return std::make_unique<Cpu>(lanes); }
std::unique_ptr<DirectDevice> openDirectCpu() { return std::make_unique<Cpu>(0); }

} // namespace patois::devices

// Runs kernels on an NVIDIA GPU, through the driver's API.
#include "compiler/targets/cuda/print.h"
#include "runtime/devices/direct.h"
#include "runtime/devices/library.h"
#include "runtime/devices/nvrtc.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <utility>

namespace patois::devices {

namespace {

/// Those of the other axes follow.
constexpr int mostGroupsAlongX = 5;
constexpr int capabilityMajor = 75;
constexpr int capabilityMinor = 76;
constexpr int localSize = 3;
constexpr int registerCount = 4;
constexpr unsigned nonBlocking = 1;
constexpr unsigned withoutTiming = 2;
/// A captured event is otherwise only an edge of the graph, and has no time.
constexpr unsigned recordsInGraph = 1;
constexpr size_t streamCount = 8;

/// A kernel that takes more registers is compiled again with this many, which is kept unless it spills much.
constexpr int leanRegisters = 96;
constexpr int mostSpilledBytes = 256;
constexpr uint64_t registerFile = 64 << 10;
constexpr size_t longestCompiledTwice = 512 << 10;

class Cuda final : public DirectCuda {
public:
  Cuda() = default;
  Cuda(const Cuda&) = delete;
  Cuda& operator=(const Cuda&) = delete;

  /// A program that uses the library may share the context, which then outlives all that was made in it here.
  ~Cuda() override {
    if (!context)
      return;
    status = 0;
    destroyAll();
    driver.call("cuDevicePrimaryCtxRelease_v2", device);
  }

  llvm::Error open(int ordinal) {
    if (!driver.has("cuDevicePrimaryCtxRetain"))
      return llvm::createStringError("there is no CUDA device: NVIDIA's driver is not installed; use --device cpu");
    int major = 0;
    int minor = 0;
    call("cuInit", 0U);
    call("cuDeviceGet", &device, ordinal);
    call("cuDeviceGetName", model.data(), static_cast<int>(model.size()), device);
    call("cuDeviceGetAttribute", &major, capabilityMajor, device);
    call("cuDeviceGetAttribute", &minor, capabilityMinor, device);
    for (int axis = 0; int& most : mostGroups)
      call("cuDeviceGetAttribute", &most, mostGroupsAlongX + axis++, device);
    call("cuDevicePrimaryCtxRetain", &context, device);
    const Entered entered(*this);
    for (void*& stream : streams)
      call("cuStreamCreate", &stream, nonBlocking);
    call("cuEventCreate", &begin, 0U);
    call("cuEventCreate", &end, 0U);
    capability = 10 * major + minor;
    return outcome("there is no usable CUDA device");
  }

  flat::Options flatOptions() const override { return cuda::flatOptions; }
  std::string description() const override { return model.data(); }
  Target target() const override { return Target::Cuda; }

  std::string identity() const override { return "sm_" + std::to_string(capability); }

  llvm::Expected<std::string> generate(const flat::Kernel& kernel, bool optimizes) override {
    const std::string source = cuda::print(kernel);
    llvm::Expected<std::string> code = compileCuda(source, capability);
    if (!code || !optimizes || source.size() > longestCompiledTwice)
      return code;
    // Few threads of such a kernel fit a multiprocessor, too few to hide the latency of its instructions.
    const Usage free = usageOf(*code);
    if (free.registers <= leanRegisters || free.registers > 2 * leanRegisters)
      return code;
    const auto groups =
        static_cast<unsigned>(registerFile / (leanRegisters * llvm::alignTo(kernel.threadsInGroup(), 32)));
    auto lean = llvm::expectedToOptional(compileCuda(cuda::print(kernel, groups), capability));
    return lean && usageOf(*lean).localBytes <= free.localBytes + mostSpilledBytes ? *lean : *code;
  }

  llvm::Error loadCode(data::Kernel& kernel, llvm::StringRef code) override {
    const Usage usage = usageOf(code);
    kernel.registers = usage.registers;
    kernel.localBytes = usage.localBytes;
    kernels[kernel.index] = {&kernel, usage.function};
    return outcome("the GPU cannot load the kernel");
  }

  llvm::Error upload(data::Image& given) override {
    image = &given;
    const Entered entered(*this);
    forgetImage();
    call("cuMemAlloc_v2", &memory, image->bytes.size());
    image->relocate(memory);
    uint64_t sent = 0;
    for (const auto& [offset, bytes] : image->zeros) {
      send(sent, offset - sent);
      call("cuMemsetD8_v2", memory + offset, uint8_t{0}, static_cast<size_t>(bytes));
      sent = offset + bytes;
    }
    send(sent, image->bytes.size() - sent);
    call("cuCtxSynchronize");
    return outcome("the GPU cannot hold the " + std::to_string(image->bytes.size() >> 20) + " MiB of data");
  }

  llvm::Error update(uint64_t offset, uint64_t bytes) override {
    const Entered entered(*this);
    send(offset, bytes);
    call("cuCtxSynchronize");
    return outcome("the data cannot be sent to the GPU");
  }

  llvm::Error download(uint64_t offset, uint64_t bytes) override {
    const Entered entered(*this);
    if (bytes != 0)
      call("cuMemcpyDtoH_v2", &image->bytes[offset], memory + offset, static_cast<size_t>(bytes));
    return outcome("the results cannot be read from the GPU");
  }

  llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend backend) override {
    for (const Launch& launch : launches)
      if (llvm::Error error = checkGroups(launch.groups))
        return error;
    const Entered entered(*this);
    const Schedule schedule = scheduleOf(launches);
    while (timeline && clocks.size() < 2 * launches.size())
      call("cuEventCreate", &clocks.emplace_back(), 0U);
    void*& graph = graphs[{launches.data(), timeline != nullptr}];
    if (backend == Backend::Graph && !graph) {
      void* captured = nullptr;
      call("cuStreamBeginCapture_v2", streams[0], 0);
      issue(launches, schedule, recordsInGraph);
      call("cuStreamEndCapture", streams[0], &captured);
      call("cuGraphInstantiateWithFlags", &graph, captured, 0ULL);
      call("cuGraphDestroy", captured);
    }
    call("cuEventRecord", begin, streams[0]);
    for (uint32_t i = 0; i < repeats && status == 0; ++i)
      backend == Backend::Graph ? call("cuGraphLaunch", graph, streams[0]) : issue(launches, schedule, 0);
    call("cuEventRecord", end, streams[0]);
    call("cuEventSynchronize", end);
    const double milliseconds = sinceBegin(end);
    for (uint32_t i = 0; timeline && i < launches.size(); ++i)
      timeline->push_back(
          {i, schedule.stream[i], sinceBegin(clocks[2 * size_t{i}]), sinceBegin(clocks[2 * size_t{i} + 1])});
    if (llvm::Error error = outcome("the kernel failed on the GPU"))
      return error;
    return milliseconds;
  }

  bool launchesSideBySide() const override { return false; }

  llvm::Error launch(const data::Kernel& kernel, data::Image& block, Groups groups, void* stream, bool waits) override {
    if (llvm::Error error = checkGroups(groups))
      return error;
    const Entered entered(*this);
    int isCapturing = 0;
    call("cuStreamIsCapturing", stream, &isCapturing);
    if (isCapturing != 0)
      return llvm::createStringError("a launch cannot be captured in a CUDA graph");

    SentBlock& sent = sentBlocks[{kernel.index, stream}];
    sendBlock(sent, block, stream);
    start(kernel.index, sent.address, groups, stream);
    if (waits) {
      call("cuMemcpyDtoHAsync_v2", block.bytes.data(), sent.address, block.bytes.size(), stream);
      call("cuStreamSynchronize", stream);
      sent.bytes = block.bytes;
    }
    return outcomeAndRecover("the kernel failed on the GPU");
  }

  llvm::Expected<uint64_t> allocate(uint64_t bytes) override {
    const Entered entered(*this);
    uint64_t address = 0;
    call("cuMemAlloc_v2", &address, std::max<size_t>(bytes, 1));
    call("cuMemsetD8_v2", address, uint8_t{0}, static_cast<size_t>(bytes));
    if (llvm::Error error = outcomeAndRecover("the GPU cannot hold the result"))
      return error;
    return address;
  }

  void release(uint64_t address) override {
    const Entered entered(*this);
    driver.call("cuMemFree_v2", address);
  }

private:
  /// Each thread has its own current context, and the program that uses the library keeps its own.
  class Entered {
  public:
    explicit Entered(Cuda& cuda)
        : driver(cuda.driver), isPushed(cuda.context && driver.call("cuCtxPushCurrent_v2", cuda.context) == 0) {}
    ~Entered() {
      if (void* own = nullptr; isPushed)
        driver.call("cuCtxPopCurrent_v2", &own);
    }
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;

  private:
    Library& driver;
    bool isPushed;
  };

  /// The launch block of one kernel on one stream, whose order keeps each launch's from the next.
  struct SentBlock {
    uint64_t address = 0;
    size_t room = 0;
    std::vector<uint8_t> bytes;
  };

  void sendBlock(SentBlock& sent, data::Image& block, void* stream) {
    if (sent.room < block.bytes.size()) {
      call("cuMemFree_v2", std::exchange(sent, {}).address);
      call("cuMemAlloc_v2", &sent.address, block.bytes.size());
      sent.room = status == 0 ? block.bytes.size() : 0;
    }

    block.relocate(sent.address);
    // A loop of training often has the same addresses at every step.
    if (sent.bytes != block.bytes)
      call("cuMemcpyHtoDAsync_v2", sent.address, block.bytes.data(), block.bytes.size(), stream);
    sent.bytes = status == 0 ? block.bytes : std::vector<uint8_t>();
  }

  llvm::Error checkGroups(Groups groups) const {
    for (const auto [count, most] : llvm::zip(groups, mostGroups))
      if (count > static_cast<uint32_t>(most))
        return llvm::createStringError("the device launches at most " + llvm::Twine(most) +
                                       " groups along that axis, not " + llvm::Twine(count));
    return llvm::Error::success();
  }

  void start(size_t index, uint64_t block, Groups groups, void* stream) {
    const auto [kernel, function] = kernels[index];
    std::array<void*, 1> arguments{&block};
    // The driver refuses an empty grid.
    if (!llvm::is_contained(groups, 0U))
      call("cuLaunchKernel", function, groups[0], groups[1], groups[2], kernel->threadsInGroup(), 1U, 1U,
           static_cast<unsigned>(kernel->sharedBytes), stream, arguments.data(), static_cast<void**>(nullptr));
  }

  void destroyAll() {
    const Entered entered(*this);
    // What was launched on a caller's stream may still be running.
    if (!sentBlocks.empty())
      call("cuCtxSynchronize");
    for (const SentBlock& sent : llvm::make_second_range(sentBlocks))
      call("cuMemFree_v2", sent.address);
    forgetImage();

    const auto destroy = [&](const char* name, llvm::ArrayRef<void*> handles) {
      for (void* handle : handles)
        if (handle)
          call(name, handle);
    };
    destroy("cuEventDestroy_v2", {begin, end});
    destroy("cuEventDestroy_v2", events);
    destroy("cuEventDestroy_v2", clocks);
    destroy("cuStreamDestroy_v2", streams);
    destroy("cuModuleUnload", modules);
  }

  void forgetImage() {
    for (void* graph : llvm::make_second_range(graphs))
      if (graph)
        call("cuGraphExecDestroy", graph);
    graphs.clear();
    if (memory != 0)
      call("cuMemFree_v2", std::exchange(memory, 0));
  }

  void send(uint64_t offset, uint64_t bytes) {
    if (bytes != 0)
      call("cuMemcpyHtoD_v2", memory + offset, &image->bytes[offset], static_cast<size_t>(bytes));
  }

  double sinceBegin(void* event) {
    float milliseconds = 0;
    call("cuEventElapsedTime", &milliseconds, begin, event);
    return milliseconds;
  }

  struct Usage {
    void* function = nullptr;
    int registers = 0;
    int localBytes = 0;
  };

  /// Loads the code.
  Usage usageOf(llvm::StringRef code) {
    Usage usage;
    void*& module = modules.emplace_back();
    const Entered entered(*this);
    call("cuModuleLoadData", &module, code.data());
    call("cuModuleGetFunction", &usage.function, module, cuda::entrySymbol);
    call("cuFuncGetAttribute", &usage.registers, registerCount, usage.function);
    call("cuFuncGetAttribute", &usage.localBytes, localSize, usage.function);
    return usage;
  }

  struct Schedule {
    std::vector<size_t> stream;
    /// Whether a launch on another stream waits for it.
    std::vector<bool> isAwaited;
    size_t streamsUsed = 1;
  };

  /// A launch follows one that it waits for on its stream, if nothing has yet, and else takes the next stream in turn.
  Schedule scheduleOf(llvm::ArrayRef<Launch> launches) {
    Schedule schedule{.isAwaited = std::vector<bool>(launches.size())};
    std::array<size_t, streamCount> latest{};
    size_t turn = 0;
    for (const auto [index, launch] : llvm::enumerate(launches)) {
      const auto followed =
          llvm::find_if(launch.after, [&](uint32_t earlier) { return latest.at(schedule.stream[earlier]) == earlier; });
      const size_t own = followed != launch.after.end() ? schedule.stream[*followed] : turn++ % streamCount;
      schedule.stream.push_back(own);
      schedule.streamsUsed = std::max(schedule.streamsUsed, own + 1);
      latest.at(own) = index;
      for (const uint32_t earlier : launch.after)
        schedule.isAwaited[earlier] = schedule.isAwaited[earlier] || schedule.stream[earlier] != own;
    }
    while (events.size() <= launches.size())
      call("cuEventCreate", &events.emplace_back(), withoutTiming);
    return schedule;
  }

  /// The other streams branch off the first, and join it again.
  void issue(llvm::ArrayRef<Launch> launches, const Schedule& schedule, unsigned clockFlags) {
    const auto order = [&](void* first, void* second) {
      call("cuEventRecord", events.back(), first);
      call("cuStreamWaitEvent", second, events.back(), 0U);
    };
    for (size_t i = 1; i < schedule.streamsUsed; ++i)
      order(streams[0], streams.at(i));
    for (const auto [index, launch] : llvm::enumerate(launches)) {
      void* stream = streams.at(schedule.stream[index]);
      for (const uint32_t earlier : launch.after)
        if (schedule.stream[earlier] != schedule.stream[index])
          call("cuStreamWaitEvent", stream, events[earlier], 0U);
      if (timeline)
        call("cuEventRecordWithFlags", clocks[2 * index], stream, clockFlags);
      start(launch.kernel, memory + launch.block, launch.groups, stream);
      if (timeline)
        call("cuEventRecordWithFlags", clocks[2 * index + 1], stream, clockFlags);
      if (schedule.isAwaited[index])
        call("cuEventRecord", events[index], stream);
    }
    for (size_t i = 1; i < schedule.streamsUsed; ++i)
      order(streams.at(i), streams[0]);
  }

  /// Does nothing once a call has failed.
  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) {
    if (status == 0)
      status = driver.call(name, arguments...);
  }

  llvm::Error outcome(llvm::StringRef failure) {
    if (status == 0)
      return llvm::Error::success();
    const char* reason = nullptr;
    driver.call("cuGetErrorString", status, &reason);
    return llvm::createStringError(failure + ": " + (reason ? reason : "error " + std::to_string(status)));
  }

  /// Later calls go ahead again. If the context is lost, the driver refuses them.
  llvm::Error outcomeAndRecover(llvm::StringRef failure) {
    llvm::Error error = outcome(failure);
    status = 0;
    return error;
  }

  Library driver{{"libcuda.so.1", "nvcuda.dll"}};
  int status = 0;
  int device = 0;
  void* context = nullptr;
  int capability = 0;
  std::array<int, 3> mostGroups{};
  std::vector<void*> modules;
  std::array<char, 256> model{};
  std::map<size_t, std::pair<const flat::Interface*, void*>> kernels;
  data::Image* image = nullptr;
  uint64_t memory = 0;
  std::array<void*, streamCount> streams{};
  std::vector<void*> events;
  void* begin = nullptr;
  void* end = nullptr;
  /// Two for each launch that is being timed.
  std::vector<void*> clocks;
  /// By the list, and whether its launches are timed.
  std::map<std::pair<const Launch*, bool>, void*> graphs;
  /// By kernel and stream.
  std::map<std::pair<size_t, void*>, SentBlock> sentBlocks;
};

} // namespace

llvm::Expected<std::unique_ptr<DirectCuda>> openDirectCuda(int ordinal) {
  auto device = std::make_unique<Cuda>();
  if (llvm::Error error = device->open(ordinal))
    return error;
  return device;
}

llvm::Expected<std::unique_ptr<Device>> openCuda() { return openDirectCuda(0); }

} // namespace patois::devices

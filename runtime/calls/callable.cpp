#include "runtime/calls/callable.h"

#include "runtime/data/binder.h"
#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <utility>

namespace patois::calls {

using data::Input;
using probe::Action;
using probe::Memory;

namespace {

constexpr uint64_t recordedForEachThread = 1 << 14;
constexpr uint64_t leastRecorded = 1 << 17;
constexpr uint32_t trapCode = 92020;

} // namespace

/// Questions side by side, one for each thread; or one question alone, with its threads and memory.
class Callable::Launch {
public:
  Launch(Callable& callable, const Domain& domain, llvm::ArrayRef<Question> questions)
      : callable(callable), domain(domain), shape(domain.shape), questions(questions), binder(callable.kernel),
        image(binder.image) {}

  llvm::Error run(std::vector<Numbers>& answers, Observations& seen) {
    if (llvm::Error error = bind())
      return error;
    devices::Groups groups{};
    for (const auto [count, threads, size] : llvm::zip(groups, shape.threads, shape.groupSize))
      count = threads / size;
    groups[0] *= questions.size();
    if (auto times = callable.device->run(image, groups, 1); !times)
      return times.takeError();
    callable.log += data::logOf(callable.kernel, image);
    for (const Diagnostic& finding : std::exchange(callable.device->findings, {})) {
      seen.finding = finding;
      seen.stoppedAt = finding.place;
      return llvm::createStringError(finding.message);
    }
    for (const Diagnostic& fault : data::faultsOf(callable.kernel, image, true)) {
      seen.stoppedAt = fault.place;
      seen.hasTrapped = fault.code == trapCode;
      return llvm::createStringError(fault.message);
    }

    if (questions[0].action == Action::Record)
      callable.record.assign(&image.bytes[record.offset], &image.bytes[record.offset] + record.bytes);
    for (size_t i = 0; i < questions.size(); ++i)
      answers.push_back(answer(i));
    observe(seen);
    return llvm::Error::success();
  }

private:
  llvm::Error allocate(Input input, data::Output& into) {
    input.isOutput = true;
    if (llvm::Error error = binder.bind(input, SIZE_MAX, false))
      return error;
    into = image.outputs.back();
    return llvm::Error::success();
  }

  llvm::Error bindInstruments() {
    const size_t cells = 2 * callable.instruments.sites.size() * questions.size();
    return cells == 0 ? llvm::Error::success()
                      : allocate({.kind = Input::Buffer, .name = probe::nearnessName, .count = cells}, nearness);
  }

  void observe(Observations& seen) const {
    const auto doubles = [&](uint64_t offset, uint64_t bytes) {
      Numbers numbers(bytes / sizeof(double));
      std::copy_n(image.bytes.data() + offset, bytes, reinterpret_cast<uint8_t*>(numbers.data()));
      return numbers;
    };
    const uint64_t bytes = nearness.bytes / questions.size();
    for (size_t i = 0; i < questions.size(); ++i)
      seen.nearness.push_back(doubles(nearness.offset + i * bytes, bytes));
  }

  llvm::Error bind() {
    if (llvm::Error error = bindInstruments())
      return error;
    const size_t rowCount = questions.size() * shape.threadCount();
    if (llvm::Error error =
            allocate({.kind = Input::Buffer, .name = probe::rowsName, .count = rowCount * shape.rowLength()}, rows))
      return error;
    for (size_t i = 0; i < questions.size(); ++i)
      writeRows(i);
    const Question& first = questions[0];
    if (first.action == Action::Record || first.action == Action::Replay) {
      const uint64_t count = std::max(leastRecorded, recordedForEachThread * shape.threadCount());
      if (llvm::Error error = allocate({.kind = Input::Buffer, .name = probe::recordName, .count = count}, record))
        return error;
      llvm::copy(callable.record, &image.bytes[record.offset]);
    }
    for (const probe::Port& port : shape.ports)
      for (size_t leaf = port.first; leaf < port.first + port.count && !port.parameter.empty(); ++leaf)
        if (llvm::Error error = binder.bind(
                {.kind = Input::Number, .name = port.parameter + shape.inputs[leaf].path, .real = first.point[leaf]},
                SIZE_MAX, false))
          return error;
    for (const Region& region : domain.regions)
      if (llvm::Error error = place(region))
        return error;
    for (const auto [index, region] : llvm::enumerate(domain.regions)) {
      if (region.input != Region::none)
        write(index, first.point.data() + region.input, region.count());
      if (first.action == Action::Backward && region.seed != Region::none && region.output != Region::none)
        write(region.seed, first.other.data() + region.output, region.count());
    }
    return llvm::Error::success();
  }

  llvm::Error place(const Region& region) {
    const Memory& memory = region.memory;
    Placement& placement = placements.emplace_back();
    if (memory.kind == Memory::Sampler)
      return binder.bind({.kind = Input::Sampler, .name = memory.path}, SIZE_MAX, false);
    Input input{.kind = Input::Buffer, .name = memory.path, .count = region.elementCount()};
    if (memory.kind == Memory::Texture) {
      input = {.kind = Input::Texture, .name = memory.path, .options = {{"mipMaps", "1"}, {"content", "zero"}}};
      llvm::copy(llvm::reverse(region.extents), input.extent.emplace(probe::Triple{1, 1, 1}).begin());
    } else if (memory.kind == Memory::Bytes) {
      for (const Scalar scalar : region.element)
        placement.element.push_back({scalar, std::exchange(placement.stride, placement.stride + bitWidth(scalar) / 8)});
      input.count = llvm::divideCeil(input.count * placement.stride, sizeof(uint32_t));
    }
    data::Output buffer;
    if (llvm::Error error = allocate(input, buffer))
      return error;
    placement.offset = buffer.offset;
    if (memory.kind != Memory::Bytes) {
      placement.stride = region.elementCount() == 0 ? 0 : buffer.bytes / region.elementCount();
      placement.element = data::scalarsOf(buffer.rules ? *buffer.rules : *callable.kernel.layout, buffer.element);
      for (const auto [placed, scalar] : llvm::zip(placement.element, region.element))
        placed.scalar = isReal(placed.scalar) ? placed.scalar : scalar;
    }
    return llvm::Error::success();
  }

  void write(size_t region, const double* numbers, size_t count) {
    const Placement& placement = placements[region];
    for (size_t i = 0; i < count && !placement.element.empty(); ++i)
      data::storeScalar(placement.scalarAt(i), numbers[i], &image.bytes[placement.offsetOf(i)]);
  }

  void read(size_t region, double* numbers, size_t count) const {
    const Placement& placement = placements[region];
    for (size_t i = 0; i < count && !placement.element.empty(); ++i)
      numbers[i] = data::loadScalar(placement.scalarAt(i), &image.bytes[placement.offsetOf(i)]);
  }

  uint8_t* cell(size_t question, size_t thread, size_t at) const {
    return &image.bytes[rows.offset +
                        ((question * shape.threadCount() + thread) * shape.rowLength() + at) * sizeof(double)];
  }

  void writeRows(size_t index) {
    const Question& question = questions[index];
    const size_t inputs = shape.inputs.size();
    const size_t others = question.other.empty()                ? 0
                          : question.action == Action::Backward ? shape.outputs.size()
                                                                : inputs;
    for (size_t thread = 0; thread < shape.threadCount(); ++thread) {
      const auto put = [&](size_t at, const Numbers& numbers, size_t count) {
        for (size_t i = 0; i < count; ++i)
          data::storeScalar(Scalar::Double, numbers[thread * count + i], cell(index, thread, at + i));
      };
      data::storeScalar(Scalar::Double, static_cast<int>(question.action), cell(index, thread, 0));
      put(probe::Shape::pointAt, question.point, inputs);
      put(shape.otherAt(), question.other, others);
    }
  }

  Numbers answer(size_t index) const {
    const bool isGradient = questions[index].action == Action::Backward;
    const size_t width = (isGradient ? shape.inputs : shape.outputs).size();
    Numbers numbers(isGradient ? domain.inputCount : domain.outputCount);
    for (size_t i = 0; i < shape.threadCount() * width; ++i)
      numbers[i] = data::loadScalar(Scalar::Double, cell(index, i / width, shape.answerAt() + i % width));
    for (const auto [own, region] : llvm::enumerate(domain.regions))
      if (isGradient && region.gradient != Region::none && region.input != Region::none)
        read(region.gradient, numbers.data() + region.input, region.count());
      else if (!isGradient && region.output != Region::none)
        read(own, numbers.data() + region.output, region.count());
    return numbers;
  }

  Callable& callable;
  const Domain& domain;
  const probe::Shape& shape;
  llvm::ArrayRef<Question> questions;
  data::Binder binder;
  data::Image& image;
  data::Output rows;
  data::Output record;
  data::Output nearness;
  std::vector<Placement> placements;
};

llvm::Expected<std::vector<Numbers>> Callable::ask(const Domain& domain, llvm::ArrayRef<Question> questions,
                                                   Observations* seen) {
  constexpr size_t mostGroups = 65535;
  const bool sharesNothing = domain.sharesNothing();
  Observations unused;
  std::vector<Numbers> answers;
  while (!questions.empty()) {
    const Action action = questions[0].action;
    const auto together =
        sharesNothing && action != Action::Record
            ? questions.take_front(mostGroups).take_while([&](const Question& other) { return other.action == action; })
            : questions.take_front();
    if (llvm::Error error = Launch(*this, domain, together).run(answers, seen ? *seen : unused))
      return error;
    questions = questions.drop_front(together.size());
  }
  return answers;
}

} // namespace patois::calls

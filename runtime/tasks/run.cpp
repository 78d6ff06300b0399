// Runs a prepared job: launches on the device, and expectations and saves on the host.
#include "runtime/data/reports.h"
#include "runtime/tasks/job.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace patois::tasks {

namespace {

using Json = nlohmann::ordered_json;

Json scalarsOf(data::Image& image, layout::Layout& layout, const data::Output& output) {
  image.outputs = {output};
  return Json::parse(data::printOutputs(image, layout, data::Format::Json, {}))["outputs"].front();
}

} // namespace

bool Job::run(devices::Backend chosen, bool strict) {
  backend = chosen;
  isStrict = strict;
  const bool succeeded = check(device.upload(image), description.range) && runSteps(steps) && collectFaults();
  llvm::append_range(compilation.diagnostics, faults);
  for (const Mailbox& mailbox : mailboxes) {
    image.log = mailbox.log;
    log += data::logOf(*mailbox.kernel->code, image);
  }
  return succeeded && llvm::all_of(description.outputs, [&](const std::string& name) {
           const data::Output& output = items[dataByName[name]].values;
           return check(device.download(output.offset, output.bytes), description.range);
         });
}

bool Job::runSteps(llvm::ArrayRef<Step> list) {
  for (const Step& step : list) {
    if (step.host) {
      const Data& item = items[dataByName[step.host->name]];
      if (!collectFaults() || !check(device.download(item.values.offset, item.values.bytes), step.host->range) ||
          !(step.host->kind == TaskDescription::Save ? save(*step.host, item) : expect(*step.host, item)))
        return false;
    } else if (!step.launches.empty()) {
      llvm::Expected<double> time = device.execute(step.launches, step.repeats, backend);
      if (!time)
        return check(time.takeError(), description.range);
      milliseconds += *time;
    }
    for (uint32_t i = 0; i < step.repeats && !step.steps.empty(); ++i)
      if (!runSteps(step.steps))
        return false;
  }
  return true;
}

bool Job::collectFaults() {
  if (!check(device.download(launchesStart, image.bytes.size() - launchesStart), description.range))
    return false;
  faults.clear();
  for (const Mailbox& mailbox : mailboxes) {
    image.faults = mailbox.faults;
    image.unbound = mailbox.unbound;
    llvm::append_range(faults, data::faultsOf(*mailbox.kernel->code, image, isStrict));
  }
  return !hasErrors(faults);
}

bool Job::expect(const TaskDescription& task, const Data& actual) {
  const Json values = scalarsOf(image, dataLayout, actual.values);
  if (values.size() != task.expected.size())
    return refuse(task.range,
                  llvm::formatv("'{0}' has {1} numbers, not {2}", task.name, values.size(), task.expected.size()));
  if (!task.expectedOffsets.empty() && task.expectedOffsets != actual.offsets)
    return refuse(task.range, "the rows of '" + task.name + "' have other lengths");
  for (const auto [index, wanted] : llvm::enumerate(task.expected))
    if (!values[index].is_number() ||
        std::abs(values[index].get<double>() - wanted) > std::max(task.within, task.relative * std::abs(wanted)))
      return refuse(task.range, llvm::formatv("{0}[{1}] is {2}, not {3}", task.name, index,
                                              values[index].is_number() ? values[index].dump() : "not finite",
                                              Json(wanted).dump()));
  return true;
}

bool Job::save(const TaskDescription& task, const Data& saved) {
  constexpr size_t headerAlignment = 64;
  const ir::Type& type = dataModule.types[saved.values.element];
  if (type.kind != ir::TypeKind::Scalar && type.kind != ir::TypeKind::Vector)
    return refuse(task.range, "'" + task.name + "' cannot be saved: a .npy file holds scalars or vectors");
  std::string shape;
  for (const uint64_t size : saved.shape.empty() ? std::vector{saved.count} : saved.shape)
    shape += std::to_string(size) + ", ";
  if (type.kind == ir::TypeKind::Vector)
    shape += std::to_string(type.count) + ", ";
  const bool isBool = type.scalar == Scalar::Bool;
  std::string header = llvm::formatv("{{'descr': '{0}{1}', 'fortran_order': False, 'shape': ({2}), }",
                                     isBool                  ? "|b"
                                     : isReal(type.scalar)   ? "<f"
                                     : isSigned(type.scalar) ? "<i"
                                                             : "<u",
                                     isBool ? 1 : bitWidth(type.scalar) / 8, shape);
  const llvm::StringRef magic("\x93NUMPY\x01\x00", 8);
  header.resize(llvm::alignTo(magic.size() + 2 + header.size() + 1, headerAlignment) - magic.size() - 3, ' ');
  header += '\n';
  return check(llvm::writeToOutput(task.file,
                                   [&](llvm::raw_ostream& out) {
                                     out << magic << static_cast<char>(header.size())
                                         << static_cast<char>(header.size() >> 8) << header;
                                     for (uint64_t i = 0; i < saved.values.bytes; i += isBool ? 4 : 1)
                                       out << static_cast<char>(image.bytes[saved.values.offset + i]);
                                     return llvm::Error::success();
                                   }),
               task.range);
}

std::string Job::printOutputs(data::Format format, data::Timing timing) {
  timing.kernelMs = milliseconds;
  image.outputs.clear();
  for (const std::string& name : description.outputs)
    image.outputs.push_back(items[dataByName[name]].values);
  const std::string text = data::printOutputs(image, dataLayout, format, timing);
  if (format != data::Format::Json)
    return text;
  Json report = Json::parse(text);
  for (const auto& output : report["outputs"].items()) {
    const Data& item = items[dataByName[output.key()]];
    if (item.offsets.empty())
      continue;
    const Json scalars = std::exchange(output.value(), Json::array());
    const uint64_t each = scalars.size() / std::max<uint64_t>(item.count, 1);
    const auto at = [&](size_t row) { return scalars.begin() + static_cast<ptrdiff_t>(each * item.offsets[row]); };
    for (size_t row = 0; row + 1 < item.offsets.size(); ++row)
      output.value().push_back(Json(at(row), at(row + 1)));
  }
  return report.dump() + "\n";
}

} // namespace patois::tasks

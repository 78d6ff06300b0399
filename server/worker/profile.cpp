#include "server/worker/profile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>

namespace patois::worker {

using transforms::Phase;

namespace {

constexpr size_t longestQuote = 60;

LineWork totalOf(llvm::ArrayRef<LineWork> lines) {
  LineWork total;
  for (const LineWork& each : lines) {
    total.forward += each.forward;
    total.replayed += each.replayed;
    total.backward += each.backward;
  }
  return total;
}

std::string amountText(double work) {
  if (work == 0)
    return "-";
  return llvm::formatv(work < 10 && work != std::round(work) ? "{0:F2}" : "{0:F0}", work);
}

std::string quote(const LineWork& work) {
  const llvm::StringRef text = work.file->lineText(work.line).trim();
  if (text.size() <= longestQuote)
    return text.str();
  const size_t space = text.rfind(' ', longestQuote);
  return text.take_front(space == llvm::StringRef::npos ? 0 : space).str() + " ...";
}

} // namespace

std::vector<LineWork> profileOf(const data::Kernel& kernel, const data::Image& image, const PlaceResolver& places,
                                double threads) {
  std::map<std::pair<llvm::StringRef, uint32_t>, LineWork> lines;
  for (const auto [index, site] : llvm::enumerate(kernel.sites)) {
    const uint64_t runs = image.read<flat::Fault>(image.faults + index * sizeof(flat::Fault)).count;
    for (const flat::Work& work : site.work) {
      const FileRange range = places.rangeOf(work.place);
      if (runs == 0 || !range.file)
        continue;
      const uint32_t line = range.file->lineColumn(range.begin).line;
      LineWork& own = lines.try_emplace({range.file->path(), line}, LineWork{range.file, line}).first->second;
      double& sum = work.phase == Phase::Replayed   ? own.replayed
                    : work.phase == Phase::Backward ? own.backward
                                                    : own.forward;
      sum += static_cast<double>(runs) * static_cast<double>(work.amount) / threads;
    }
  }
  const auto values = llvm::to_vector<0>(llvm::make_second_range(lines));
  return {values.begin(), values.end()};
}

std::string profileText(llvm::ArrayRef<LineWork> lines) {
  const LineWork total = totalOf(lines);
  constexpr const char* columns = "{0,6} {1,10} {2,10} {3,10}  {4}\n";
  std::string text = "Work of a thread, in simple operations:\n";
  text += llvm::formatv(columns, "share", "forward", "replayed", "backward", "line");
  const auto addRow = [&](const LineWork& work, const std::string& label) {
    const std::string share = llvm::formatv("{0:P1}", total.total() == 0 ? 0 : work.total() / total.total());
    text += llvm::formatv(columns, share, amountText(work.forward), amountText(work.replayed),
                          amountText(work.backward), label);
  };

  std::vector<LineWork> sorted = lines;
  std::ranges::sort(sorted, {}, [](const LineWork& each) {
    return std::tuple(-each.total(), llvm::StringRef(each.file->path()), each.line);
  });
  for (const LineWork& each : sorted)
    addRow(each, llvm::formatv("{0}:{1}  {2}", llvm::sys::path::filename(each.file->path()), each.line, quote(each)));
  addRow(total, "in all");
  return text;
}

std::string profileJson(llvm::ArrayRef<LineWork> lines) {
  using Json = nlohmann::ordered_json;
  const auto amounts = [](Json object, const LineWork& work) {
    object.update({{"forward", work.forward}, {"replayed", work.replayed}, {"backward", work.backward}});
    return object;
  };
  Json all = amounts(Json::object(), totalOf(lines));
  all["lines"] = Json::array();
  for (const LineWork& each : lines)
    all["lines"].push_back(amounts({{"file", each.file->path()}, {"line", each.line}}, each));
  return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace patois::worker

#include "server/worker/sparkline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>
#include <cmath>
#include <numeric>

namespace patois::worker {

std::string sparkline(llvm::ArrayRef<double> values, size_t width) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr double widestLinear = 100;
  const size_t count = std::min(width, values.size());
  std::vector<double> means;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (size_t i = 0; i < count; ++i) {
    const auto part = values.take_front((i + 1) * values.size() / count).drop_front(i * values.size() / count);
    const double mean =
        means.emplace_back(std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size()));
    low = std::isfinite(mean) ? std::min(low, mean) : low;
    high = std::isfinite(mean) ? std::max(high, mean) : high;
  }

  const bool isLogarithmic = low > 0 && high > widestLinear * low;
  const auto heightOf = [&](double value) { return isLogarithmic ? std::log(value / low) : value - low; };
  std::string line;
  for (const double mean : means) {
    const double share = heightOf(mean) / heightOf(high);
    line += !std::isfinite(mean) ? "!" : bars.at(std::isfinite(share) ? std::lround(share * (bars.size() - 1)) : 0);
  }
  if (!values.empty())
    line += std::isnan(values.back()) ? " nan" : llvm::formatv(" {0}", llvm::format("%.4g", values.back())).str();
  return line;
}

} // namespace patois::worker

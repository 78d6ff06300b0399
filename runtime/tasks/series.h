// The values that a job logs under one name.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace patois::tasks {

struct Sample {
  /// How many passes of its loop came before.
  uint64_t step = 0;
  double value = 0;
};

/// A long one keeps every second sample, then every fourth, and always the last.
class Series {
public:
  explicit Series(std::string name) : name(std::move(name)) {}

  void add(Sample sample) {
    if (!isLastKept)
      samples.pop_back();
    isLastKept = count++ % stride == 0;
    samples.push_back(sample);
    if (samples.size() <= mostSamples || !isLastKept)
      return;

    for (size_t i = 0; 2 * i < samples.size(); ++i)
      samples[i] = samples[2 * i];
    samples.resize(mostSamples / 2 + 1);
    stride *= 2;
  }

  std::string name;
  std::vector<Sample> samples;

private:
  static constexpr size_t mostSamples = 16384;
  uint64_t count = 0;
  uint64_t stride = 1;
  bool isLastKept = true;
};

} // namespace patois::tasks

// The points at which a function is called. A point has each thread's leaves, then the scalars of the memory; the
// outputs have each thread's, then the scalars of the memory that can be written.
#pragma once

#include "runtime/calls/regions.h"

namespace patois::calls {

class Domain {
public:
  /// What becomes of an argument or of memory that the setup leaves open.
  enum class Unbound : uint8_t { Random, Refuse };
  static llvm::Expected<Domain> create(const probe::Shape& shape, const Setup& setup, uint32_t seed, Unbound unbound);

  /// The same for the same seed. The first random ones are positive, which most functions' domains include.
  Numbers point(size_t index) const;
  /// An integer that nobody chose is zero there, as a size or a count never is.
  bool isDegenerate(const Numbers& point) const;
  /// The user chose every number of each point.
  bool isGiven() const { return !isRandom; }
  /// An integer, or the length of some memory, was made up.
  bool inventsSizes() const;
  /// Its calls can run side by side in one launch.
  bool sharesNothing() const;

  /// Numbers of a point that nobody chose, and that a search moves together.
  struct Freedom {
    std::vector<size_t> indices;
    Scalar scalar = Scalar::Float;
    double low = 0;
    double high = 0;

    /// Of the values that they can take.
    double nearestTo(double value) const;
  };
  std::vector<Freedom> freedoms() const;

  /// Not a tensor's bookkeeping, nor a value that the user set for all threads.
  bool isWorthShowing(size_t input) const;
  std::string inputName(size_t index) const { return nameOf(index, shape.inputs, &Region::input); }
  std::string outputName(size_t index) const { return nameOf(index, shape.outputs, &Region::output); }

  probe::Shape shape;
  std::vector<Region> regions;
  size_t pointCount = 1;
  size_t inputCount = 0;
  size_t outputCount = 0;

private:
  /// What a run of leaves is set to.
  struct Source {
    std::vector<size_t> leaves;
    Values values;
  };

  llvm::Error bind(const std::string& name, llvm::StringRef text);
  llvm::Error bindLeaves(const std::string& name, Source source);
  llvm::Error complete(uint64_t scale);
  double valueOf(const Source& source, size_t part, size_t thread, size_t point) const;
  std::string nameOf(size_t index, llvm::ArrayRef<probe::Leaf> leaves, size_t Region::* start) const;

  std::vector<Source> sources;
  std::vector<bool> isSet;
  uint32_t seed = 0;
  bool mayInvent = false;
  bool isRandom = false;
  bool inventsLengths = false;
  /// Of the values that an argument holds, one for each call.
  size_t callCount = 1;
};

} // namespace patois::calls

// One call of a function over arrays, or one launch of a kernel.
#pragma once

#include "runtime/functions/broadcast.h"
#include "runtime/functions/model.h"

namespace patois::functions {

using Arrays = llvm::SmallVector<std::optional<Array>, 4>;

struct Request {
  /// None for the function itself.
  std::optional<autodiff::Mode> mode;
  /// By input.
  Arrays inputs;
  /// By input, or empty: the tangent of numbers, or the memory that holds a tensor's derivatives.
  Arrays derivatives;
  /// Backwards, by output: its gradient. And by input: whether its gradient is wanted.
  Arrays seeds;
  std::vector<bool> wanted;

  /// A kernel takes one of the first two. It runs exactly that many threads, unless they share a group's memory.
  std::optional<devices::Groups> threads;
  std::optional<devices::Groups> groups;
  std::optional<devices::Groups> groupSize;

  /// Of CUDA.
  void* stream = nullptr;
  /// The host does not order its work by that stream.
  bool waits = false;
};

class Call {
public:
  /// Checks the shapes. It neither compiles nor waits.
  Call(Model& model, Function& function, const Request& request);

  /// What the host must allocate, and give an address: as `Mapping::answers`.
  struct Answer {
    Array array;
    /// It is a sum, and so starts as zeros.
    bool isSum = false;
  };
  std::vector<std::optional<Answer>> answers;

  /// Gives what the kernel printed.
  std::string run();

private:
  const Arrays& seeds() const;
  const std::vector<Leaf>& seededLeaves() const;
  const std::vector<Leaf>& answeredLeaves() const;

  void findDefaults();
  void admit(const Array& array, const Leaf& leaf, llvm::StringRef role);
  void planAnswers();
  void planStreams();
  mapping::Access accessOf(const Array& array, const Leaf& leaf) const;
  void planGrid();

  Model& model;
  Function& function;
  const mapping::Signature& signature;
  const Request& request;
  Broadcast broadcast;
  mapping::Mapping mapping;
  devices::Groups threads{1, 1, 1};
  devices::Groups groupSize{mapping::threadsInGroup, 1, 1};
};

} // namespace patois::functions

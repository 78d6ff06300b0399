// One launch's block while its arguments are bound.
#pragma once

#include "runtime/data/binder.h"
#include "runtime/tasks/state.h"

namespace patois::tasks {

class Block {
public:
  Block(State& state, const Kernel& kernel);

  void bind(const Argument& argument);
  void limitTo(std::array<uint32_t, 3> threads);
  /// Moves it to the graph's image.
  Task finish(const std::string& name);

  const uint64_t start;

private:
  bool isUnbound(const std::string& path);
  void attach(const std::string& path, uint32_t index, Link::Part part);
  void attachUniform(const std::string& path, uint32_t index, ir::TypeId type);
  void addScalars(const std::string& path, ir::TypeId id, Uniform& uniform);
  uint32_t viewOf(Item& item, const std::string& type);
  void noteAccess(Access access);

  State& state;
  const Kernel& kernel;
  const ir::TypeTable& types;
  data::Binder binder;
  Task task;
  llvm::StringSet<> bound;
  llvm::SmallDenseMap<uint32_t, bool> isWritableByItem;
};

} // namespace patois::tasks

// The state of flattening, shared by its files: one part for the kernel, and one for the function being written.
#pragma once

#include "compiler/targets/flat/flatten.h"
#include "compiler/targets/flat/storage.h"
#include "compiler/targets/flat/tables.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Twine.h>

namespace patois::flat {

class KernelFlattener {
public:
  KernelFlattener(const ir::Module& module, Memories& memories, const Options& options, const TargetOptions& target,
                  Diagnostics& diagnostics)
      : module(module), memories(memories), options(options), target(target), cells(memories.thread),
        tables(module, memories.tables, kernel.tables), diagnostics(diagnostics) {}

  Kernel run(const ir::EntryPoint& entry);

  FunctionId functionFor(ir::FunctionId id, transforms::Phase phase);
  /// (site, index, count, address): records a fault.
  FunctionId reporter();
  /// Whether calls of the function are replaced by its body.
  bool isInlined(ir::FunctionId id);
  int64_t addSite(Site site);
  void unsupported(Place place, const llvm::Twine& what);

  const ir::Module& module;
  Memories& memories;
  const Options& options;
  const TargetOptions& target;
  /// Of a thread's storage.
  Cells& cells;
  Kernel kernel;
  Tables tables;
  /// Of each static or group-shared global, in the storage of its kind.
  std::vector<uint64_t> globalOffsets;
  uint64_t staticBytes = 0;
  /// The functions whose bodies are being flattened, outermost first.
  std::vector<ir::FunctionId> active;
  /// A pointer leads to a thread's storage that is not laid out as the pointer expects.
  bool exposesThreadLayout = false;

private:
  void placeGlobals();
  bool reachesBarrier(ir::FunctionId id);
  uint64_t threadBytesOf(FunctionId id, llvm::DenseMap<FunctionId, uint64_t>& known);

  Diagnostics& diagnostics;
  llvm::DenseMap<std::pair<ir::FunctionId, transforms::Phase>, FunctionId> functions;
  llvm::DenseMap<ir::FunctionId, bool> barriers;
  FunctionId reporterId;
};

/// A value of the IR. A pointer keeps its whole location for as long as it is not stored or passed on.
struct Item {
  Values cells;
  std::optional<Location> location;
};

class FunctionFlattener {
public:
  FunctionFlattener(KernelFlattener& parent, Function& function)
      : parent(parent), types(parent.module.types), out(function), storage(parent.memories, out) {}

  void writeEntry(const ir::EntryPoint& entry);
  void writeFunction(ir::FunctionId id, transforms::Phase phase);
  void writeReporter();

private:
  /// Where the values of an exit go: arrays are copied to storage that the receiver owns, and scalars are passed.
  struct Receiver {
    InstId inst;
    llvm::SmallVector<ir::TypeId, 2> types;
    Values arrays;
  };
  /// A function of the IR being read: the outermost one, or one that is inlined.
  struct Frame {
    Frame(const ir::Function& function, transforms::Phase phase)
        : function(function), phase(phase), items(function.values.size()) {}
    bool isUsed(ir::ValueId value);

    const ir::Function& function;
    /// Of its call.
    transforms::Phase phase;
    /// Filled on demand.
    std::vector<bool> used;
    std::optional<llvm::DenseSet<ir::InstId>> inBounds;
    std::vector<Item> items;
    llvm::DenseMap<ir::InstId, Receiver> exits;
    llvm::DenseMap<ir::InstId, Receiver> nexts;
    Receiver result;
    /// The only return ends the body, so its value is used as it is.
    bool returnsDirectly = false;
    Item returned;
  };

  // flatten_control.cpp
  void block(ir::BlockId id);
  void instruction(ir::InstId id);
  void control(ir::InstId id);
  void call(const ir::Inst& inst);
  Item inlineCall(ir::FunctionId id, llvm::ArrayRef<Item> arguments);
  Receiver receiver(llvm::ArrayRef<ir::TypeId> received);
  Values send(const Receiver& to, llvm::ArrayRef<ir::ValueId> values, bool mayOverlap = false);
  std::vector<Item> receive(const Receiver& from, llvm::function_ref<ValueId(Type)> scalar);
  Values systemValue(const ir::Parameter& parameter, ir::TypeId type);
  Values threadId(bool withinGroup);

  // flatten_values.cpp
  Item value(const ir::Inst& inst);
  Values construct(const ir::Inst& inst, ir::TypeId type);
  Values extract(ir::TypeId type, const Values& whole, ValueId index);
  Values insert(ir::TypeId type, Values whole, ValueId index, const Values& part);
  std::pair<size_t, size_t> sliceOf(ir::TypeId type, size_t index);
  Location element(ir::TypeId type, Location whole, ValueId index);
  Location global(ir::GlobalId id);
  Location table(size_t number);
  /// Reports an index that is not below the count. Gives whether it is; none if that is certain.
  ValueId check(Site::Kind kind, ValueId index, ValueId count, ValueId address = {});
  void report(Site site, ValueId index = {}, ValueId count = {}, ValueId address = {});
  const Values& cellsOf(ir::ValueId id) { return frame->items[id.index].cells; }
  /// As a value of that type, which for a pointer may be of another space than it points into.
  Values plain(const Item& item, ir::TypeId type);
  Values plain(ir::ValueId id) { return plain(frame->items[id.index], typeOf(id)); }
  Location locationOf(ir::ValueId id);
  ir::TypeId typeOf(ir::ValueId id) const { return frame->function.typeOf(id); }

  // flatten_intrinsics.cpp
  Item intrinsic(const ir::Inst& inst);
  Item castPointer(ir::ValueId pointer, ir::TypeId to);
  Values elementwise(const ir::Inst& inst);
  /// Zero in place of a denormal number, where the options say so.
  ValueId flushed(ValueId value);
  Values select(ir::TypeId type, ValueId condition, const Values& then, const Values& otherwise);
  Item buffer(const ir::Inst& inst);
  Values atomic(const ir::Inst& inst);
  Values readLane(ir::TypeId type, const Values& cells, ValueId lane);
  void print(const ir::Inst& inst);
  Values assembly(const ir::Inst& inst, ir::TypeId type);
  const std::string* stringOf(ir::ValueId id);

  // flatten_marks.cpp
  Item mark(const ir::Inst& inst);

  KernelFlattener& parent;
  const ir::TypeTable& types;
  Builder out;
  Storage storage;
  Frame* frame = nullptr;
  ValueId statics;
  /// Of the instruction being flattened.
  bool isIndexInBounds = false;
  /// The latest place outside the standard library.
  Place& place = out.place;
};

} // namespace patois::flat

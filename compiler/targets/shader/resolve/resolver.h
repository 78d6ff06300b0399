// The pass that makes a shader of the source. Addresses, resources and interface values of a known type stay symbolic,
// and a function gets an instance for each shape of such arguments, so nothing has to be inlined whole.
#pragma once

#include "compiler/targets/shader/resolve/item.h"
#include "compiler/targets/shader/resolve/legal_types.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <set>

namespace patois::shader {

/// What shows only as the code is rewritten, and may call for another attempt. It only grows.
struct Discoveries {
  /// By type: the resources that have been kept in variables or chosen by branches.
  std::map<TypeId, std::vector<const layout::Parameter*>> candidates;
  /// Resources that no declaration gives: bindless ones, views of another type, ray queries.
  std::map<std::tuple<const void*, uint32_t, TypeId>, layout::Parameter> madeUp;
  /// Of each view: the declared parameter behind it, or null for a bindless one.
  std::map<const layout::Parameter*, const layout::Parameter*> origins;
  /// Inputs that a fragment shader reads at each vertex.
  std::set<const layout::Varying*> perVertex;
};

/// For `HeapDescriptor`, as the library has them: in place of a binding, a descriptor heap, or the resource's address.
constexpr uint32_t heapBinding = 0xFFFF'FFFF;
constexpr uint32_t addressBinding = 0xFFFF'FFFE;

/// Where a varying's variables are, and what they share.
struct Port {
  Storage storage = Storage::Input;
  /// Of vertices or primitives; 0 when there is just one.
  uint32_t count = 0;
  bool isPerPatch = false;
  bool isPerPrimitive = false;
};

/// The variable of a varying that has no parts.
struct Leaf {
  ir::GlobalId global;
  bool isArrayed = false;
  /// Of a system value that Vulkan keeps in an array: where it starts there.
  std::optional<uint32_t> first;
  /// What Vulkan counts in and the language does not.
  ir::GlobalId origin;
  /// A position whose `y` is stored negated.
  bool isFlipped = false;
};

/// One attempt.
class Resolver {
public:
  Resolver(const Job& job, Discoveries& discoveries);

  // resolve.cpp
  void unsupported(Place place, const llvm::Twine& what);
  /// Appends the values that stand for the arguments. None after an error.
  ir::FunctionId instanceFor(ir::FunctionId callee, std::vector<Item> arguments, llvm::SmallVectorImpl<ValueId>& values,
                             const ir::Function& caller, Place place);

  void addLengths();

  // variables.cpp
  ir::GlobalId addGlobal(const std::string& name, TypeId type, Variable variable, Place place = {});
  /// Of a static, a groupshared variable or a specialisation constant.
  ir::GlobalId plainGlobal(ir::GlobalId global);
  /// With a scalar type for `view`, a byte address buffer is an array of those.
  ir::GlobalId descriptorGlobal(const layout::Parameter& parameter, bool isSecond = false, TypeId view = {});
  ir::GlobalId stageGlobal(Storage storage, TypeId type, Place place);
  TypeId handleType(const layout::Parameter& parameter, bool isSecond);
  /// The same resource as another type.
  const layout::Parameter& viewOf(const layout::Parameter& parameter, TypeId type);
  const layout::Parameter& heapOf(uint32_t binding, TypeId type);
  const layout::Parameter& objectFor(const ir::Inst& inst, TypeId type);
  uint32_t numberOf(const layout::Parameter& parameter);
  const std::vector<const layout::Parameter*>& candidatesOf(TypeId type);

  // system_values.cpp
  void declareVarying(const layout::Varying& varying, const Port& port, const std::string& name);
  ir::GlobalId builtinGlobal(llvm::StringRef builtin, TypeId type, const Port& port = {});

  // stages.cpp
  void addEntryPoint(size_t index, llvm::ArrayRef<layout::StageInterface> interfaces);

  const ir::Module& source;
  const layout::ProgramLayout& parameters;
  const TargetOptions& options;
  Discoveries& discoveries;
  Shader shader;
  ir::TypeTable& types;
  Diagnostics diagnostics;
  LegalTypes legal;
  /// The errors that count only if a global is used.
  std::map<ir::GlobalId, Diagnostic> faults;
  bool isStale = false;

  // Of the entry point being rewritten.
  ir::EntryPoint entry;
  Modes modes;
  /// Its patch function is under way, which shares its inputs.
  bool isInPatchFunction = false;
  llvm::DenseMap<const layout::Varying*, Leaf> leaves;
  /// GLSL's `in` and `out` globals.
  std::map<ir::GlobalId, layout::Varying> globalVaryings;
  std::deque<layout::Varying> madeUpVaryings;

private:
  TypeId memoryType(const layout::Parameter& parameter, bool isSecond, TypeId view);
  void nameParameters(const layout::Parameter& parameter, const std::string& path, Qualifiers qualifiers);
  void addFieldQualifiers(TypeId type, Qualifiers& qualifiers) const;
  void checkFormat(ir::GlobalId global, const layout::Parameter& parameter);
  const layout::Parameter& makeUp(const void* owner, uint32_t number, layout::Parameter parameter);
  void declareLocation(const layout::Varying& varying, const Port& port, const std::string& name);
  void declareSystemValue(const layout::Varying& varying, const Port& port);
  void declareGlobalVaryings();

  struct Description {
    std::string name;
    Qualifiers qualifiers;
  };
  llvm::DenseMap<const layout::Parameter*, Description> descriptions;
  llvm::DenseMap<ir::GlobalId, ir::GlobalId> plainGlobals;
  std::map<std::tuple<const layout::Parameter*, bool, TypeId>, ir::GlobalId> descriptorGlobals;
  std::set<TypeId> dispatched;

  // Of the entry point being rewritten.
  std::map<std::vector<uint64_t>, ir::FunctionId> instances;
  llvm::DenseSet<ir::FunctionId> underWay;
  /// By storage, and by built-in name or location.
  std::map<std::pair<Storage, std::string>, ir::GlobalId> interfaceGlobals;
};

} // namespace patois::shader

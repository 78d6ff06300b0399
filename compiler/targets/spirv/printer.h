// The state of printing one module, and one function. Shared by the files that do it.
#pragma once

#include "analysis/ir/resources.h"
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/shader/shader.h"
#include "compiler/targets/spirv/debug_info.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::spirv {

using ir::TypeId;
using ir::ValueId;

spv::StorageClass storageClassOf(shader::Storage storage);

class ModulePrinter {
public:
  ModulePrinter(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                Diagnostics& diagnostics);

  // print.cpp
  std::vector<Word> print();
  void unsupported(Place place, const llvm::Twine& what);
  void requireStage(llvm::StringRef name, Place place, llvm::StringRef description = {});
  /// Queues it for printing.
  Word function(ir::FunctionId id);

  // modes.cpp
  /// Of the entry point being printed.
  void addMode(Word mode, llvm::ArrayRef<Word> operands = {});
  void useDerivatives();

  // declarations.cpp
  Word type(TypeId id);
  Word scalarType(Scalar scalar);
  /// A scalar when the count is 0 or 1.
  Word shapeType(Scalar scalar, uint32_t count);
  Word imageType(TypeId texture);
  Word pointerType(Word pointee, spv::StorageClass storage) {
    return writer.type(spv::OpTypePointer, {storage, pointee});
  }
  Words literal(Scalar scalar, int64_t bits);
  Word constant(Scalar scalar, int64_t bits);
  Word word(Word value) { return constant(Scalar::UInt32, value); }
  Word global(ir::GlobalId id);
  /// For the 8- and 16-bit scalars within the type.
  void requireStorage(TypeId id, spv::StorageClass storage);

  // heaps.cpp
  Word heap(bool holdsSamplers);

  const shader::Shader& shader;
  const ir::TypeTable& types;
  Writer writer;
  const LanguageOptions& options;
  bool namesValues = false;
  DebugInfo debug;
  const ir::EntryPoint* entry = nullptr;
  Word entryId = 0;
  /// The ids of constants, but for those that specialisation sets.
  llvm::DenseSet<Word> constants;
  /// By the type of a descriptor: a heap as an array of those.
  llvm::DenseMap<Word, Word> heapArrays;

private:
  // print.cpp
  void printEntryPoint(size_t index);

  // modes.cpp
  void addModes(const shader::Modes& modes);
  void addStageModes(const shader::Modes& modes);
  void addAttributeMode(const ir::Attribute& attribute);
  void addGroupSize();
  Word requiredNumber(Attr attribute);

  // declarations.cpp
  Word declareType(TypeId id);
  Word declareStruct(const ir::Type& declared);
  Word length(TermId term);
  void decorateDescriptor(Word id, const shader::Variable& variable, TypeId contents);
  void decorateMemory(Word id, const shader::Variable& variable);
  void decorateVarying(Word id, const shader::Variable& variable);

  Diagnostics& diagnostics;
  llvm::DenseMap<TypeId, Word> typeIds;
  llvm::DenseMap<ir::GlobalId, Word> globalIds;
  llvm::DenseMap<ir::FunctionId, Word> functionIds;
  std::map<TermId, Word> lengths;
  std::array<Word, 2> heaps{};
  std::vector<ir::FunctionId> queue;
};

class FunctionPrinter {
public:
  FunctionPrinter(ModulePrinter& parent, const ir::Function& function)
      : parent(parent), writer(parent.writer), types(parent.types), function(function), ids(function.values.size()) {}

  // control.cpp
  void print(Word id);
  /// Of a function that computes an array's length.
  Word printConstant();

private:
  struct Edge {
    Word from = 0;
    Words values;
  };
  struct Target {
    Word merge = 0;
    Word next = 0;
    std::vector<Edge> exits;
    std::vector<Edge> nexts;
  };

  // control.cpp
  void block(ir::BlockId id);
  void nested(ir::BlockId id, Place start);
  void branch(ir::InstId id);
  void loop(ir::InstId id);
  void join(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<Word> results, llvm::ArrayRef<Edge> edges);
  void startBlock(Word id);
  void nameValues();
  /// An instruction that ends the invocation, in the middle of a block.
  void terminate(Word opcode, llvm::ArrayRef<Word> operands);
  void add(Word opcode, llvm::ArrayRef<Word> operands = {});
  Word emit(Word opcode, Word type, llvm::ArrayRef<Word> operands);
  Word id(ValueId value) const { return ids[value.index]; }
  Words idsOf(llvm::ArrayRef<ValueId> values) const;
  const ir::Type& shapeOf(ValueId value) const { return types[function.typeOf(value)]; }
  Word typeOf(ValueId value);
  Word resultType(const ir::Inst& inst) {
    return inst.results.empty() ? writer.type(spv::OpTypeVoid) : typeOf(inst.results[0]);
  }
  int64_t constantOf(ValueId value) const;

  // operations.cpp
  Word operation(const ir::Inst& inst);
  Word composite(Word type, const Words& parts);
  Word address(const ir::Inst& inst);
  Words withAccess(ValueId pointer, Words operands);
  Word splat(const ir::Type& shape, Scalar scalar, int64_t bits);
  Word extended(Word type, Word instruction, llvm::ArrayRef<Word> operands);
  Word intrinsic(const ir::Inst& inst);
  Word arithmetic(const ir::Inst& inst);
  Word convert(const ir::Inst& inst);
  Word pointerFrom(ValueId address, Word type);
  Word offsetAddress(const ir::Inst& inst);
  /// The one that intrinsics.def names for its first operand or, if that is a pointer, for its result.
  const Entry* instructionFor(const ir::Inst& inst);

  // collective.cpp
  Word atomic(const ir::Inst& inst);
  void barrier(int64_t options);
  Word wave(const ir::Inst& inst);

  // images.cpp
  Word image(const ir::Inst& inst);
  Word sample(const ir::Inst& inst);
  Word access(const ir::Inst& inst);
  Word imageOf(ValueId texture);
  Word sampledImageOf(const ir::Inst& inst);
  /// Marks `id` if any of the values depends on a descriptor's index that may differ between lanes.
  Word inheritNonUniform(Word id, llvm::ArrayRef<ValueId> values);

  // heaps.cpp
  Word heapElement(const ir::Inst& inst, const shader::Variable& variable);
  Word heapTexel(const ir::Inst& inst);
  Word resourceAt(TypeId resource, Word address);

  friend class Assembler;
  // assembler.cpp
  Word assemble(const ir::Inst& inst);

  ModulePrinter& parent;
  Writer& writer;
  const ir::TypeTable& types;
  const ir::Function& function;
  std::vector<Word> ids;
  /// Of each pointer.
  llvm::DenseMap<ValueId, spv::StorageClass> storages;
  llvm::DenseSet<Word> nonUniform;
  std::map<ir::InstId, Target> targets;
  std::vector<Word> variables;
  std::vector<Word> code;
  bool isConstant = false;
  llvm::DenseSet<ValueId> inHeap;
  Word label = 0;
  Place place;
};

} // namespace patois::spirv

// HLSL's spelling of types, memory, operations and entry points.
#pragma once

#include "compiler/targets/hlsl/print.h"
#include "compiler/targets/text/printer.h"

namespace patois::hlsl {

using ir::TypeId;
using ir::ValueId;
using text::Expr;

class Printer final : public text::Printer {
public:
  Printer(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
          Diagnostics& diagnostics);

private:
  // declarations.cpp
  /// An array that is a value is wrapped in a struct, which every compiler can copy and return.
  std::string typeName(TypeId type) override;
  std::string scalarName(Scalar scalar);
  std::string shapeName(Scalar scalar, uint32_t count);
  /// With the brackets of the host's arrays after the name.
  std::string declarator(TypeId type, const std::string& name);
  bool isWrapped(TypeId array) const;
  std::string subscript(TypeId array, const std::string& index) override;
  std::string declaration(const std::string& name, TypeId type, const std::string& value, bool isVariable) override;
  std::string parameter(ValueId value, const std::string& name) override;
  std::string signature(const std::string& name, llvm::ArrayRef<std::string> parameters, TypeId result) override;
  std::string loopHead() const override { return "for (;;)"; }
  std::string declarations() override;
  std::string descriptor(ir::GlobalId global, const std::string& name);
  std::string constantBuffer(ir::GlobalId global, const std::string& name, const std::string& slot);
  const std::string& memberName(ir::GlobalId block, int64_t field);
  bool isBytes(ir::GlobalId global) const;
  /// Of a descriptor, without its array.
  TypeId contentsOf(ir::GlobalId global) const;
  std::string resourceType(ir::GlobalId global);
  /// A payload or hit attributes, which HLSL takes only as a struct.
  bool isBoxed(ir::GlobalId global) const;
  std::string storedType(ir::GlobalId global);
  uint32_t channelsOf(ir::GlobalId texture) const;

  // print.cpp
  /// What an entry point's function is made of, around its body.
  struct Frame {
    std::vector<std::string> attributes;
    std::vector<std::string> parameters;
    std::vector<std::string> before;
    std::vector<std::string> after;
    std::string result = "void";
  };

  bool hasOwnBody(size_t entry) override;
  void entryPoint(size_t index) override;
  void printFrame(size_t index, const std::string& name, const Frame& frame);
  std::string portDeclaration(const text::Port& port, const std::string& name, bool isTarget);
  /// The inputs of which a stage has only one.
  void addInputs(size_t index, Frame& frame);
  void addOutputs(size_t index, Frame& frame);
  void addRayParameters(size_t index, Frame& frame);

  // primitives.cpp: the stages that take or make several vertices.
  /// A struct with a field for each port.
  struct Record {
    std::string type;
    std::vector<std::pair<text::Port, std::string>> fields;
    /// Of the arrays whose elements it holds.
    uint32_t count = 1;
  };

  /// It has an element for each vertex or primitive.
  bool isArrayed(ir::GlobalId global) const;
  Record recordOf(size_t entry, const char* role, llvm::function_ref<bool(ir::GlobalId)> belongs);
  Record verticesOf(size_t entry, shader::Storage storage);
  Record patchOf(size_t entry, shader::Storage storage);
  /// Between the record that `holder` names and the globals, or their elements at `index`.
  void copy(const Record& record, const std::string& holder, const std::string& index, bool isIn,
            std::vector<std::string>& lines);
  void takeVertices(const Record& record, const std::string& declared, bool isArray, Frame& frame);
  void frameGeometry(size_t index, Frame& frame);
  void frameHull(size_t index, Frame& frame);
  void frameDomain(size_t index, Frame& frame);
  void frameMesh(size_t index, Frame& frame);
  Expr emitVertex();

  // instructions.cpp
  Expr instruction(const ir::Inst& inst) override;
  /// The call that gives a built-in input in HLSL; empty where a semantic does.
  std::string callFor(ir::GlobalId global) const;

  // operations.cpp
  Expr constant(Scalar scalar, int64_t bits) override;
  Expr zero(TypeId type) override;
  Expr construct(TypeId type, llvm::ArrayRef<ValueId> parts) override;
  Expr address(const ir::Inst& inst) override;
  Expr load(const Expr& place, TypeId type) override;
  void store(const Expr& place, TypeId type, const Expr& value) override;
  Expr bufferCount(const ir::Inst& inst) override;
  bool needsNames(const ir::Inst& inst) const override;
  Expr arithmetic(const ir::Inst& inst) override;
  Expr byComponent(const ir::Inst& inst, const char* format);
  Expr bitCast(const ir::Inst& inst);
  std::string bitsOf(const std::string& value, const ir::Type& type);
  Expr atomic(const ir::Inst& inst) override;
  Expr wave(const ir::Inst& inst) override;
  void barrier(int64_t options) override;

  // textures.cpp
  Expr texture(const ir::Inst& inst) override;
  Expr sample(const ir::Inst& inst);
  Expr measure(const ir::Inst& inst);
  Expr widened(const ir::Inst& inst, const std::string& texel);

  std::map<TypeId, std::string> aggregateNames;
  std::map<std::pair<ir::GlobalId, int64_t>, std::string> memberNames;
  /// The inputs that are an entry point's parameters, and no variables.
  llvm::DenseSet<ir::GlobalId> parameters;
  /// Of the entry point that uses each global.
  llvm::DenseMap<ir::GlobalId, Stage> stageOf;
  std::map<TypeId, std::string> boxNames;
  /// For a mesh shader's output: the parameter that it is in, and its field there.
  std::map<ir::GlobalId, std::pair<std::string, std::string>> meshFields;
  /// Of the geometry shader that is being written.
  Record emitted;
  std::string stream;
  /// The hit attributes that were stored last, which `ReportHit` takes.
  ir::GlobalId reported;
};

} // namespace patois::hlsl

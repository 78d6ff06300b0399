#include "compiler/report/struct_layout.h"

#include "compiler/report/host_header.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::report {
namespace {

using ir::TypeKind;
using layout::Rules;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;
constexpr size_t mostRuns = 256;
constexpr size_t mostFields = 2000;

constexpr std::pair<Rules, const char*> titles[] = {
    {Rules::Std430, "Storage buffers of Vulkan and WebGPU, and push constants"},
    {Rules::Std140, "Constant buffers of Vulkan and WebGPU"},
    {Rules::Dx, "Constant buffers of Direct3D"},
    {Rules::Scalar, "Structured buffers of Direct3D, and pointers and scalar layout in Vulkan"},
    {Rules::C, "The CPU and CUDA"}};

class Measurer {
public:
  Measurer(sema::Program& program, DeclaredParameters& parameters, layout::Layout& engine)
      : program(program), parameters(parameters), engine(engine), types(engine.types) {}

  void addFields(ir::TypeId id, const std::string& prefix, uint64_t start) {
    for (const auto& [index, field] : llvm::enumerate(types[id].fields)) {
      const uint64_t offset = start + engine.offsetOf(id, index, device);
      const std::string name = field.name.text().starts_with("$") ? prefix : prefix + field.name.str();
      const bool isStruct = types[field.type].kind == TypeKind::Struct && !types.isTransparent(field.type);
      if (isStruct && fields.size() < mostFields) {
        addFields(field.type, name == prefix ? prefix : name + ".", offset);
        continue;
      }

      const TermId term = parameters.termOf(field.type);
      FieldLayout& own = fields.emplace_back(name, term ? program.print(term) : "", field.attributes.place,
                                             Bytes{offset, engine.sizeOf(field.type, device)});
      own.used = addRuns(field.type, offset, own.runs);
    }
  }

  std::vector<FieldLayout> fields;

private:
  static uint64_t addRun(Bytes run, std::vector<Bytes>& runs) {
    if (!runs.empty() && runs.back().offset + runs.back().size == run.offset)
      runs.back().size += run.size;
    else if (run.size != 0 && runs.size() < mostRuns)
      runs.push_back(run);
    return run.size;
  }

  /// Returns how many bytes hold values.
  uint64_t addRuns(ir::TypeId id, uint64_t offset, std::vector<Bytes>& runs) {
    const ir::Type& type = types[id];
    uint64_t used = 0;
    if (type.kind == TypeKind::Array && engine.sizeOf(id, device) != 0) {
      std::vector<Bytes> inner;
      const uint64_t stride = engine.strideOf(type.element, device);
      used = addRuns(type.element, 0, inner);
      if (used == stride)
        return addRun({offset, type.count * stride}, runs);
      for (uint64_t i = 0; i < std::min<uint64_t>(type.count, mostRuns); ++i)
        for (const Bytes run : inner)
          addRun({offset + i * stride + run.offset, run.size}, runs);
      return type.count * used;
    }
    if (type.kind == TypeKind::Struct && !types.isTransparent(id)) {
      for (const auto& [index, field] : llvm::enumerate(type.fields))
        used += addRuns(field.type, offset + engine.offsetOf(id, index, device), runs);
      return used;
    }
    if (type.kind != TypeKind::Matrix)
      return addRun({offset, engine.sizeOf(id, device)}, runs);

    const layout::MatrixStrides strides = engine.stridesOf(id, device);
    const bool byRows = engine.isRowMajor(id);
    const uint64_t columns = types[type.element].count;
    for (uint64_t line = 0; line < (byRows ? type.count : columns); ++line)
      used += addRun(byRows ? Bytes{offset + line * strides.row, columns * strides.column}
                            : Bytes{offset + line * strides.column, uint64_t{type.count} * strides.row},
                     runs);
    return used;
  }

  sema::Program& program;
  DeclaredParameters& parameters;
  layout::Layout& engine;
  const ir::TypeTable& types;
};

} // namespace

llvm::Expected<std::vector<StructLayout>> layOutStruct(sema::Program& program, ModuleId module, TermId type,
                                                       Target target) {
  if (program[type].hasParameters)
    return llvm::createStringError("'" + program.print(type) + "' is generic: ask at a use that gives its arguments");
  DeclaredParameters own(program, module, target, type);
  if (hasErrors(own.diagnostics()) || program[type].hasError)
    return llvm::createStringError("'" + program.print(type) +
                                   "' has no layout until the errors in the file's types are mended");

  std::vector<StructLayout> layouts;
  for (const auto& [rules, title] : titles) {
    layout::Layout engine(own.types(), own.layout.rowMajorMatrices, rules,
                          rules == Rules::C ? layout::Resources::Addresses : layout::Resources::Descriptors);
    Measurer measurer(program, own, engine);
    measurer.addFields(own.wantedType, "", 0);
    layouts.push_back({rules,
                       title,
                       {},
                       engine.strideOf(own.wantedType, device),
                       engine.extentOf(own.wantedType, device).alignment,
                       std::move(measurer.fields),
                       hostHeaderOf(engine, own.wantedType)});
  }

  auto unused = layouts.begin();
  const auto noteUses = [&](const DeclaredParameters& parameters) {
    for (const auto& contents : parameters.contents()) {
      if (contents.type != parameters.wantedType)
        continue;
      const auto found = llvm::find_if(layouts, [&](const StructLayout& each) { return each.rules == contents.rules; });
      found->uses.push_back(contents.owner + " in " + infoOf(parameters.layout.target).title.str());
      if (found >= unused)
        std::rotate(unused++, found, found + 1);
    }
  };
  noteUses(own);
  for (const Target other : {Target::Spirv, Target::Hlsl, Target::Wgsl})
    if (other != target)
      noteUses(DeclaredParameters(program, module, other, type));
  return layouts;
}

TermId structWithin(sema::Program& program, TermId type) {
  while (type && program[type].kind == TermKind::Named && program[program[type].decl].kind == DeclKind::Struct) {
    if (!program.isInLibrary(program[program[type].decl].place))
      return type;
    type = program[type].args.empty() ? TermId() : program[type].args[0];
  }
  return {};
}

} // namespace patois::report

#include "compiler/report/placement.h"

#include "compiler/report/declared_parameters.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::report {

using layout::Parameter;
using layout::Placement;

namespace {

class Finder {
public:
  Finder(const ir::TypeTable& types, const layout::ProgramLayout& parameters, Place wanted)
      : types(types), parameters(parameters), wanted(wanted) {}

  /// The first use of the declaration within a type that lies `offset` bytes into `block`.
  std::string within(ir::TypeId id, const Parameter* parameter, const Parameter& block, uint64_t offset) {
    const ir::Type& type = types[id];
    const Parameter* first = parameter && !parameter->parts.empty() ? parameter->parts.data() : nullptr;
    if (layout::isBlock(type) && first)
      return within(type.element, first, *parameter, 0);
    if (type.kind == ir::TypeKind::Array)
      return within(type.element, first, block, offset);
    layout::Layout engine(types, parameters.rowMajorMatrices, block.rules, layout::Resources::Descriptors);
    for (size_t i = 0; type.kind == ir::TypeKind::Struct && i < type.fields.size(); ++i) {
      const ir::Field& field = type.fields[i];
      const Parameter* part = first ? first + i : nullptr;
      const uint64_t at = offset + engine.offsetOf(id, i, ir::AddressSpace::Device);
      if (field.attributes.place != wanted) {
        if (std::string found = within(field.type, part, block, at); !found.empty())
          return found;
      } else if (const uint64_t size = engine.sizeOf(field.type, ir::AddressSpace::Device)) {
        return llvm::formatv("offset {0}, size {1}, in {2}", at, size, slotOf(block));
      } else {
        return part ? slotOf(*part) : "";
      }
    }
    return "";
  }

private:
  /// Of its first descriptor.
  std::string slotOf(const Parameter& parameter) const {
    const layout::Slot& slot = parameter.slot;
    switch (parameter.placement) {
    case Placement::PushConstant: return "the push constants";
    case Placement::ShaderRecord: return "the shader record";
    case Placement::SpecializationConstant: return llvm::formatv("specialisation constant {0}", slot.binding);
    case Placement::Descriptor:
      if (parameters.target == Target::Hlsl)
        return llvm::formatv("register {0}{1}, space {2}", slot.registerClass, slot.binding, slot.set);
      return llvm::formatv("{0} {1}, binding {2}", parameters.target == Target::Wgsl ? "group" : "set", slot.set,
                           slot.binding);
    case Placement::None:
    case Placement::Varying: break;
    }
    for (const Parameter& part : parameter.parts)
      if (std::string found = slotOf(part); !found.empty())
        return found;
    return "";
  }

  const ir::TypeTable& types;
  const layout::ProgramLayout& parameters;
  Place wanted;
};

} // namespace

std::string describePlacement(sema::Program& program, ModuleId module, DeclId decl, Target target) {
  const Decl& declared = program[decl];
  const std::vector<sema::EntryPoint> entries = program.entryPointsOf(module);
  const bool isOfEntry =
      llvm::any_of(entries, [&](const sema::EntryPoint& entry) { return entry.function == declared.parent; });
  if (!declared.place || program.isInLibrary(declared.place) || declared.has(Trait::Static) ||
      (declared.kind != DeclKind::Global && declared.kind != DeclKind::Field &&
       !(declared.kind == DeclKind::Parameter && isOfEntry)))
    return "";

  const DeclaredParameters parameters(program, module, target);
  for (const Parameter& scope : parameters.layout.scopes)
    if (const std::string found =
            Finder(parameters.types(), parameters.layout, declared.place).within(scope.type, &scope, scope, 0);
        !found.empty())
      return "In " + infoOf(target).title.str() + ": " + found + ".";
  return "";
}

} // namespace patois::report

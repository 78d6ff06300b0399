// A field's binding counts from the start of what holds it, so that each type reads the same wherever it is used.
#include "compiler/layout/reflection.h"

#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/string_hash.h"
#include "analysis/ir/walk.h"
#include "compiler/layout/image_formats.h"
#include "compiler/layout/varyings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

namespace patois::layout {

using ir::ResourceKind;
using ir::ResourceRole;
using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr ir::AddressSpace device = ir::AddressSpace::Device;
constexpr llvm::StringLiteral setKind = "subElementRegisterSpace";

/// What a variable takes of one kind of place.
struct Range {
  llvm::StringRef kind;
  uint64_t index = 0;
  /// 0 for the registers of an unsized array.
  uint64_t count = 0;
  uint32_t space = 0;
};
using Ranges = llvm::SmallVector<Range, 2>;

void merge(Ranges& ranges, const Range& more) {
  auto* same = llvm::find_if(ranges, [&](const Range& range) { return range.kind == more.kind; });
  same == ranges.end() ? ranges.push_back(more) : void(same->count += more.count);
}

Ranges relativeTo(Ranges ranges, const Ranges& origin) {
  for (Range& range : ranges)
    for (const Range& start : origin)
      if (start.kind == range.kind && range.kind != "specializationConstant")
        range = {range.kind, range.index - start.index, range.count, range.space - start.space};
  return ranges;
}

llvm::json::Value countOf(const Range& range) {
  return range.count == 0 ? llvm::json::Value("unbounded") : llvm::json::Value(range.count);
}

/// A type where it stands: under a layout's rules, as a varying, or neither.
struct View {
  TypeId type;
  std::optional<Rules> rules;
  const Parameter* parameter = nullptr;
  const Varying* varying = nullptr;
  llvm::StringRef varyingKind;
};

bool isPerSample(const Varying& input) {
  return input.interpolation.isPerSample || input.system == SystemValue::SampleIndex ||
         llvm::any_of(input.parts, isPerSample);
}

/// The literals that `getStringHash` may be given.
llvm::json::Object hashedStrings(const ir::Module& module) {
  llvm::json::Object hashes;
  bool hashesAny = false;
  for (uint32_t i = 0; i < module.functions.size(); ++i) {
    const ir::Function& function = module.functions[ir::FunctionId(i)];
    if (!function.body)
      continue;
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      const ir::Inst& inst = function.insts[id];
      const bool isIntrinsic = inst.op == ir::Op::Intrinsic;
      hashesAny |= isIntrinsic && inst.intrinsic == ir::Intrinsic::StringHash;
      if (isIntrinsic && inst.intrinsic == ir::Intrinsic::Print)
        return;
      for (const ir::ValueId operand : inst.operands)
        if (const ir::Inst* literal = ir::definedBy(function, operand, ir::Op::Constant); literal && literal->text)
          hashes[literal->text.text()] = static_cast<int32_t>(ir::stringHash(literal->text.text()));
    });
  }
  return hashesAny ? hashes : llvm::json::Object();
}

class Reflector {
public:
  Reflector(const ir::Module& module, const ProgramLayout& layout, llvm::ArrayRef<std::set<const Parameter*>> used)
      : module(module), types(module.types), layout(layout), used(used) {}

  std::string run() {
    const std::vector<StageInterface> interfaces = layOutVaryings(module, layout);
    out.object([&] {
      out.attribute("version", "1.1");
      out.attributeArray("parameters", [&] { globals(true); });
      out.attributeObject("globalScope", [&] { scope(layout.scopes[0], {}, [&] { globals(true); }); });
      out.attributeArray("entryPoints", [&] {
        for (const auto [index, entry] : llvm::enumerate(module.entryPoints))
          if (entry.stage != Stage::Patch)
            out.object(
                [&, &entry = entry, index = index] { entryPoint(entry, layout.scopes[index + 1], interfaces[index]); });
      });
      if (llvm::json::Object hashes = hashedStrings(module); !hashes.empty())
        out.attribute("hashedStrings", std::move(hashes));
      out.attribute("bindlessSpaceIndex", layout.bindlessSet);
    });
    return text + "\n";
  }

private:
  Layout& engine(Rules rules) {
    return engines.try_emplace(rules, types, layout.rowMajorMatrices, rules, Resources::Descriptors).first->second;
  }

  Range rangeOf(const Parameter& parameter, const Slot& slot) const {
    if (layout.target != Target::Hlsl)
      return {"descriptorTableSlot", slot.binding, 1, slot.set};
    const char kind = slot.registerClass;
    return {kind == 'b'   ? "constantBuffer"
            : kind == 't' ? "shaderResource"
            : kind == 'u' ? "unorderedAccess"
                          : "samplerState",
            slot.binding, parameter.descriptorCount.value_or(1), slot.set};
  }

  Ranges ownRanges(const Parameter& parameter) const {
    Ranges ranges;
    if (parameter.placement == Placement::Descriptor)
      ranges.push_back(rangeOf(parameter, parameter.slot));
    else if (parameter.placement == Placement::SpecializationConstant)
      ranges.push_back({"specializationConstant", parameter.slot.binding, 1});
    else if (parameter.placement == Placement::PushConstant || parameter.placement == Placement::ShaderRecord)
      ranges.push_back({parameter.placement == Placement::PushConstant ? "pushConstantBuffer" : "shaderRecord", 0, 1});
    if (parameter.secondSlot)
      merge(ranges, rangeOf(parameter, *parameter.secondSlot));
    return ranges;
  }

  Ranges innerRanges(const Parameter& parameter) const {
    Ranges ranges = ownRanges(parameter);
    for (const Parameter& part : parameter.parts)
      for (const Range& range : rangesOf(part))
        merge(ranges, range);
    return ranges;
  }

  bool takesSet(const Parameter& parameter) const {
    const ir::Type& type = types[parameter.type];
    return type.kind == TypeKind::Resource && type.resource == ResourceKind::ParameterBlock &&
           llvm::any_of(innerRanges(parameter), [](const Range& range) { return range.kind != setKind; });
  }

  /// All but ordinary data.
  Ranges rangesOf(const Parameter& parameter) const {
    Ranges ranges = innerRanges(parameter);
    if (!takesSet(parameter))
      return ranges;
    llvm::erase_if(ranges, [](const Range& range) { return range.kind != setKind; });
    return {{setKind, parameter.ownSet, 1 + (ranges.empty() ? 0 : ranges[0].count)}};
  }

  uint64_t sizeOf(const View& view) {
    const bool isApart = view.parameter && view.parameter->placement != Placement::None;
    return view.rules && !isApart ? engine(*view.rules).sizeOf(view.type, device) : 0;
  }

  Ranges rangesOf(const View& view, uint64_t offset) {
    Ranges ranges = view.parameter ? rangesOf(*view.parameter) : Ranges();
    if (view.varying && view.varying->location)
      ranges.push_back({view.varyingKind, *view.varying->location, view.varying->locationCount});
    if (const uint64_t size = sizeOf(view))
      ranges.push_back({"uniform", offset, size});
    return ranges;
  }

  bool isUsed(const Parameter& parameter) const {
    return used[0].contains(&parameter) ||
           llvm::any_of(parameter.parts, [&](const Parameter& part) { return isUsed(part); });
  }

  void bindings(const Ranges& ranges, const View& view = {}, bool saysUse = false) {
    const auto one = [&](const Range& range) {
      out.attribute("kind", range.kind);
      if (range.kind == "uniform") {
        const ir::Type& type = types[view.type];
        out.attribute("offset", range.index);
        out.attribute("size", range.count);
        return out.attribute("elementStride",
                             type.kind == TypeKind::Array    ? engine(*view.rules).strideOf(type.element, device)
                             : type.kind == TypeKind::Vector ? bitWidth(engine(*view.rules).storedAs(type.scalar)) / 8
                                                             : 0);
      }
      if (range.space != 0)
        out.attribute("space", range.space);
      out.attribute("index", range.index);
      if (range.count != 1)
        out.attribute("count", countOf(range));
      if (saysUse && view.parameter && view.parameter->placement <= Placement::Descriptor)
        out.attribute("used", isUsed(*view.parameter) ? 1 : 0);
    };
    if (ranges.size() == 1)
      out.attributeObject("binding", [&] { one(ranges[0]); });
    else if (!ranges.empty())
      out.attributeArray("bindings", [&] {
        for (const Range& range : ranges)
          out.object([&] { one(range); });
      });
  }

  void userAttributes(llvm::ArrayRef<ir::UserAttribute> all) {
    const auto valueOf = llvm::makeVisitor([](std::monostate) { return llvm::json::Value("invalid value"); },
                                           [](Name text) { return llvm::json::Value(text.text()); },
                                           [](auto number) { return llvm::json::Value(number); });
    llvm::json::Array written;
    for (const ir::UserAttribute& attribute : all) {
      llvm::json::Array arguments;
      for (const auto& argument : attribute.arguments)
        arguments.push_back(std::visit(valueOf, argument));
      written.push_back(llvm::json::Object{{"name", attribute.name.text()}, {"arguments", std::move(arguments)}});
    }
    if (!written.empty())
      out.attribute("userAttribs", std::move(written));
  }

  void variable(Name name, const View& view, const Ranges& ranges, bool hasType = true) {
    if (name)
      out.attribute("name", name.text());
    if (view.varying && view.varying->location)
      out.attribute("stage", nameOf(stage));
    bindings(ranges, view, !hasType);
    if (view.varying && !view.varying->semantic.empty()) {
      out.attribute("semanticName", view.varying->semantic);
      if (view.varying->semanticIndex != 0)
        out.attribute("semanticIndex", view.varying->semanticIndex);
    }
    if (const uint8_t format =
            view.parameter
                ? imageFormatOf(types, types[view.type].kind == TypeKind::Array ? types[view.type].element : view.type,
                                view.parameter->attributes, true)
                : 0)
      out.attribute("format", imageFormats()[format].name);
    if (hasType)
      typeAs("type", view);
  }

  void typeAs(llvm::StringRef key, const View& view, const Ranges* origin = nullptr) {
    out.attributeObject(key, [&] {
      const Ranges own = rangesOf(view, 0);
      describe(view, origin ? *origin : own);
      if (view.rules || view.varying)
        out.attributeArray("sizes", [&] {
          for (const Range& range : own)
            out.object([&] {
              out.attribute("kind", range.kind);
              out.attribute("value", countOf(range));
              if (range.kind == "uniform")
                out.attribute("alignment", engine(*view.rules).extentOf(view.type, device).alignment);
            });
        });
    });
  }

  static const Parameter* partOf(const View& view, size_t index) {
    return view.parameter && index < view.parameter->parts.size() ? &view.parameter->parts[index] : nullptr;
  }

  View elementOf(const View& whole) const {
    const TypeId element = types[whole.type].element;
    return {element, whole.rules, partOf(whole, 0),
            whole.varying && whole.varying->type == element ? whole.varying : nullptr, whole.varyingKind};
  }

  View fieldOf(const View& whole, size_t index) const {
    const Parameter* parameter = partOf(whole, index);
    return {parameter ? parameter->type : types[whole.type].fields[index].type, whole.rules, parameter,
            whole.varying && index < whole.varying->parts.size() ? &whole.varying->parts[index] : nullptr,
            whole.varyingKind};
  }

  void field(const View& whole, size_t index, const Ranges& origin, bool hasType = true) {
    const View view = fieldOf(whole, index);
    const uint64_t offset = whole.rules ? engine(*whole.rules).offsetOf(whole.type, index, device) : 0;
    out.object([&] {
      const ir::Field& declared = types[whole.type].fields[index];
      variable(declared.name, view, relativeTo(rangesOf(view, offset), origin), hasType);
      if (hasType)
        userAttributes(declared.attributes.users);
    });
  }

  void describe(const View& view, const Ranges& origin) {
    constexpr const char* scalars[] = {"bool",   "int8",  "uint8",  "int16",   "uint16",  "int32",
                                       "uint32", "int64", "uint64", "float16", "float32", "float64"};
    const ir::Type& type = types[view.type];
    switch (type.kind) {
    case TypeKind::Scalar:
      out.attribute("kind", "scalar");
      return out.attribute("scalarType", scalars[static_cast<int>(type.scalar)]);
    case TypeKind::Vector:
      out.attribute("kind", "vector");
      out.attribute("elementCount", type.count);
      return typeAs("elementType", {type.element});
    case TypeKind::Matrix:
      out.attribute("kind", "matrix");
      out.attribute("rowCount", type.count);
      out.attribute("columnCount", types[type.element].count);
      return typeAs("elementType", {types[type.element].element});
    case TypeKind::Array:
      out.attribute("kind", "array");
      out.attribute("elementCount", type.count);
      typeAs("elementType", elementOf(view));
      if (const uint64_t stride = view.rules ? engine(*view.rules).strideOf(type.element, device) : 0;
          stride != 0 && type.count != 0)
        out.attribute("uniformStride", stride);
      return;
    case TypeKind::Struct:
      // The library's wrappers of one value are that value.
      if (type.fields.size() == 1 && type.fields[0].name.text().starts_with("__") && !type.fields[0].attributes.place) {
        const ir::Type& held = types[type.fields[0].type];
        return describe({held.kind == TypeKind::Array ? held.element : type.fields[0].type, view.rules}, origin);
      }
      out.attribute("kind", "struct");
      if (const llvm::StringRef name = llvm::StringRef(type.name).split('<').first;
          !name.contains('$') && name != "(unnamed)")
        out.attribute("name", name.substr(name.rfind('.') + 1));
      if (const ir::StructFacts* facts = types.factsOf(view.type))
        userAttributes(facts->attributes);
      return out.attributeArray("fields", [&] {
        for (size_t i = 0; i < type.fields.size(); ++i)
          field(view, i, origin);
      });
    case TypeKind::Pointer:
      out.attribute("kind", "pointer");
      return out.attribute("valueType", ir::typeName(types, type.element));
    case TypeKind::Union: out.attribute("kind", "Interface"); return out.attribute("name", type.name);
    case TypeKind::Resource: return isBlock(type) ? block(view) : resource(view);
    default: return out.attribute("kind", "None");
    }
  }

  void block(const View& view) {
    const ir::Type& type = types[view.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    out.attribute("kind", type.resource == ResourceKind::ParameterBlock ? "parameterBlock"
                          : traits.role != ResourceRole::StorageBlock   ? "constantBuffer"
                          : traits.isWritable                           ? "shaderStorageBuffer"
                                                                        : "textureBuffer");
    if (!view.parameter)
      return typeAs("elementType", {type.element});
    const View contents{type.element, view.parameter->rules, partOf(view, 0)};
    const Ranges origin = innerRanges(*view.parameter);
    typeAs("elementType", contents, &origin);
    Ranges container = relativeTo(ownRanges(*view.parameter), origin);
    Ranges element = relativeTo(rangesOf(contents, 0), origin);
    if (takesSet(*view.parameter)) {
      container.push_back({setKind, 0, 1});
      for (Range& range : element)
        range.index += range.kind == setKind ? 1 : 0;
    }
    out.attributeObject("containerVarLayout", [&] { bindings(container); });
    out.attributeObject("elementVarLayout", [&] {
      typeAs("type", contents);
      bindings(element, contents);
    });
  }

  void resource(const View& view) {
    const ir::Type& type = types[view.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    if (type.resource == ResourceKind::Sampler || traits.role == ResourceRole::Dynamic)
      return out.attribute("kind", traits.role == ResourceRole::Dynamic ? "DynamicResource" : "samplerState");
    if (traits.role >= ResourceRole::InputPatch) {
      const bool isStream = traits.role >= ResourceRole::PointStream && traits.role <= ResourceRole::TriangleStream;
      out.attribute("kind", isStream ? "outputStream" : "None");
      return isStream ? typeAs("elementType", elementOf(view)) : void();
    }
    constexpr const char* shapes[] = {"unknown", "texture1D", "texture2D", "texture3D", "textureCube", "textureBuffer"};
    const bool isStructured = type.resource == ResourceKind::StructuredBuffer;
    out.attribute("kind", "resource");
    out.attribute("baseShape", isStructured                                       ? "structuredBuffer"
                               : type.resource == ResourceKind::ByteAddressBuffer ? "byteAddressBuffer"
                               : traits.role == ResourceRole::AccelerationStructure
                                   ? "accelerationStructure"
                                   : shapes[static_cast<int>(traits.shape)]);
    for (const auto& [key, holds] : {std::pair<const char*, bool>("array", traits.isArray),
                                     {"multisample", traits.isMultisampled},
                                     {"feedback", traits.isFeedback},
                                     {"combined", traits.isCombined}})
      if (holds)
        out.attribute(key, true);
    if (traits.isWritable)
      out.attribute("access", traits.isRasterizerOrdered             ? "rasterOrdered"
                              : traits.isWriteOnly                   ? "write"
                              : traits.role != ResourceRole::Counted ? "readWrite"
                              : type.name.starts_with("Append")      ? "append"
                                                                     : "consume");
    if (isStructured || traits.shape != ir::TextureShape::None)
      typeAs("resultType", {type.element, isStructured ? std::optional(layout.rulesFor(type)) : std::nullopt});
  }

  static View contentsOf(const Parameter& scope) { return {scope.parts[0].type, scope.rules, scope.parts.data()}; }

  void globals(bool haveTypes) {
    const View all = contentsOf(layout.scopes[0]);
    for (size_t i = 0; i < all.parameter->parts.size(); ++i)
      field(all, i, {}, haveTypes);
  }

  void scope(const Parameter& block, const Ranges& origin, llvm::function_ref<void()> parameters) {
    out.attribute("kind", block.placement == Placement::None ? "none" : "constantBuffer");
    bindings(relativeTo(ownRanges(block), origin));
    out.attributeArray("parameters", parameters);
  }

  void varying(Name name, TypeId type, const Varying& each, llvm::StringRef kind) {
    const View view{.type = type, .varying = &each, .varyingKind = kind};
    variable(name, view, rangesOf(view, 0));
  }

  /// The payload or the hit's attributes.
  Ranges rayRanges(const ir::Function& function, size_t index) const {
    const ir::Parameter& parameter = function.parameters[index];
    if (!stages::Rays.has(stage))
      return {};
    const bool isRead = parameter.passing == ir::Passing::In;
    return {{isRead ? "hitAttributes" : stage == Stage::Callable ? "callablePayload" : "rayPayload", 0, 1}};
  }

  /// Uniform and varying ones together, in the order of their declarations.
  void entryParameters(const ir::Function& function, const Parameter& block, const StageInterface& interface) {
    const View uniforms = contentsOf(block);
    const auto& fields = types[uniforms.type].fields;
    size_t next = 0;
    for (size_t i = 0; i <= function.parameters.size(); ++i) {
      for (; next < fields.size() && (i == function.parameters.size() ||
                                      fields[next].attributes.place.node < function.parameters[i].place.node);
           ++next)
        field(uniforms, next, innerRanges(block));
      if (i == function.parameters.size())
        break;
      const Name name = function.values[function.blocks[function.body].parameters[i]].name;
      out.object([&] {
        if (const std::optional<Varying>& each = interface.inputs[i] ? interface.inputs[i] : interface.outputs[i])
          varying(name, function.parameters[i].type, *each, interface.inputs[i] ? "varyingInput" : "varyingOutput");
        else
          variable(name, {function.parameters[i].type}, rayRanges(function, i));
        userAttributes(function.parameters[i].attributes.users);
      });
    }
  }

  void entryPoint(const ir::EntryPoint& entry, const Parameter& block, const StageInterface& interface) {
    const ir::Function& function = module.functions[entry.function];
    stage = entry.stage;
    out.attribute("name", function.name);
    out.attribute("stage", nameOf(stage));
    const auto parameters = [&] { entryParameters(function, block, interface); };
    out.attributeObject("scope", [&] { scope(block, innerRanges(block), parameters); });
    if (!function.parameters.empty() || !block.parts[0].parts.empty())
      out.attributeArray("parameters", parameters);
    if (stage == Stage::Fragment &&
        llvm::any_of(interface.inputs, [](const auto& input) { return input && isPerSample(*input); }))
      out.attribute("usesAnySampleRateInput", true);
    if (interface.result)
      out.attributeObject("result", [&] { varying({}, function.result, *interface.result, "varyingOutput"); });
    if (stage == Stage::Compute)
      out.attribute("threadGroupSize", llvm::json::Array(entry.groupSize));
    out.attributeArray("bindings", [&] { globals(false); });
    userAttributes(entry.attributes.users);
    used = used.drop_front();
  }

  const ir::Module& module;
  const ir::TypeTable& types;
  const ProgramLayout& layout;
  /// From the entry point being written on.
  llvm::ArrayRef<std::set<const Parameter*>> used;
  std::map<Rules, Layout> engines;
  Stage stage = Stage::None;
  std::string text;
  llvm::raw_string_ostream stream{text};
  llvm::json::OStream out{stream, 4};
};

} // namespace

std::string reflect(const ir::Module& module, const ProgramLayout& parameters,
                    llvm::ArrayRef<std::set<const Parameter*>> used) {
  return Reflector(module, parameters, used).run();
}

} // namespace patois::layout

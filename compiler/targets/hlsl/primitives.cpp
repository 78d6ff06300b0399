// The entry points of the stages that take or make several vertices: geometry, hull, domain and mesh.
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::hlsl {

using llvm::formatv;
using shader::Storage;

namespace {

/// What HLSL makes of a `[domain]`.
struct Patch {
  const char* name;
  uint32_t edges;
  uint32_t insides;
  uint32_t coordinates;
};

Patch patchShapeOf(const ir::EntryPoint& entry) {
  const llvm::StringRef domain = entry.attributes.word(Attr::Domain);
  return domain.equals_insensitive("quad")      ? Patch{"quad", 4, 2, 2}
         : domain.equals_insensitive("isoline") ? Patch{"isoline", 2, 0, 2}
                                                : Patch{"tri", 3, 1, 3};
}

std::string quoted(const ir::EntryPoint& entry, const char* name, Attr attribute, const char* otherwise) {
  const std::string word = entry.attributes.word(attribute).lower();
  return formatv("{0}(\"{1}\")", name, word.empty() ? otherwise : word.c_str());
}

} // namespace

bool Printer::isArrayed(ir::GlobalId global) const {
  const shader::Variable& variable = shader[global];
  const Stage stage = stageOf.lookup(global);
  if (variable.storage == Storage::Output && stage == Stage::Mesh)
    return true;

  const bool isOfVertex =
      variable.builtin.empty() ? !variable.isPerPatch : variable.system && infoOf(*variable.system).passesBetweenStages;
  return isOfVertex && (variable.storage == Storage::Input ? stages::TakingVertices.has(stage) : stage == Stage::Hull);
}

Printer::Record Printer::recordOf(size_t entry, const char* role, llvm::function_ref<bool(ir::GlobalId)> belongs) {
  Record record{names.global(entryNames[entry] + role)};
  std::vector<std::string> taken;
  std::string members;
  for (const ir::GlobalId global : llvm::make_filter_range(shader.used[entry], belongs)) {
    const TypeId type = module.globals[global].type;
    record.count = isArrayed(global) ? types[type].count : record.count;
    for (const text::Port& port : portsIn(global, isArrayed(global) ? types[type].element : type)) {
      taken.push_back(names.field(globals[global], taken));
      record.fields.emplace_back(port, taken.back());
      members += "  " + portDeclaration(port, taken.back(), false) + ";\n";
    }
  }
  typeDefinitions += "struct " + record.type + " {\n" + members + "};\n";
  return record;
}

Printer::Record Printer::verticesOf(size_t entry, Storage storage) {
  return recordOf(entry, storage == Storage::Input ? "Given" : "Made",
                  [&](ir::GlobalId global) { return shader[global].storage == storage && isArrayed(global); });
}

/// The factors come first, whether or not the code uses them.
Printer::Record Printer::patchOf(size_t entry, Storage storage) {
  Record record = recordOf(entry, "Patch", [&](ir::GlobalId global) {
    return shader[global].storage == storage && shader[global].isPerPatch && shader[global].builtin.empty();
  });

  const Patch shape = patchShapeOf(module.entryPoints[entry]);
  std::string factors = formatv("  float SV_edges[{0}] : SV_TessFactor;\n", shape.edges);
  if (shape.insides != 0)
    factors += formatv("  float SV_insides[{0}] : SV_InsideTessFactor;\n", shape.insides);
  typeDefinitions.insert(typeDefinitions.rfind("{\n") + 2, factors);

  for (const ir::GlobalId global : shader.used[entry]) {
    const bool isInner = shader[global].builtin == "TessLevelInner";
    if (isInner || shader[global].builtin == "TessLevelOuter")
      for (const text::Port& port : portsIn(global, module.globals[global].type))
        if (port.index < (isInner ? shape.insides : shape.edges))
          record.fields.emplace_back(port, formatv("SV_{0}[{1}]", isInner ? "insides" : "edges", port.index));
  }
  return record;
}

void Printer::copy(const Record& record, const std::string& holder, const std::string& index, bool isIn,
                   std::vector<std::string>& lines) {
  for (const auto& [port, field] : record.fields) {
    const std::string element = index.empty() ? "" : subscript(module.globals[port.global].type, index);
    const std::string own = globals[port.global] + element + port.suffix;
    lines.push_back(formatv(isIn ? "{0} = {1}.{2};" : "{1}.{2} = {0};", own, holder, field));
  }
}

/// `declared` is what stands before the parameter's name.
void Printer::takeVertices(const Record& record, const std::string& declared, bool isArray, Frame& frame) {
  const std::string name = names.local("given");
  frame.parameters.push_back(declared + " " + name + (isArray ? formatv("[{0}]", record.count).str() : ""));
  for (uint32_t i = 0; i < record.count; ++i)
    copy(record, formatv("{0}[{1}]", name, i), std::to_string(i), true, frame.before);
}

void Printer::frameGeometry(size_t index, Frame& frame) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  const shader::Modes& modes = shader.modes[index];
  if (modes.stream == ir::ResourceRole::Plain || !entry.attributes.has(Attr::MaxVertexCount))
    unsupported("a geometry shader without an output stream, or without '[maxvertexcount]'");
  frame.attributes.push_back(formatv("maxvertexcount({0})", entry.attributes.number(Attr::MaxVertexCount).value_or(1)));
  if (const std::optional<uint32_t> count = entry.attributes.number(Attr::Instance))
    frame.attributes.push_back(formatv("instance({0})", *count));

  const Attr primitive = modes.inputPrimitive == Attr::Unknown ? Attr::Triangle : modes.inputPrimitive;
  constexpr uint32_t corners[] = {1, 2, 3, 4, 6};
  Record given = verticesOf(index, Storage::Input);
  given.count = corners[llvm::find(layout::inputPrimitives, primitive) - std::begin(layout::inputPrimitives)];
  takeVertices(given, infoOf(primitive).words.str() + " " + given.type, true, frame);

  emitted = recordOf(index, "Made", [&](ir::GlobalId global) { return shader[global].storage == Storage::Output; });
  stream = names.local("stream");
  const char* kind = modes.stream == ir::ResourceRole::PointStream  ? "Point"
                     : modes.stream == ir::ResourceRole::LineStream ? "Line"
                                                                    : "Triangle";
  frame.parameters.push_back(formatv("inout {0}Stream<{1}> {2}", kind, emitted.type, stream));
}

Expr Printer::emitVertex() {
  const std::string vertex = names.local("vertex");
  std::vector<std::string> statements{emitted.type + " " + vertex + ";"};
  copy(emitted, vertex, "", false, statements);
  for (const std::string& statement : statements)
    line(statement);
  return {stream + ".Append(" + vertex + ")"};
}

/// The body holds both the control point's code and the patch function's, and is called for each.
void Printer::frameHull(size_t index, Frame& frame) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  const auto builtin = [&](llvm::StringRef name) {
    const auto found =
        llvm::find_if(shader.used[index], [&](ir::GlobalId each) { return shader[each].builtin == name; });
    return found == shader.used[index].end() ? "" : globals[*found];
  };
  const std::string phase = builtin("ControlPointPhase");
  if (phase.empty() || !hasOwnBody(index))
    return unsupported("a hull shader without '[patchconstantfunc]'");

  const Record given = verticesOf(index, Storage::Input);
  const Record made = verticesOf(index, Storage::Output);
  const Record patch = patchOf(index, Storage::Output);
  const uint32_t points = entry.attributes.number(Attr::OutputControlPoints).value_or(1);
  if (!given.fields.empty())
    takeVertices(given, formatv("InputPatch<{0}, {1}>", given.type, given.count), false, frame);
  const auto finish = [&](Frame& own, const Record& record, const std::string& point) {
    const std::string result = names.local("result");
    own.result = record.type;
    own.after.push_back(formatv("{0} {1} = ({0})0;", record.type, result));
    copy(record, result, point, false, own.after);
    own.after.push_back("return " + result + ";");
  };

  Frame ofPatch{.parameters = frame.parameters, .before = frame.before};
  if (!made.fields.empty())
    takeVertices(made, formatv("const OutputPatch<{0}, {1}>", made.type, points), false, ofPatch);
  ofPatch.before.push_back(phase + " = false;");
  finish(ofPatch, patch, "");
  const std::string patchName = names.global(entry.attributes.word(Attr::PatchConstantFunc));
  printFrame(index, patchName, ofPatch);

  const std::string point = names.local("controlPoint");
  frame.parameters.push_back("uint " + point + " : SV_OutputControlPointID");
  frame.before.push_back(phase + " = true;");
  if (const std::string invocation = builtin("InvocationId"); !invocation.empty())
    frame.before.push_back(invocation + " = " + point + ";");
  if (!made.fields.empty())
    finish(frame, made, point);
  frame.attributes.insert(frame.attributes.end(), {formatv("domain(\"{0}\")", patchShapeOf(entry).name),
                                                   quoted(entry, "partitioning", Attr::Partitioning, "integer"),
                                                   quoted(entry, "outputtopology", Attr::OutputTopology, "triangle_cw"),
                                                   formatv("outputcontrolpoints({0})", points),
                                                   formatv("patchconstantfunc(\"{0}\")", patchName)});
}

void Printer::frameDomain(size_t index, Frame& frame) {
  const Patch shape = patchShapeOf(module.entryPoints[index]);
  frame.attributes.push_back(formatv("domain(\"{0}\")", shape.name));

  const Record patch = patchOf(index, Storage::Input);
  const std::string constants = names.local("constants");
  frame.parameters.push_back(patch.type + " " + constants);
  copy(patch, constants, "", true, frame.before);

  const Record given = verticesOf(index, Storage::Input);
  if (!given.fields.empty())
    takeVertices(given, formatv("const OutputPatch<{0}, {1}>", given.type, given.count), false, frame);

  for (const ir::GlobalId global : shader.used[index])
    if (shader[global].builtin == "TessCoord") {
      const std::string place = names.local("place");
      frame.parameters.push_back(formatv("float{0} {1} : SV_DomainLocation", shape.coordinates, place));
      frame.before.push_back(
          formatv("{0} = float3({1}{2});", globals[global], place, shape.coordinates == 2 ? ", 0" : ""));
    }
  addOutputs(index, frame);
}

/// The body writes straight to the parameters, as Direct3D demands.
void Printer::frameMesh(size_t index, Frame& frame) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  const shader::Modes& modes = shader.modes[index];
  const std::string topology = entry.attributes.word(Attr::OutputTopology).lower();
  if (topology != "line" && topology != "triangle")
    unsupported("a mesh shader that makes neither lines nor triangles");
  frame.attributes.push_back(quoted(entry, "outputtopology", Attr::OutputTopology, ""));

  for (const bool isPerPrimitive : {false, true}) {
    const char* role = isPerPrimitive ? "primitives" : "vertices";
    const std::string parameter = names.local(isPerPrimitive ? "faces" : "corners");
    std::string members;
    for (const ir::GlobalId global : shader.used[index]) {
      const shader::Variable& variable = shader[global];
      if (variable.storage != Storage::Output || variable.isPerPrimitive != isPerPrimitive ||
          variable.builtin.ends_with("IndicesEXT"))
        continue;
      members +=
          "  " + portDeclaration({global, types[module.globals[global].type].element}, globals[global], false) + ";\n";
      meshFields[global] = {parameter, "." + globals[global]};
      parameters.insert(global);
    }
    if (members.empty())
      continue;

    const std::string type = names.global(entryNames[index] + (isPerPrimitive ? "Face" : "Corner"));
    typeDefinitions += "struct " + type + " {\n" + members + "};\n";
    frame.parameters.push_back(formatv("out {0} {1} {2}[{3}]", role, type, parameter,
                                       isPerPrimitive ? modes.primitiveCount : modes.vertexCount));
  }

  for (const ir::GlobalId global : shader.used[index]) {
    const TypeId type = module.globals[global].type;
    if (shader[global].builtin.ends_with("IndicesEXT")) {
      frame.parameters.push_back(
          formatv("out indices {0} {1}[{2}]", typeName(types[type].element), globals[global], modes.primitiveCount));
      meshFields[global] = {globals[global], ""};
      parameters.insert(global);
    } else if (shader[global].storage == Storage::TaskPayload) {
      frame.parameters.push_back(formatv("in payload {0} {1}", storedType(global), globals[global]));
      parameters.insert(global);
    }
  }
}

} // namespace patois::hlsl

#include "server/worker/partner_source.h"

#include "analysis/sema/body_walk.h"
#include "compiler/specialize/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::worker {
namespace {

using llvm::formatv;

// Their resources are their own parameters, which clash with no name.

/// Parallel rays along z, over the square from -1 to 1.
constexpr const char* raySource = R"(
[shader("raygeneration")]
void partnerRays(uniform RWStructuredBuffer<{0}> payloads{1})
{{
    uint2 pixel = DispatchRaysIndex().xy;
    uint2 size = DispatchRaysDimensions().xy;
    RayDesc ray = {{ float3((float2(pixel) + 0.5) * 2 / float2(size) - 1, -8), 0, float3(0, 0, 1), 1e9 };
    var payload = payloads[pixel.y * size.x + pixel.x];
    {2};
    payloads[pixel.y * size.x + pixel.x] = payload;
}
)";

constexpr const char* hitSource = R"(
struct PartnerHit { float distance; }
[shader("closesthit")] void partnerHit(inout PartnerHit payload) { payload.distance = RayTCurrent(); }
)";

constexpr const char* amplificationSource = R"(
groupshared {0} partnerPayload;
[shader("amplification")] [numthreads(1, 1, 1)]
void partnerAmplification(uint3 group : SV_GroupID, uniform ConstantBuffer<{0}> launch)
{{
    partnerPayload = launch;
    DispatchMesh(all(group == 0) ? {1} : 0, {2}, {3}, partnerPayload);
}
)";

constexpr const char* meshSource = R"(
struct PartnerCorner {{ float4 position : SV_Position; }
[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void partnerMesh(uint2 group : SV_GroupID, in payload {0} given, uniform RWStructuredBuffer<{0}> payloads,
                 out vertices PartnerCorner corners[3], out indices uint3 faces[1])
{{
    SetMeshOutputCounts(0, 0);
    if (group.x < {1})
        payloads[group.y * {1} + group.x] = given;
}
)";

constexpr const char* hullSource = R"(
struct PartnerConstants {{ {3} }
PartnerConstants partnerConstants() {{ PartnerConstants made = {{}; {4} return made; }
[shader("hull")] [domain("{2}")] [partitioning("integer")] [outputtopology("{5}")] [outputcontrolpoints({1})]
[patchconstantfunc("partnerConstants")]
{0} partnerHull(InputPatch<{0}, {1}> points, uint i : SV_OutputControlPointID) {{ return points[i]; }
)";

constexpr const char* domainSource = R"(
struct PartnerPoint {{ {3} float4 position : SV_Position; }
[shader("domain")] [domain("{2}")]
PartnerPoint partnerDomain(const OutputPatch<{0}, {1}> points, float{5} at : SV_DomainLocation)
{{
    let chosen = points[min(uint(at.x * {1}), {1} - 1)];
    return {{ {4} float4(2 * at.xy - 1, 0, 1) };
}
)";

class Writer {
public:
  Writer(sema::Program& program, llvm::ArrayRef<pipeline::ShaderRequest> shaders)
      : program(program), shaders(shaders) {}

  PartnerSource run(std::array<uint32_t, 3> groups, uint32_t width) {
    const TermId hull = find(Stage::Hull);
    const TermId domain = find(Stage::Domain);
    const TermId amplification = find(Stage::Amplification);
    const TermId mesh = find(Stage::Mesh);
    if (hull && !domain)
      addDomain(hull);
    else if (domain && !hull)
      addHull(domain);
    else if (amplification && !mesh)
      addMesh(amplification, width);
    else if (mesh && !amplification)
      addAmplification(mesh, groups);
    else if (!find(stages::Drawing | Stage::RayGeneration))
      addRays();
    return std::move(made);
  }

private:
  /// A field without fields, by the way to it.
  using Visit = llvm::function_ref<void(const std::string& path, TermId type, DeclId field)>;

  TermId find(StageSet wanted) const {
    const auto found = llvm::find_if(shaders, [&](const auto& shader) { return wanted.has(shader.stage); });
    return found == shaders.end() ? TermId() : found->function;
  }

  void add(const char* name, Stage stage, const std::string& text) {
    made.text += text;
    made.entryPoints.push_back({name, stage});
  }

  ir::Attributes attributesOf(TermId function) {
    return specialize::attributesOf(program, program[function].decl, function);
  }
  std::string semanticOf(DeclId decl) const { return decl ? sema::semanticOf(program, decl).text().upper() : ""; }

  void forEachLeaf(const std::string& path, TermId type, DeclId decl, Visit visit) {
    const auto fields =
        program.builtinOf(type) == Builtin::None ? program.fieldsOf(type) : llvm::SmallVector<TermId, 8>();
    for (const TermId field : fields)
      forEachLeaf(path + "." + program[program[field].decl].name.str(), program.typeOf(field), program[field].decl,
                  visit);
    if (fields.empty())
      visit(path, type, decl);
  }

  void addRays() {
    const bool traces = static_cast<bool>(find(stages::Hits | Stage::Miss));
    const StageSet receivers = traces ? Stage::ClosestHit | Stage::AnyHit | Stage::Miss : StageSet(Stage::Callable);
    std::string payload;
    for (const pipeline::ShaderRequest& shader : llvm::reverse(shaders))
      for (const Signature signature = program.signatureOf(shader.function);
           const auto& parameter : signature.parameters)
        if (receivers.has(shader.stage) && (parameter.passing == Passing::InOut || parameter.passing == Passing::Out))
          payload = program.print(parameter.type);

    if (payload.empty() && find(Stage::Intersection)) {
      add("partnerHit", Stage::ClosestHit, hitSource);
      payload = "PartnerHit";
    }
    made.hasPayloads = !payload.empty();
    if (made.hasPayloads)
      add("partnerRays", Stage::RayGeneration,
          formatv(raySource, payload, traces ? ", uniform RaytracingAccelerationStructure scene" : "",
                  traces ? "TraceRay(scene, 0, 0xFF, 0, 0, 0, ray, payload)" : "CallShader(0, payload)"));
  }

  void addAmplification(TermId mesh, std::array<uint32_t, 3> groups) {
    for (const Signature signature = program.signatureOf(mesh);
         const SignatureParameter& parameter : signature.parameters)
      if (specialize::attributesOf(program, parameter.decl, mesh).has(Attr::Payload))
        add("partnerAmplification", Stage::Amplification,
            formatv(amplificationSource, program.print(parameter.type), groups[0], groups[1], groups[2]));
  }

  /// The type that it, or a function that it calls, gives `DispatchMesh`.
  TermId payloadOf(TermId amplification) {
    TermId payload;
    llvm::SetVector<DeclId> reached;
    reached.insert(program[amplification].decl);
    for (size_t i = 0; i < reached.size(); ++i)
      if (const sema::Body* body = program.bodyOf(reached[i]); body && body->root)
        sema::forEachExpr(*body, body->root, [&](const sema::Expr& expr) {
          const DeclId callee = expr.kind == sema::ExprKind::Call ? program[expr.term].decl : DeclId();
          if (callee && !program.isInLibrary(program[callee].place))
            reached.insert(callee);
          else if (callee && program[callee].name == "DispatchMesh")
            payload = program[expr.term].args.back();
        });
    return payload && !program[payload].hasParameters ? payload : TermId();
  }

  void addMesh(TermId amplification, uint32_t width) {
    const TermId payload = payloadOf(amplification);
    made.hasPayloads = static_cast<bool>(payload);
    if (payload)
      add("partnerMesh", Stage::Mesh, formatv(meshSource, program.print(payload), width));
  }

  void addDomain(TermId hull) {
    const ir::Attributes attributes = attributesOf(hull);
    const TermId point = program.signatureOf(hull).result;
    const std::optional<uint32_t> count = attributes.number(Attr::OutputControlPoints);
    if (!count || program.builtinOf(point) == Builtin::Void)
      return;

    std::string fields;
    std::string values;
    size_t index = 0;
    forEachLeaf("chosen", point, {}, [&](const std::string& path, TermId type, DeclId) {
      fields += formatv("{0} field{1}; ", program.print(type), index++);
      values += path + ", ";
    });
    const llvm::StringRef kind = attributes.word(Attr::Domain);
    add("partnerDomain", Stage::Domain,
        formatv(domainSource, program.print(point), *count, kind, fields, values, kind == "tri" ? 3 : 2));
  }

  /// The patch's constants are what the domain shader takes. Each factor is 4, and the rest zero.
  void addHull(TermId domain) {
    const llvm::StringRef kind = attributesOf(domain).word(Attr::Domain);
    TermId patch;
    std::string fields;
    std::string factors;
    std::map<std::string, int> missing{{"SV_TESSFACTOR", kind == "quad"  ? 4
                                                         : kind == "tri" ? 3
                                                                         : 2},
                                       {"SV_INSIDETESSFACTOR", kind == "quad"  ? 2
                                                               : kind == "tri" ? 1
                                                                               : 0}};
    const auto setFactor = [&](const std::string& path, bool isArray) {
      factors += formatv(isArray ? "for (int i = 0; i < {0}.getCount(); ++i) {0}[i] = 4; " : "{0} = 4; ", path);
    };

    for (const Signature signature = program.signatureOf(domain);
         const SignatureParameter& parameter : signature.parameters) {
      const std::string semantic = semanticOf(parameter.decl);
      const bool isPatch = llvm::StringRef(program.print(parameter.type)).starts_with("OutputPatch<");
      patch = isPatch ? parameter.type : patch;
      if (isPatch || parameter.passing != Passing::In || program[parameter.decl].has(Trait::Uniform) ||
          (semantic.starts_with("SV_") && !missing.contains(semantic)))
        continue;

      fields += formatv("{0} {1}{2}; ", program.print(parameter.type), parameter.name.text(),
                        semantic.empty() ? "" : " : " + semantic);
      forEachLeaf("made." + parameter.name.str(), parameter.type, parameter.decl,
                  [&](const std::string& path, TermId type, DeclId field) {
                    if (missing.erase(semanticOf(field)) != 0)
                      setFactor(path, program.builtinOf(type) == Builtin::Array);
                  });
    }

    for (const auto& [semantic, count] : missing)
      if (count != 0) {
        fields += formatv("float partner{0}[{1}] : {0}; ", semantic, count);
        setFactor("made.partner" + semantic, true);
      }
    if (patch)
      add("partnerHull", Stage::Hull,
          formatv(hullSource, program.print(program[patch].args[0]), program.print(program[patch].args[1]), kind,
                  fields, factors, kind == "isoline" ? "line" : "triangle_cw"));
  }

  sema::Program& program;
  llvm::ArrayRef<pipeline::ShaderRequest> shaders;
  PartnerSource made;
};

} // namespace

PartnerSource partnersFor(sema::Program& program, llvm::ArrayRef<pipeline::ShaderRequest> shaders,
                          std::array<uint32_t, 3> groups, uint32_t width) {
  return Writer(program, shaders).run(groups, width);
}

} // namespace patois::worker

// What an entry point says that will be ignored, or that its stage has no place for.
#include "analysis/audit/subject.h"
#include "analysis/capabilities/check.h"
#include "analysis/language/capabilities.h"

namespace patois::audit {
namespace {

constexpr Message<Text, Text, Text> otherProfile{36112, "'{0}' is a {1} shader, but the profile is for the {2} stage",
                                                 Severity::Warning};
constexpr Message<Text, Text, Text> otherStage{
    38006, "'{0}' is marked as a {1} shader, but is asked for as a {2} shader", Severity::Warning};
constexpr Message<Text, Text> ignoredOnParameter{38010, "{0} is ignored on the entry point's parameter '{1}'",
                                                 Severity::Warning};
constexpr Message<Text> implicitUniform{38040, "'{0}' has no semantic, so it is a uniform; write 'uniform' to say so",
                                        Severity::Warning};
constexpr Message<Text> notForSpirv{38051, "SPIR-V cannot pass a '{0}' between stages; use a vector of integers"};
constexpr Message<Text> noPosition{38052, "no output of '{0}' is an 'SV_Position', so it cannot feed the rasterizer",
                                   Severity::Warning};
constexpr Message<Text> noOutputs{39017, "{0} shaders cannot have 'out' or 'inout' parameters"};
constexpr Message<Text> noInputs{39018, "{0} shaders take no varying input; make this 'uniform' or 'inout'"};
constexpr Message<> indexWithoutLocation{39022, "an 'index' is ignored without a 'location' beside it",
                                         Severity::Warning};
constexpr Message<Text, Text> mixedLocations{39023,
                                             "'{0}' has no location, but '{1}' has; give all fields one, or none"};
constexpr Message<Text> noRayParameters{39032, "'{0}' has no payloads or attributes of rays"};
constexpr Message<Text, Text> badMeshTopology{50060, "a mesh shader's topology is {1} here, not '{0}'"};
constexpr Message<Text> badHullTopology{
    50061, "a hull shader's topology is 'point', 'line', 'triangle_cw' or 'triangle_ccw', not '{0}'"};

/// Structs may hold themselves, which is reported where they are declared.
constexpr unsigned deepestField = 8;

llvm::SmallVector<TermId, 8> userFieldsOf(const Subject& subject, TermId type, unsigned depth) {
  const DeclId decl = subject.program[type].kind == TermKind::Named ? subject.program[type].decl : DeclId();
  if (!decl || subject.program[decl].kind != DeclKind::Struct || subject.program.builtinOf(type) != Builtin::None ||
      depth > deepestField)
    return {};
  return subject.program.fieldsOf(type);
}

bool hasSemantics(const Subject& subject, DeclId decl, TermId type, unsigned depth = 0) {
  sema::Program& program = subject.program;
  if (sema::semanticOf(program, decl))
    return true;

  const auto fields = userFieldsOf(subject, type, depth);
  return !fields.empty() && llvm::all_of(fields, [&](TermId field) {
    return program[program[field].decl].has(Trait::BaseField) ||
           hasSemantics(subject, program[field].decl, program.typeOf(field), depth + 1);
  });
}

bool hasPosition(const Subject& subject, DeclId decl, TermId type, unsigned depth = 0) {
  sema::Program& program = subject.program;
  return sema::semanticOf(program, decl).text().starts_with_insensitive("SV_Position") ||
         llvm::any_of(userFieldsOf(subject, subject.elementOf(type), depth), [&](TermId field) {
           return hasPosition(subject, program[field].decl, program.typeOf(field), depth + 1);
         });
}

/// By its modifier or by its type.
bool isUniform(const Subject& subject, DeclId parameter) {
  const TermId element = subject.elementOf(subject.program.typeOf(parameter));
  const Builtin builtin = subject.program.builtinOf(element);
  return subject.program[parameter].has(Trait::Uniform) || builtin == Builtin::Pointer ||
         (builtin != Builtin::None && subject.holdsResource(element));
}

void checkStatedStage(const Subject& subject, const sema::EntryPoint& entry) {
  const LanguageOptions& options = subject.program.options();
  const Decl& function = subject.program[entry.function];
  const Place attribute = subject.program.attributeOf(entry.function, Attr::Shader);
  if (!attribute || entry.stage == Stage::None || !capabilities::areChecked(options))
    return;

  const Text stated = nameOf(entry.stage).str();
  for (const EntryPointRequest& request : options.entryPoints) {
    if (function.name != request.name || request.stage == Stage::None || request.stage == entry.stage)
      continue;
    if (request.stage == options.profile.stage)
      subject.report(attribute, otherProfile, function.name.str(), stated, nameOf(request.stage).str());
    subject.report(function.place, otherStage, function.name.str(), stated, nameOf(request.stage).str());
  }
}

void checkParameter(const Subject& subject, DeclId parameter, Stage stage) {
  sema::Program& program = subject.program;
  const Decl& own = program[parameter];
  const TermId type = program.typeOf(parameter);
  if (program[type].hasError)
    return;

  const auto reportIgnored = [&](Attr attribute, const char* what) {
    if (program.attributeOf(parameter, attribute))
      subject.report(own.place, ignoredOnParameter, what, own.name.str());
  };
  if (!subject.holdsResource(type))
    reportIgnored(Attr::Binding, "'[vk::binding]'");
  reportIgnored(Attr::PushConstant, "'[vk::push_constant]'");
  reportIgnored(Attr::Register, "'register'");
  reportIgnored(Attr::PackOffset, "'packoffset'");

  const bool hasNoVaryings =
      (Stage::Compute | Stage::Amplification | Stage::RayGeneration | Stage::Intersection).has(stage);
  const Builtin element = program.builtinOf(subject.elementOf(type));
  if (hasNoVaryings && element <= Builtin::Matrix && !isUniform(subject, parameter) &&
      !hasSemantics(subject, parameter, type))
    subject.report(own.place, implicitUniform, own.name.str());
}

void checkPosition(const Subject& subject, DeclId function) {
  sema::Program& program = subject.program;
  const Signature signature = program.signatureOf(program.selfTerm(function));
  bool hasOutputs = program.builtinOf(signature.result) != Builtin::Void;
  bool isPlaced = hasPosition(subject, function, signature.result);

  for (const SignatureParameter& parameter : signature.explicitParameters())
    if (parameter.passing == Passing::Out || parameter.passing == Passing::InOut) {
      hasOutputs = true;
      isPlaced |= hasPosition(subject, parameter.decl, parameter.type);
    }
  if (hasOutputs && !isPlaced)
    subject.report(program[function].place, noPosition, subject.nameOf(function));
}

void checkLocations(const Subject& subject, DeclId decl, TermId type, unsigned depth = 0) {
  sema::Program& program = subject.program;
  if (const Place index = program.attributeOf(decl, Attr::BlendIndex);
      index && !program.attributeOf(decl, Attr::Location))
    subject.report(index, indexWithoutLocation);

  DeclId placed;
  DeclId unplaced;
  for (const TermId field : userFieldsOf(subject, type, depth)) {
    const DeclId member = program[field].decl;
    const Builtin builtin = program.builtinOf(subject.elementOf(program.typeOf(field)));
    checkLocations(subject, member, program.typeOf(field), depth + 1);

    DeclId& first = program.attributeOf(member, Attr::Location) ? placed : unplaced;
    if (!first && builtin >= Builtin::Scalar && builtin <= Builtin::Matrix &&
        !sema::semanticOf(program, member).text().starts_with_insensitive("SV_"))
      first = member;
  }
  if (placed && unplaced)
    subject.report(program[unplaced].place, mixedLocations, subject.nameOf(unplaced), subject.nameOf(placed));
}

void checkSpirvVarying(const Subject& subject, Place place, TermId type, unsigned depth = 0) {
  sema::Program& program = subject.program;
  const TermId element = subject.elementOf(type);
  for (const TermId field : userFieldsOf(subject, element, depth))
    checkSpirvVarying(subject, place, program.typeOf(field), depth + 1);

  const Builtin builtin = program.builtinOf(element);
  const TermId part = builtin == Builtin::Vector || builtin == Builtin::Matrix ? program[element].args[0] : TermId();
  if (!part || program.builtinOf(part) != Builtin::Scalar)
    return;

  const Scalar scalar = program[program[part].decl].scalar;
  if (builtin == Builtin::Vector ? scalar == Scalar::Bool : !isReal(scalar))
    subject.report(place, notForSpirv, program.print(element));
}

void checkRayParameter(const Subject& subject, DeclId parameter, Stage stage, Language language) {
  const Decl& own = subject.program[parameter];
  const bool isOutput = own.passing == Passing::Out || own.passing == Passing::InOut;
  const bool isFirstStage = stage == Stage::RayGeneration || stage == Stage::Intersection;

  if (isFirstStage && isOutput)
    subject.report(own.place, noOutputs, nameOf(stage).str());
  else if (!isOutput && (stage == Stage::Miss || stage == Stage::Callable))
    subject.report(own.place, noInputs, nameOf(stage).str());
  else if (!isFirstStage && (language == Language::Metal || language == Language::Wgsl || language == Language::Cpp))
    subject.report(own.place, noRayParameters, nameOf(language).str());
}

void checkTopology(const Subject& subject, const sema::EntryPoint& entry, Language language) {
  const Place attribute = subject.program.attributeOf(entry.function, Attr::OutputTopology);
  const llvm::StringRef topology = subject.wordOf(attribute);
  if (topology.empty() || topology == "line")
    return;

  const bool hasPoints = language != Language::Hlsl;
  if (entry.stage == Stage::Mesh && topology != "triangle" && (topology != "point" || !hasPoints))
    subject.report(attribute, badMeshTopology, topology.str(),
                   hasPoints ? "'point', 'line' or 'triangle'" : "'line' or 'triangle'");
  else if (entry.stage == Stage::Hull && !llvm::is_contained({"point", "triangle_cw", "triangle_ccw"}, topology))
    subject.report(attribute, badHullTopology, topology.str());
}

} // namespace

void checkEntryPoint(const Subject& subject, const sema::EntryPoint& entry) {
  sema::Program& program = subject.program;
  const LanguageOptions& options = program.options();
  const bool isRequested = llvm::any_of(
      options.entryPoints, [&](const EntryPointRequest& each) { return program[entry.function].name == each.name; });
  if (!isRequested && !options.entryPoints.empty() && !options.entryPoints[0].name.empty())
    return;

  checkStatedStage(subject, entry);
  for (const DeclId parameter : llvm::to_vector(program[entry.function].parameters))
    checkParameter(subject, parameter, entry.stage);

  // Off unless it is asked for, since a later stage may give the position.
  if (entry.stage == Stage::Vertex && options.warningLevels.contains(noPosition.code))
    checkPosition(subject, entry.function);
}

void checkStage(const Subject& subject, const sema::EntryPoint& entry, Language language) {
  sema::Program& program = subject.program;
  const Signature signature = program.signatureOf(program.selfTerm(entry.function));
  const bool hasLocations = stages::Drawing.has(entry.stage) && language != Language::Hlsl;
  checkTopology(subject, entry, language);

  for (const SignatureParameter& parameter : signature.explicitParameters()) {
    if (!parameter.decl || isUniform(subject, parameter.decl))
      continue;
    if (hasLocations && language == Language::Spirv && !program.attributeOf(parameter.decl, Attr::Payload))
      checkSpirvVarying(subject, program[parameter.decl].place, parameter.type);
    if (hasLocations)
      checkLocations(subject, parameter.decl, parameter.type);
    else if (stages::Rays.has(entry.stage) && !hasSemantics(subject, parameter.decl, parameter.type))
      checkRayParameter(subject, parameter.decl, entry.stage, language);
  }
  if (hasLocations && language == Language::Spirv)
    checkSpirvVarying(subject, program[entry.function].place, signature.result);
  if (hasLocations)
    checkLocations(subject, entry.function, signature.result);
}

} // namespace patois::audit

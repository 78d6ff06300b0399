// The bindings and registers that the global parameters of a module and its imports ask for.
#include "analysis/audit/subject.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace patois::audit {
namespace {

constexpr Message<Text> placedUniform{
    31104, "'{0}' is packed with the other uniforms; put it in a 'ConstantBuffer' to place it", Severity::Warning};
constexpr Message<Text> resourcesInBlock{
    31106, "'{0}' holds resources beside its data, which get bindings of their own", Severity::Warning};
constexpr Message<Text> resourceInBlock{31107, "'{0}' cannot be in a constant buffer, so it gets a binding of its own",
                                        Severity::Warning};
constexpr Message<Text> twoRegisters{39000, "'{0}' is given two different registers of one class"};
constexpr Message<Text, Text, Text> overlap{39001, "'{0}' and '{1}' both take {2}", Severity::Warning};
constexpr Message<Text> unknownClass{39007, "there is no class of registers '{0}'; there are 'b', 't', 'u' and 's'"};
constexpr Message<Text> missingIndex{39008, "'{0}' needs a number after it"};
constexpr Message<Text> expectedSpace{39009, "expected a space, such as 'space1', not '{0}'"};
constexpr Message<> missingSpaceIndex{39010, "'space' needs a number after it"};
constexpr Message<Text> combinedInRegister{
    39013, "'{0}' is a texture and a sampler, so its 'register' gives no binding; add '[vk::binding]'",
    Severity::Warning};
constexpr Message<> afterSpace{39014, "nothing can follow the space"};
constexpr Message<Text> bindingOfWholeSet{39015, "'{0}' takes a whole set, so its binding must be 0"};
constexpr Message<Text> implicitParameter{
    39019, "'{0}' is a parameter that the host sets; write 'uniform' to say so, or 'static' for a variable",
    Severity::Warning};
constexpr Message<Text> secondRecord{39020, "'{0}' is a second shader record; there can be only one"};
constexpr Message<Text> locationOfResource{39021, "'{0}' is no input or output of a stage; use '[vk::binding]'"};
constexpr Message<Text, Text> registerOnVulkan{
    39029, "'{0}' has a register for Direct3D, but no '[vk::binding]' and no -fvk-{1}-shift", Severity::Warning};
constexpr Message<Text> ignoredBinding{39071, "the binding of '{0}' is ignored, since it is no resource",
                                       Severity::Warning};

struct Register {
  Place place;
  /// 0 when only a space is named.
  char registerClass = 0;
  int64_t index = 0;
  int64_t space = 0;
};

class BindingChecker {
public:
  BindingChecker(const Subject& subject, Language language)
      : subject(subject), program(subject.program), language(language) {}

  void check(DeclId global) {
    const TermId type = program.typeOf(global);
    if (program[type].hasError)
      return;

    if (has(global, Attr::ShaderRecord) && std::exchange(hasShaderRecord, true))
      subject.report(program[global].place, secondRecord, subject.nameOf(global));
    if (!subject.holdsResource(type))
      return checkData(global, type);

    checkContents(global, type);
    if (language == Language::Hlsl)
      checkForDirect3d(global, type);
    else
      checkForVulkan(global, type);
  }

private:
  struct Range {
    int64_t end = 0;
    DeclId owner;
  };

  bool has(DeclId decl, Attr attribute) const { return static_cast<bool>(program.attributeOf(decl, attribute)); }

  bool isNamed(TermId type, llvm::StringRef name) const {
    return program[type].decl && program[program[type].decl].name == name;
  }

  bool isCombined(TermId type) const {
    if (subject.opaqueName(type) != "_Texture")
      return false;

    const llvm::ArrayRef<DeclId> generics = program[program[type].decl].generics;
    const auto* flag = llvm::find_if(generics, [&](DeclId each) { return program[each].name == "isCombined"; });
    return program[program[type].args[flag - generics.begin()]].value != 0;
  }

  void checkData(DeclId global, TermId type) {
    const Builtin element = program.builtinOf(subject.elementOf(type));
    const bool isPlaced = llvm::any_of(
        std::array{Attr::PushConstant, Attr::ShaderRecord, Attr::ConstantId, Attr::SpecializationConstant, Attr::In,
                   Attr::Out, Attr::RayPayload, Attr::CallablePayload, Attr::HitAttributes, Attr::HitObjectAttributes},
        [&](Attr attribute) { return has(global, attribute); });
    if (isPlaced || element == Builtin::Opaque)
      return;

    const Place place = program[global].place;
    if (has(global, Attr::Binding) || has(global, Attr::Location))
      subject.report(place, placedUniform, subject.nameOf(global));
    if (has(global, Attr::Binding))
      subject.report(place, ignoredBinding, subject.nameOf(global));
    if (!program[global].has(Trait::Uniform))
      subject.report(place, implicitParameter, subject.nameOf(global));
  }

  void checkContents(DeclId global, TermId type) {
    const TermId contents = isNamed(type, "ConstantBuffer") ? program[type].args[0] : TermId();
    if (!contents || program.builtinOf(contents) != Builtin::None || !subject.holdsResource(contents))
      return;

    const auto fields = program.fieldsOf(contents);
    const auto isResource = [&](TermId field) { return subject.holdsResource(program.typeOf(field)); };
    if (llvm::all_of(fields, isResource))
      return;

    subject.report(program[global].place, resourcesInBlock, program.print(contents));
    for (const TermId field : llvm::make_filter_range(fields, isResource))
      subject.report(program[program[field].decl].place, resourceInBlock, subject.nameOf(program[field].decl));
  }

  /// Nothing, after saying why, when it is not well formed.
  std::optional<Register> readRegister(Place place) {
    const syntax::Tree& tree = treeOf(program, place);
    const auto split = [&](NodeId word) {
      const llvm::StringRef text = tree[word].name.text();
      const llvm::StringRef letters = text.take_until(llvm::isDigit);
      return std::pair(letters, text.drop_front(letters.size()));
    };
    const llvm::ArrayRef<NodeId> words = tree.children(place.node);
    const size_t before = subject.diagnostics.size();
    Register result{place};

    const auto [kind, index] = split(words[0]);
    const bool isSpace = kind == "space";
    if (!isSpace && (kind.size() != 1 || !llvm::StringRef("btus").contains_insensitive(kind)))
      subject.report(place, unknownClass, kind.str());
    else if (index.getAsInteger(10, isSpace ? result.space : result.index))
      subject.report(place, missingIndex, kind.str());
    else if (!isSpace)
      result.registerClass = llvm::toLower(kind[0]);

    if (words.size() > 1 && subject.diagnostics.size() == before) {
      const auto [word, space] = split(words[1]);
      if (isSpace)
        subject.report(place, afterSpace);
      else if (word != "space")
        subject.report(place, expectedSpace, word.str());
      else if (space.getAsInteger(10, result.space))
        subject.report(place, missingSpaceIndex);
    }
    return subject.diagnostics.size() == before ? std::optional(result) : std::nullopt;
  }

  std::vector<Register> registersOf(DeclId global) {
    const Place first = program.attributeOf(global, Attr::Register);
    if (!first)
      return {};

    std::vector<Register> found;
    const syntax::Tree& tree = treeOf(program, first);
    for (const NodeId modifier : tree.list(program[global].place.node, syntax::Modifiers))
      if (tree[modifier].attribute() == Attr::Register)
        if (const std::optional<Register> read = readRegister({first.unit, first.tree, modifier}))
          found.push_back(*read);
    return found;
  }

  bool allowsOverlap(DeclId global) const {
    return subject.wordOf(program.attributeOf(global, Attr::Allow)).contains_insensitive("overlap");
  }

  void take(DeclId global, char registerClass, int64_t space, int64_t first, int64_t count) {
    std::map<int64_t, Range>& ranges = taken[{registerClass, space}];
    const auto after = ranges.lower_bound(first + count);
    if (after == ranges.begin() || std::prev(after)->second.end <= first) {
      ranges[first] = {first + count, global};
      return;
    }

    const auto& [start, other] = *std::prev(after);
    if (allowsOverlap(global) && allowsOverlap(other.owner))
      return;

    const Text index = std::to_string(std::max(first, start));
    const Text where =
        registerClass ? "register " + (registerClass + index) + " of space " : "binding " + index + " of set ";
    subject
        .report(program[global].place, overlap, subject.nameOf(global), subject.nameOf(other.owner),
                where + std::to_string(space))
        .notes.push_back({.place = program[other.owner].place, .message = "the other is here"});
  }

  void checkForDirect3d(DeclId global, TermId type) {
    int64_t count = 1;
    for (; program.builtinOf(type) == Builtin::Array; type = program[type].args[0]) {
      const Term& length = program[program[type].args[1]];
      count =
          std::min(count * (length.kind == TermKind::Integer ? std::max<int64_t>(length.value, 1) : 1), unsizedLength);
    }

    std::map<char, Register> byClass;
    for (const Register& each : registersOf(global)) {
      const auto [earlier, isFirst] = byClass.try_emplace(each.registerClass, each);
      if (!isFirst && (earlier->second.index != each.index || earlier->second.space != each.space))
        subject.report(program[global].place, twoRegisters, subject.nameOf(global));
      else if (isFirst && each.registerClass && !isNamed(type, "ParameterBlock"))
        take(global, each.registerClass, each.space, each.index, count);
    }
  }

  std::optional<int64_t> numberOf(DeclId global, Place attribute, size_t index) {
    const auto arguments =
        attribute ? sema::integerArguments(program, global, attribute) : llvm::SmallVector<TermId, 3>();
    const bool isKnown = index < arguments.size() && program[arguments[index]].kind == TermKind::Integer;
    return isKnown ? std::optional(program[arguments[index]].value) : std::nullopt;
  }

  void checkForVulkan(DeclId global, TermId type) {
    const Text name = subject.nameOf(global);
    if (const Place location = program.attributeOf(global, Attr::Location))
      subject.report(location, locationOfResource, name);
    if (has(global, Attr::PushConstant) || has(global, Attr::ShaderRecord))
      return;

    if (const Place attribute = program.attributeOf(global, Attr::Binding)) {
      const std::optional<int64_t> binding = numberOf(global, attribute, 0);
      const std::optional<int64_t> set = numberOf(global, attribute, 1);
      const std::optional<int64_t> statedApart = numberOf(global, program.attributeOf(global, Attr::Set), 0);

      if (isNamed(type, "ParameterBlock") && binding.value_or(0) != 0)
        subject.report(attribute, bindingOfWholeSet, name);
      else if (binding && !isNamed(type, "ParameterBlock"))
        take(global, 0, statedApart ? *statedApart : set.value_or(0), *binding, 1);
      return;
    }

    const std::vector<Register> registers = registersOf(global);
    if (registers.empty() || !registers[0].registerClass)
      return;

    const Register& first = registers[0];
    const std::vector<RegisterShift>& shifts = program.options().target.shifts;
    const bool isShifted = llvm::any_of(shifts, [&](const RegisterShift& shift) {
      return shift.registerClass == first.registerClass && (shift.space < 0 || shift.space == first.space);
    });
    if (isCombined(type)) {
      subject.report(first.place, combinedInRegister, name);
    } else if (!isShifted) {
      subject.report(first.place, registerOnVulkan, name, Text(1, first.registerClass));
      if (shifts.empty())
        take(global, 0, first.space, first.index, 1);
    }
  }

  const Subject& subject;
  sema::Program& program;
  Language language;
  /// By class of register, which is 0 for Vulkan's bindings, and by space.
  std::map<std::pair<char, int64_t>, std::map<int64_t, Range>> taken;
  bool hasShaderRecord = false;
};

} // namespace

void checkBindings(const Subject& subject, Language language) {
  if (!llvm::is_contained({Language::Hlsl, Language::Glsl, Language::Spirv, Language::Wgsl}, language))
    return;

  sema::Program& program = subject.program;
  BindingChecker checker(subject, language);
  llvm::SetVector<ModuleId> modules;
  modules.insert(subject.module);

  for (size_t index = 0; index < modules.size(); ++index) {
    const sema::Module module = program.module(modules[index]);
    modules.insert(module.imports.begin(), module.imports.end());

    for (const DeclId decl : module.declarations) {
      const Decl& own = program[decl];
      if (own.kind == DeclKind::Global && !own.has(Trait::Static) && !own.has(Trait::GroupShared) &&
          !(own.has(Trait::Const) && own.has(Trait::Defined)) && !program.isInLibrary(own.place))
        checker.check(decl);
    }
  }
}

} // namespace patois::audit

#include "runtime/debug/expressions.h"

#include "compiler/pipeline/functions.h"
#include "runtime/devices/flat_device.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <cstring>

namespace patois::debug {
namespace {

using interpreter::addressOf;
using interpreter::Machine;
using interpreter::Segment;
using interpreter::Thread;

constexpr const char* kernelName = "__patoisWatch";
constexpr const char* valueName = "__patoisValue";
constexpr const char* thisName = "__patoisThis";
constexpr uint64_t mostStops = 10'000'000;
constexpr flat::Options limits{.checkIndices = true, .mostThreadBytes = 64 << 20, .mostSharedBytes = 64 << 20};

/// An expression, with `this` as an ordinary name.
struct Words {
  explicit Words(llvm::StringRef rest) {
    const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
    while (!rest.empty()) {
      const llvm::StringRef word = isInName(rest[0]) ? rest.take_while(isInName) : rest.take_front();
      const llvm::StringRef spelling = word == "this" ? thisName : word;
      if (!llvm::StringRef(text).rtrim().ends_with("."))
        names.insert(spelling);
      text += spelling;
      rest = rest.drop_front(word.size());
    }
  }

  std::string text;
  /// Those that are no member's.
  llvm::StringSet<> names;
};

/// The locals, and then the fields of `this` that none of them hides.
std::vector<Variable> visibleIn(Inspector& inspector, const interpreter::Scope& scope) {
  std::vector<Variable> visible = inspector.localsOf(scope);
  const auto self = llvm::find_if(visible, [](const Variable& each) { return each.name == "this"; });
  if (self == visible.end())
    return visible;

  self->name = thisName;
  const Datum whole = self->datum;
  for (uint64_t i = 0; whole.type().kind == ir::TypeKind::Struct && i < inspector.countParts(whole); ++i) {
    const Variable field = inspector.partOf(whole, i);
    if (llvm::none_of(visible, [&](const Variable& other) { return other.name == field.name; }))
      visible.push_back(field);
  }
  return visible;
}

const Variable* variableNamed(llvm::ArrayRef<Variable> variables, llvm::StringRef name) {
  const auto* found = llvm::find_if(variables, [&](const Variable& each) { return each.name == name; });
  return found == variables.end() ? nullptr : found;
}

std::string kernelFor(llvm::ArrayRef<Variable> parameters, const std::string& expression, const std::string& type) {
  std::vector<std::string> declarations;
  for (const Variable& parameter : parameters)
    declarations.push_back("uniform " + parameter.type + " " + parameter.name);
  return llvm::join_items("", "\nvoid ", kernelName, "(", llvm::join(declarations, ", "), ")\n{\n",
                          type.empty() ? "let" : type, " ", valueName, " = ", expression, "\n;\nreturn;\n}\n");
}

/// The types that the debugged code's interface values can hold.
std::vector<std::string> casesIn(const ir::Module& module) {
  std::vector<std::string> names;
  for (uint32_t i = 0; i < module.types.size(); ++i)
    for (const ir::Field& field : module.types[ir::TypeId(i)].fields)
      if (module.types[ir::TypeId(i)].kind == ir::TypeKind::Union && !llvm::is_contained(names, field.name.str()))
        names.push_back(field.name.str());
  return names;
}

/// One run of an expression's kernel. Its launch block is apart from the image, which it may only read.
class Evaluation {
public:
  Evaluation(Inspector& outer, const data::Kernel& kernel, const interpreter::Code& code)
      : outer(outer), kernel(kernel), block(faultsAt() + kernel.sites.size() * sizeof(flat::Fault) + sizeof(uint64_t)),
        machine(code, {}, addressOf(Segment::Extra), 1) {
    machine.memory(Segment::Image) = outer.machine.memory(Segment::Image);
    machine.memory(Segment::Image).isWritable = false;
    machine.memory(Segment::Extra) = {block.data(), block.size()};

    // The log is full from the start.
    const uint64_t logAt = block.size() - sizeof(uint64_t);
    const flat::LaunchHeader header{addressOf(Segment::Extra, faultsAt()), addressOf(Segment::Extra, logAt)};
    const uint64_t logged = flat::logWords;
    std::memcpy(block.data(), &header, sizeof header);
    std::memcpy(&block[logAt], &logged, sizeof logged);
  }

  llvm::Expected<Variable> run(llvm::ArrayRef<Variable> arguments, const llvm::StringSet<>& names) {
    if (llvm::Error error = bindParameters(arguments, names))
      return error;
    machine.atStop = [this](Thread& thread) { atStop(thread); };
    machine.runGroup({});

    if (machine.fault && machine.fault->diagnostic.code == Machine::crashCode)
      problem = "an expression may not write to a buffer, follow a stray pointer or recurse without end";
    else if (machine.fault)
      problem = machine.fault->diagnostic.message;
    for (size_t i = 0; i < kernel.sites.size() && problem.empty(); ++i)
      if (block[faultsAt() + i * sizeof(flat::Fault)] != 0)
        problem = "an index is out of bounds, or a resource is not bound";

    if (!problem.empty() || !result)
      return llvm::createStringError(problem.empty() ? "the expression has no value that can be shown" : problem);
    return *result;
  }

private:
  uint64_t faultsAt() const { return llvm::alignTo(kernel.launchBytes, sizeof(uint64_t)); }

  /// The kernel's own parameters follow the file's.
  llvm::Error bindParameters(llvm::ArrayRef<Variable> arguments, const llvm::StringSet<>& names) {
    const Thread none;
    Inspector own(machine, none, kernel);
    const std::vector<Variable> globals = outer.globals();
    llvm::StringSet<> bound;

    for (const flat::Global& placed : llvm::reverse(machine.code.kernel.globals)) {
      const ir::Global& global = kernel.module->globals[placed.id];
      if (global.kind != ir::GlobalKind::Parameter)
        continue;

      const Variable* given = bound.insert(global.name).second ? variableNamed(arguments, global.name) : nullptr;
      given = given ? given : variableNamed(globals, global.name);
      if (!given && names.contains(global.name))
        return llvm::createStringError("'" + global.name + "' is no part of this launch");
      const Datum parameter{placed.held, kernel.layouts.get(), machine.launch + placed.offset};
      if (llvm::Error error = given ? own.assign(parameter, given->datum, outer) : llvm::Error::success())
        return error;
    }
    return llvm::Error::success();
  }

  void copyStatics(Inspector& own) {
    const std::vector<Variable> globals = outer.globals();
    for (const Variable& variable : own.globals())
      if (const Variable* given = variableNamed(globals, variable.name);
          given && interpreter::segmentOf(variable.datum.address) != Segment::Extra)
        if (llvm::Error error = own.assign(variable.datum, given->datum, outer))
          problem = llvm::toString(std::move(error));
  }

  void atStop(Thread& thread) {
    if (thread.time > mostStops) {
      problem = "the expression takes too long";
      return machine.halt();
    }
    const interpreter::Scope& scope = thread.scopes.back();
    if (thread.hasJustReturned || scope.mark->function != kernelName)
      return;

    Inspector own(machine, thread, kernel);
    const std::vector<Variable> locals = own.localsOf(scope);
    if (const Variable* value = variableNamed(locals, valueName))
      result = {"", value->type, outer.keep(value->datum, own)};
    else
      copyStatics(own);
  }

  Inspector& outer;
  const data::Kernel& kernel;
  std::vector<uint8_t> block;
  Machine machine;
  std::optional<Variable> result;
  std::string problem;
};

} // namespace

struct Expressions::Compiled {
  std::shared_ptr<pipeline::Compilation> compilation;
  data::Kernel kernel;
  std::optional<interpreter::Code> code;
  /// Why there is no code.
  std::string problem;
};

Expressions::Expressions(const PlaceResolver& places, const SourceFile& mainFile, Loader load)
    : places(places), mainFile(mainFile), load(std::move(load)) {}
Expressions::~Expressions() = default;

llvm::Error Expressions::compile(Compiled& compiled, const SourceFile& file, const std::string& source,
                                 const ir::Module& debugged) {
  if (llvm::Error error = load(file, source).moveInto(compiled.compilation))
    return error;
  pipeline::Compilation& compilation = *compiled.compilation;
  const auto functions = pipeline::functionsNamed(compilation, kernelName);
  if (functions.size() != 1)
    return llvm::createStringError("this is not one expression");

  compiled.kernel.module =
      compilation.compileKernel(functions[0], {.suppliedTypes = casesIn(debugged), .marks = DebugLevel::Variables});
  flat::Kernel flattened;
  if (compiled.kernel.module)
    flattened = devices::flattenInto(compiled.kernel, *compiled.kernel.module, limits, compilation.program.options(),
                                     compilation.diagnostics);
  for (const Diagnostic& diagnostic : compilation.diagnostics)
    if (diagnostic.severity == Severity::Error)
      return llvm::createStringError(diagnostic.message);
  if (!compiled.kernel.module)
    return llvm::createStringError("the expression cannot be compiled");

  compiled.code.emplace(std::move(flattened));
  return llvm::Error::success();
}

llvm::Expected<Variable> Expressions::evaluate(Inspector& inspector, const interpreter::Scope& scope,
                                               llvm::StringRef text, const std::string& type) {
  const Words words(text.trim());
  std::vector<Variable> named = visibleIn(inspector, scope);
  llvm::erase_if(named, [&](const Variable& each) { return !words.names.contains(each.name); });

  const std::vector<Variable> globals = inspector.globals();
  const Variable* plain =
      variableNamed(named, words.text) ? variableNamed(named, words.text) : variableNamed(globals, words.text);
  if (plain && type.empty())
    return *plain;

  const SourceFile* file = places.rangeOf(scope.mark->place).file;
  const std::string source = kernelFor(named, words.text, type);
  std::unique_ptr<Compiled>& compiled = cache[{file, source}];
  if (!compiled) {
    compiled = std::make_unique<Compiled>();
    compiled->problem = llvm::toString(compile(*compiled, *file, source, *inspector.kernel.module));

    // A header cannot stand alone, and a generic function may have been given types that its module does not know.
    auto other = std::make_unique<Compiled>();
    if (!compiled->code && file != &mainFile &&
        !llvm::errorToBool(compile(*other, mainFile, source, *inspector.kernel.module)))
      compiled = std::move(other);
  }

  if (!compiled->code)
    return llvm::createStringError(compiled->problem);
  return Evaluation(inspector, compiled->kernel, *compiled->code).run(named, words.names);
}

} // namespace patois::debug

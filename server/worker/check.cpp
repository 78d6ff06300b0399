// What only compiling finds in a file's entry points, for the editor.
#include "compiler/driver/formats.h"
#include "compiler/layout/reflection.h"
#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {
namespace {

/// What patois cannot compile yet is no mistake in code that another compiler may be meant for.
bool isLimitOfOurs(const Diagnostic& diagnostic) {
  return llvm::is_contained({92001U, 93002U, 93003U}, diagnostic.code);
}

bool has(llvm::ArrayRef<Diagnostic> list, const Diagnostic& wanted) {
  return llvm::any_of(list, [&](const Diagnostic& each) {
    return each.code == wanted.code && each.range == wanted.range && each.message == wanted.message;
  });
}

/// As far as the legal form, where assertions are decided. No code is printed.
Diagnostics compileFor(Invocation& invocation, const pipeline::ShaderRequest& entry, Target target) {
  pipeline::Compilation& compilation = *invocation.loaded();
  const LanguageOptions& language = compilation.program.options();
  const specialize::Options options{
      .target = target, .plan = invocation.plan(true), .isShader = true, .isForDevice = true};

  compilation.diagnostics.clear();
  bool isComplete = false;
  ir::Module& module = compilation
                           .specialize(options,
                                       [&](specialize::Specializer& attempt) {
                                         isComplete = attempt.addShader(entry.function, entry.stage);
                                       })
                           .module;
  if (isComplete && !compilation.hasErrors())
    shader::legalize(module, layout::layOutParameters(module, target, language), language.target,
                     compilation.diagnostics);

  Diagnostics found = compilation.program.finish(std::exchange(compilation.diagnostics, {}));
  llvm::erase_if(found, isLimitOfOurs);
  return found;
}

/// Without a target, only what is wrong for both SPIR-V and HLSL.
Diagnostics findMistakes(Invocation& invocation, const pipeline::ShaderRequest& entry) {
  const std::optional<driver::Format> format = llvm::expectedToOptional(driver::findFormat(invocation.request.format));
  if (format && format->printShader && !format->dialect)
    return compileFor(invocation, entry, format->target);

  Diagnostics found = compileFor(invocation, entry, Target::Spirv);
  if (!found.empty()) {
    const Diagnostics others = compileFor(invocation, entry, Target::Hlsl);
    llvm::erase_if(found, [&](const Diagnostic& each) { return !has(others, each); });
  }
  return found;
}

/// A mistake in another file shows at the last place in this one that leads there, or else at the entry point.
void moveToFileOf(FileRange entryPoint, Diagnostic& diagnostic) {
  if (diagnostic.range.file == entryPoint.file)
    return;

  const auto step =
      llvm::find_if(diagnostic.notes, [&](const Note& note) { return note.range.file == entryPoint.file; });
  const FileRange origin = std::exchange(diagnostic.range, step == diagnostic.notes.end() ? entryPoint : step->range);
  if (origin.file)
    diagnostic.notes.insert(diagnostic.notes.begin(), {.range = origin, .message = "the error is here"});
}

} // namespace

void check(Invocation& invocation) {
  const bool isSound = invocation.load(invocation.request.language) != nullptr;
  pipeline::Compilation* compilation = invocation.loaded();
  // The editor has found these itself.
  if (compilation)
    compilation->diagnostics.clear();
  if (!isSound)
    return;

  sema::Program& program = compilation->program;
  for (const sema::EntryPoint& entry : program.entryPointsOf(compilation->module)) {
    const TermId function = program.selfTerm(entry.function);
    const FileRange name = program.rangeOf(program[entry.function].place);
    const bool isHere = name.file && name.file->path() == invocation.request.file;
    if (!isHere || entry.stage == Stage::None || program[function].hasParameters)
      continue;

    for (Diagnostic& mistake : findMistakes(invocation, {function, entry.stage})) {
      moveToFileOf(name, mistake);
      if (!has(invocation.reply.diagnostics, mistake))
        invocation.reply.diagnostics.push_back(std::move(mistake));
    }
  }
}

} // namespace patois::worker

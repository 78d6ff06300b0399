// Reads the checkpoint report of the user's `slangc`, which needs a kernel around each function.
#include "compiler/probe/wrapper.h"
#include "runtime/calls/subject.h"
#include "server/worker/functions.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace patois::worker {

namespace {

using report::Context;

/// Each line has a code, a severity, a file, a range and a text, between tabs.
std::vector<Context> parseReport(llvm::StringRef messages) {
  const llvm::Regex heading("^checkpointing context of ([0-9]+) bytes[^']*'(.*)'");
  const llvm::Regex item("^([0-9]+) bytes [(](.*[^ ]) *[)]");
  std::vector<Context> contexts;
  for (const llvm::StringRef line : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef, 8> fields;
    llvm::SmallVector<llvm::StringRef, 3> groups;
    line.rtrim('\r').split(fields, '\t');
    report::Line place;
    if (fields.size() != 8 || !llvm::to_integer(fields[3], place.line))
      continue;
    place.file = fields[2].empty() ? "" : normalPath(fields[2]);
    uint64_t bytes = 0;
    if (heading.match(fields[7], &groups) && llvm::to_integer(groups[1], bytes))
      contexts.push_back({.function = groups[2].str(), .place = place, .bytes = bytes, .peakBytes = bytes});
    else if (!contexts.empty() && item.match(fields[7], &groups) && llvm::to_integer(groups[1], bytes))
      contexts.back().items.push_back(
          {.type = groups[2].str(), .place = place, .bytes = bytes, .reason = "slangc stores it"});
  }
  return contexts;
}

/// Takes from our report what `slangc` does not say. It names a method without its type, and no instance's arguments.
void add(Context context, const report::CheckpointReport& ours, report::CheckpointReport& theirs) {
  const auto own = llvm::find_if(ours.contexts, [&](const Context& each) { return each.place == context.place; });
  if (own != ours.contexts.end()) {
    context.function = own->function.ends_with('>') ? context.function : own->function;
    context.declaration = own->declaration;
    context.hasCustomDerivative = own->hasCustomDerivative;
  }
  for (report::Item& item : context.items)
    item.declaration = context.declaration;
  if (llvm::none_of(theirs.contexts,
                    [&](const Context& each) { return each.place == context.place && each.bytes >= context.bytes; }))
    theirs.contexts.push_back(std::move(context));
}

/// Slang 2026.16 crashes when it reports on SPIR-V, so it is asked for Vulkan's other language.
std::string reportingTarget(const std::string& target) { return target == "spirv" ? "glsl" : target; }

/// The report is whole before any code is written, and GLSL cannot be written for `spirv_asm`.
bool failedOnlyToWrite(llvm::StringRef messages) { return messages.contains("unexpected IR opcode during code emit"); }

} // namespace

llvm::Expected<report::CheckpointReport> slangcCheckpoints(Invocation& invocation, pipeline::Compilation& compilation,
                                                           const report::CheckpointReport& ours) {
  sema::Program& program = compilation.program;
  llvm::Expected<std::vector<TermId>> functions = differentiableFunctions(invocation.request, compilation);
  if (!functions)
    return functions.takeError();
  report::CheckpointReport theirs{.skipped = ours.skipped};
  for (const TermId function : *functions) {
    const std::string name = program.print(function);
    const Place declaration = program[program[function].decl].place;
    const auto own = llvm::find_if(ours.contexts, [&](const Context& each) { return each.declaration == declaration; });
    if (own == ours.contexts.end() || program[function].hasParameters || !canBeNamed(program, function))
      continue;
    auto subject = calls::Subject::compile(
        compilation, {.function = function, .actions = {probe::Action::Backward}, .onlyDescribes = true}, {});
    if (!subject) {
      theirs.skipped.push_back({name, own->place, llvm::toString(subject.takeError()), declaration});
      continue;
    }
    llvm::Expected<SlangcOutput> output = runSlangc(
        invocation, probe::wrapperSource(name, subject->shape, probe::Action::Backward, Scalar::Float),
        {"-target", reportingTarget(invocation.request.slangcTarget), "-entry", probe::wrapperName, "-stage", "compute",
         "-ignore-capabilities", "-report-checkpoint-intermediates", "-enable-machine-readable-diagnostics"},
        failedOnlyToWrite);
    if (!output)
      return output.takeError();
    for (Context& context : parseReport(output->messages))
      add(std::move(context), ours, theirs);
    add({.function = name, .place = own->place}, ours, theirs);
  }
  return theirs;
}

} // namespace patois::worker

#include "library/shader.h"

#include "analysis/base/crash_guard.h"
#include "compiler/driver/modules.h"
#include "library/reflect.h"
#include "runtime/binaries/compile.h"

namespace patois::library {
namespace {

/// Then a change of any text matters.
bool showsPlaces(const TargetOptions& options) {
  return options.debugLevel != DebugLevel::None || options.lineDirectives == "standard";
}

llvm::Error produce(const Recipe& recipe, driver::Loader& loader, Result& result, Footprint& footprint) {
  pipeline::Compilation& compilation = *loader.loaded();
  if (!recipe.format) {
    result.reflection = listEntryPoints(result.arena, compilation);
    result.setCode(recipe.inputs.makesModule ? driver::printModule(compilation) : "");
    return llvm::Error::success();
  }

  const driver::Format& format = *recipe.format;
  const auto inspect = [&](const driver::LaidOut& shaders) {
    result.reflection = reflect(result.arena, compilation.program, shaders, format);
  };
  llvm::Expected<driver::Compiled> compiled = binaries::compile(
      compilation, {format, driver::planFor(format.target), recipe.wantsJson, inspect, loader.cancelled});
  if (!compiled)
    return compiled.takeError();

  result.setCode(std::move(compiled->code));
  result.reflection_json = result.arena.text(compiled->reflection);
  if (!compilation.hasErrors() && !showsPlaces(recipe.language.target))
    footprint.narrowTo(compilation.program, compiled->functions);
  return llvm::Error::success();
}

void listFiles(Result& result, const Footprint& footprint) {
  std::vector<const char*> paths;
  for (const std::string& path : footprint.files())
    paths.push_back(result.arena.text(path));
  result.arena.list(paths, result.files, result.file_count);
}

} // namespace

Shader::Shader(std::shared_ptr<Session> given, const Description& description) : session(std::move(given)) {
  if (llvm::Error error = recipeFor(*session, description).moveInto(recipe))
    refusal = failure(PATOIS_REFUSED, llvm::toString(std::move(error)));
}

Shader::~Shader() {
  std::unique_lock lock(mutex);
  ended.wait(lock, [&] { return !isBusy; });
  session->take(this);
}

bool Shader::runGuarded(llvm::function_ref<void()> work) const {
  bool hasEnded = false;
  const auto run = [&] {
    try {
      work();
      hasEnded = true;
    } catch (const std::exception&) {
      hasEnded = false;
    }
  };
  session->guardsCrashes ? void(runsWithoutCrash(run)) : run();
  return hasEnded;
}

Shader::Outcome Shader::build(const Changes& changes) {
  std::unique_ptr<Checked> checked = session->take(this);
  const bool isWarm = checked && !changes.touchDeclarations;
  if (!isWarm)
    checked = std::make_unique<Checked>(session->files, session->units);

  driver::Loader& loader = checked->loader;
  loader.cancelled = [this] { return isCancelled.load(); };
  checked->units->forget(changes.edited);
  llvm::Error error =
      isWarm ? loader.reload(recipe->inputs, changes.edited) : loader.load(recipe->inputs, recipe->language);
  const bool isLoaded = !error;

  // One that could not be read is watched for too.
  for (const std::string& path :
       llvm::concat<const std::string>(llvm::ArrayRef(recipe->inputs.file), recipe->inputs.linked))
    checked->units->load(path, recipe->language);
  pipeline::Compilation* compilation = loader.loaded();
  const auto footprint =
      std::make_shared<Footprint>(checked->units, compilation ? compilation->program.options() : recipe->language);

  const auto result = llvm::makeIntrusiveRefCnt<Result>();
  const bool isSound = isLoaded && !isCancelled && !compilation->hasErrors();
  if (isSound)
    error = produce(*recipe, loader, *result, *footprint);
  const std::string problem = llvm::toString(std::move(error));
  if (isCancelled)
    return {};

  if (compilation)
    result->setDiagnostics(compilation->program.finish(compilation->diagnostics));
  if (!problem.empty())
    result->fail(PATOIS_REFUSED, problem);
  listFiles(*result, *footprint);

  // Linking checks its own requests only in code without errors, and only once.
  if (isSound || (isLoaded && isWarm))
    session->keep(this, std::move(checked));
  return {result, footprint};
}

Shader::Outcome Shader::bringUpToDate(Outcome before) {
  const uint64_t version = session->files.version();
  Outcome outcome;
  const bool hasEnded = runGuarded([&] {
    const Changes changes =
        before.footprint ? before.footprint->findChanges() : Changes{.matter = true, .touchDeclarations = true};
    outcome = changes.matter ? build(changes) : before;
  });

  outcome.version = version;
  return hasEnded ? outcome : Outcome{outOfMemoryOrCrash()};
}

SharedResult Shader::compile(const std::function<bool()>& cancelled) {
  if (!recipe)
    return refusal;

  std::unique_lock lock(mutex);
  // Without the lock, since the host's code may call the library.
  const auto isGivenUp = [&] {
    lock.unlock();
    const bool answer = cancelled && cancelled();
    lock.lock();
    return answer;
  };

  // Work that another thread began may have missed this one's changes, so it is only waited for.
  for (bool hasStarted = false;;) {
    if (isGivenUp()) {
      isCancelled = isCancelled || hasStarted;
      return failure(PATOIS_CANCELLED, "the compile was cancelled");
    }
    if (isBusy && !ended.wait_for(lock, std::chrono::milliseconds(1), [&] { return !isBusy; }))
      continue;
    if (last.result && (hasStarted || (last.footprint && last.version == session->files.version())))
      return last.result;

    isCancelled = false;
    session->workers.start([this, before = last] {
      Outcome outcome = bringUpToDate(before);
      const std::scoped_lock done(mutex);
      last = std::move(outcome);
      isBusy = false;
      ended.notify_all();
    });
    isBusy = hasStarted = true;
  }
}

bool Shader::isStale() {
  if (!recipe)
    return false;

  const uint64_t version = session->files.version();
  std::unique_lock lock(mutex);
  const std::shared_ptr<const Footprint> footprint = last.footprint;
  if (!footprint || last.version == version)
    return !footprint;

  std::optional<bool> answer;
  session->workers.start([&] {
    bool matters = true;
    runGuarded([&] { matters = footprint->findChanges().matter; });
    const std::scoped_lock done(mutex);
    answer = matters;
    ended.notify_all();
  });
  ended.wait(lock, [&] { return answer.has_value(); });

  if (!*answer && last.footprint == footprint)
    last.version = version;
  return *answer;
}

} // namespace patois::library

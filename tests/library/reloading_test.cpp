#include "tests/library/sources.h"

#include <atomic>
#include <future>
#include <map>
#include <random>
#include <thread>

namespace patois {
namespace {

using testing::HasSubstr;

/// Each `$` is a number that can be edited. Each way for one entry point alone to reach a body is here.
const std::map<std::string, std::string> project{
    {"shared.h", "#define GAIN $\nfloat included() { return $; }\n"},
    {"shapes.slang", R"(interface IShape { float area(); float twice() { return $ * area(); } }
      struct Disc : IShape { float r; __init() { r = $; } float area() { return $ * r; } }
      struct Box : IShape { float area() { return $; } property side : float { get { return $; } } }
      float measure<T : IShape>(T shape) { return shape.twice() + $; }
      float declared();
      float declared() { return $; }
      float operator+(Box a, Box b) { return $; }
      static float counter = initial();
      float initial() { return $; }
      float unreached() { return $; })"},
    {"slopes.slang", R"([Differentiable] float inner(float x) { return x * x * $; }
      [Differentiable] float outer(float x) { return inner(x) + custom(x); }
      [BackwardDerivative(customBackward)] float custom(float x) { return x * $; }
      void customBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * $); }
      [ForceInline] void nothing(inout float x) { x += $; })"},
    {"main.slang",
     "import shapes;\nimport slopes;\n#include \"shared.h\"\nextern static const float kLinked;\n" +
         kernelOf("measure(Disc()) + declared() + $", "a") +
         kernelOf("Box().side + (Box() + Box()) + counter + kLinked + included() * GAIN", "b") +
         "float slope() { var x = diffPair(2.0); bwd_diff(outer)(x, 1); float d = x.d; nothing(d); return d; }\n" +
         "float closure() { let f = (float x) => x * $; return f(2); }\n" + kernelOf("slope() + closure()", "c")}};

class Project {
public:
  explicit Project(const Session& session) : session(session) {
    for (const auto& [path, text] : project) {
      values[path].assign(std::ranges::count(text, '$'), "1.5");
      session.setSource(path, textOf(path));
    }
  }

  std::string textOf(const std::string& path) const {
    std::string text;
    size_t next = 0;
    for (const char letter : project.at(path))
      text += letter == '$' ? values.at(path)[next++] : std::string(1, letter);
    return text;
  }
  void edit(const std::string& path, size_t place, const std::string& value) {
    values[path][place % values[path].size()] = value;
    session.setSource(path, textOf(path));
  }

  static Shader shaderOf(const Session& session, const std::string& entry) {
    return session.shader({.file = "main.slang", .entryPoints = {entry}, .constants = {"kLinked=3"}});
  }
  Result compileAfresh(const std::string& entry) const {
    const Session fresh;
    for (const auto& [path, text] : project)
      fresh.setSource(path, textOf(path));
    return shaderOf(fresh, entry).compile();
  }

private:
  const Session& session;
  std::map<std::string, std::vector<std::string>> values;
};

class Reloading : public testing::Test {
protected:
  Reloading() {
    for (const char* entry : {"a", "b", "c"})
      shaders.emplace(entry, Project::shaderOf(session, entry));
  }

  /// Compiles all again.
  std::string stale() {
    std::string names;
    for (const auto& [name, shader] : shaders) {
      names += shader.isStale() ? name : "";
      const Result result = shader.compile();
      log = result.log();
    }
    return names;
  }

  const Session session;
  Project files{session};
  std::map<std::string, Shader> shaders;
  std::string log;
};

TEST_F(Reloading, OnlyThoseThatReachABodyAreStale) {
  ASSERT_EQ(stale(), "abc");
  ASSERT_EQ(log, "");
  const Result before = shaders.at("b").compile();

  files.edit("shapes.slang", 2, "7");
  EXPECT_EQ(stale(), "a");
  files.edit("slopes.slang", 2, "7");
  EXPECT_EQ(stale(), "c");
  files.edit("shapes.slang", 9, "7");
  EXPECT_EQ(stale(), "");
  session.setSource("main.slang", "// A remark.\n\n" + files.textOf("main.slang"));
  EXPECT_EQ(stale(), "");
  EXPECT_EQ(shaders.at("b").compile()->code, before->code);

  files.edit("shared.h", 0, "7");
  EXPECT_EQ(stale(), "b");
  session.setSource("shapes.slang", files.textOf("shapes.slang") + "\nuniform float added;");
  EXPECT_EQ(stale(), "abc");
}

TEST_F(Reloading, AFileThatComesOrGoesCounts) {
  stale();
  session.dropSource("slopes.slang");
  EXPECT_EQ(stale(), "abc");
  EXPECT_THAT(log, HasSubstr("slopes"));
  EXPECT_EQ(stale(), "");

  files.edit("slopes.slang", 0, "2");
  EXPECT_EQ(stale(), "abc");
  EXPECT_EQ(log, "");
}

TEST_F(Reloading, DebugInformationMakesEveryLineCount) {
  const Shader shader = session.shader({.file = "main.slang", .entryPoints = {"a"}, .options = {"-g"}});
  ASSERT_TRUE(shader.compile());
  session.setSource("shapes.slang", "\n" + files.textOf("shapes.slang"));
  EXPECT_TRUE(shader.isStale());
}

TEST_F(Reloading, RandomEditsGiveWhatAFreshSessionDoes) {
  std::mt19937 random(24);
  int compared = 0;
  for (int step = 0; step < 120; ++step) {
    const std::string path = std::next(project.begin(), static_cast<int>(random() % project.size()))->first;
    const size_t place = random();
    if (step % 8 == 0) {
      files.edit(path, place, "mistake");
      stale();
    }
    files.edit(path, place, std::to_string(step) + ".25");

    // Some miss several edits.
    for (const auto& [name, shader] : shaders)
      if (random() % 4 != 0) {
        const Result result = shader.compile();
        ASSERT_TRUE(result) << result.log();
        ASSERT_TRUE(result.code() == files.compileAfresh(name).code()) << name << " at step " << step;
        ++compared;
      }
  }
  EXPECT_GT(compared, 200);
}

TEST_F(Reloading, EightThreadsCompileInOneSessionWhileItsFilesChange) {
  std::atomic<int> failures = 0;
  std::atomic<int> running = 8;
  std::vector<std::jthread> threads;
  for (int number = 0; number < 8; ++number)
    threads.emplace_back([&, number] {
      const std::string entry(1, "abc"[number % 3]);
      const Shader own = Project::shaderOf(session, entry);
      for (int round = 0; round < 12; ++round) {
        int asked = 0;
        own.compile([&] { return ++asked > round % 3; });
        failures += own.compile() && shaders.at(entry).compile() ? 0 : 1;
        shaders.at("a").isStale();
      }
      --running;
    });
  for (size_t step = 0; running > 0; ++step) {
    files.edit(step % 2 == 0 ? "shapes.slang" : "shared.h", step / 2, std::to_string(step % 1000));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  threads.clear();

  EXPECT_EQ(failures, 0);
  for (const auto& [name, shader] : shaders)
    EXPECT_TRUE(shader.compile().code() == files.compileAfresh(name).code()) << name;
}

TEST(Cancelling, ReturnsWhileTheWorkIsStuckAndLeavesTheShaderUsable) {
  std::promise<void> release;
  std::atomic<bool> isStuck = false;
  const Session session({}, [&, released = release.get_future().share()](const std::string&) {
    isStuck = true;
    released.wait();
    return kernelOf("1");
  });
  const Shader shader = session.shader({.file = "main.slang"});

  EXPECT_EQ(shader.compile([&] { return isStuck.load(); })->status, PATOIS_CANCELLED);
  EXPECT_TRUE(shader.isStale());
  release.set_value();
  EXPECT_TRUE(shader.compile());
}

} // namespace
} // namespace patois

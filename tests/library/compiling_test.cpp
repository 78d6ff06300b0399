#include "tests/library/sources.h"

#include <llvm/Support/Compiler.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace patois {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Library, GivesCodeForEachTarget) {
  const std::map<std::string, std::string> marks{{"spirv", "\x03\x02\x23\x07"}, {"spirv-asm", "OpEntryPoint"},
                                                 {"wgsl", "@compute"},          {"hlsl", "numthreads"},
                                                 {"glsl", "#version"},          {"metal", "kernel void"},
                                                 {"cuda", "__global__"},        {"slang-module", "patois module"}};
  for (const auto& [target, mark] : marks) {
    const Result result = compileText(kernelOf("2"), {.target = target});
    ASSERT_TRUE(result) << target << result.log();
    EXPECT_THAT(std::string(result.code()), HasSubstr(mark)) << target;
    EXPECT_EQ(reinterpret_cast<uintptr_t>(result->code) % sizeof(uint32_t), 0U);
  }
}

TEST(Library, TheTargetNoneListsEntryPoints) {
  const Result result =
      compileText(kernelOf("1", "a") + "[shader(\"fragment\")] float4 b() { return 0; }", {.target = "none"});
  ASSERT_EQ(result.entryPoints().size(), 2U);
  EXPECT_STREQ(result.entryPoints()[1].name, "b");
  EXPECT_EQ(result.entryPoints()[1].stage, PATOIS_STAGE_FRAGMENT);
}

TEST(Library, DiagnosticsAreDataAndNothingIsPrinted) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Result result = compileText("float f() { return 1; }\nfloat f() { return missing; }\n" + kernelOf("1"));
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  EXPECT_EQ(result->status, PATOIS_ERRORS);
  EXPECT_TRUE(result.code().empty());
  ASSERT_EQ(result.diagnostics().size(), 2U) << result.log();
  ASSERT_EQ(result.diagnostics()[0].note_count, 1U);
  EXPECT_EQ(result.diagnostics()[0].notes[0]->line, 1U);
  const patois_diagnostic& error = result.diagnostics()[1];
  EXPECT_STREQ(error.code, "E30015");
  EXPECT_THAT((std::vector{error.line, error.column, error.end_line, error.end_column}), ElementsAre(2, 20, 2, 27));
  EXPECT_THAT(std::string(result.log()), HasSubstr("main.slang:2:20: error E30015: "));
}

TEST(Library, AWrongRequestIsRefusedByName) {
  const std::pair<ShaderDesc, const char*> requests[] = {{{.target = "cobol"}, "'cobol'"},
                                                         {{.target = "llvm"}, "no code generator"},
                                                         {{.entryPoints = {"nobody"}}, "'nobody'"},
                                                         {{.modules = {"gone.slang"}}, "gone.slang"},
                                                         {{.constants = {"kNone=1"}}, "kNone"},
                                                         {{.conformances = {"A:IB"}}, "'A'"},
                                                         {{.options = {"-obfuscate"}}, "'-obfuscate'"},
                                                         {{.options = {"stray"}}, "'stray'"},
                                                         {{.options = {"-stage", "pixie"}}, "'pixie'"}};
  for (const auto& [desc, named] : requests) {
    const Result result = compileText(kernelOf("1"), desc);
    EXPECT_EQ(result->status, PATOIS_REFUSED) << named;
    EXPECT_THAT(std::string(result.log()), HasSubstr(named));
  }
  EXPECT_EQ(Session().shader({.file = "nowhere.slang"}).compile()->status, PATOIS_REFUSED);
  EXPECT_EQ(patois_session_create(PATOIS_API_VERSION + 1, nullptr), nullptr);
}

TEST(Library, ShadersOfOneFileDifferInArgumentsConstantsAndMacros) {
  const Session session({"-DBASE=1000", "-constant", "kScale=2"});
  session.setSource("main.slang", R"(extern static const int kScale;
    [shader("compute")] [numthreads(1, 1, 1)]
    void run<let N : int>(uniform RWStructuredBuffer<int> result) { result[0] = BASE + EXTRA + N * kScale; })");
  const auto codeOf = [&](const std::string& entry, const std::vector<std::string>& constants,
                          const std::string& extra) {
    const Result result =
        session.shader({"main.slang", "wgsl", {entry}, {}, constants, {}, {"-DEXTRA=" + extra}}).compile();
    return std::string(result.log()) + std::string(result.code());
  };

  EXPECT_THAT(codeOf("run<3>", {}, "0"), HasSubstr("1006"));
  EXPECT_THAT(codeOf("run<3>", {"kScale=7"}, "0"), HasSubstr("1021"));
  EXPECT_THAT(codeOf("run<4>", {}, "100"), HasSubstr("1108"));
  EXPECT_THAT(codeOf("run<3>", {}, "0"), HasSubstr("1006"));
}

TEST(Library, ConformancesChooseWhatAnInterfaceHolds) {
  const Result result = compileText(R"(interface IShape { float area(); }
    struct Disc : IShape { float r; float area() { return 3.25 * r; } }
    struct Box : IShape { float s; float area() { return 7.75 * s; } }
    StructuredBuffer<IShape> shapes;)" + kernelOf("shapes[0].area()"),
                                    {.target = "wgsl", .conformances = {"Box:IShape=5"}});
  ASSERT_TRUE(result) << result.log();
  EXPECT_THAT(std::string(result.code()), testing::AllOf(HasSubstr("7.75"), Not(HasSubstr("3.25"))));

  const patois_type& shape = *result.bindings().find("shapes")->type->element;
  ASSERT_EQ(shape.case_count, 1U);
  EXPECT_STREQ(shape.cases[0]->name, "Box");
  EXPECT_EQ(shape.cases[0]->value, 5);
}

TEST(Library, TheHostsFilesTakeThePlaceOfTheDisk) {
  const std::map<std::string, std::string> files{
      {"pack/main.slang",
       "\xEF\xBB\xBFimport helper;\r\n#include \"../common/é.h\"\r\n" + kernelOf("help() * FACTOR + more()")},
      {"pack/more.slang", "float more() { return 0.5; }"},
      {"common/é.h", "#define FACTOR 3\n"},
      {"lib/helper.slang", "float help() { return 4; }"}};
  std::map<std::string, int> reads;
  const Session session({"-I", "lib"}, [&](const std::string& path) {
    ++reads[path];
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });

  for (const char* target : {"wgsl", "hlsl"}) {
    const Result result =
        session.shader({.file = "./pack/main.slang", .target = target, .modules = {"pack/more.slang"}}).compile();
    ASSERT_TRUE(result) << result.log();
    EXPECT_THAT(std::string(result.code()), HasSubstr("12.5"));
    EXPECT_THAT(result.files(), ElementsAre("common/é.h", "lib/helper.slang", "pack/main.slang", "pack/more.slang"));
  }
  EXPECT_THAT(reads, testing::Each(testing::Pair(testing::_, 1)));
  EXPECT_EQ(session.shader({.file = "examples/fit.slang"}).compile()->status, PATOIS_REFUSED);
}

TEST(Library, ReadsTheDiskAgainOnlyWhenTold) {
  const std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) / ("patois é " + std::to_string(getpid()) + ".slang");
  std::ofstream(path) << kernelOf("1.25");
  const Session session;
  const Shader shader = session.shader({.file = path, .target = "wgsl"});
  EXPECT_THAT(std::string(shader.compile().code()), HasSubstr("1.25"));

  std::ofstream(path) << kernelOf("2.75");
  EXPECT_FALSE(shader.isStale());
  session.filesChanged({path});
  EXPECT_THAT(std::string(shader.compile().code()), HasSubstr("2.75"));

  std::filesystem::remove(path);
  session.anyFileChanged();
  EXPECT_EQ(shader.compile()->status, PATOIS_REFUSED);
}

TEST(Library, AResultOutlivesItsSessionAndJsonIsOnRequest) {
  EXPECT_STREQ(compileText(kernelOf("1"))->reflection_json, "");
  EXPECT_THAT(compileText(kernelOf("1"), {.wantsReflectionJson = true})->reflection_json, HasSubstr("threadGroupSize"));
}

TEST(Library, DeepNestingAndALackOfMemoryFailOnlyTheirCompile) {
  const Result deep = compileText(kernelOf(std::string(100'000, '(') + "1" + std::string(100'000, ')')));
  EXPECT_EQ(deep->status, PATOIS_ERRORS);

  const Session session({}, [](const std::string&) -> std::optional<std::string> { throw std::bad_alloc(); });
  EXPECT_EQ(session.shader({.file = "main.slang"}).compile()->status, PATOIS_FAILED);
}

TEST(Library, ACrashFailsOnlyItsCompile) {
  if (LLVM_THREAD_SANITIZER_BUILD)
    GTEST_SKIP() << "ThreadSanitizer does not see the handler's jump back";
  const Session crashing({}, [](const std::string&) -> std::optional<std::string> { std::abort(); });
  EXPECT_EQ(crashing.shader({.file = "main.slang"}).compile()->status, PATOIS_FAILED);
  EXPECT_TRUE(compileText(kernelOf("1")));
}

} // namespace
} // namespace patois

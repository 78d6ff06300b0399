// Holds the tables of capabilities against each other and the library, and their sets against the laws of sets.
#include "analysis/capabilities/library.h"
#include "analysis/language/capabilities.h"
#include "analysis/stdlib/library.h"

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <random>

namespace patois {
namespace {

bool areEqual(const CapabilitySet& a, const CapabilitySet& b) { return a.implies(b) && b.implies(a); }

void expectKnownNames(llvm::StringRef definition) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(definition, names, "+|");
  for (const llvm::StringRef name : names)
    EXPECT_TRUE(findCapability(name)) << name.str();
}

TEST(Capabilities, EachIsDefinedOnceByOthersAndHoldsSomewhere) {
  const std::vector<Capability> all = allCapabilities();
  ASSERT_LT(all.size(), Features().size());
  for (const Capability each : all) {
    EXPECT_EQ(findCapability(nameOf(each)), each) << nameOf(each).str();
    EXPECT_FALSE(setOf(each).isImpossible()) << nameOf(each).str();
  }

#define STAGE(stage, name)
#define UNIONS(names)
#define VERSIONS(base, names) expectKnownNames(base);
#define FEATURES(base, names) expectKnownNames(base);
#define COUNTERPARTS(definition, names) expectKnownNames(definition);
#define ALIASES(definition, names) expectKnownNames(definition);
#include "analysis/language/capabilities.def"
}

TEST(Capabilities, LaterVersionsImplyEarlierOnesInEachLanguage) {
  EXPECT_TRUE(evaluateCapabilities("sm_6_5").implies(evaluateCapabilities("sm_6_0")));
  EXPECT_FALSE(evaluateCapabilities("sm_6_0").implies(evaluateCapabilities("sm_6_5")));
  EXPECT_TRUE(evaluateCapabilities("spirv+sm_6_3").implies(evaluateCapabilities("raytracing")));
  EXPECT_TRUE(evaluateCapabilities("vertex+fragment").isImpossible());

  EXPECT_EQ(spirvVersionOf(*findCapability("sm_6_0")), 3U);
  EXPECT_EQ(spirvVersionOf(*findCapability("spvCooperativeVectorNV")), 6U);
  EXPECT_EQ(spirvVersionOf(*findCapability("hlsl_nvapi")), std::nullopt);
}

TEST(Capabilities, SetsKeepTheirLaws) {
  const std::vector<Capability> all = allCapabilities();
  std::mt19937 random(18);
  const auto pick = [&]() -> const CapabilitySet& { return setOf(all[random() % all.size()]); };

  for (int round = 0; round < 300; ++round) {
    const CapabilitySet &a = pick(), &b = pick(), &c = pick();
    EXPECT_TRUE(areEqual(a & b, b & a));
    EXPECT_TRUE(areEqual(a | b, b | a));
    EXPECT_TRUE(areEqual((a & b) & c, a & (b & c)));
    EXPECT_TRUE((a & b).implies(a));
    EXPECT_TRUE((a.without(b) & b).isImpossible());
    EXPECT_EQ(a.implies(b), areEqual(a & b, a));
  }
}

TEST(Capabilities, TheLibraryHasWhatItsTableNames) {
  llvm::StringSet<> declared;
  for (const llvm::StringRef key : stdlib::names())
    for (const auto& unit : stdlib::find(key))
      for (const syntax::Node& node : unit->tree(0).nodes)
        if (node.kind == syntax::Kind::Function || node.kind == syntax::Kind::Struct)
          declared.insert(node.name.text());

  for (const capabilities::LibraryRow& row : capabilities::libraryRows()) {
    expectKnownNames(row.definition);
    EXPECT_FALSE(evaluateCapabilities(row.definition).isImpossible()) << row.definition.str();
    for (const llvm::StringRef name : llvm::split(row.names, ' '))
      EXPECT_TRUE(declared.contains(name.substr(name.find('.') + 1))) << name.str();
  }
}

} // namespace
} // namespace patois

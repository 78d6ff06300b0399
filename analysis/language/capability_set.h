// Where code can run: for each language and stage, either not at all, or given some versions and extensions.
#pragma once

#include "analysis/language/stages.h"

#include <llvm/ADT/ArrayRef.h>

#include <bitset>
#include <vector>

namespace patois {

/// The languages that capabilities speak of, which are more than patois has targets.
enum class Language : uint8_t { Hlsl, Glsl, Spirv, Metal, Wgsl, Cuda, Cpp, Llvm, C, SlangVm };

constexpr llvm::StringLiteral languageNames[] = {"hlsl", "glsl", "spirv", "metal", "wgsl",
                                                 "cuda", "cpp",  "llvm",  "c",     "slangvm"};

constexpr llvm::StringRef nameOf(Language language) { return languageNames[static_cast<size_t>(language)]; }

/// Versions and extensions, by their `Capability`.
using Features = std::bitset<704>;

/// A bit for each `Stage` that source code can name.
using StageBits = uint32_t;

constexpr StageBits bitOf(Stage stage) { return StageBits{1} << static_cast<unsigned>(stage); }
constexpr StageBits everyStage = bitOf(Stage::Patch) - bitOf(Stage::Vertex);

class CapabilitySet {
public:
  struct Case {
    Language language;
    StageBits stages = everyStage;
    Features features;
  };

  /// Needs nothing, and so can run anywhere.
  CapabilitySet() = default;
  /// The cases of one language must have no stage in common.
  explicit CapabilitySet(std::vector<Case> cases);
  explicit CapabilitySet(Language language) : CapabilitySet({Case{language}}) {}
  explicit CapabilitySet(Stage stage);
  static CapabilitySet nowhere() { return CapabilitySet(std::vector<Case>()); }

  bool isFree() const { return free; }
  bool isImpossible() const { return !free && listed.empty(); }
  /// By language.
  llvm::ArrayRef<Case> cases() const;

  /// Those in which it can run in that language, or in any.
  StageBits stagesIn(Language language) const;
  StageBits stages() const;
  bool allows(Language language) const { return stagesIn(language) != 0; }
  /// Null when it cannot run there.
  const Features* featuresIn(Language language, Stage stage) const;

  /// Whether joining the other would change nothing.
  bool implies(const CapabilitySet& other) const;

  /// Where both can run, with what each needs.
  friend CapabilitySet operator&(const CapabilitySet& a, const CapabilitySet& b);
  /// Where either can run. Where both can, with what each needs.
  friend CapabilitySet operator|(const CapabilitySet& a, const CapabilitySet& b);
  /// The part of this one where the other cannot run.
  CapabilitySet without(const CapabilitySet& other) const;
  /// Joins the other in each language in which something would be left, and keeps the rest as it is.
  CapabilitySet refinedBy(const CapabilitySet& other) const;

private:
  bool free = true;
  std::vector<Case> listed;
};

} // namespace patois

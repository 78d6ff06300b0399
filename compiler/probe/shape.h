// What a function takes and gives, as a host sees it: scalars, and the memory that it reaches.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::probe {

/// One scalar of an argument or of an output.
struct Leaf {
  /// As a user writes it: `body.speed.x`, `result`.
  std::string name;
  /// From its port, with indices for components: `.speed[0]`.
  std::string path;
  Scalar scalar = Scalar::Float;
  bool isDifferentiable = false;
};

/// A parameter, a global or the result, as a run of leaves.
struct Port {
  enum Kind : uint8_t {
    Argument,
    /// A shader parameter that the function reaches.
    Global,
    /// A `static` or `groupshared` variable that the host sets before the call.
    Preset,
  };
  Kind kind = Argument;
  std::string name;
  std::string type;
  size_t first = 0;
  size_t count = 0;
  /// The shader parameter that holds its value for all threads. Empty when each thread's row does.
  std::string parameter;

  bool isDifferentiable = false;
  /// The function's parameter, or -1 for the result.
  int index = -1;
  ir::GlobalId global;
  /// For an interface, that of the implementation which is passed.
  ir::TypeId held;
};

/// A buffer, pointer, texture or sampler.
struct Memory {
  enum Kind : uint8_t { Buffer, Bytes, Texture, Sampler };
  Kind kind = Buffer;
  std::string name;
  /// From a shader parameter.
  std::string path;
  std::string type;
  bool isWritable = false;
  /// The scalars of one element.
  std::vector<Leaf> element;
};

enum class Action : uint8_t {
  /// The outputs at `point`.
  Evaluate,
  /// The same, and notes every value that has no derivative on purpose.
  Record,
  /// The same, with those values as they were last recorded.
  Replay,
  /// The tangents of the outputs, for the inputs' tangents in `other`.
  Forward,
  /// The gradients of the inputs, for the outputs' seeds in `other`.
  Backward,
};

using Triple = std::array<uint32_t, 3>;

/// The kernel's buffer has a row of doubles for each thread: the action, the point, `other`, and the answer.
struct Shape {
  std::vector<Leaf> inputs;
  std::vector<Leaf> outputs;
  /// The arguments come first.
  std::vector<Port> ports;
  std::vector<Port> results;
  std::vector<Memory> memories;

  /// The threads of one call.
  Triple threads{1, 1, 1};
  Triple groupSize{1, 1, 1};
  /// Its backward derivative is the user's, and so may read what the function itself has left in memory.
  bool runsBeforeBackward = false;

  size_t threadCount() const { return size_t{threads[0]} * threads[1] * threads[2]; }
  size_t width() const { return std::max(inputs.size(), outputs.size()); }
  static constexpr size_t pointAt = 1;
  size_t otherAt() const { return pointAt + width(); }
  size_t answerAt() const { return otherAt() + width(); }
  size_t rowLength() const { return answerAt() + width(); }
};

constexpr const char* rowsName = "__rows";
/// The doubles that `Record` notes, with those of a call's threads interleaved.
constexpr const char* recordName = "__record";

/// A place with two outcomes, false and true, of which a run notes how near it came to the other.
struct Site {
  enum Kind : uint8_t {
    /// A comparison, or the one inside `min`, `max` or `abs`. It guides the search for points.
    Test,
    /// The condition of a branch or of a `select`.
    Branch,
    /// True when a case of a `switch` is taken.
    Case,
    /// True when a custom derivative runs with a seed that is not zero.
    Rule,
  };
  Kind kind = Test;
  Place place;
  /// It is in the user's differentiable code or custom derivatives, so the report tells if it was not reached.
  bool isReported = false;
  /// By outcome: the optimised code can still come to it.
  std::array<bool, 2> isPossible{};
  /// Of a `Rule`: the custom derivative.
  TermId rule;
};

/// For each call and each site, two doubles: by outcome, 0 if it was not seen, else one over the least distance from
/// the other outcome.
constexpr const char* nearnessName = "__nearness";

/// What a kernel notes besides its answers.
struct Instruments {
  std::vector<Site> sites;
};

} // namespace patois::probe

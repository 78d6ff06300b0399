// What the rewriter knows of one value of the source. Addresses and resources stay symbolic, so that they cost nothing
// until they are used and never have to be passed or stored.
#pragma once

#include "compiler/targets/shader/emitter.h"

namespace patois::shader {

/// One resource. Where only the running shader knows which, `choice` numbers it among the candidates of its type.
struct Descriptor {
  const layout::Parameter* parameter = nullptr;
  /// Within its array, as a `uint`.
  ValueId index;
  ValueId choice;
  TypeId type;
};

enum class Root : uint8_t {
  /// Of what holds no data.
  Nothing,
  /// `base`, or `global`, and then `steps` through the types of values.
  Local,
  Global,
  /// `descriptor`, and then `steps` through the host's types.
  Block,
  /// `descriptor`, with `base` bytes from its start.
  Bytes,
  /// `base` is a device address, as a `uint2`.
  Physical,
  /// `offset` bytes into the words of a bit cast or of a union's payload.
  Words,
  /// `varying`, at the vertex or primitive `base` if it has several.
  Varying,
  /// `descriptor`, at the texel `base` and the sample `row`. A step is a channel.
  Texel,
};

struct Step {
  uint32_t field = 0;
  /// When set, the step is to this element.
  ValueId index;
};

struct Address {
  Root root = Root::Nothing;
  /// The source's type of what it points to.
  TypeId type;
  layout::Rules rules = layout::Rules::Scalar;
  /// Nothing changes what it points to.
  bool isConstant = false;
  ValueId base;
  ir::GlobalId global;
  Descriptor descriptor;
  llvm::SmallVector<Step, 2> steps;
  /// In a block or a varying, a row of a matrix that is stored by columns: the steps end at the matrix.
  ValueId row;
  /// For such a row: the matrix.
  TypeId matrix;
  uint64_t offset = 0;
  /// It is a `Conditional`'s array of one, which a block holds as its element.
  bool isBareElement = false;
  /// The block is the counter of the buffer that `descriptor` is.
  bool isCounter = false;
  /// It points into a position whose `y` is stored negated.
  bool isPosition = false;
  std::vector<ValueId>* words = nullptr;
  const layout::Varying* varying = nullptr;
  /// The resources within what it points to.
  Descriptor within;
};

struct Item {
  enum Kind : uint8_t {
    /// `value`, which is none for a type that holds nothing.
    Value,
    /// A struct or array with a part that is not a value.
    Parts,
    /// A union whose case `index` holds the one part.
    Wrapped,
    Pointer,
    /// What `address` points to, which is constant and not yet read.
    Contents,
    Text,
  };
  Kind kind = Value;
  ValueId value;
  uint32_t index = 0;
  Name text;
  /// Of a pointer or contents. Shared, and never changed.
  std::shared_ptr<const Address> address;
  std::vector<Item> parts;

  Item() = default;
  Item(ValueId value) : value(value) {} // NOLINT(google-explicit-constructor)
  Item(Kind kind, Address address) : kind(kind), address(std::make_shared<Address>(std::move(address))) {}
};

} // namespace patois::shader

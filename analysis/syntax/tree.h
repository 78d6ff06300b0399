// The compact, immutable syntax tree that everything past the parser reads.
//
// A node's children are slots whose order each kind lists below. An absent slot is a none id, and an absent list
// reads as empty. Types are expressions. One node may be the child of several (`int a, b;` shares its type).
#pragma once

#include "analysis/base/name.h"
#include "analysis/base/place.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace patois {
enum class Attr : uint8_t;
} // namespace patois

namespace patois::syntax {

enum class Kind : uint8_t {
  /// Text that did not parse, or a missing operand, in any position. It has been reported already.
  Error,
  List, // [item...]

  // Declarations. All have the slots of `DeclSlot`, and `name`.
  File,         // Body: List of declarations
  Module,       // `module a.b;`  name: "a.b", or the string's text with flag Quoted
  Implementing, // like Module
  Import,       // like Module; also `__import`; `__exported` is a modifier
  Include,      // `__include`, like Module
  Namespace,    // Body: List. `namespace a.b` and `a::b` nest.
  Using,        // `using [namespace] X;`  Type: X
  Struct,       // Bases; Body: List, absent in `struct S;`; Type: T of `struct S : I = T;`. An anonymous one is
  // named "$anonymous<node index>". `struct S {} s;` is a Struct and then a Variable whose type is a Name.
  Class,     // like Struct
  Interface, // like Struct
  Enum,      // Bases; Body: List of EnumCase; flag Scoped for `enum class`; an anonymous one is named like a Struct
  EnumCase,  // Body: the value
  Extension, // Type: what it extends; Bases; Body: List
  TypeAlias, // `typealias` and `typedef` (one node for each declarator). Type
  AssociatedType,  // Bases, Where
  Variable,        // Type (absent for `var x`, `let x`), with the declarator's `[N]` and `*` folded in as Index and
                   // PointerType nodes; Body: the initializer; Extra: a bit field's width; flags Let, Var
  Parameter,       // like Variable; may have no name
  Function,        // Type: the result (absent: void); Parameters; Body: LazyBody; Extra: the `throws` type. Operators
                   // are named by their symbol alone: "+", "()", "[]", "?:". `__prefix` and `__postfix` are modifiers.
  Constructor,     // like Function, named "$init"
  Subscript,       // named "$subscript". Parameters; Type; Body: List of Accessor, absent for `;`
  Property,        // Type; Body: List of Accessor
  Accessor,        // named "get", "set" or "ref". Parameters; Body: LazyBody
  BufferBlock,     // `cbuffer N {..}`, `tbuffer`, GLSL `uniform N {..} v[2];`, `buffer`, `in`, `out`. The keyword is a
                   // Modifier. Body: List; Extra: the instance's Variable, whose base type is Name N
  AttributeSyntax, // `attribute_syntax [N(a : int)] : X;`  Parameters
  GlobalTypeParameter,  // `type_param T : I;`  Bases
  GlobalValueParameter, // `__generic_value_param N : int;`  Type, Body
  RequireCapability,    // `__require_capability a + b;`  Body: List of expressions
  Constraint,           // `__constraint A : I;` or `__constraint A == B;` in an interface. Where: the clause
  FunctionExtension, // `__func_extension fwd_diff(f)(params) {..}`: like Function; Bases: [the derivative expression]
  /// Accepted and without meaning: `;`, `syntax`, `precision`, `layout(..) in;`. Modifiers only.
  EmptyDeclaration,

  // Parts of declarations.
  Modifier,       // name: the keyword (`static`, `inout`, `__target_intrinsic`, `layout`...). [argument...]. In
                  // `layout(a = 1, b)` each argument is an Assign or a Name.
  Attribute,      // name: with `::` written as `_` (`vk_binding`). [the name as an expression, argument...]
  Semantic,       // `: SV_Target`, `: register(t0, space1)`, `: packoffset(c0)`, `: read(a, b)`. name. [argument...]
  TypeParameter,  // name. [bound, default]; flag Pack for `each T`. `__generic<..>` gives the same nodes.
  ValueParameter, // name. [type, default]; flag Pack
  WhereConforms,  // [subject, bound...]; flag Optional
  WhereEquals,    // [left, right]; flag Optional. Also `countof(P) == N`.
  WhereConverts,  // `To(From)`: [to, from]; flag Implicit
  WherePredicate, // `nonempty(P)`, `__hasDiffTypeInfo(T)`: name. [operand]; flag Optional
  /// A function's braces, parsed on demand. `value` is the number to give `Unit::body`.
  LazyBody,

  // Statements.
  Block,        // [statement...]
  Declarations, // [declaration...]: one statement's local declarations. Local functions' bodies are plain Blocks.
  ExpressionStatement, // [expression]
  Empty,
  If,             // [condition, then, else]; for `if (let x = e)` the condition is a Variable
  For,            // [init statement, condition, step, body]
  While,          // [condition, body]
  DoWhile,        // [condition, body]
  CompileTimeFor, // `$for (i in Range(a, b))`: name. [begin (may be absent), end, body]
  Switch,         // [selector, Block]; Case and Default are statements of the block
  Case,           // [value]
  Default,
  Break, // name: the label
  Continue,
  Return, // [value]
  Discard,
  Defer,                      // [statement]
  Throw,                      // [value]
  DoCatch,                    // [statement, Catch...]
  Catch,                      // [Parameter (may be absent), statement]
  Labeled,                    // name. [statement]
  Attributed,                 // [List of Attribute, statement]
  TargetSwitch,               // `__target_switch`; `__stage_switch` with flag Stage. [TargetCase...]
  TargetCase,                 // name, none for `default`. [statement...], empty when it shares the next case's
  IntrinsicAsm,               // [string, argument...]
  RequireCapabilityStatement, // `__requireCapability(a, b);` [name...]

  // Expressions and types.
  Name,          // name; flag Global for `::x`. Also `this`, `This`, `none`, `nullptr`, `__return_val`.
  IntLiteral,    // value; name: the suffix in lower case; flag NonDecimal. A character literal too.
  FloatLiteral,  // value: a double's bits; name: the suffix in lower case
  BoolLiteral,   // value
  StringLiteral, // name: the text, unescaped, neighbours joined
  Member,        // name (none when half typed). [base]; flags Static for `::`, Arrow for `->`
  Call,          // [callee, argument...]. Also sizeof(), alignof(), countof(), __getAddress(), __first() and the like.
  Index,         // [base, index...]; no index for `T[]`
  Generic,       // `f<..>`: [base, argument...]
  Unary,         // op. [operand]
  Binary,        // op. [left, right]; also the comma, and `IA & IB`
  Assign,        // op: None, or the operator of `+=`. [left, right]
  Conditional,   // [condition, then, else]
  Cast,          // [type, operand]
  Paren,         // [expression]; `(a, b)` holds a comma, whose meaning depends on the language version; `()` is empty
  InitList,      // [element...]
  Is,            // [operand, type]
  As,            // [operand, type]
  Lambda,        // [List of Parameter, result type, Block or expression]
  Try,           // [operand]
  New,           // [Call or type]
  NoDiff,        // `no_diff e`: [operand]. Before a declaration it is a Modifier.
  ForwardDiff,   // either spelling. [function]
  BackwardDiff,  // either spelling. [function]
  Expand,        // [pattern]
  Each,          // [pack]
  PointerType,   // [pointee]
  ModifiedType,  // `unorm float`, `const T`, `row_major M`, `dyn I`, `some I` in a type's place: name. [type]
  FunctionType,  // `functype(A, B) -> R`: [result, Parameter...]
  SpirvAsm,      // [the Slang expression of each `$x`, `&x` and `$$T`...]; name: the block's text
};

enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Comma,
  Plus,
  Negate,
  Not,
  BitNot,
  Dereference,
  AddressOf,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
};

/// `+`, `<<`, `++`...
llvm::StringRef spelling(Operator op);

enum DeclSlot : uint8_t {
  /// List of Modifier, Attribute and Semantic, wherever in the declaration they are written.
  Modifiers,
  /// List of TypeParameter and ValueParameter.
  Generics,
  /// List of the Where kinds.
  Where,
  Type,
  /// List of Parameter; `(void)` is empty.
  Parameters,
  /// List of the types after the colon.
  Bases,
  Body,
  Extra,
};

enum Flag : uint16_t {
  Let = 1 << 0,
  Var = 1 << 1,
  Pack = 1 << 2,
  Optional = 1 << 3,
  Implicit = 1 << 4,
  Quoted = 1 << 5,
  Scoped = 1 << 6,
  Global = 1 << 7,
  Static = 1 << 8,
  Arrow = 1 << 9,
  NonDecimal = 1 << 10,
  Stage = 1 << 11,
  /// The parser chose between two readings here: Cast or Paren, Generic or Binary `<`.
  Guessed = 1 << 12,
};

/// A half-open range of tokens, counted from the tree's first. Tree 0 does not count the insides of bodies. What a
/// repair supplied has an empty span.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Node {
  Kind kind = Kind::Error;
  Operator op = Operator::None;
  uint16_t flags = 0;
  uint32_t firstChild = 0;
  uint32_t childCount = 0;
  Span span;
  /// The token that stands for the node: its name, its operator, its keyword, or a call's opening parenthesis.
  Span focus;
  Name name;
  uint64_t value = 0;

  /// Of a Modifier, an Attribute or a Semantic.
  Attr attribute() const { return static_cast<Attr>(value); }
  bool has(Flag flag) const { return (flags & flag) != 0; }
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<NodeId> childSlots;
  NodeId root;

  const Node& operator[](NodeId id) const { return nodes[id.index]; }
  /// Empty for a none id.
  llvm::ArrayRef<NodeId> children(NodeId id) const {
    if (!id)
      return {};
    const Node& node = nodes[id.index];
    return llvm::ArrayRef(childSlots).slice(node.firstChild, node.childCount);
  }
  /// None past the last slot.
  NodeId child(NodeId id, unsigned slot) const {
    const auto slots = children(id);
    return slot < slots.size() ? slots[slot] : NodeId();
  }
  /// The items of the List in a slot.
  llvm::ArrayRef<NodeId> list(NodeId id, unsigned slot) const { return children(child(id, slot)); }
};

} // namespace patois::syntax

// Which implicit conversion leads from one type to another, and at what cost.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

namespace cost {
constexpr uint32_t lossy = 900;
constexpr uint32_t impossible = UINT32_MAX;
} // namespace cost

struct Candidate;

struct Conversion {
  enum class Kind : uint8_t {
    None,
    Identity,
    Retype,
    Numeric,
    Zero,
    List,
    Upcast,
    Interface,
    Optional,
    Dereference,
    Constructor,
    Target,
    Function,
    Lambda
  };
  Kind kind = Kind::None;
  uint32_t cost = cost::impossible;
  explicit operator bool() const { return kind != Kind::None; }
};

Conversion classify(Context& cx, ExprId value, TermId to);
Conversion classifyTypes(Context& cx, TermId from, TermId to, ExprId value = {});
/// Of an implicit conversion between numbers.
void warnOfLoss(Context& cx, ExprId value, TermId to);
ExprId convert(Context& cx, ExprId value, TermId to);
ExprId apply(Context& cx, Conversion conversion, ExprId value, TermId to);
ExprId numericCast(Context& cx, ExprId value, TermId to);
ExprId upcast(Context& cx, ExprId value, TermId to);
ExprId openValue(Context& cx, ExprId value);
TermId eraseOpened(Context& cx, TermId type);

} // namespace patois::sema

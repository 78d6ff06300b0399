// Lowers one typed body to generic IR.
//
// Generic IR differs from concrete IR as follows. Every type is Void, a Term, or a Pointer to one of those. A Call has
// a `term` for its callee, or else takes a function value as its first operand. A Constant and a Loop's bound may be a
// `term`, and a GlobalAddress always is; with an immediate it is that of the flag which says that a `static` local has
// its initial value. A Switch's labels are operands after its selector. A Region with a `term` is
// an `expand`: it runs for each element of that pack, and its result is the pack of its exits' values. Construct and
// Convert take all that the typed body's Aggregate and Convert do. A Return without a value, in a function that has a
// result, is a path on which the user returned nothing.
#pragma once

#include "analysis/ir/ir.h"
#include "analysis/sema/program.h"

namespace patois::lower {

/// The body must have no errors. A function that throws gets two more `out` parameters: whether it threw, and what.
ir::Function lowerBody(sema::Program& program, const sema::Body& body, ir::TypeTable& types);

/// The function's name, attributes and parameters, without a body. `typeOf` gives the IR's type for a term.
/// Packs are one parameter each.
ir::Function declare(sema::Program& program, TermId callee, const Signature& signature,
                     llvm::function_ref<ir::TypeId(TermId)> typeOf);

/// The declaration under any `fwd_diff` and `bwd_diff`.
TermId primalOf(const sema::Program& program, TermId callee);

/// Such a function gives an address in place of a value.
inline bool isRefAccessor(const Decl& decl) { return decl.kind == DeclKind::Accessor && decl.name == "ref"; }

/// How the IR passes a parameter of that callee.
ir::Passing passingOf(sema::Program& program, TermId callee, const Signature& signature, size_t index);

} // namespace patois::lower

#include "analysis/sema/services/queries.h"

#include "analysis/sema/store/resolve.h"

namespace patois::sema {

bool isUnsized(Context& cx, TermId type) {
  for (unsigned depth = 0; depth < maxTermDepth && !isUnsizedArray(cx, type); ++depth) {
    if (builtinOf(cx, type) == Builtin::Array) {
      type = cx[type].args[0];
      continue;
    }
    if (!isKind(cx, type, DeclKind::Struct) || cx[cx[type].decl].module == libraryModule)
      return false;

    const auto fields = fieldDecls(cx, cx[type].decl);
    if (fields.empty())
      return false;
    type = typeOf(cx, fields.back());
  }
  return isUnsizedArray(cx, type);
}

bool holdsHandle(Context& cx, TermId type) {
  return holdsType(cx, type, [&](TermId part) {
    return isResource(cx, part) || llvm::is_contained({"ConstantBuffer", "TextureBuffer"}, libraryNameOf(cx, part));
  });
}

} // namespace patois::sema

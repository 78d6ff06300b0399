#include "compiler/targets/flat/layouts.h"

#include "analysis/ir/resources.h"
#include "compiler/layout/parameters.h"

namespace patois::flat {

using ir::DataLayout;
using ir::ResourceKind;
using layout::Rules;

layout::Layout& Layouts::within(const ir::Type& holder) {
  const auto is = [&](ResourceKind kind) { return holder.kind == ir::TypeKind::Resource && holder.resource == kind; };
  if (is(ResourceKind::Texture) || is(ResourceKind::TexelBuffer))
    return following(Rules::C);
  if (is(ResourceKind::ByteAddressBuffer))
    return following(layout::ProgramLayout{.bufferLayout = bufferLayout}.rulesFor(holder));

  const DataLayout argument = ir::traitsOf(holder).layout;
  const bool namesRules = argument != DataLayout::Default && argument != DataLayout::DefaultPushConstant;
  if (!namesRules && bufferLayout == BufferLayout::Default)
    return following(Rules::C);
  return following(layout::ProgramLayout{.bufferLayout = bufferLayout}.rulesFor(holder));
}

} // namespace patois::flat

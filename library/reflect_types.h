// Describes types for the C interface. The IR has their layout, and the checker's terms what it has forgotten: enums.
#pragma once

#include "analysis/sema/program.h"
#include "compiler/layout/parameters.h"
#include "library/result.h"

namespace patois::library {

/// A type where it stands.
struct TypeView {
  ir::TypeId type;
  /// May be none.
  TermId term;
  layout::Rules rules = layout::Rules::Scalar;
  /// Null within ordinary data.
  const layout::Parameter* parameter = nullptr;
  std::string path;
};

using AttributeList = const patois_attribute* const*;
void listAttributes(Arena& arena, llvm::ArrayRef<ir::UserAttribute> attributes, AttributeList& first, size_t& count);

class TypeReflector {
public:
  /// Is called with each parameter that has a place of its own, and gives its binding.
  using Bind = std::function<const patois_binding*(const TypeView&, const patois_type&)>;

  TypeReflector(Arena& arena, sema::Program& program, const ir::TypeTable& types, const layout::ProgramLayout& layout,
                Bind bind)
      : arena(arena), program(program), types(types), layout(layout), bind(std::move(bind)) {}

  const patois_type* describe(const TypeView& view);
  /// That of the parameter, or of the elements of an array of them. Null if it has none, or is yet to be described.
  const patois_binding* bindingOf(const layout::Parameter* parameter) const;

  /// The entry point whose generic arguments the next parameters may mention.
  TermId instance;

private:
  layout::Layout& engine(layout::Rules rules);
  TermId argumentOf(TermId term) const;
  TermId declaredTypeAt(Place place);
  TypeView elementOf(const TypeView& whole, layout::Rules rules) const;

  void addFields(const TypeView& view, patois_type& out);
  void addEnumCases(TermId term, patois_type& out);
  void addConformances(const ir::Type& type, patois_type& out);
  void addResource(const TypeView& view, patois_type& out);
  void addParts(const TypeView& view, patois_type& out);

  Arena& arena;
  sema::Program& program;
  const ir::TypeTable& types;
  const layout::ProgramLayout& layout;
  Bind bind;
  std::map<layout::Rules, layout::Layout> engines;
  std::map<std::tuple<ir::TypeId, TermId, layout::Rules>, const patois_type*> plain;
  std::map<const layout::Parameter*, const patois_binding*> bindings;
};

} // namespace patois::library

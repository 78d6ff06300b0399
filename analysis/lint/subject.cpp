#include "analysis/lint/subject.h"

namespace patois::lint {

bool Subject::isFromMacro(Place place) const {
  const syntax::Unit& unit = program.unit(place.unit);
  return !unit.expansionNotes(place.tree, unit.tree(place.tree)[place.node].focus).empty();
}

} // namespace patois::lint

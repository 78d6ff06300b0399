// Where something stands in the syntax, in a form that survives edits elsewhere in its file.
#pragma once

#include "analysis/base/id.h"
#include "analysis/base/source.h"

namespace patois {

using UnitId = Id<struct UnitTag>;
using NodeId = Id<struct NodeTag>;

struct Place {
  UnitId unit;
  /// 0 is the unit's declarations; any other number is one of its bodies.
  uint32_t tree = 0;
  NodeId node;

  explicit operator bool() const { return static_cast<bool>(node); }
  friend bool operator==(const Place&, const Place&) = default;
};

class PlaceResolver {
public:
  virtual ~PlaceResolver() = default;
  /// The token that stands for the place (a name, an operator), where the user sees it: inside a macro's text, its use.
  virtual FileRange rangeOf(Place place) const = 0;
  virtual bool isInLibrary(Place place) const = 0;
};

} // namespace patois

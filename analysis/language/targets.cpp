#include "analysis/language/targets.h"

namespace patois {

Diagnostic notSupportedIn(Target target, Place place, const llvm::Twine& what) {
  constexpr Message<std::string, std::string, std::string> notSupported{92001, "{0} is not supported {1} {2}"};

  const std::string preposition = target == Target::Cpu ? "on" : "in";
  return {.code = notSupported.code,
          .place = place,
          .message = fillMessage(notSupported.format, {what.str(), preposition, infoOf(target).title.str()})};
}

} // namespace patois

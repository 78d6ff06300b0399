#include "analysis/capabilities/library.h"

#include "analysis/language/capabilities.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <mutex>

namespace patois::capabilities {
namespace {

constexpr LibraryRow rows[] = {
#define NEEDS(definition, names) {definition, names},
#include "analysis/capabilities/library.def"
#undef NEEDS
};

const CapabilitySet* find(llvm::StringRef key) {
  static const llvm::StringMap<size_t> rowsByName = [] {
    llvm::StringMap<size_t> index;
    for (size_t row = 0; row < std::size(rows); ++row)
      for (const llvm::StringRef name : llvm::split(rows[row].names, ' '))
        index[name] = row;
    return index;
  }();
  static std::once_flag evaluated[std::size(rows)];
  static CapabilitySet sets[std::size(rows)];

  const auto found = rowsByName.find(key);
  if (found == rowsByName.end())
    return nullptr;

  const size_t row = found->second;
  std::call_once(evaluated[row], [&] { sets[row] = evaluateCapabilities(rows[row].definition); });
  return &sets[row];
}

} // namespace

llvm::ArrayRef<LibraryRow> libraryRows() { return rows; }

const CapabilitySet* libraryNeeds(const sema::Program& program, DeclId decl) {
  const Decl& own = program[decl];
  if (!own.parent || program[own.parent].kind == DeclKind::Namespace)
    return find(own.name.text());

  const std::string member = "." + own.name.str();
  const CapabilitySet* ofType = find(program[own.parent].name.str() + member);
  return ofType ? ofType : find(member);
}

} // namespace patois::capabilities

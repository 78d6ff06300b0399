// A driver or compiler that is loaded when it is first needed, so that machines without it can run all the rest.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/DynamicLibrary.h>

namespace patois::devices {

class Library {
public:
  /// The first of the names that the system can load.
  explicit Library(llvm::ArrayRef<const char*> names) {
    for (const char* name : names)
      if (!library.isValid())
        library = llvm::sys::DynamicLibrary::getPermanentLibrary(name);
  }

  /// Calls a C function that returns a status. The arguments must have exactly its parameters' types.
  template <typename Result = int, typename... Arguments>
  Result call(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(library.getAddressOfSymbol(name))(arguments...);
  }
  /// Null when the library or the function is missing.
  template <typename Function>
  Function find(const char* name) {
    return library.isValid() ? reinterpret_cast<Function>(library.getAddressOfSymbol(name)) : nullptr;
  }
  bool has(const char* name) { return library.isValid() && library.getAddressOfSymbol(name) != nullptr; }

private:
  llvm::sys::DynamicLibrary library;
};

} // namespace patois::devices

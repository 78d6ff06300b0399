# The libraries that every layer may use. A layer finds what only it needs in its own CMakeLists.txt.
file(GLOB llvm_prefixes /usr/lib/llvm-19 /usr/lib/llvm-2*)
find_package(LLVM CONFIG REQUIRED HINTS ${llvm_prefixes})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "patois needs LLVM 19 or later, found ${LLVM_PACKAGE_VERSION}. Set LLVM_DIR.")
endif()
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# A toolchain for WebAssembly: Clang, with the headers, libraries and linker of conda-forge's Emscripten.
# CMake has no name for it. Its C library is musl, so this one is near enough.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)
set(root $ENV{PATOIS_CACHE}/web/conda)
file(GLOB emscripten ${root}/lib/emscripten-*)
set(CMAKE_SYSROOT ${emscripten}/cache/sysroot)

set(CMAKE_C_COMPILER /usr/bin/clang-19)
set(CMAKE_CXX_COMPILER /usr/bin/clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-unknown-emscripten)
set(CMAKE_CXX_COMPILER_TARGET wasm32-unknown-emscripten)
set(CMAKE_ASM_COMPILER_TARGET wasm32-unknown-emscripten)
set(CMAKE_C_FLAGS_INIT "-mbulk-memory -mnontrapping-fptoint -fvisibility=hidden -iwithsysroot/include/compat")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fwasm-exceptions")

set(CMAKE_CXX_LINK_EXECUTABLE "${emscripten}/em++ -fwasm-exceptions <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${root}/bin/node)

list(APPEND CMAKE_FIND_ROOT_PATH $ENV{PATOIS_CACHE}/web/prefix $ENV{PATOIS_CACHE}/web/llvm)
include(${CMAKE_CURRENT_LIST_DIR}/only_ports.cmake)

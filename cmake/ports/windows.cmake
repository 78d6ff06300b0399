# A toolchain for Windows: Clang, with the headers and libraries of Debian's MinGW.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(triple x86_64-w64-mingw32)
set(gcc /usr/lib/gcc/${triple}/12-posix)

set(CMAKE_C_COMPILER /usr/bin/clang-19)
set(CMAKE_CXX_COMPILER /usr/bin/clang++-19)
set(CMAKE_RC_COMPILER llvm-windres-19)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_ASM_COMPILER_TARGET ${triple})

# Windows 10.
set(CMAKE_C_FLAGS_INIT "-D_WIN32_WINNT=0x0A00")
# MinGW's C++ library was compiled with emulated thread-local variables, and `std::call_once` shares two with it.
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -femulated-tls -nostdinc++")
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${gcc}/include/c++ ${gcc}/include/c++/${triple} ${gcc}/include/c++/backward)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static -pthread -L${gcc}")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")

# Debian's packages with the licences of what this links besides.
set(PATOIS_RUNTIME_PACKAGES gcc-mingw-w64-base mingw-w64-common)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
list(APPEND CMAKE_FIND_ROOT_PATH $ENV{PATOIS_CACHE}/windows/prefix $ENV{PATOIS_CACHE}/windows/llvm /usr/${triple})
include(${CMAKE_CURRENT_LIST_DIR}/only_ports.cmake)

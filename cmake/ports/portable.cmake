# A toolchain for any Linux with glibc 2.28: Clang, with conda-forge's system root and static C++ library.
set(root $ENV{PATOIS_CACHE}/portable/conda)
file(GLOB gcc ${root}/lib/gcc/x86_64-conda-linux-gnu/*)
set(CMAKE_SYSROOT ${root}/x86_64-conda-linux-gnu/sysroot)

set(CMAKE_C_COMPILER /usr/bin/clang-19)
set(CMAKE_CXX_COMPILER /usr/bin/clang++-19)
set(CMAKE_C_FLAGS_INIT "--gcc-install-dir=${gcc}")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -nostdinc++")
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${gcc}/include/c++ ${gcc}/include/c++/x86_64-conda-linux-gnu
                                           ${gcc}/include/c++/backward)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++ -static-libgcc")
# An exception leaves a library only by the unwinder of the program that catches it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++")

set(PATOIS_OLDEST_GLIBC 2.28)
# Debian's packages with the licences of what this links besides.
set(PATOIS_RUNTIME_PACKAGES gcc-12-base libzstd-dev zlib1g-dev)
set(ZLIB_USE_STATIC_LIBS ON)
list(APPEND CMAKE_FIND_ROOT_PATH $ENV{PATOIS_CACHE}/portable/prefix ${root})
include(${CMAKE_CURRENT_LIST_DIR}/only_ports.cmake)

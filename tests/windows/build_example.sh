#!/usr/bin/env bash
# Builds the C example against the zip with MinGW's own compiler, once through CMake and once through pkg-config.
# usage: build_example.sh ZIP FOLDER
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unzip -q "$1" -d "$scratch"
prefix=$scratch/$(basename "$1" .zip)
example=$prefix/share/patois/examples/library

cmake -S "$example" -B "$scratch/build" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
  -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON >/dev/null
cmake --build "$scratch/build" >/dev/null
cp "$scratch/build/describe.exe" "$2/describe-cmake.exe"

read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs patois)
x86_64-w64-mingw32-gcc-posix "$example/describe.c" "${flags[@]}" -o "$2/describe-pkg-config.exe"

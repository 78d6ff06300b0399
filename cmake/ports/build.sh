#!/usr/bin/env bash
# Builds the libraries that patois links, for another system, into $PATOIS_CACHE/SYSTEM. What is there already is kept.
# usage: build.sh portable | web | windows [jit]
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
system=$1
into=$PATOIS_CACHE/$system
sources=$PATOIS_CACHE/sources
mkdir -p "$into/prefix" "$sources"
# Every checkout shares the build folders, so those must not point into one.
cp -r "$here"/*.cmake "$here"/*-project "$into"

say() { printf 'dev: %s\n' "$*" >&2; }

# once NAME COMMAND...: runs the command, unless it has succeeded with these words and this toolchain.
once() {
  local name=$1 mark
  shift
  mark=$(echo "$*" | cat - "$here/$system.cmake" | cksum)
  [[ -f $into/$name.done && $(<"$into/$name.done") == "$mark" ]] && return
  say "building $name for $system; its log is $into/$name.log"
  "$@" >"$into/$name.log" 2>&1
  echo "$mark" >"$into/$name.done"
}

# unpack NAME FILE SHA256: a source from the pool of the Debian mirror that this machine uses.
unpack() {
  local folder=$sources/$1 mirror
  [[ -f $folder/.$3 ]] && return
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User="$(id -un)" download-file "${mirror}pool/main/$2" "$folder.tar" "SHA256:$3"
  rm -rf "$folder"
  mkdir "$folder"
  tar -xf "$folder.tar" -C "$folder" --strip-components=1 --exclude='*/llvm/test' --exclude='*/clang*' --exclude='*/lldb'
  rm "$folder.tar"
  touch "$folder/.$3"
}

configure() {
  rm -f "$into/$1/CMakeCache.txt"
  cmake -S "$2" -B "$into/$1" -G Ninja --toolchain "$into/$system.cmake" -DCMAKE_BUILD_TYPE=Release "${@:3}"
}

# port NAME SOURCE OPTION...: a static library, installed into the prefix.
port() {
  local level=-O2 is_relocatable=ON
  # A browser has to fetch the code, and only the parser's speed is felt.
  [[ $system != web ]] || is_relocatable=OFF
  [[ $system != web || $1 == tree-sitter ]] || level=-Oz
  configure "$@" -DCMAKE_INSTALL_PREFIX="$into/prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=$is_relocatable \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="$level -DNDEBUG -ffunction-sections -fdata-sections"
  cmake --build "$into/$1" --parallel "$(nproc)" --target install
}

# SLEEF generates its sources with programs that must run on this machine.
sleef() {
  local options=(-DSLEEF_BUILD_{TESTS,GNUABI_LIBS}=OFF -DSLEEF_ENABLE_TLFLOAT=OFF -DSLEEF_DISABLE_{SSL,MPFR,OPENMP,FMA4}=ON)
  cmake --fresh -S "$sources/sleef" -B "$into/sleef-tools" -G Ninja "${options[@]}" -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_CXX_COMPILER=clang++-19
  cmake --build "$into/sleef-tools" --target mkrename mkdisp mkalias addSuffix
  port sleef "$sources/sleef" "${options[@]}" -DNATIVE_BUILD_DIR="$into/sleef-tools"
}

# patois uses LLVM's build folder as it is, so that it can hold only Support, or the code generator too.
# It is built at -O1, which shortens the longest step.
llvm() {
  configure llvm "$sources/llvm/llvm" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" -DCMAKE_CXX_VISIBILITY_PRESET=hidden \
    -DCMAKE_PROJECT_LLVM_INCLUDE="$into/llvm_headers.cmake" -DLLVM_HOST_TRIPLE=x86_64-w64-windows-gnu \
    -DLLVM_TARGETS_TO_BUILD=X86 -DLLVM_NATIVE_TOOL_DIR=/usr/lib/llvm-19/bin -DLLVM_TABLEGEN=/usr/lib/llvm-19/bin/llvm-tblgen \
    -DLLVM_INCLUDE_{TOOLS,UTILS,TESTS,EXAMPLES,BENCHMARKS,DOCS,RUNTIMES}=OFF -DLLVM_APPEND_VC_REV=OFF \
    -DLLVM_ENABLE_{WARNINGS,ZLIB,ZSTD,LIBXML2,BINDINGS}=OFF -DLLVM_WINDOWS_PREFER_FORWARD_SLASH=OFF
  cmake --build "$into/llvm" --parallel "$(nproc)" --target "$@"
}

# Without threads, `llvm::thread` does its work at once.
llvm_for_web() {
  configure llvm "$sources/llvm/llvm" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DLLVM_HOST_TRIPLE=wasm32-unknown-emscripten \
    -DLLVM_TARGETS_TO_BUILD= -DLLVM_NATIVE_TOOL_DIR=/usr/lib/llvm-19/bin -DLLVM_TABLEGEN=/usr/lib/llvm-19/bin/llvm-tblgen \
    -DLLVM_INCLUDE_{TOOLS,UTILS,TESTS,EXAMPLES,BENCHMARKS,DOCS,RUNTIMES}=OFF -DLLVM_APPEND_VC_REV=OFF \
    -DLLVM_ENABLE_{WARNINGS,ZLIB,ZSTD,LIBXML2,LIBEDIT,LIBPFM,BINDINGS,THREADS,PIC,BACKTRACES,CRASH_OVERRIDES}=OFF \
    -DHAVE_{POSIX_SPAWN,SIGALTSTACK}=OFF -DLLVM_ENABLE_RTTI=ON -DCMAKE_SKIP_RPATH=ON
  cmake --build "$into/llvm" --parallel "$(nproc)" --target LLVMSupport LLVMFileCheck
}

conda_root() {
  rm -rf "$into/conda"
  micromamba create -qy -p "$into/conda" --override-channels -c conda-forge "$@"
}

# Debian's copies of the libraries that are only headers serve every system.
mkdir -p "$into/prefix/include" "$into/prefix/share/cmake"
for name in CLI nlohmann spirv stb tiny_obj_loader.h vulkan vk_video; do
  ln -sfn "/usr/include/$name" "$into/prefix/include/$name"
done
for name in CLI11 nlohmann_json; do
  cp -r "/usr/share/cmake/$name" "$into/prefix/share/cmake/"
done

if [[ $system == portable ]]; then
  once conda conda_root sysroot_linux-64=2.28 {libgcc,libstdcxx}-devel_linux-64=14 llvmdev=19 zlib zstd-static
else
  unpack llvm l/llvm-toolchain-19/llvm-toolchain-19_19.1.7.orig.tar.xz \
    ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce
fi

if [[ $system == windows ]]; then
  once llvm-support llvm LLVMSupport LLVMFileCheck LLVMTargetParser
  [[ ${2:-} != jit ]] || once llvm-jit llvm LLVMPasses LLVMX86CodeGen LLVMOrcJIT
fi

if [[ $system == web ]]; then
  once conda conda_root emscripten=4.0.9
  once llvm-support llvm_for_web
  once headers port headers "$into/headers-project" -DHEADERS="$(cat "$here"/headers-project/* | cksum)"
else
  unpack libuv libu/libuv1/libuv1_1.44.2.orig.tar.gz d79b4b06ef04be85fb890bf39d55942cc64c2e15fd14eaa32dae5dce94485484
  once libuv port libuv "$sources/libuv" -DBUILD_TESTING=OFF

  unpack sleef s/sleef/sleef_3.9.0.orig.tar.gz b2a1acd3f1860299848b4e24238a4609fbb85761a1a85bac5573347b90d0440b
  once sleef sleef
fi

unpack tree-sitter t/tree-sitter/tree-sitter_0.20.7.orig.tar.xz e8c0573be475dce5b024d83628a3eb47376923da701376e55a11804cc5d25487
once tree-sitter port tree-sitter "$into/tree-sitter-project" -DSOURCE="$sources/tree-sitter"

unpack spirv-cross s/spirv-cross/spirv-cross_2021.01.15+1.3.239.0.orig.tar.gz \
  be1267736db2960a44a89875f680e015062e6f172ff6996633a882b93a088cf3
once spirv-cross port spirv-cross "$sources/spirv-cross" -DSPIRV_CROSS_{CLI,ENABLE_{TESTS,HLSL,CPP,REFLECT,C_API,UTIL}}=OFF

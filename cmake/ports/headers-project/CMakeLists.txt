# The libraries' headers, precompiled for each of the web build's two levels of optimisation. They are made outside the
# checkout, so that the compiler's cache serves every clone.
cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES C CXX)
find_package(LLVM CONFIG REQUIRED)

set(source ${PROJECT_SOURCE_DIR}/headers.hpp)
set(folders ${LLVM_INCLUDE_DIRS} ${CMAKE_INSTALL_PREFIX}/include)
list(TRANSFORM folders PREPEND -isystem)
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
foreach(level O2 Os)
  add_custom_target(${level} ALL VERBATIM
                    COMMAND ${CMAKE_CXX_COMPILER} --target=${CMAKE_CXX_COMPILER_TARGET} --sysroot=${CMAKE_SYSROOT} ${flags}
                            ${folders} -std=c++20 -${level} -DNDEBUG -fpch-instantiate-templates -Xclang -fno-pch-timestamp
                            ${source} -o ${level}.pch)
  install(FILES ${PROJECT_BINARY_DIR}/${level}.pch TYPE LIB)
endforeach()

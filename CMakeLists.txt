cmake_minimum_required(VERSION 3.25)
project(patois VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Clang's code for executables can go into the shared library as it is, and is a little faster.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(PATOIS_JIT "Run kernels on the CPU through LLVM's code generator; without it, the interpreter runs them" ON)

include(CTest)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(layer grammar analysis compiler runtime server)
  add_subdirectory(${layer})
endforeach()
include(cmake/Install.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

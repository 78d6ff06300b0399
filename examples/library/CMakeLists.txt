# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where patois is installed> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(patois-examples LANGUAGES C CXX)
find_package(patois 0.1 REQUIRED)

add_executable(describe describe.c)
target_link_libraries(describe PRIVATE patois::patois)

find_package(Vulkan)
if(Vulkan_FOUND)
  add_executable(reload reload.cpp renderer.cpp)
  target_compile_features(reload PRIVATE cxx_std_20)
  target_link_libraries(reload PRIVATE patois::patois Vulkan::Vulkan)
endif()

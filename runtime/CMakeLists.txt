find_path(STB_HEADERS stb/stb_image.h REQUIRED)
patois_library(patois_data FOLDERS data LINKS patois_flat nlohmann_json::nlohmann_json)
target_include_directories(patois_data SYSTEM PRIVATE ${STB_HEADERS})
find_path(OBJ_HEADERS tiny_obj_loader.h REQUIRED)
target_include_directories(patois_data SYSTEM PRIVATE ${OBJ_HEADERS})

patois_library(patois_interpreter FOLDERS interpreter LINKS patois_data)

find_path(VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
patois_library(patois_devices FOLDERS devices LINKS patois_interpreter patois_cpu patois_cuda patois_spirv patois_wgsl patois_transforms)
if(PATOIS_JIT)
  llvm_map_components_to_libnames(jit orcjit)
  find_library(SLEEF_LIBRARY sleef REQUIRED)
  target_link_libraries(patois_devices PUBLIC ${jit} ${SLEEF_LIBRARY})
  # Its pool uses `std::call_once`: see analysis/CMakeLists.txt.
  set_source_files_properties(devices/cpu.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${WIN32}>>:-fPIC>)
  # Nothing links it. It keeps the stand-ins of the other kind of build compiling.
  patois_library(patois_without_jit FOLDERS without_jit ${PROJECT_SOURCE_DIR}/compiler/targets/without_jit)
else()
  set_source_files_properties(devices/cpu.cpp devices/cpu_jit.cpp PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(patois_devices PRIVATE without_jit/cpu.cpp)
endif()
target_include_directories(patois_devices SYSTEM PRIVATE ${VULKAN_HEADERS} ${SPIRV_HEADERS})
set_source_files_properties(devices/kernel_cache.cpp PROPERTIES COMPILE_DEFINITIONS PATOIS_VERSION="${PROJECT_VERSION}")

patois_library(patois_binaries FOLDERS binaries LINKS patois_driver patois_devices)
patois_library(patois_tasks FOLDERS tasks LINKS patois_driver patois_devices)
patois_library(patois_calls FOLDERS calls LINKS patois_devices patois_pipeline patois_probe)
if(PATOIS_JIT)
  patois_library(patois_functions FOLDERS functions LINKS patois_tasks patois_mapping patois_probe)
endif()
patois_library(patois_debug FOLDERS debug LINKS patois_devices patois_pipeline)

# Its interface is C++, which the compilers for Windows do not share.
if(WIN32)
  return()
endif()
# The installed library. It exports its header's names alone, so its LLVM cannot meet that of a program.
add_library(patois-tasks SHARED $<TARGET_OBJECTS:patois_tasks>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/tasks/exports.map)
target_link_libraries(patois-tasks PRIVATE patois_driver patois_devices)
target_link_options(patois-tasks PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:--no-undefined)
set_target_properties(patois-tasks PROPERTIES SOVERSION 0 LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# libpatois. It exports the names of its C header alone, and has the CPU target that needs no code generator.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${PROJECT_SOURCE_DIR}/compiler/targets/without_jit/*.cpp)
add_library(libpatois SHARED ${sources})
target_link_libraries(libpatois PRIVATE patois_binaries)
target_include_directories(libpatois PUBLIC include)
set_source_files_properties(interface.cpp PROPERTIES COMPILE_DEFINITIONS PATOIS_VERSION="${PROJECT_VERSION}")
patois_strict(libpatois)
set_target_properties(libpatois PROPERTIES OUTPUT_NAME patois PREFIX lib SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(WIN32)
  target_compile_definitions(libpatois PRIVATE "PATOIS_API=__declspec(dllexport)")
  # Both MinGW's linker and Microsoft's take this one.
  set_target_properties(libpatois PROPERTIES IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # It stays loaded, since its handlers of signals do.
  target_link_options(libpatois PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic $<$<CONFIG:Release>:LINKER:--no-undefined>
                                        LINKER:-z,nodelete)
  set_target_properties(libpatois PROPERTIES LINK_DEPENDS ${exports})
endif()

# For projects whose shaders patois compiles: find_package(patois), then
#   patois_add_shaders(NAME SOURCES file... [TARGET spirv] [OUTPUT_DIRECTORY folder] [REFLECTION] [OPTIONS option...])
find_program(PATOIS_EXECUTABLE patois HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin)
# For rules that were written for `slangc`.
find_program(PATOIS_SLANGC slangc PATHS ${CMAKE_CURRENT_LIST_DIR}/../../../libexec/patois NO_DEFAULT_PATH)

# For programs that compile shaders themselves: target_link_libraries(NAME PRIVATE patois::patois)
if(NOT TARGET patois::patois)
  get_filename_component(patois_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
  add_library(patois::patois SHARED IMPORTED)
  set_target_properties(patois::patois PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${patois_prefix}/include")
  if(WIN32)
    set_target_properties(patois::patois PROPERTIES IMPORTED_LOCATION "${patois_prefix}/bin/libpatois.dll"
                                                    IMPORTED_IMPLIB "${patois_prefix}/lib/patois.lib")
  else()
    set_target_properties(patois::patois PROPERTIES IMPORTED_LOCATION "${patois_prefix}/lib/libpatois.so.1"
                                                    IMPORTED_SONAME libpatois.so.1)
  endif()
endif()

function(patois_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REFLECTION" "TARGET;OUTPUT_DIRECTORY" "SOURCES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "patois_add_shaders takes a name, SOURCES, TARGET, OUTPUT_DIRECTORY, REFLECTION and OPTIONS")
  endif()
  # A package for another system has none that runs here.
  if(NOT PATOIS_EXECUTABLE)
    message(FATAL_ERROR "patois_add_shaders needs a patois for this machine: put one on PATH, or set PATOIS_EXECUTABLE")
  endif()
  if(NOT arg_TARGET)
    set(arg_TARGET spirv)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  file(MAKE_DIRECTORY "${arg_OUTPUT_DIRECTORY}")
  string(REPLACE spirv spv ending ${arg_TARGET})
  string(REPLACE cuda cu ending ${ending})

  set(all "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY stem)
    set(output "${arg_OUTPUT_DIRECTORY}/${stem}.${ending}")
    if(output IN_LIST all)
      message(FATAL_ERROR "two shaders of ${name} would both be written to ${output}")
    endif()
    set(reflection "")
    if(arg_REFLECTION)
      set(reflection "${arg_OUTPUT_DIRECTORY}/${stem}.json")
    endif()
    list(TRANSFORM reflection PREPEND "--reflection-json=" OUTPUT_VARIABLE reflect)
    add_custom_command(
      OUTPUT "${output}" ${reflection}
      COMMAND "${PATOIS_EXECUTABLE}" compile "${source}" -target ${arg_TARGET} -o "${output}" -depfile "${output}.d"
              ${reflect} ${arg_OPTIONS}
      DEPENDS "${source}" "${PATOIS_EXECUTABLE}"
      DEPFILE "${output}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling ${stem}.${ending}"
      VERBATIM)
    list(APPEND all "${output}")
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${all})
endfunction()

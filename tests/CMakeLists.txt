find_package(GTest REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
# These test the WebAssembly build.
list(FILTER suites EXCLUDE REGEX "/tests/(web|playground)/CMakeLists.txt$")
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

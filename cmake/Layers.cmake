# How the project's own targets are declared.
add_library(patois_common INTERFACE)
target_include_directories(patois_common INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(patois_common SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(MSVC)
  target_compile_options(patois_common INTERFACE /W3 /utf-8 /bigobj /permissive- /Zc:preprocessor)
else()
  target_compile_options(patois_common INTERFACE -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
                                                 -fdata-sections)
  target_link_options(patois_common INTERFACE LINKER:--gc-sections)
endif()
if(WIN32)
  target_compile_definitions(patois_common INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
elseif(NOT EMSCRIPTEN)
  target_link_options(patois_common INTERFACE LINKER:--as-needed)
endif()
# g++ 12 gives this wrongly, inside LLVM's containers.
target_compile_options(patois_common INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(patois_common INTERFACE LLVMSupport Threads::Threads)

# patois_strict(TARGET): its warnings are errors.
function(patois_strict target)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:$<IF:$<BOOL:${MSVC}>,/WX,-Werror>>)
endfunction()

# patois_library(NAME FOLDERS folder... [LINKS target...]): a static library of every .cpp file below the folders.
function(patois_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINKS")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC patois_common ${arg_LINKS})
  patois_strict(${name})
endfunction()

# patois_test(NAME FOLDERS folder... [LINKS target...]): a GoogleTest executable of every .cpp file in the folders.
function(patois_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINKS")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE patois_common ${arg_LINKS} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# patois_tool_test(NAME FOLDER program argument...): a test that an outside program runs, in that folder of the source.
# $PATOIS is the built executable.
function(patois_tool_test name folder)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/with_tool.sh ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "PATOIS=${PROJECT_BINARY_DIR}/bin/patois;PATOIS_KERNEL_CACHE=off;PATOIS_VALIDATE_IR=1")
endfunction()

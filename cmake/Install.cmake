# What is installed, and the archives of it. Everything finds the rest by relative paths.
include(GNUInstallDirs)

# The component `programs` is what the VS Code extension carries.
install(TARGETS patois patois-worker COMPONENT programs)
if(SLEEF_LIBRARY MATCHES "[.]so$")
  set_target_properties(patois-worker PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/patois")
  set_target_properties(patois-tasks PROPERTIES INSTALL_RPATH "$ORIGIN/patois")
  file(REAL_PATH ${SLEEF_LIBRARY} sleef)
  string(REGEX MATCH "libsleef[.]so[.][0-9]+" sleef_name ${sleef})
  install(FILES ${sleef} DESTINATION lib/patois RENAME ${sleef_name} COMPONENT programs)
endif()
foreach(package libcli11-dev libsleef-dev libstb-dev libtree-sitter-dev libuv1-dev llvm-${LLVM_VERSION_MAJOR}-dev
                nlohmann-json3-dev spirv-headers libspirv-cross-c-shared-dev libtinyobjloader-dev ${PATOIS_RUNTIME_PACKAGES})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package}
          COMPONENT programs OPTIONAL)
endforeach()

# Under the name `slangc` the executable takes that compiler's command line. The link has a folder of its own, so that it
# hides no other `slangc` until a build is pointed to it.
if(WIN32)
  # A zip holds no links.
  install(PROGRAMS $<TARGET_FILE:patois> DESTINATION libexec/patois RENAME slangc.exe)
  install(TARGETS tree-sitter-slang RUNTIME DESTINATION lib/patois)
else()
  set(slangc ${PROJECT_BINARY_DIR}/libexec/patois/slangc)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/patois)
  file(CREATE_LINK ../../bin/patois ${slangc} SYMBOLIC)
  install(FILES ${slangc} DESTINATION libexec/patois)
  install(TARGETS tree-sitter-slang DESTINATION lib/patois)
  install(TARGETS patois-tasks DESTINATION lib)
  install(FILES runtime/tasks/tasks.h DESTINATION include/patois)
endif()

install(DIRECTORY editors/neovim DESTINATION share/patois PATTERN queries EXCLUDE)
install(DIRECTORY grammar/queries/ DESTINATION share/patois/neovim/queries/patois)
install(DIRECTORY editors/emacs/ DESTINATION share/emacs/site-lisp FILES_MATCHING PATTERN *.el)
install(FILES cmake/patois-config.cmake DESTINATION share/cmake/patois)
install(DIRECTORY examples DESTINATION share/patois PATTERN splats.png EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)

# patois_writes(FILE argument...): installs what the executable prints, as that file below share.
function(patois_writes file)
  set(written ${PROJECT_BINARY_DIR}/share/${file})
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${written} COMMAND patois ${ARGN} > ${written} DEPENDS patois)
  target_sources(installed PRIVATE ${written})
  install(FILES ${written} DESTINATION share/${folder})
endfunction()

# Builds all that is installed, and no test.
add_custom_target(installed ALL)
add_dependencies(installed patois patois-worker tree-sitter-slang)
patois_writes(bash-completion/completions/patois completions bash)
patois_writes(patois/completions.ps1 completions powershell)
if(NOT WIN32)
  add_dependencies(installed patois-tasks)
  patois_writes(man/man1/patois.1 manual)
  patois_writes(zsh/site-functions/_patois completions zsh)
  patois_writes(fish/vendor_completions.d/patois.fish completions fish)
endif()

# What the packers of the wheel and of the VS Code extension must know about this build.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(wheel_system win_amd64)
  set(vscode_system win32-x64)
else()
  set(CPACK_GENERATOR TGZ DEB)
  if(PATOIS_OLDEST_GLIBC)
    string(REPLACE . _ wheel_system manylinux_${PATOIS_OLDEST_GLIBC}_${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${PATOIS_OLDEST_GLIBC})")
  else()
    set(wheel_system linux_${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  endif()
  string(REPLACE x86_64 x64 vscode_system linux-${CMAKE_SYSTEM_PROCESSOR})
  string(REPLACE aarch64 arm64 vscode_system ${vscode_system})
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/packages.json
     CONTENT [[{"version": "@PROJECT_VERSION@", "wheel": "@wheel_system@", "vscode": "@vscode_system@"}]])

string(TOLOWER "patois-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "language server, linter and compiler for the Slang shading language")
set(CPACK_PACKAGE_DESCRIPTION "Checks Slang shaders, reports what their derivatives store, and runs\nand compiles them. Includes plug-ins for Neovim and Emacs.")
set(CPACK_PACKAGE_CONTACT "The patois project")
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
include(CPack)

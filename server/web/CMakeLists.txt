# One module plays both executables. `web/host` takes the place of Emscripten's JavaScript, so the output is bare.
target_sources(patois PRIVATE worker.cpp)
target_link_libraries(patois PRIVATE patois_commands)
set_target_properties(patois PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The stack comes first, so that one which overflows traps.
target_link_options(patois PRIVATE -O2 --oformat=bare -Wno-experimental -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=96MB -sSTACK_SIZE=64MB
                                   LINKER:--stack-first -sEXPORTED_FUNCTIONS=_main,_malloc,_free,_fflush
                                   LINKER:--compress-relocations LINKER:--strip-all)

# The component `programs` is what the VS Code extension carries, and the npm package has all.
set(lib ${PROJECT_BINARY_DIR}/lib)
install(FILES ${lib}/patois.wasm ${lib}/patois-thread.js ${lib}/patois-thread.cjs DESTINATION lib COMPONENT programs)
install(FILES ${lib}/index.cjs ${lib}/browser.mjs DESTINATION lib)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/patois DESTINATION bin)

set(licences share/doc/patois/third-party)
foreach(package libcli11-dev libstb-dev libtree-sitter-dev llvm-19-dev nlohmann-json3-dev spirv-headers
                libspirv-cross-c-shared-dev libtinyobjloader-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licences} RENAME ${package} COMPONENT programs OPTIONAL)
endforeach()
install(FILES ${emscripten}/LICENSE DESTINATION ${licences} RENAME emscripten COMPONENT programs)
install(FILES ${emscripten}/system/lib/libc/musl/COPYRIGHT DESTINATION ${licences} RENAME musl COMPONENT programs)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/packages.json CONTENT [[{"version": "@PROJECT_VERSION@", "vscode": "universal"}]])

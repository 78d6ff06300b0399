patois_test(library_test FOLDERS . LINKS libpatois)

# tests/install builds and runs these from a package. Here they are only compiled and linted.
set(examples ${PROJECT_SOURCE_DIR}/examples/library)
add_library(library_examples OBJECT ${examples}/describe.c ${examples}/reload.cpp ${examples}/renderer.cpp
                                    ${PROJECT_SOURCE_DIR}/tests/bench/library/host.cpp)
target_link_libraries(library_examples PRIVATE libpatois)

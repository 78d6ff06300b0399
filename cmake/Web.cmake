# How the WebAssembly build compiles: for size, since a browser has to fetch it, but for speed where users wait.
set(hot patois_base patois_syntax patois_sema patois_ir patois_lower patois_flow patois_interpreter)
list(JOIN hot "$<SEMICOLON>" hot)
set(level $<IF:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${hot}>,O2,Os>)
set(cold patois patois_server patois_commands patois_tasks patois_debug)
list(JOIN cold "$<SEMICOLON>" cold)
set(headers $ENV{PATOIS_CACHE}/web/prefix/lib/${level}.pch)
target_compile_options(patois_common INTERFACE -${level} $<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${cold}>:-Oz>
                                               "SHELL:-include-pch ${headers}")
set(CMAKE_SKIP_RPATH ON)

patois_library(patois_layout FOLDERS layout LINKS patois_ir)
patois_library(patois_transforms FOLDERS transforms LINKS patois_ir)
patois_library(patois_autodiff FOLDERS autodiff LINKS patois_transforms patois_layout)
patois_library(patois_specialize FOLDERS specialize LINKS patois_flow patois_lower patois_autodiff)
patois_library(patois_pipeline FOLDERS pipeline LINKS patois_specialize)
patois_library(patois_report FOLDERS report LINKS patois_specialize)
patois_library(patois_probe FOLDERS probe LINKS patois_specialize)

patois_library(patois_flat FOLDERS targets/flat LINKS patois_layout patois_transforms)
patois_library(patois_cuda FOLDERS targets/cuda LINKS patois_flat)
llvm_map_components_to_libnames(code_generator passes nativecodegen)
patois_library(patois_cpu FOLDERS targets/cpu LINKS patois_flat ${code_generator})

patois_library(patois_shader FOLDERS targets/shader LINKS patois_layout patois_transforms)
patois_library(patois_text FOLDERS targets/text LINKS patois_shader)
patois_library(patois_wgsl FOLDERS targets/wgsl LINKS patois_text)
patois_library(patois_hlsl FOLDERS targets/hlsl LINKS patois_text)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_path(SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json REQUIRED)
set(spirv_grammar ${PROJECT_SOURCE_DIR}/tools/spirv_grammar.py)
add_custom_command(OUTPUT spirv_grammar.cpp DEPENDS ${spirv_grammar}
                   COMMAND Python3::Interpreter ${spirv_grammar} ${SPIRV_HEADERS}/spirv/unified1 spirv_grammar.cpp)
patois_library(patois_spirv FOLDERS targets/spirv LINKS patois_shader)
target_sources(patois_spirv PRIVATE spirv_grammar.cpp)
target_include_directories(patois_spirv SYSTEM PRIVATE ${SPIRV_HEADERS})

patois_library(patois_driver FOLDERS driver LINKS patois_pipeline patois_cpu patois_cuda patois_spirv patois_wgsl patois_hlsl)

patois_library(patois_base FOLDERS base)
patois_library(patois_syntax FOLDERS preprocess syntax LINKS patois_base patois_grammar)
patois_library(patois_ir FOLDERS ir LINKS patois_base)

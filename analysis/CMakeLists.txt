patois_library(patois_base FOLDERS base)
patois_library(patois_ir FOLDERS ir LINKS patois_base)

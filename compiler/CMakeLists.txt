patois_library(patois_layout FOLDERS layout LINKS patois_ir)

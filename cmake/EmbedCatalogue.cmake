# A script: writes to OUTPUT the C++ that holds each page of the catalogue in PAGES.
set(text "#include \"analysis/catalogue/catalogue.h\"\nstatic constexpr llvm::StringLiteral embedded[] = {\n")
foreach(path ${PAGES})
  file(READ ${path} page)
  string(APPEND text "R\"page(${page})page\",\n")
endforeach()
string(APPEND text "};\nllvm::ArrayRef<llvm::StringLiteral> patois::catalogue::pages() { return embedded; }\n")
file(WRITE ${OUTPUT} "${text}")

// The Slang grammar, for `ts_parser_set_language`.
#pragma once

typedef struct TSLanguage TSLanguage;

#ifdef __cplusplus
extern "C" {
#endif

const TSLanguage* tree_sitter_slang(void);

#ifdef __cplusplus
}
#endif

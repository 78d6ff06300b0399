// Gives the grammar to the `tree-sitter` package, which accepts an external value with this tag.
#include "tree_sitter/tree-sitter-slang.h"

#include <node_api.h>

static const napi_type_tag language_tag = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

NAPI_MODULE_INIT() {
  napi_value language;
  if (napi_create_external(env, (void*)tree_sitter_slang(), NULL, NULL, &language) != napi_ok ||
      napi_type_tag_object(env, language, &language_tag) != napi_ok ||
      napi_set_named_property(env, exports, "language", language) != napi_ok)
    return NULL;
  return exports;
}

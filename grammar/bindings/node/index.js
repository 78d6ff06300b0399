module.exports = {
  name: "slang",
  language: require("../../build/Release/tree_sitter_slang_binding.node").language,
  nodeTypeInfo: require("../../src/node-types.json"),
};

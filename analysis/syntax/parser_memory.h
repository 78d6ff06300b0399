// tree-sitter makes and frees a small node for every token, and takes a fifth longer when `malloc` serves them.
#pragma once

namespace patois::syntax {

/// Gives tree-sitter, for the whole process, a list of free blocks of each small size in each thread. Call it before
/// anything else of tree-sitter.
void poolParserMemory();

} // namespace patois::syntax

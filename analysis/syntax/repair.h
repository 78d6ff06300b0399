// Turns damaged input into input that parses, by the smallest change to one statement at a time.
#pragma once

#include "analysis/syntax/parser.h"
#include "analysis/syntax/problem.h"

namespace patois::syntax {

/// Edits the pieces, whose braces must balance, until the parser takes them. A wrong guess of the scanner is corrected
/// silently; anything else is reported, once for a statement. False when nothing could be saved.
bool parseWithRepairs(Parser& parser, Pieces& pieces, bool isBody, Problems& problems);

} // namespace patois::syntax

// Tells when two paths lead to one file.
#pragma once

#include "analysis/base/source.h"

namespace patois {

/// Through any links. The disk is asked only about files with equal text and different paths.
bool areOneFile(const SourceFile& a, const SourceFile& b);

} // namespace patois

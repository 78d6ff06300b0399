// The flow checks, one function for each file.
#pragma once

#include "analysis/flow/graph.h"
#include "analysis/flow/report.h"

namespace patois::flow {

void checkDerivatives(const Subject& subject, const Graph& graph, Differentiability level, Diagnostics& diagnostics);
void checkLoopBounds(const Subject& subject, const Graph& graph, Diagnostics& diagnostics);
void checkInitialization(sema::Program& program, const sema::Body& body, Diagnostics& diagnostics);

} // namespace patois::flow

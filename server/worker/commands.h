// The worker's commands, one for each `Command`.
#pragma once

#include "server/worker/invocation.h"

namespace patois::worker {

void listDevices(Invocation& invocation);
void run(Invocation& invocation);
void draw(Invocation& invocation);
void runJobFile(Invocation& invocation);
void test(Invocation& invocation);
void compile(Invocation& invocation);
void check(Invocation& invocation);
void checkpoints(Invocation& invocation);
void call(Invocation& invocation);
void gradcheck(Invocation& invocation);

} // namespace patois::worker

// What the WebAssembly and its host call of each other, besides the C library's system calls. The other side is
// `web/host/instance.ts`.
#pragma once

#include <cstddef>
#include <cstdint>

#define PATOIS_IMPORT(name) extern "C" __attribute__((import_module("patois"), import_name(#name)))
#define PATOIS_EXPORT(name) extern "C" __attribute__((export_name(#name)))

/// `worker` is any number but 0, by which the host then reports on it.
PATOIS_IMPORT(startWorker) void hostStartWorker(void* worker, const char* request, size_t size, uint32_t seconds);
PATOIS_IMPORT(sendToWorker) void hostSendToWorker(void* worker, const char* line, size_t size);
PATOIS_IMPORT(endWorker) void hostEndWorker(void* worker);

/// Runs the workers that were started, one after another, until none is left.
PATOIS_IMPORT(runWorkers) void hostRunWorkers();

/// Goes back to the host's own loop without unwinding, so that what is on the stack lives on.
PATOIS_IMPORT(serve) [[noreturn]] void hostServe();

/// For a worker: its next line of input, from `malloc`. Null if none has come and it is not to wait.
PATOIS_IMPORT(nextLine) char* hostNextLine(bool waits);

// What the host knows of a kernel that a device has loaded: enough to bind its inputs and to read what it says.
#pragma once

#include "analysis/ir/builder.h"
#include "compiler/targets/flat/kernel.h"
#include "compiler/targets/flat/layouts.h"
#include "runtime/data/descriptors.h"

#include <memory>

namespace patois::data {

struct Kernel : flat::Interface {
  /// Its globals are the parameters.
  const ir::Module* module = nullptr;
  /// Of what a buffer holds when nothing names other rules.
  std::unique_ptr<layout::Layout> layout;
  /// Of each kind of memory, where resources are addresses. Without them, `layout` is that of all.
  std::unique_ptr<flat::Layouts> layouts;
  /// Only of a shader, in place of `parameterOffsets`.
  std::unique_ptr<Descriptors> descriptors;
  /// Kernels are numbered in the order that their device loaded them.
  size_t index = 0;
  /// Under which its machine code is cached, if it is.
  std::string codeKey;
  /// For each thread, where a driver reports them.
  std::optional<int> registers;
  std::optional<int> localBytes;
};

/// The buffers through which a shader reaches its faults and its log.
constexpr const char* faultsName = "$faults";
constexpr const char* logName = "$log";

/// Gives the entry point that is being built a further parameter: the thread's `SV_DispatchThreadID`.
inline ir::ValueId addThreadIdParameter(ir::Builder& out) {
  const Name semantic("SV_DISPATCHTHREADID");
  ir::Parameter parameter{.type = out.types.vector(Scalar::UInt32, 3), .semantic = semantic, .place = out.place};
  parameter.attributes.all.push_back({.kind = Attr::Semantic, .words = {semantic}});
  out.function.parameters.push_back(parameter);
  return out.addParameter(out.function.body, parameter.type);
}

} // namespace patois::data

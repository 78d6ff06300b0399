// What the library's tests share.
#pragma once

#include <gmock/gmock.h>
#include <patois/patois.hpp>

namespace patois {

inline Result compileText(const std::string& text, ShaderDesc desc = {}) {
  const Session session;
  desc.file = "main.slang";
  session.setSource(desc.file, text);
  return session.shader(desc).compile();
}

/// Writes the value to its one buffer.
inline std::string kernelOf(const std::string& value, const std::string& name = "run") {
  return "[shader(\"compute\")] [numthreads(4, 2, 1)] void " + name +
         "(uniform RWStructuredBuffer<float> result) { result[0] = " + value + "; }\n";
}

} // namespace patois

// The kinds of generated code that can be shown. The playground uses it too.

export const targets = [
  { label: "CUDA", target: "cuda", extension: "cu", language: "cuda-cpp" },
  { label: "HLSL", target: "hlsl", extension: "hlsl", language: "hlsl" },
  { label: "WGSL", target: "wgsl", extension: "wgsl" },
  { label: "GLSL", target: "glsl", extension: "glsl" },
  { label: "Metal", target: "metal", extension: "metal" },
  { label: "SPIR-V", target: "spirv-asm", extension: "spvasm" },
  { label: "PTX", target: "ptx", extension: "ptx", description: "needs NVRTC" },
  { label: "LLVM IR", target: "llvm", extension: "ll", description: "what the CPU runs" },
  { label: "patois IR", target: "ir", extension: "ir", description: "after differentiation, before any target" },
];

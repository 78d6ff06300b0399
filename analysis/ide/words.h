// The words of the language that no declaration introduces.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::ide {

// clang-format off
constexpr llvm::StringLiteral statementKeywords[] = {
    "as", "break", "bwd_diff", "case", "catch", "continue", "default", "defer", "discard", "do", "each", "else",
    "expand", "false", "for", "fwd_diff", "if", "is", "none", "nullptr", "return", "sizeof", "switch", "this", "throw",
    "true", "try", "while"};
constexpr llvm::StringLiteral declarationKeywords[] = {
    "__include", "__init", "__subscript", "associatedtype", "cbuffer", "class", "enum", "export", "extension", "extern",
    "func", "groupshared", "implementing", "import", "in", "inout", "interface", "internal", "module", "namespace",
    "nointerpolation", "operator", "out", "override", "private", "property", "public", "throws", "uniform", "where"};
/// Those that stand both in and outside functions.
constexpr llvm::StringLiteral commonKeywords[] = {
    "This", "const", "let", "no_diff", "static", "struct", "typealias", "typedef", "using", "var"};
constexpr llvm::StringLiteral directiveNames[] = {
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "language", "line", "pragma",
    "undef", "warning"};
constexpr llvm::StringLiteral systemSemantics[] = {
    "SV_Barycentrics", "SV_ClipDistance", "SV_Coverage", "SV_CullDistance", "SV_CullPrimitive", "SV_Depth",
    "SV_DepthGreaterEqual", "SV_DepthLessEqual", "SV_DispatchThreadID", "SV_DomainLocation", "SV_DrawIndex",
    "SV_GSInstanceID", "SV_GroupID", "SV_GroupIndex", "SV_GroupThreadID", "SV_InnerCoverage", "SV_InsideTessFactor",
    "SV_InstanceID", "SV_IsFrontFace", "SV_OutputControlPointID", "SV_PointCoord", "SV_PointSize", "SV_Position",
    "SV_PrimitiveID", "SV_RenderTargetArrayIndex", "SV_SampleIndex", "SV_ShadingRate", "SV_StartInstanceLocation",
    "SV_StartVertexLocation", "SV_StencilRef", "SV_Target", "SV_TessFactor", "SV_VertexID", "SV_ViewID",
    "SV_ViewportArrayIndex", "SV_VulkanInstanceID", "SV_VulkanVertexID"};
// clang-format on

} // namespace patois::ide

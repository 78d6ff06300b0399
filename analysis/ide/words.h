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
// clang-format on

} // namespace patois::ide

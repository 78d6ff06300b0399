#include "analysis/syntax/parser.h"

#include "analysis/syntax/parser_memory.h"

#include <llvm/ADT/StringMap.h>
#include <tree_sitter/api.h>

#include <algorithm>

extern "C" const TSLanguage* tree_sitter_slang();

namespace patois::syntax {
namespace {

using preprocess::TokenKind;

constexpr char flipMark = '\x01';

struct Vocabulary {
  std::vector<Rule> rules;
  std::vector<Field> fields;

  Vocabulary() {
#define RULE_ENTRY(name) {#name, Rule::name},
#define FIELD_ENTRY(name) {#name, Field::name},
    const llvm::StringMap<Rule> ruleNames{PATOIS_RULES(RULE_ENTRY)};
    const llvm::StringMap<Field> fieldNames{PATOIS_FIELDS(FIELD_ENTRY){"operator", Field::op}};
    const TSLanguage* language = tree_sitter_slang();
    for (uint32_t i = 0; i < ts_language_symbol_count(language); ++i) {
      const auto symbol = static_cast<TSSymbol>(i);
      const bool isNamed = ts_language_symbol_type(language, symbol) == TSSymbolTypeRegular;
      rules.push_back(isNamed ? ruleNames.lookup(ts_language_symbol_name(language, symbol)) : Rule::token);
    }
    fields.push_back(Field::none);
    for (uint32_t i = 1; i <= ts_language_field_count(language); ++i)
      fields.push_back(fieldNames.lookup(ts_language_field_name_for_id(language, static_cast<TSFieldId>(i))));
  }
};

TSParser* threadParser() {
  thread_local const std::unique_ptr<TSParser, void (*)(TSParser*)> parser = [] {
    poolParserMemory();
    TSParser* made = ts_parser_new();
    ts_parser_set_language(made, tree_sitter_slang());
    return std::unique_ptr<TSParser, void (*)(TSParser*)>(made, ts_parser_delete);
  }();
  return parser.get();
}

bool standsAlone(const Token& token) {
  return token.opensBracket() || token.closesBracket() || token.is(',') || token.is(';');
}

bool needsSpace(const Token& left, const Token& right) {
  if (standsAlone(left) || standsAlone(right))
    return false;
  const bool isOperator = left.kind == TokenKind::Punctuation;
  return left.kind == TokenKind::Number || right.kind == TokenKind::Number ||
         isOperator == (right.kind == TokenKind::Punctuation);
}

} // namespace

void Parser::TreeDeleter::operator()(TSTree* tree) const { ts_tree_delete(tree); }

// The text is one line, with no comment, the least space, and stand-ins for literals: lowering reads the tokens
// themselves. That is a third of the source's size, and edits to layout never reach the parser.
std::string Parser::render(llvm::ArrayRef<Piece> pieces) {
  std::string result;
  pieceAt.clear();
  constexpr size_t usualLength = 5;
  result.reserve(usualLength * pieces.size());
  pieceAt.reserve(usualLength * pieces.size());
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    const Token& token = *pieces[i].token;
    if (i > 0 && token.startsLine && pieces[i - 1].token->is('}'))
      result += '\r';
    else if (i > 0 && needsSpace(*pieces[i - 1].token, token))
      result += ' ';
    if (pieces[i].flipped)
      result += flipMark;
    const size_t start = result.size();
    if (token.kind == TokenKind::String)
      result += "\"\"";
    else if (token.kind == TokenKind::Character)
      result += "''";
    else if (token.kind == TokenKind::Number)
      result += '0';
    else if (*token.data == '#' || token.kind == TokenKind::Illegal)
      result += '@';
    else
      result.append(token.data, token.length);
    for (size_t at = start; at < result.size(); ++at)
      if ((result[at] & 0x80) != 0)
        result[at] = '_';
    while (pieceAt.size() < result.size())
      pieceAt.push_back(i);
  }
  pieceAt.push_back(static_cast<uint32_t>(pieces.size()));
  return result;
}

void Parser::edit(const std::string& newText) {
  const auto start = static_cast<uint32_t>(std::ranges::mismatch(text, newText).in1 - text.begin());
  const auto kept = std::mismatch(text.rbegin(), text.rend() - start, newText.rbegin(), newText.rend() - start);
  const auto oldEnd = static_cast<uint32_t>(text.rend() - kept.first);
  const auto newEnd = static_cast<uint32_t>(newText.rend() - kept.second);
  const TSInputEdit change{start, oldEnd, newEnd, {0, start}, {0, oldEnd}, {0, newEnd}};
  ts_tree_edit(tree.get(), &change);
}

// tree-sitter reuses a subtree even when it holds an error, which would hide the failure from the next parse. An edit
// that changes nothing makes it read those places again.
void Parser::forgetErrors() {
  std::vector<TSInputEdit> edits;
  for (std::vector<TSNode> damaged{ts_tree_root_node(tree.get())}; !damaged.empty();) {
    const TSNode node = damaged.back();
    damaged.pop_back();
    const size_t before = damaged.size();
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor))
      if (ts_node_has_error(ts_tree_cursor_current_node(&cursor)))
        damaged.push_back(ts_tree_cursor_current_node(&cursor));
    ts_tree_cursor_delete(&cursor);
    const uint32_t end = std::min(ts_node_end_byte(node) + 1, static_cast<uint32_t>(text.size()));
    const uint32_t start = std::max(ts_node_start_byte(node), 1U) - 1;
    if (damaged.size() == before)
      edits.push_back({start, end, end, {0, start}, {0, end}, {0, end}});
  }
  for (const TSInputEdit& change : edits)
    ts_tree_edit(tree.get(), &change);
}

bool Parser::reparse() {
  tree.reset(ts_parser_parse_string(threadParser(), tree.get(), text.data(), static_cast<uint32_t>(text.size())));
  if (!ts_node_has_error(ts_tree_root_node(tree.get())))
    return true;
  forgetErrors();
  return false;
}

// A tree's error nodes show how tree-sitter recovered, not where it failed; only its log says that. The text is one
// line, so the logged column is an offset.
std::optional<size_t> Parser::locateFailure() {
  uint32_t offset = 0;
  const auto listen = [](void* payload, TSLogType, const char* entry) {
    const llvm::StringRef message(entry);
    if (message.starts_with("process "))
      message.rsplit("col:").second.getAsInteger(10, *static_cast<uint32_t*>(payload));
    else if (message.starts_with("detect_error"))
      ts_parser_set_logger(threadParser(), {});
  };
  ts_parser_set_logger(threadParser(), {&offset, listen});
  const bool parsed = reparse();
  ts_parser_set_logger(threadParser(), {});
  return parsed ? std::nullopt : std::optional<size_t>(pieceAt[offset]);
}

void Parser::load(llvm::ArrayRef<Piece> pieces) {
  std::string newText = render(pieces);
  if (tree)
    edit(newText);
  text = std::move(newText);
}

std::optional<size_t> Parser::parse(llvm::ArrayRef<Piece> pieces) {
  load(pieces);
  return reparse() ? std::nullopt : locateFailure();
}

std::optional<size_t> Parser::probe(llvm::ArrayRef<Piece> pieces) {
  load(pieces);
  return locateFailure();
}

Parser Parser::fork() const {
  Parser copy;
  copy.text = text;
  copy.tree.reset(ts_tree_copy(tree.get()));
  return copy;
}

std::vector<ConcreteNode> Parser::flatten(llvm::ArrayRef<Piece> pieces) const {
  static const Vocabulary vocabulary;
  std::vector<ConcreteNode> nodes;
  nodes.reserve(pieces.size() * 2);
  // Each with how many of its children are still to come, which saves the cursor from looking for more.
  llvm::SmallVector<std::pair<size_t, uint32_t>, 32> ancestors;
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  do {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    nodes.push_back({.rule = vocabulary.rules[ts_node_symbol(node)],
                     .field = vocabulary.fields[ts_tree_cursor_current_field_id(&cursor)],
                     .first = &pieces[pieceAt[ts_node_start_byte(node)]],
                     .last = &pieces[pieceAt[ts_node_end_byte(node) - 1]]});
    if (const uint32_t children = ts_node_child_count(node); children > 0) {
      ts_tree_cursor_goto_first_child(&cursor);
      ancestors.emplace_back(nodes.size() - 1, children - 1);
      continue;
    }

    for (; !ancestors.empty() && ancestors.back().second == 0; ancestors.pop_back()) {
      ts_tree_cursor_goto_parent(&cursor);
      nodes[ancestors.back().first].size = static_cast<uint32_t>(nodes.size() - ancestors.back().first);
    }
    if (!ancestors.empty()) {
      --ancestors.back().second;
      ts_tree_cursor_goto_next_sibling(&cursor);
    }
  } while (!ancestors.empty());
  ts_tree_cursor_delete(&cursor);
  return nodes;
}

} // namespace patois::syntax

#include "analysis/syntax/parsed_unit.h"

#include "analysis/syntax/lowering.h"
#include "analysis/syntax/repair.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace patois::syntax {
namespace {

using preprocess::TokenKind;

/// Line starts count, because repairs and a struct's trailing name depend on them.
void appendForHash(std::string& bytes, llvm::ArrayRef<Token> tokens) {
  for (const Token& token : tokens)
    bytes.append(token.data, token.length).push_back(token.startsLine ? '\n' : '\0');
}

/// A body is parsed as that of a constructor.
Pieces bodyPrefix() {
  static const Token tokens[] = {{.data = "__init", .length = 6, .kind = TokenKind::Word},
                                 {.data = "(", .length = 1, .kind = TokenKind::Punctuation},
                                 {.data = ")", .length = 1, .kind = TokenKind::Punctuation}};
  Pieces pieces;
  for (const Token& token : tokens)
    pieces.push_back({.token = &token, .inserted = true});
  return pieces;
}

} // namespace

ParsedUnit::ParsedUnit(preprocess::Expanded expanded, const ParsedUnit* previous, Parser& parser) {
  balanceBraces(expanded);
  expanded.tokens.shrink_to_fit();
  std::vector<BodyBounds> bounds = findBodies(expanded.tokens);
  source = std::make_shared<Source>(Source{std::move(expanded), std::move(bounds)});

  const llvm::ArrayRef<Token> tokens = text().tokens;
  const std::string version = std::to_string(static_cast<int>(languageVersion().value_or(LanguageVersion::Legacy)));
  std::string outline = "file " + version;
  std::string body;
  uint32_t from = 0;
  slots.emplace_back();
  for (const BodyBounds& bound : bodies()) {
    appendForHash(outline, tokens.slice(from, bound.open + 1 - from));
    from = bound.close + 1;
    body = version;
    appendForHash(body, tokens.slice(bound.open, from - bound.open));
    slots.push_back(emptySlot(llvm::xxh3_64bits(body)));
  }
  appendForHash(outline, tokens.drop_front(from));
  const uint64_t outlineHash = llvm::xxh3_64bits(outline);
  slots.front() = previous && previous->hash(0) == outlineHash ? previous->slots.front() : emptySlot(outlineHash);
  std::call_once(slots.front()->once, [&] { parse(0, *slots.front(), parser); });
}

std::shared_ptr<ParsedUnit::Slot> ParsedUnit::emptySlot(uint64_t hash) {
  auto slot = std::make_shared<Slot>();
  slot->hash = hash;
  return slot;
}

Pieces ParsedUnit::piecesOf(uint32_t number) const {
  Pieces pieces = number > 0 ? bodyPrefix() : Pieces();
  uint32_t position = 0;
  const auto append = [&](uint32_t from, uint32_t to) {
    for (; from < to; ++from, ++position)
      pieces.push_back({&text().tokens[from], position, llvm::is_contained(slots[number]->flips, position)});
  };
  if (number > 0) {
    const BodyBounds& body = bodies()[number - 1];
    pieces.reserve(pieces.size() + body.close + 1 - body.open);
    append(body.open, body.close + 1);
    return pieces;
  }
  uint32_t from = 0;
  for (const BodyBounds& body : bodies())
    append(std::exchange(from, body.close), body.open + 1);
  append(from, static_cast<uint32_t>(text().tokens.size() - 1));
  return pieces;
}

void ParsedUnit::parse(uint32_t number, Slot& slot, Parser& parser) const {
  Pieces pieces = piecesOf(number);
  std::vector<ConcreteNode> nodes;
  if (parseWithRepairs(parser, pieces, number > 0, slot.problems))
    nodes = parser.flatten(pieces);
  slot.tree.nodes.reserve(pieces.size());
  slot.tree.childSlots.reserve(pieces.size());
  const Concrete root(nodes.empty() ? nullptr : nodes.data());
  Lowering lowering(slot.tree, slot.problems, number == 0 ? bodies() : llvm::ArrayRef<BodyBounds>(),
                    languageVersion().value_or(LanguageVersion::Legacy));
  slot.tree.root = number == 0 ? lowering.file(root) : lowering.block(root.firstNamed()[Field::body]);
  slot.tree.nodes.shrink_to_fit();
  slot.tree.childSlots.shrink_to_fit();
}

const ParsedUnit::Slot& ParsedUnit::parsed(uint32_t number) const {
  Slot& slot = *slots[number];
  // The constructor has parsed the declarations.
  if (number > 0)
    std::call_once(slot.once, [&] {
      Parser parser;
      parse(number, slot, parser);
    });
  return slot;
}

uint32_t ParsedUnit::tokenIndex(uint32_t number, uint32_t position) const {
  if (number > 0)
    return std::min(bodies()[number - 1].open + position, bodies()[number - 1].close);
  const auto* after =
      std::ranges::lower_bound(bodies().begin(), bodies().end(), position, {}, &BodyBounds::outlineIndex);
  const uint32_t index = after == bodies().begin() ? position : after[-1].close + position - after[-1].outlineIndex - 1;
  return std::min(index, static_cast<uint32_t>(text().tokens.size() - 1));
}

std::pair<uint32_t, uint32_t> ParsedUnit::treePosition(uint32_t tokenIndex) const {
  const auto* after = std::ranges::upper_bound(bodies().begin(), bodies().end(), tokenIndex, {}, &BodyBounds::open);
  if (after == bodies().begin())
    return {0, tokenIndex};
  const BodyBounds& body = after[-1];
  if (tokenIndex <= body.close)
    return {static_cast<uint32_t>(after - bodies().begin()), tokenIndex - body.open};
  return {0, body.outlineIndex + 1 + tokenIndex - body.close};
}

FileRange ParsedUnit::rangeOf(uint32_t number, Span span) const {
  const auto rangeAt = [&](uint32_t position) { return text().rangeOf(text().tokens[tokenIndex(number, position)]); };
  if (span.end <= span.begin) {
    // What is missing stands just after the token before it.
    const FileRange before = rangeAt(span.begin - (span.begin > 0));
    return {before.file, before.end, before.end};
  }
  const FileRange first = rangeAt(span.begin);
  const FileRange last = rangeAt(span.end - 1);
  return first.file == last.file
             ? FileRange{first.file, std::min(first.begin, last.begin), std::max(first.end, last.end)}
             : first;
}

std::vector<Note> ParsedUnit::expansionNotes(uint32_t number, Span span) const {
  return text().expansionNotes(text().tokens[tokenIndex(number, span.begin)]);
}

std::optional<Severity> ParsedUnit::warningLevel(uint32_t code, uint32_t number, Span span) const {
  return text().warningLevel(code, tokenIndex(number, span.begin), rangeOf(number, span));
}

Diagnostics ParsedUnit::diagnostics(uint32_t number) const {
  Diagnostics result = number == 0 ? text().diagnostics : Diagnostics();
  for (const Problem& found : parsed(number).problems) {
    const auto severity =
        found.severity == Severity::Error ? Severity::Error : warningLevel(found.code, number, found.span);
    const uint32_t index = tokenIndex(number, found.span.begin);
    // An unclosed literal or brace has been reported, and explains what follows it.
    const auto isReported = [&](uint32_t at) { return text().tokens[at].unterminated || text().tokens[at].invented; };
    if (!severity || isReported(index) || (index > 0 && isReported(index - 1)))
      continue;
    result.push_back(
        {.code = found.code, .severity = *severity, .range = rangeOf(number, found.span), .message = found.message});
    text().traceMacros(result.back(), text().tokens[index]);
  }
  return result;
}

bool ParsedUnit::reads(llvm::StringRef path) const {
  return llvm::any_of(text().files, [&](const auto& file) { return file->path() == path; });
}

std::shared_ptr<const Unit> ParsedUnit::withOwnBodies(const Unit* previous) const {
  std::unordered_map<uint64_t, std::shared_ptr<Slot>> known;
  if (previous)
    for (const auto& slot : static_cast<const ParsedUnit*>(previous)->slots)
      known.emplace(slot->hash, slot);

  auto copy = std::make_shared<ParsedUnit>(*this);
  for (auto& slot : llvm::drop_begin(copy->slots)) {
    const auto found = known.find(slot->hash);
    slot = found == known.end() ? emptySlot(slot->hash) : found->second;
  }
  return copy;
}

std::shared_ptr<const Unit> ParsedUnit::flip(uint32_t number, NodeId node) const {
  const Slot& old = parsed(number);
  const uint32_t position = old.tree[node].focus.begin;
  if (llvm::is_contained(old.flips, position))
    return nullptr;
  auto slot = emptySlot(llvm::hash_combine(old.hash, position));
  slot->flips = old.flips;
  slot->flips.push_back(position);
  auto flipped = std::make_shared<ParsedUnit>(*this);
  flipped->slots[number] = std::move(slot);
  return flipped;
}

std::shared_ptr<const Unit> parseFragment(std::shared_ptr<const SourceFile> file, uint32_t begin, uint32_t end) {
  Parser parser;
  return std::make_shared<ParsedUnit>(preprocess::tokenize(std::move(file), begin, end), nullptr, parser);
}

} // namespace patois::syntax

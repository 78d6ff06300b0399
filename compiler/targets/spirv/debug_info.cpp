#include "compiler/targets/spirv/debug_info.h"

#include "compiler/layout/layout.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace patois::spirv {
namespace {

constexpr Word slang = 11;
constexpr Word isPublic = NonSemanticShaderDebugInfo100FlagIsPublic;

/// From the folder of the first, so that the module does not depend on where the project lies.
std::string relativePath(llvm::StringRef nativeFirst, llvm::StringRef nativePath) {
  const std::string first = llvm::sys::path::convert_to_slash(nativeFirst);
  const std::string slashed = llvm::sys::path::convert_to_slash(nativePath);
  const llvm::StringRef path = slashed;
  std::string climb;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(first); !folder.empty();
       folder = llvm::sys::path::parent_path(folder)) {
    if (path.starts_with(folder) && (folder.ends_with("/") || path.substr(folder.size()).starts_with("/")))
      return climb + path.substr(folder.size()).ltrim('/').str();
    climb += "../";
  }
  return path.str();
}

/// Each fits one instruction, and ends with a line if it can.
std::vector<llvm::StringRef> piecesOf(llvm::StringRef text) {
  constexpr size_t mostBytes = 200'000;
  std::vector<llvm::StringRef> pieces;
  do {
    const size_t size =
        text.size() > mostBytes ? std::min(text.rfind('\n', mostBytes), mostBytes - 1) + 1 : text.size();
    pieces.push_back(text.take_front(size));
    text = text.drop_front(size);
  } while (!text.empty());
  return pieces;
}

Word encodingOf(Scalar scalar) {
  if (scalar == Scalar::Bool)
    return NonSemanticShaderDebugInfo100Boolean;
  if (isReal(scalar))
    return NonSemanticShaderDebugInfo100Float;
  return isSigned(scalar) ? NonSemanticShaderDebugInfo100Signed : NonSemanticShaderDebugInfo100Unsigned;
}

} // namespace

DebugInfo::DebugInfo(ModulePrinter& parent, const PlaceResolver& places)
    : parent(parent), writer(parent.writer), places(places), level(parent.options.target.debugLevel) {}

DebugInfo::Position DebugInfo::positionOf(Place place) {
  const bool isShown = level != DebugLevel::None && place && !places.isInLibrary(place);
  const FileRange range = isShown ? places.rangeOf(place) : FileRange();
  if (!range.file)
    return {};
  if (!llvm::is_contained(files, range.file))
    files.push_back(range.file);
  return {range.file, range.file->lineColumn(range.begin)};
}

Word DebugInfo::pathOf(const SourceFile& file) { return writer.string(relativePath(files[0]->path(), file.path())); }

Words DebugInfo::lineOf(Place place) {
  const Position position = positionOf(place);
  return position.file ? Words{pathOf(*position.file), position.at.line, position.at.column} : Words();
}

Word DebugInfo::append(std::vector<Word>& section, Word instruction, llvm::ArrayRef<Word> operands) {
  Words words = {writer.type(spv::OpTypeVoid), writer.newId(), writer.import("NonSemantic.Shader.DebugInfo.100"),
                 instruction};
  words.append(operands.begin(), operands.end());
  appendInstruction(section, spv::OpExtInst, words);
  return words[1];
}

Word DebugInfo::declare(Word instruction, llvm::ArrayRef<Word> operands) {
  return append(writer.sections[Globals], instruction, operands);
}

Word DebugInfo::sourceOf(const SourceFile& file) {
  Word& id = sources[&file];
  if (id != 0)
    return id;

  const std::vector<llvm::StringRef> pieces = piecesOf(file.text());
  id = declare(NonSemanticShaderDebugInfo100DebugSource, {pathOf(file), writer.string(pieces[0])});
  for (const llvm::StringRef piece : llvm::drop_begin(pieces))
    declare(NonSemanticShaderDebugInfo100DebugSourceContinued, writer.string(piece));
  return id;
}

Words DebugInfo::where(Place place) {
  const Position own = positionOf(place);
  const Position position = own.file ? own : positionOf(scopes[0].place);
  return {sourceOf(*position.file), parent.word(position.at.line), parent.word(position.at.column)};
}

Word DebugInfo::typeOf(ir::TypeId id) {
  if (!types.contains(id))
    types.emplace(id, declareType(id));
  return types[id];
}

Word DebugInfo::declareType(ir::TypeId id) {
  const ir::Type& type = parent.types[id];
  switch (type.kind) {
  case ir::TypeKind::Scalar:
    return declare(NonSemanticShaderDebugInfo100DebugTypeBasic,
                   {writer.string(scalarName(type.scalar)), parent.word(bitWidth(type.scalar)),
                    parent.word(encodingOf(type.scalar)), parent.word(0)});
  case ir::TypeKind::Vector:
    return declare(NonSemanticShaderDebugInfo100DebugTypeVector, {typeOf(type.element), parent.word(type.count)});
  case ir::TypeKind::Matrix:
    return declare(NonSemanticShaderDebugInfo100DebugTypeMatrix,
                   {typeOf(type.element), parent.word(type.count), parent.constant(Scalar::Bool, 1)});
  case ir::TypeKind::Array:
    return declare(NonSemanticShaderDebugInfo100DebugTypeArray, {typeOf(type.element), parent.word(type.count)});
  case ir::TypeKind::Pointer: return typeOf(type.element);
  case ir::TypeKind::Struct: break;
  default: return writer.type(spv::OpTypeVoid);
  }

  layout::Layout layout(parent.types);
  const Words at = where({});
  const Word name = writer.string(type.name);
  Words words = {name,
                 parent.word(NonSemanticShaderDebugInfo100Structure),
                 at[0],
                 at[1],
                 at[2],
                 unit,
                 name,
                 parent.word(8 * layout.sizeOf(id)),
                 parent.word(isPublic)};
  for (const auto [index, field] : llvm::enumerate(type.fields))
    words.push_back(declare(NonSemanticShaderDebugInfo100DebugTypeMember,
                            {writer.string(field.name.text()), typeOf(field.type), at[0], at[1], at[2],
                             parent.word(8 * layout.offsetOf(id, index, ir::AddressSpace::Thread)),
                             parent.word(8 * layout.sizeOf(field.type)), parent.word(isPublic)}));
  return declare(NonSemanticShaderDebugInfo100DebugTypeComposite, words);
}

void DebugInfo::startFunction(const ir::Function& function, Word id, std::vector<Word>& code) {
  scopes = {{function.place}};
  homes.clear();
  variables.clear();
  startBlock();
  isDescribed = level == DebugLevel::Variables && positionOf(function.place).file;
  if (!isDescribed)
    return;

  const Words at = where(function.place);
  if (unit == 0) {
    constexpr Word version = 100;
    constexpr Word dwarfVersion = 5;
    unit = declare(NonSemanticShaderDebugInfo100DebugCompilationUnit,
                   {parent.word(version), parent.word(dwarfVersion), at[0], parent.word(slang)});
    noOperations = declare(NonSemanticShaderDebugInfo100DebugExpression, {});
  }

  Words signature = {parent.word(isPublic), typeOf(function.result)};
  for (const ir::Parameter& parameter : function.parameters)
    signature.push_back(typeOf(parameter.type));
  const Word name = writer.string(function.name);
  const Word described = scopes[0].id =
      declare(NonSemanticShaderDebugInfo100DebugFunction,
              {name, declare(NonSemanticShaderDebugInfo100DebugTypeFunction, signature), at[0], at[1], at[2], unit,
               name, parent.word(isPublic), at[1]});
  if (id == parent.entryId)
    declare(NonSemanticShaderDebugInfo100DebugEntryPoint,
            {described, unit, writer.string("patois"), writer.string("")});
  append(code, NonSemanticShaderDebugInfo100DebugFunctionDefinition, {described, id});
}

void DebugInfo::startBlock() {
  lastLine.clear();
  lastScope = 0;
}

Word DebugInfo::scopeAt(size_t depth) {
  if (scopes[depth].id == 0) {
    Words words = where(scopes[depth].place);
    words.push_back(scopeAt(depth - 1));
    scopes[depth].id = declare(NonSemanticShaderDebugInfo100DebugLexicalBlock, words);
  }
  return scopes[depth].id;
}

void DebugInfo::locate(Place place, std::vector<Word>& code) {
  if (const Word scope = isDescribed ? scopeAt(scopes.size() - 1) : 0; scope != std::exchange(lastScope, scope))
    append(code, NonSemanticShaderDebugInfo100DebugScope, scope);

  Words line = lineOf(place);
  if (line.empty() || line == lastLine)
    return;
  appendInstruction(code, spv::OpLine, lastLine = std::move(line));
  if (isDescribed) {
    const Words at = where(place);
    append(code, NonSemanticShaderDebugInfo100DebugLine, {at[0], at[1], at[1], at[2], at[2]});
  }
}

void DebugInfo::watch(int64_t number, Word value, ir::TypeId type, std::vector<Word>& code) {
  if (!isDescribed)
    return;
  const Word home = homes.try_emplace(number, scopeAt(scopes.size() - 1)).first->second;
  if (value == 0)
    return;

  Word& variable = variables[{number, type}];
  if (variable == 0) {
    const shader::Watched& watched = parent.shader.watched[number];
    const Words at = where(watched.place);
    Words words = {writer.string(watched.name.text()),
                   typeOf(type),
                   at[0],
                   at[1],
                   at[2],
                   home,
                   parent.word(NonSemanticShaderDebugInfo100FlagIsLocal)};
    // An inlined function's parameters are only locals of its caller.
    if (watched.position != 0 && watched.place == scopes[0].place)
      words.push_back(parent.word(watched.position));
    variable = declare(NonSemanticShaderDebugInfo100DebugLocalVariable, words);
  }
  append(code, NonSemanticShaderDebugInfo100DebugValue, {variable, value, noOperations});
}

void DebugInfo::finish() {
  for (const SourceFile* file : files) {
    // A file's text is needed once.
    const std::vector<llvm::StringRef> pieces = piecesOf(file->text());
    Words words = {slang, 1, pathOf(*file)};
    if (sources.contains(file)) {
      writer.add(Strings, spv::OpSource, words);
      continue;
    }

    for (const auto [index, piece] : llvm::enumerate(pieces)) {
      appendString(words, piece);
      writer.add(Strings, index == 0 ? spv::OpSource : spv::OpSourceContinued, std::exchange(words, {}));
    }
  }
}

} // namespace patois::spirv

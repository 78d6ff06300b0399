// What debuggers read: the source and its lines and, in NonSemantic.Shader.DebugInfo.100, its functions, scopes, types
// and variables.
#pragma once

#include "compiler/targets/shader/shader.h"
#include "compiler/targets/spirv/writer.h"

namespace patois::spirv {

class ModulePrinter;

/// Without `-g`, every method does nothing.
class DebugInfo {
public:
  DebugInfo(ModulePrinter& parent, const PlaceResolver& places);

  /// The operands of an `OpLine`, or none.
  Words lineOf(Place place);

  // These append to the code of the function being printed.
  void startFunction(const ir::Function& function, Word id, std::vector<Word>& code);
  /// Before each instruction's code: says its scope and its line, unless they are those of the last.
  void locate(Place place, std::vector<Word>& code);
  /// The variable now has that value, of that type. With neither, it is only declared.
  void watch(int64_t number, Word value, ir::TypeId type, std::vector<Word>& code);

  /// A label ends the reach of a line and of a scope.
  void startBlock();
  void enterScope(Place place) { scopes.push_back({place}); }
  void leaveScope() { scopes.pop_back(); }

  /// Adds the text of the files that lines were in.
  void finish();

private:
  struct Position {
    const SourceFile* file = nullptr;
    LineColumn at;
  };
  struct Scope {
    Place place;
    /// 0 until something needs it.
    Word id = 0;
  };

  Position positionOf(Place place);
  Word pathOf(const SourceFile& file);
  Word append(std::vector<Word>& section, Word instruction, llvm::ArrayRef<Word> operands);
  Word declare(Word instruction, llvm::ArrayRef<Word> operands);
  /// The operands for a source, a line and a column.
  Words where(Place place);
  Word sourceOf(const SourceFile& file);
  Word scopeAt(size_t depth);
  Word typeOf(ir::TypeId id);
  Word declareType(ir::TypeId id);

  ModulePrinter& parent;
  Writer& writer;
  const PlaceResolver& places;
  const DebugLevel level;
  std::vector<const SourceFile*> files;
  std::map<const SourceFile*, Word> sources;
  std::map<ir::TypeId, Word> types;
  Word unit = 0;
  Word noOperations = 0;

  // Of the function being printed. It has no scopes when it is not the user's.
  std::vector<Scope> scopes;
  bool isDescribed = false;
  /// By their number in `Shader::watched`: the scope that each was declared in, and then its own id.
  std::map<int64_t, Word> homes;
  std::map<std::pair<int64_t, ir::TypeId>, Word> variables;
  Words lastLine;
  Word lastScope = 0;
};

} // namespace patois::spirv

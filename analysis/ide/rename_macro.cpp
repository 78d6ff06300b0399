#include "analysis/ide/rename_macro.h"

#include "analysis/ide/mentions.h"
#include "analysis/ide/scope.h"
#include "analysis/ide/undeclared.h"
#include "analysis/ide/written.h"

#include <llvm/ADT/SetVector.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

/// What one unit makes of the name.
struct Reading {
  /// Those of its files that spell it.
  std::vector<const SourceFile*> files;
  /// Where it is the macro, and where it reaches the parser as an ordinary word.
  std::vector<FileRange> uses;
  std::vector<FileRange> words;
  std::string objection;
};

Reading readingOf(const View& view, Text oldName, Text newName) {
  const preprocess::Expanded& text = view.expanded();
  Reading reading;
  for (const auto& file : text.files) {
    if (containsWord(file->text(), oldName))
      reading.files.push_back(file.get());
    if (!containsWord(file->text(), newName))
      continue;
    const WrittenText written(*file);
    if (const auto rival = llvm::find_if(written.tokens, [&](const Token& token) { return token.is(newName); });
        rival != written.tokens.end())
      reading.objection = ("'" + newName + "' is already used at " + placeOf(written.rangeOf(*rival))).str();
  }

  for (const auto& [name, value] : view.program.options().defines)
    if (name == oldName || containsWord(value, oldName))
      reading.objection = ("'" + oldName + "' is in the settings or on the command line").str();
  for (const preprocess::Expansion& use : text.expansions)
    if (use.name.is(oldName) && textOf(text.spellingOf(use.name)) != oldName)
      reading.objection = "a macro at " + placeOf(text.spellingOf(use.name)) + " puts this name together with '##'";

  for (const MacroUse& use : view.macroUses())
    if (textOf(use.range) == oldName)
      reading.uses.push_back(use.range);
  for (const Token& token : text.tokens)
    if (token.is(oldName))
      reading.words.push_back(text.spellingOf(token));
  return reading;
}

/// The units that share a file with the first, or with one that does.
std::vector<const Reading*> connectedTo(const std::vector<Reading>& readings,
                                        llvm::SetVector<const SourceFile*>& files) {
  std::vector<const Reading*> connected;
  for (size_t done = 0; done < files.size(); ++done)
    for (const Reading& reading : readings)
      if (llvm::is_contained(reading.files, files[done]) && !llvm::is_contained(connected, &reading)) {
        connected.push_back(&reading);
        files.insert(reading.files.begin(), reading.files.end());
      }
  return connected;
}

llvm::Expected<Change> renameParameter(const WrittenText& written, const Token& parameter, Text newName) {
  Change change;
  for (const Token& token : written.directiveAround(parameter).drop_front(3)) {
    if (token.is(newName))
      return llvm::createStringError("'" + newName + "' is already used in this macro");
    if (token.is(parameter.text()))
      change.edits.push_back({written.rangeOf(token), newName.str()});
  }
  return change;
}

} // namespace

std::optional<FileRange> macroNameAt(const View& view, uint32_t offset) {
  if (const auto use = view.macroAt(offset))
    return use->range;
  const WrittenText written(view.file);
  const Token* word = written.wordAt(offset);
  const llvm::ArrayRef<Token> directive = word ? written.directiveAround(*word) : llvm::ArrayRef<Token>();
  const bool isDefinedHere = directive.size() > 2 && directive[1].is("define") && word == &directive[2];
  if (word && (isDefinedHere || written.macroParameterFor(*word) || guessMacro(view, offset)))
    return written.rangeOf(*word);
  return std::nullopt;
}

llvm::Expected<Change> renameMacro(const View& view, FileRange name, Text newName, Workspace& workspace) {
  const Text oldName = textOf(name);
  const WrittenText own(view.file);
  if (const Token* word = own.wordAt(name.begin); word && own.macroParameterFor(*word))
    return renameParameter(own, *word, newName);

  std::vector<Reading> readings;
  visitViews(view, oldName, &workspace,
             [&](const View& each) { readings.push_back(readingOf(each, oldName, newName)); });
  llvm::SetVector<const SourceFile*> files;
  files.insert(name.file);
  std::vector<FileRange> uses;
  std::vector<FileRange> words;
  for (const Reading* reading : connectedTo(readings, files)) {
    if (!reading->objection.empty())
      return llvm::createStringError(reading->objection);
    llvm::append_range(uses, reading->uses);
    llvm::append_range(words, reading->words);
  }

  Change change;
  bool isDefined = false;
  for (const SourceFile* file : files) {
    const WrittenText written(*file);
    for (const Token* mention : written.mentionsOf(oldName)) {
      const FileRange range = written.rangeOf(*mention);
      const bool isWord = llvm::is_contained(words, range);
      if (isWord && llvm::is_contained(uses, range))
        return llvm::createStringError("'" + oldName + "' at " + placeOf(range) +
                                       " is a macro only for some of its includers");
      if (!isWord)
        change.edits.push_back({range, newName.str()});

      const llvm::ArrayRef<Token> directive = written.directiveAround(*mention);
      const bool defines = directive.size() > 2 && directive[1].is("define") && mention == &directive[2];
      const bool isDefault = defines && directive.size() > 3 && directive.begin() - written.tokens.data() >= 2 &&
                             directive.begin()[-1].is(oldName) && directive.begin()[-2].is("ifndef");
      if (isDefault && change.warnings.empty())
        change.warnings.push_back(placeOf(range) + " gives '" + oldName.str() +
                                  "' a default, so your build may define it too.");
      isDefined |= defines;
    }
  }
  if (!isDefined)
    return llvm::createStringError("no file defines '" + oldName + "'");
  return change;
}

} // namespace patois::ide

// Whatever has been edited and opened so far, one Program answers as a fresh one does, and keeps what it can.
#include "analysis/base/disk_files.h"
#include "analysis/ide/diagnose.h"
#include "analysis/ide/view.h"
#include "analysis/syntax/unit_cache.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <random>

namespace patois::sema {
namespace {

using Lines = std::vector<std::string>;

std::vector<std::string> filesIn(llvm::StringRef folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    paths.push_back(normalPath(entry->path()));
  llvm::sort(paths);
  return paths;
}

std::string describe(FileRange range) {
  if (!range.file)
    return "-";
  const auto [line, column] = range.file->lineColumn(range.begin);
  return llvm::StringRef(range.file->path()).rsplit('/').second.str() + ":" + std::to_string(line) + ":" +
         std::to_string(column);
}

/// The diagnostics, and what each name refers to.
Lines answersOf(Program& program, const std::string& path) {
  const ModuleId module = *program.open(path);
  Lines answers;
  for (const Diagnostic& diagnostic : ide::diagnose(program, module, {})) {
    answers.push_back(describe(diagnostic.range) + " " + diagnostic.codeText() + " " + diagnostic.message);
    for (const Note& note : diagnostic.notes)
      answers.back() += "; " + describe(note.range) + " " + note.message;
  }

  const UnitId unit = program.findUnit(path);
  const ide::View view{program, module, unit, program.unit(unit).file()};
  for (uint32_t tree = 0; tree < view.treeCount(); ++tree)
    for (const ide::Occurrence& use : view.occurrences(tree))
      answers.push_back(describe(use.range) + " is " + describe(program.rangeOf(program[use.decl].place)) + " " +
                        (use.type ? program.print(use.type) : ""));
  return answers;
}

Lines without(Lines lines, const Lines& others) {
  llvm::erase_if(lines, [&](const std::string& line) { return llvm::is_contained(others, line); });
  return lines;
}

class Edits : public testing::Test {
protected:
  std::string textOf(const std::string& path) { return (*files.read(path))->text().str(); }

  void edit(const std::string& path, std::string text) {
    files.setBuffer(path, std::move(text));
    program.refresh(path);
  }

  /// One small change, of the kinds that people make.
  std::string mutated(const std::string& text, const std::string& donor) {
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::SplitString(text, lines, "\n");
    const auto anyLine = [&] { return lines.begin() + random() % lines.size(); };
    const auto anyWord = [&](llvm::StringRef in) {
      const llvm::StringRef from = in.drop_front(random() % in.size()).drop_while(ide::isWordCharacter);
      return from.drop_until(ide::isWordCharacter).take_while(ide::isWordCharacter);
    };

    const llvm::StringRef moved = *anyLine();
    switch (lines.size() < 3 ? 0 : random() % 6) {
    case 0:
      lines.insert(anyLine(),
                   llvm::StringRef(donor).drop_front(random() % donor.size()).split('\n').second.split('\n').first);
      break;
    case 1: lines.erase(anyLine()); break;
    case 2: {
      auto* const first = anyLine();
      std::swap(*first, *anyLine());
      break;
    }
    case 3: lines.insert(anyLine(), moved); break;
    default: {
      const llvm::StringRef word = anyWord(text);
      return std::string(text).replace(word.data() - text.data(), word.size(), anyWord(donor).str());
    }
    }
    return llvm::join(lines, "\n") + "\n";
  }

  void expectFreshAnswers(const std::vector<std::string>& paths, int rounds) {
    std::vector<std::string> originals;
    for (const std::string& path : paths)
      originals.push_back(textOf(path));

    for (int round = 0; round < rounds; ++round) {
      const size_t changed = random() % paths.size();
      const std::string& donor = originals[random() % paths.size()];
      const std::string before = textOf(paths[changed]);
      edit(paths[changed],
           random() % 2 == 0 && before != originals[changed] ? originals[changed] : mutated(before, donor));

      for (unsigned count = random() % 4; count > 0; --count) {
        const std::string& path = paths[random() % paths.size()];
        Program fresh(units, {});
        const Lines expected = answersOf(fresh, path);
        const Lines actual = answersOf(program, path);
        ASSERT_EQ(without(actual, expected), without(expected, actual))
            << "round " << round << ", in " << path << ", after this edit of " << paths[changed] << ":\n"
            << textOf(paths[changed]);
      }
    }
  }

  static int scaled(int rounds) {
    const char* factor = std::getenv("PATOIS_EDIT_ROUNDS");
    return factor ? rounds * std::atoi(factor) : rounds;
  }

  DiskFiles files;
  syntax::UnitCache units{files};
  Program program{units, {}};
  std::mt19937 random{static_cast<unsigned>(scaled(1))};
  const std::vector<std::string> project = filesIn("tests/unit/sema/edited");
};

TEST_F(Edits, TheProjectStartsWithoutErrors) {
  for (const std::string& path : project)
    EXPECT_THAT(answersOf(program, path), testing::Each(testing::Not(testing::ContainsRegex(" E[0-9]+ "))));
}

TEST_F(Edits, AProjectAnswersLikeAFreshOne) { expectFreshAnswers(project, scaled(400)); }

TEST_F(Edits, EachCaseAnswersLikeAFreshOne) {
  for (const std::string& path : filesIn("tests/unit/sema/cases"))
    if (path.ends_with(".slang"))
      expectFreshAnswers({path}, scaled(12));
}

TEST_F(Edits, OnlyWhatReadAChangedNameIsCheckedAgain) {
  const std::string base = normalPath("tests/unit/sema/edited/base.slang");
  const std::string user = normalPath("tests/unit/sema/edited/shapes.slang");
  // A body that is checked again has new locals.
  const auto localsOf = [&](llvm::StringRef function) {
    const TermId found = program.resolveName(*program.open(user), function).front();
    return program.bodyOf(program[found].decl)->locals;
  };
  const auto brightness = localsOf("brightness");
  const auto centre = localsOf("centre");

  std::string text = textOf(base);
  edit(base, text.replace(text.find("luminance(float3"), 16, "luminance(half3"));
  edit(user, "// Moved down.\n" + textOf(user).insert(textOf(user).find("public struct"), "void added() {}\n"));
  EXPECT_NE(localsOf("brightness"), brightness);
  EXPECT_EQ(localsOf("centre"), centre);
}

} // namespace
} // namespace patois::sema

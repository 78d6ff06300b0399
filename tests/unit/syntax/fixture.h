// Files in memory, and what they parse to, as text.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/syntax/parsed_unit.h"
#include "analysis/syntax/printer.h"
#include "analysis/syntax/unit_cache.h"

#include <gtest/gtest.h>

namespace patois::syntax {

struct Fixture {
  DiskFiles files;
  UnitCache cache{files};
  LanguageOptions options;

  void write(const std::string& name, std::string text) { files.setBuffer("memory/" + name, std::move(text)); }

  std::shared_ptr<const ParsedUnit> parse(std::string text) {
    write("main.slang", std::move(text));
    return std::static_pointer_cast<const ParsedUnit>(*cache.load("memory/main.slang", options));
  }
};

/// `line:code` for each, in order.
inline std::string summary(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& found : diagnostics)
    text += (text.empty() ? "" : " ") + std::to_string(found.range.file->lineColumn(found.range.begin).line) + ":" +
            found.codeText();
  return text;
}

inline Diagnostics allDiagnostics(const ParsedUnit& unit) {
  Diagnostics all;
  for (uint32_t number = 0; number <= unit.bodies().size(); ++number)
    for (const Diagnostic& found : unit.diagnostics(number))
      all.push_back(found);
  return all;
}

inline std::string printed(const Unit& unit, uint32_t number) {
  return print(unit.tree(number), unit.tree(number).root);
}

} // namespace patois::syntax

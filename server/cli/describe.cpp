#include "server/cli/describe.h"

#include "analysis/options/flags.h"

#include <CLI/App.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::cli {
namespace {

using Text = llvm::StringRef;

struct Option {
  /// With its dashes; in capitals for a positional argument.
  std::string name;
  /// Empty for a switch.
  std::string value;
  std::string help;
  /// Separated by spaces. Empty when any value will do.
  std::string choices;
  bool isPositional() const { return !name.starts_with('-'); }
};

struct Command {
  std::string name;
  std::string usage;
  std::string help;
  std::vector<Option> options;
};

std::string replaced(Text text, Text from, Text to) { return llvm::join(llvm::to_vector(llvm::split(text, from)), to); }

std::vector<Option> compilerOptions() {
  std::vector<Option> options;
  for (const FlagDescription& flag : compilerFlagDescriptions())
    options.push_back({flag.name, flag.valueName, flag.help});
  return options;
}

std::vector<Command> commandsOf(const CLI::App& app) {
  std::vector<Command> commands;
  for (const CLI::App* declared : app.get_subcommands([](const CLI::App*) { return true; })) {
    Command& command = commands.emplace_back(Command{declared->get_name(), "", declared->get_description()});
    for (const CLI::Option* option : declared->get_options()) {
      const std::string type = option->get_type_name();
      const Text choices = Text(type).split('{').second.split('}').first;
      const std::string value = option->get_type_size_max() == 0 || option->get_expected_max() == 0 ? ""
                                : choices.empty() ? Text(type).split(':').first.str()
                                                  : replaced(choices, ",", "|");
      if (option != declared->get_help_ptr())
        command.options.push_back({option->get_name(), value, option->get_description(), replaced(choices, ",", " ")});
      const std::string word = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
      if (option->get_positional())
        command.usage += option->get_required() ? " " + word : " [" + word + "]";
    }
  }
  return commands;
}

/// With the compiler's, which every command that has `--config` takes.
std::vector<Option> allOptionsOf(const Command& command) {
  std::vector<Option> options = command.options;
  if (llvm::any_of(options, [](const Option& option) { return option.name == "--config"; }))
    llvm::append_range(options, compilerOptions());
  return options;
}

std::string shellWord(Text text) { return "'" + replaced(text, "'", R"('\'')") + "'"; }

void printBash(llvm::ArrayRef<Command> commands, llvm::raw_ostream& out) {
  out << "_patois() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n"
      << "  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]} in\n";
  for (const Command& command : commands) {
    std::string names = "--help";
    for (const Option& option : allOptionsOf(command)) {
      if (!option.choices.empty())
        out << "  " << command.name << ':' << (option.isPositional() ? command.name : option.name)
            << ") words=" << shellWord(option.choices) << " ;;\n";
      if (!option.isPositional())
        names += " " + option.name;
    }
    out << "  " << command.name << ":*) [[ $word == -* ]] && words=" << shellWord(names) << " ;;\n";
  }
  out << "  esac\n  ((COMP_CWORD == 1)) && words='--help --version";
  for (const Command& command : commands)
    out << ' ' << command.name;
  out << "'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -o default -F _patois "
         "patois\n";
}

void printZsh(llvm::ArrayRef<Command> commands, llvm::raw_ostream& out) {
  out << "#compdef patois\nif ((CURRENT == 2)); then\n  local -a names=(\n";
  for (const Command& command : commands)
    out << "    " << shellWord(command.name + ":" + command.help) << '\n';
  out << "  )\n  _describe command names\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const Command& command : commands) {
    out << command.name << ") _arguments";
    std::string rest = "_files";
    for (const Option& option : allOptionsOf(command)) {
      const std::string action = option.choices.empty() ? "_files" : "(" + option.choices + ")";
      const std::string help = replaced(replaced(option.help, "[", "\\["), "]", "\\]");
      if (option.isPositional())
        rest = action;
      else
        out << " \\\n  "
            << shellWord("*" + option.name + "[" + help + "]" + (option.value.empty() ? "" : ":value:" + action));
    }
    out << " \\\n  " << shellWord("*:argument:" + rest) << " ;;\n";
  }
  out << "esac\n";
}

void printFish(llvm::ArrayRef<Command> commands, llvm::raw_ostream& out) {
  for (const Command& command : commands) {
    out << "complete -c patois -n __fish_use_subcommand -f -a " << command.name << " -d " << shellWord(command.help)
        << '\n';
    for (const Option& option : allOptionsOf(command)) {
      Text name = option.name;
      out << "complete -c patois -n '__fish_seen_subcommand_from " << command.name << "'";
      if (!option.isPositional()) {
        const bool isLong = name.consume_front("--");
        out << (isLong ? " -l " : " -o ") << name.ltrim('-') << (option.value.empty() ? "" : " -r");
      }
      out << (option.choices.empty() ? "" : " -f -a " + shellWord(option.choices)) << " -d " << shellWord(option.help)
          << '\n';
    }
  }
}

std::string powerShellWord(Text text) { return "'" + replaced(text, "'", "''") + "'"; }

/// A table from a command and the word before the cursor to what may follow. `*` stands for any word.
void printPowerShell(llvm::ArrayRef<Command> commands, llvm::raw_ostream& out) {
  const auto entry = [](Text word, Text help) {
    return "    ,@(" + powerShellWord(word) + ", " + powerShellWord(help) + ")\n";
  };
  const auto row = [&](const std::string& key, const std::string& entries) {
    out << "  " << powerShellWord(key) << " = @(\n" << entries << "  )\n";
  };

  out << "Register-ArgumentCompleter -Native -CommandName patois, patois.exe -ScriptBlock {\n"
         "param($word, $line, $cursor)\n$table = @{\n";
  std::string names;
  for (const Command& command : commands) {
    names += entry(command.name, command.help);
    std::string options = entry("--help", "Describe the command");
    for (const Option& option : allOptionsOf(command)) {
      std::string choices;
      for (const Text choice : llvm::split(option.choices, ' '))
        choices += entry(choice, choice);
      if (!option.choices.empty())
        row(command.name + " " + (option.isPositional() ? command.name : option.name), choices);
      if (!option.isPositional())
        options += entry(option.name, option.help.empty() ? option.name : option.help);
    }
    row(command.name + " *", options);
  }
  row("", names);
  out << R"script(}
$before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
$last = if ($word.StartsWith('-')) { '*' } else { $before[-1] }
$key = if ($before.Count -lt 2) { '' } else { "$($before[1]) $last" }
foreach ($each in $table[$key]) {
  if ($each[0].StartsWith($word)) {
    [System.Management.Automation.CompletionResult]::new($each[0], $each[0], 'ParameterValue', $each[1])
  }
}
}
)script";
}

std::string roff(Text text) { return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-"); }

void printRoff(llvm::ArrayRef<Option> options, llvm::raw_ostream& out) {
  for (const Option& option : options)
    out << ".TP\n\\fB" << roff(option.name) << "\\fR \\fI" << roff(option.isPositional() ? "" : option.value)
        << "\\fR\n"
        << roff(option.help) << '\n';
}

} // namespace

void printCompletions(const CLI::App& app, Text shell, llvm::raw_ostream& out) {
  (shell == "bash"   ? printBash
   : shell == "zsh"  ? printZsh
   : shell == "fish" ? printFish
                     : printPowerShell)(commandsOf(app), out);
}

void printManual(const CLI::App& app, llvm::raw_ostream& out) {
  out << ".TH PATOIS 1 \"\" \"patois " PATOIS_VERSION "\"\n.nh\n.ad l\n"
      << ".SH NAME\npatois \\- check, report on, run and compile Slang shaders\n"
      << ".SH SYNOPSIS\n.B patois\n.I COMMAND\n.RI [ OPTION ]...\\& [ ARGUMENT ]...\n"
      << ".SH DESCRIPTION\n"
      << roff(app.get_description())
      << "\nResults go to standard output, and messages to standard error.\n.SH COMMANDS\n";
  for (const Command& command : commandsOf(app)) {
    out << ".SS patois " << roff(command.name + command.usage) << '\n' << roff(command.help) << ".\n";
    printRoff(command.options, out);
  }
  out << ".SH COMPILER OPTIONS\nEvery command that reads source takes these, as slangc spells them.\n";
  printRoff(compilerOptions(), out);
  out << R"(.SH EXIT STATUS
.TP
0
Success.
.TP
1
The code has an error, or a check failed.
.TP
2
Wrong usage, wrong settings, or an input that cannot be read.
.SH FILES
.TP
.I patois.json
A project's settings, in its root.
.SH SEE ALSO
The manual, in
.I share/doc/patois
of the installation.
)";
}

} // namespace patois::cli

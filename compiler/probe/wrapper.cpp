#include "compiler/probe/wrapper.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace patois::probe {
namespace {

using llvm::formatv;

/// A parameter or the result. An `inout` parameter is both.
struct Variable {
  const Port* input = nullptr;
  const Port* output = nullptr;
  std::string name;

  const Port& port() const { return input ? *input : *output; }
};

class Writer {
public:
  Writer(llvm::StringRef function, const Shape& shape, Scalar cells)
      : function(function), shape(shape), cells(scalarName(cells)) {
    for (const Port& port : shape.ports)
      if (port.kind == Port::Argument)
        variables[port.index].input = &port;
    for (const Port& port : shape.results)
      variables[port.index].output = &port;
    for (auto& [index, variable] : variables)
      variable.name = "__v" + std::to_string(index + 1);
  }

  std::string write(llvm::ArrayRef<Action> actions) {
    out << "\nRWStructuredBuffer<" << cells << "> " << rowsName << ";\n";
    for (const auto& [index, variable] : variables) {
      out << formatv("typealias {0}Type = {1};\n", variable.name, variable.port().type);
      if (variable.input && !variable.input->parameter.empty())
        out << formatv("uniform {0}Type {1};\n", variable.name, variable.input->parameter);
    }
    out << formatv("[shader(\"compute\")] [numthreads({0:$[, ]})]\nvoid {1}(uint3 __id : SV_DispatchThreadID)\n",
                   llvm::make_range(shape.groupSize.begin(), shape.groupSize.end()), wrapperName)
        << "{\n"
        << formatv("uint __row = ((__id.z * {0} + __id.y) * {1} + __id.x) * {2};\n", shape.threads[1], shape.threads[0],
                   shape.rowLength());
    for (const Port& port : shape.ports)
      if (port.kind == Port::Preset)
        read(port.name, port, shape.inputs, Shape::pointAt, false);
    waitForGroup();
    for (const Action action : actions) {
      out << "if (" << cell(0) << " == " << static_cast<int>(action) << ") {\n";
      declare();
      if (action == Action::Evaluate)
        evaluate();
      else
        action == Action::Forward ? forward() : backward();
      out << "}\n";
    }
    out << "}\n";
    return text;
  }

private:
  static std::string cell(size_t at) { return formatv("{0}[__row + {1}]", rowsName, at); }

  void read(const std::string& value, const Port& port, llvm::ArrayRef<Leaf> leaves, size_t at, bool isTangent) {
    for (size_t i = port.first; i < port.first + port.count; ++i)
      if (!isTangent || leaves[i].isDifferentiable)
        out << formatv("{0}{1} = {2}({3});\n", value, leaves[i].path, scalarName(leaves[i].scalar), cell(at + i));
  }

  void answer(const std::string& value, const Port& port, llvm::ArrayRef<Leaf> leaves, bool isTangent) {
    for (size_t i = port.first; i < port.first + port.count; ++i)
      if (!isTangent || leaves[i].isDifferentiable)
        out << formatv("{0} = {1}({2}{3});\n", cell(shape.answerAt() + i), cells, value, leaves[i].path);
  }

  void waitForGroup() {
    if (shape.threadCount() > 1)
      out << "GroupMemoryBarrierWithGroupSync();\n";
  }

  void declare() {
    for (const auto& [index, variable] : variables) {
      const bool isUniform = variable.input && !variable.input->parameter.empty();
      out << formatv("{0}Type {0}{1};\n", variable.name, isUniform ? " = " + variable.input->parameter : "");
      if (variable.input && !isUniform)
        read(variable.name, *variable.input, shape.inputs, Shape::pointAt, false);
    }
  }

  /// Gives each differentiable variable a pair, whose tangent is read for the inputs, or for the outputs.
  void pair(bool seedsInputs) {
    for (const auto& [index, variable] : variables) {
      if (!variable.port().isDifferentiable)
        continue;
      out << formatv("var {0}Tangent = diffPair({0}).d;\n", variable.name);
      if (const Port* port = seedsInputs ? variable.input : variable.output)
        read(variable.name + "Tangent", *port, seedsInputs ? shape.inputs : shape.outputs, shape.otherAt(), true);
      out << formatv("var {0}Pair = diffPair({0}, {0}Tangent);\n", variable.name);
    }
  }

  /// `argumentFor` gives the empty string to leave a parameter out.
  std::string call(llvm::StringRef wrap, llvm::function_ref<std::string(const Variable&)> argumentFor) const {
    std::string callee = function.str();
    std::vector<std::string> arguments;
    for (const auto& [index, variable] : variables)
      if (variable.port().name == "this" && (wrap.empty() || !variable.port().isDifferentiable))
        callee = variable.name + "." + function.substr(variable.port().type.size() + 1).str();
      else if (const std::string argument = argumentFor(variable); index >= 0 && !argument.empty())
        arguments.push_back(argument);
    if (wrap == "bwd_diff" && variables.contains(-1) && variables.at(-1).port().isDifferentiable)
      arguments.push_back(variables.at(-1).name + "Tangent");
    return (wrap.empty() ? callee : wrap.str() + "(" + callee + ")") + "(" + llvm::join(arguments, ", ") + ")";
  }

  std::string plainCall() const {
    return call("", [](const Variable& variable) { return variable.name; });
  }

  void evaluate() {
    out << (variables.contains(-1) ? variables[-1].name + " = " : "") << plainCall() << ";\n";
    for (const Port& port : shape.results)
      answer(variables[port.index].name, port, shape.outputs, false);
  }

  void forward() {
    pair(true);
    const auto argumentFor = [](const Variable& variable) {
      return variable.name + (variable.port().isDifferentiable ? "Pair" : "");
    };
    out << (variables.contains(-1) ? argumentFor(variables[-1]) + " = " : "") << call("fwd_diff", argumentFor) << ";\n";
    for (const Port& port : shape.results)
      answer(variables[port.index].name + "Pair.d", port, shape.outputs, true);
  }

  void backward() {
    pair(false);
    if (shape.runsBeforeBackward) {
      out << plainCall() << ";\n";
      waitForGroup();
    }
    out << call("bwd_diff", [](const Variable& variable) {
      if (variable.port().isDifferentiable)
        return variable.name + (variable.input ? "Pair" : "Tangent");
      return variable.input ? variable.name : "";
    }) << ";\n";
    for (const auto& [index, variable] : variables)
      if (variable.input)
        answer(variable.name + "Pair.d", *variable.input, shape.inputs, true);
  }

  llvm::StringRef function;
  const Shape& shape;
  const char* cells;
  std::map<int, Variable> variables;
  std::string text;
  llvm::raw_string_ostream out{text};
};

} // namespace

std::string wrapperSource(llvm::StringRef function, const Shape& shape, llvm::ArrayRef<Action> actions, Scalar cells) {
  return Writer(function, shape, cells).write(actions);
}

} // namespace patois::probe

// Lowers the grammar's tree to the tree of tree.h, and reports the forms that parse but are not Slang.
#pragma once

#include "analysis/base/options.h"
#include "analysis/syntax/concrete.h"
#include "analysis/syntax/outline.h"
#include "analysis/syntax/problem.h"

#include <llvm/ADT/SmallVector.h>

namespace patois::syntax {

class Lowering {
public:
  /// `bodies` are those whose insides the input leaves out.
  Lowering(Tree& tree, Problems& problems, llvm::ArrayRef<BodyBounds> bodies, LanguageVersion version)
      : tree(tree), problems(problems), bodies(bodies), version(version) {}

  /// Either may be given nothing, and then gives an empty node.
  NodeId file(Concrete root);
  NodeId block(Concrete braces);

private:
  using Nodes = llvm::SmallVector<NodeId, 6>;

  struct Declaration {
    Concrete whole;
    Concrete focus;
    Name name;
    uint16_t flags = 0;
    Nodes modifiers;
    Nodes generics;
    Nodes where;
    NodeId type;
    NodeId parameters;
    NodeId bases;
    NodeId body;
    NodeId extra;
  };

  // lowering.cpp
  static Span spanOf(Concrete node);
  static Name nameOf(Concrete name);
  Node& at(NodeId id) { return tree.nodes[id.index]; }
  NodeId add(Kind kind, Concrete whole, Concrete focus, llvm::ArrayRef<NodeId> children = {}, uint16_t flags = 0);
  NodeId addNamed(Kind kind, Concrete whole, Concrete name, llvm::ArrayRef<NodeId> children = {}, uint16_t flags = 0);
  NodeId addList(llvm::ArrayRef<NodeId> items, Concrete whole = {});
  NodeId add(Kind kind, const Declaration& parts);
  bool isTooDeep(Concrete node);
  template <typename MessageT, typename... Arguments>
  void report(Concrete place, const MessageT& message, const Arguments&... arguments) {
    problems.push_back(problem(spanOf(place), message, arguments...));
  }

  // lower_headers.cpp: the parts that declarations share.
  Declaration header(Concrete node);
  void modifiers(Concrete list, Declaration& parts);
  void attributes(Concrete list, Nodes& result);
  NodeId genericParameter(Concrete node);
  NodeId constraint(Concrete node);
  NodeId parameter(Concrete node);
  NodeId parameterList(Concrete list);
  NodeId declaredType(NodeId base, Concrete declarator);

  // lower_declarations.cpp
  void declaration(Concrete node, Kind parent, Nodes& result);
  void declare(Concrete node, Declaration parts, Kind parent, Nodes& result);
  void declarators(Concrete node, Kind kind, const Declaration& shared, Nodes& result);
  void variables(Concrete node, Declaration& parts, Nodes& result);
  void aggregate(Concrete node, Declaration& parts, Kind instances, Nodes& result);
  NodeId bufferBlock(Concrete node, Declaration& parts);
  NodeId namespaces(Concrete node, Declaration& parts);
  NodeId moduleReference(Concrete node, Declaration& parts);
  NodeId members(Concrete list, Kind parent);
  NodeId functionBody(Concrete braces);
  void checkPlacement(NodeId declared, Kind parent);

  // lower_statements.cpp
  NodeId statement(Concrete node);
  NodeId attributed(Concrete node);
  NodeId ifStatement(Concrete node);
  NodeId doStatement(Concrete node);
  NodeId jump(Concrete node);
  NodeId targetSwitch(Concrete node);
  NodeId expressionStatement(Concrete node);

  // lower_expressions.cpp
  NodeId expression(Concrete node);
  Nodes operands(Concrete list, NodeId first = {});
  NodeId leaf(Concrete node);
  NodeId call(Concrete node);
  NodeId generic(Concrete node);
  NodeId prefix(Concrete node);
  NodeId infix(Concrete node);
  NodeId parenthesized(Concrete node);
  NodeId functionType(Concrete node);

  // lower_spirv_asm.cpp
  NodeId spirvAsm(Concrete node);
  void checkSpirvAsm(Concrete block);

  Tree& tree;
  Problems& problems;
  llvm::ArrayRef<BodyBounds> bodies;
  LanguageVersion version;
  /// Written before a statement that turns out to be a declaration.
  Nodes leadingAttributes;
  unsigned depth = 0;
  bool reportedDepth = false;
};

} // namespace patois::syntax

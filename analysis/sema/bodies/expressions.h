// Checks expressions, into the body of the context.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

struct Candidate;

// expressions.cpp
ExprId add(Context& cx, Expr expr, NodeId node);
ExprId make(Context& cx, ExprKind kind, TermId type, NodeId node, ArrayRef<ExprId> operands = {});
ExprId integer(Context& cx, TermId type, int64_t value, NodeId node);
ExprId constantExpr(Context& cx, TermId term, TermId type, NodeId node);
ExprId localExpr(Context& cx, DeclId decl, NodeId node);
ExprId thisExpr(Context& cx, NodeId node);
ExprId checkExpr(Context& cx, NodeId node);
ExprId toValue(Context& cx, ExprId id);
ExprId checkValue(Context& cx, NodeId node);
ExprId checkCondition(Context& cx, NodeId node);

// names.cpp
ExprId checkName(Context& cx, NodeId node);
ExprId overloadsExpr(Context& cx, Overloads result);
ExprId fromLookup(Context& cx, Overloads result);
ExprId useDeclaration(Context& cx, const Overloads& result, const Found& found, ArrayRef<TermId> arguments);
ExprId fieldExpr(Context& cx, NodeId node, ExprId base, TermId field);
ExprId storageExpr(Context& cx, NodeId node, TermId storage, TermId type, ArrayRef<ExprId> operands);
ExprId dereference(Context& cx, NodeId node, ExprId pointer);
ExprId checkMember(Context& cx, NodeId node);
ExprId member(Context& cx, NodeId node, ExprId base, Name name);
ExprId checkIndex(Context& cx, NodeId node);
ExprId subscript(Context& cx, NodeId node, ExprId base, ArrayRef<ExprId> indices);
llvm::SmallVector<TermId, 1> resolveName(Context& cx, ModuleId module, StringRef text);

// type_expressions.cpp
ExprId typeExpr(Context& cx, TermId type, NodeId node);
TermId toType(Context& cx, ExprId id);
TermId checkGenericArgument(Context& cx, NodeId node);
ExprId checkGeneric(Context& cx, NodeId node);
ExprId instantiate(Context& cx, const Overloads& generic, const Found& found);
void runDeferredChecks(Context& cx, Trail& trail, Findings& findings, CheckedBody* body = nullptr);
ExprId checkArrayType(Context& cx, NodeId node, TermId element);
ExprId checkFunctionType(Context& cx, NodeId node);
TermId checkType(Context& cx, NodeId node);

// calls.cpp
Exprs packElements(Context& cx, ExprId pack);
Exprs checkArguments(Context& cx, ArrayRef<NodeId> nodes);
ExprId checkCall(Context& cx, NodeId node);
ExprId callValue(Context& cx, NodeId node, ExprId callee, ArrayRef<ExprId> arguments);
ExprId callMember(Context& cx, NodeId node, ExprId base, StringRef name, ArrayRef<ExprId> arguments);
ExprId call(Context& cx, NodeId node, const Overloads& callee, ArrayRef<ExprId> arguments);
/// Whether the value surely comes from a shader parameter. A local may still turn out constant once loops are unrolled.
bool variesAtRunTime(Context& cx, ExprId value);
ExprId thisArgument(Context& cx, NodeId node, const Overloads& callee, const Found& found, TermId type);
ExprId buildCall(Context& cx, NodeId node, const Overloads& callee, const Candidate& chosen,
                 ArrayRef<ExprId> arguments);
/// `node` is a call, or a `throw` statement, which needs no `try`.
void checkThrowing(Context& cx, NodeId node, TermId error);
void checkAvailability(Context& cx, NodeId node, DeclId decl);

// qualifiers.cpp
/// A `writeonly` variable, or a part of one, cannot be the source of an assignment or an initial value.
void checkSource(Context& cx, ExprId value);
bool isReadOnly(const Context& cx, ExprId storage);
/// The parameter must promise whatever the variable that is passed to it does.
void checkQualifiers(Context& cx, ExprId argument, DeclId parameter);

// special_calls.cpp
/// None when the name is an ordinary one.
ExprId checkSpecialCall(Context& cx, NodeId node, Name name);
ExprId addressOf(Context& cx, NodeId node, ExprId storage);

// construct.cpp
bool hasUserConstructor(Context& cx, DeclId decl, bool withParameters);
ExprId buildMemberwise(Context& cx, NodeId node, const Candidate& chosen, ArrayRef<ExprId> arguments);
Overloads constructorsOf(Context& cx, TermId type);
ExprId construct(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> arguments);
ExprId constructGeneric(Context& cx, NodeId node, const Overloads& generic, ArrayRef<ExprId> arguments);
ExprId explicitCast(Context& cx, ExprId value, TermId to);

// initializers.cpp
bool isPlainStruct(Context& cx, TermId type);
ExprId convertList(Context& cx, ExprId initList, TermId type);
bool initializerUsesThis(Context& cx, DeclId field);
/// A struct from a value for each field; a missing one takes the field's initializer, or its type's default.
ExprId fillFields(Context& cx, NodeId node, TermId type, ArrayRef<ExprId> given);
ExprId defaultValue(Context& cx, NodeId node, TermId type, bool usesConstructor = true);
TermId defaultValueOf(Context& cx, TermId type);

// operators.cpp
ExprId pointerBinary(Context& cx, NodeId node, Operator op, ExprId left, ExprId right);
ExprId binary(Context& cx, NodeId node, Operator op, ExprId left, ExprId right);
ExprId checkBinary(Context& cx, NodeId node);
ExprId checkUnary(Context& cx, NodeId node);
void checkReadable(Context& cx, ExprId storage);
ExprId assign(Context& cx, NodeId node, ExprId target, ExprId value);
ExprId checkAssignment(Context& cx, NodeId node);
ExprId checkConditional(Context& cx, NodeId node);

// lambdas.cpp
ExprId checkLambda(Context& cx, NodeId node);
/// The lambda's copy of a variable around it, or of `this` when there is none.
ExprId capture(Context& cx, DeclId variable, NodeId node);
/// A plain function of a function type that calls a lambda without captures; none when the two do not fit.
TermId functionOfLambda(Context& cx, TermId closure, TermId type);
TermId functionObjectOf(Context& cx, TermId function);

} // namespace patois::sema

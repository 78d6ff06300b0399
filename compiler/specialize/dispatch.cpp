// Interface values. A callee that depends on what one holds becomes a switch on its tag, so no instance is ever made
// for an unknown type.
#include "analysis/lower/lower.h"
#include "compiler/specialize/instantiator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

TermId Instantiator::subjectOf(TermId reference) {
  if (const TermId opened = map.findOpened(reference))
    return opened;
  const TermId primal = lower::primalOf(program, reference);
  const TermId self = program[primal].kind == TermKind::Named ? program.requirementSelf(primal) : TermId();
  return self ? map.rootOf(self) : self;
}

/// The tag of the first union of that interface in a value, or behind a pointer.
ValueId Instantiator::findTag(ValueId value, TermId root) {
  const std::function<bool(TypeId)> hasTag = [&](TypeId id) {
    const Union* described = map.unionOf(id);
    const ir::Type& type = types[id];
    if (described)
      return described->root == root;
    return (type.kind == TypeKind::Array && type.count != 0 && hasTag(type.element)) ||
           llvm::any_of(type.fields, [&](const ir::Field& field) { return hasTag(field.type); });
  };
  const bool isPointer = shapeOf(value).kind == TypeKind::Pointer;
  if (!hasTag(isPointer ? shapeOf(value).element : typeOf(value)))
    return {};
  if (isPointer)
    value = out.load(value);
  while (shapeOf(value).kind != TypeKind::Union) {
    const auto& fields = shapeOf(value).fields;
    value =
        part(value, llvm::find_if(fields, [&](const ir::Field& field) { return hasTag(field.type); }) - fields.begin());
  }
  return out.emit(types.scalar(Scalar::UInt32), Op::Tag, {value});
}

ValueId Instantiator::tagOf(TermId subject) const {
  for (const auto& [opened, tag] : llvm::reverse(tags))
    if (opened == subject)
      return tag;
  return {};
}

/// A value that holds nothing gives zero. Without a tag, that of the subject's opening is used.
ValueId Instantiator::split(TermId subject, ValueId tag, TypeId result, llvm::function_ref<ValueId(const Case&)> each) {
  tag = tag ? tag : tagOf(subject);
  const TermId root = map.rootOf(subject);
  const Union* described = map.unionOf(map.of(root));
  if (!tag || !described)
    return refuse("using a static member of '" + program.print(root) + "' without a value of it", result);

  const ir::InstId choice = out.control(Op::Switch, {tag}, described->cases.size() + 1);
  const ValueId value = types[result].kind == TypeKind::Void ? ValueId() : out.addResult(choice, result);
  for (size_t i = 0; i <= described->cases.size(); ++i) {
    const llvm::SaveAndRestore inside(out.block, out.function.insts[choice].blocks[i]);
    ValueId given;
    if (i < described->cases.size()) {
      out.function.insts[choice].immediates.push_back(static_cast<int64_t>(i) + 1);
      const Case within{root, i, described->cases[i]};
      given = each(within);
      given = given && value ? coerce(given, result, &within) : ValueId();
    }
    if (value && !given)
      given = out.zero(result);
    out.exit(choice, value ? llvm::ArrayRef(given) : llvm::ArrayRef<ValueId>());
  }
  return value;
}

ValueId Instantiator::dispatch(TermId callee, TermId subject, const Values& arguments, TypeId result,
                               ir::InstFlags flags) {
  const TermId root = map.rootOf(subject);
  const Signature signature = parent.flatSignature(callee);
  const Decl& decl = program[program[lower::primalOf(program, callee)].decl];
  if (lower::isRefAccessor(decl))
    return refuse("a 'ref' accessor of an interface value", result);

  // An argument knows its own case, even if the variable that it came from has changed since. But a differential may
  // be the zero that belongs to no case, and then the next argument or the opening decides.
  ValueId tag;
  const auto consider = [&](ValueId found) {
    if (!tag || !found)
      return tag = tag ? tag : found;
    const ValueId isZero = out.intrinsic(types.scalar(Scalar::Bool), Intrinsic::Equal, {tag, out.zero(typeOf(tag))});
    return tag = out.intrinsic(typeOf(tag), Intrinsic::Select, {isZero, found, tag});
  };
  for (const auto [argument, parameter] : llvm::zip(arguments, signature.parameters)) {
    if (parameter.passing == Passing::Out || !program.terms().contains(parameter.type, subject))
      continue;
    consider(findTag(argument, root));
    if (parameter.type == subject)
      break;
  }
  const bool hasValue = llvm::any_of(signature.parameters, [&](const SignatureParameter& parameter) {
    return parameter.type == subject && parameter.passing != Passing::Out;
  });
  if (!hasValue)
    consider(tagOf(subject));
  if (!tag && decl.name == "dzero")
    return out.zero(result);

  checkDispatch(root, tag);
  return split(subject, tag, result, [&](const Case& within) {
    const TermId actual = program.replace(callee, {subject}, {within.type});
    const Signature expected = parent.flatSignature(actual);
    Values passed = arguments;
    llvm::SmallVector<std::pair<ValueId, ValueId>, 2> copies;
    for (const auto [argument, parameter] : llvm::zip(passed, expected.parameters)) {
      const TypeId type = map.of(parameter.type);
      if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef) {
        argument = coerce(argument, type, &within);
      } else if (shapeOf(argument).element != type) {
        copies.emplace_back(argument, out.variable(type));
        if (parameter.passing != Passing::Out)
          out.store(copies.back().second, coerce(out.load(argument), type, &within));
        argument = copies.back().second;
      }
    }
    const ValueId value = call(actual, passed, map.of(expected.result), flags);
    for (const auto& [original, copy] : copies)
      out.store(original, coerce(out.load(copy), shapeOf(original).element, &within));
    return value;
  });
}

ValueId Instantiator::withActualType(ValueId value, TermId type, TypeId result,
                                     llvm::function_ref<ValueId(ValueId, TermId)> use) {
  const bool isUnion = static_cast<bool>(map.rootOf(type));
  const TermId opened = map.findOpened(type);
  if (!isUnion && !opened)
    return use(value, type);
  const TermId subject = opened ? opened : map.rootOf(type);
  const ValueId tag = findTag(value, map.rootOf(subject));
  return split(subject, tag, result, [&](const Case& within) {
    const TermId actual = program.replace(type, {subject}, {within.type});
    return withActualType(coerce(value, map.of(actual), &within), actual, result, use);
  });
}

ValueId Instantiator::toInterface(ValueId value, TermId from, TermId to) {
  // The union is made only now, so that the first attempt already knows the first case.
  if (!map.rootOf(from) && !program[from].hasOpened && map.isInterface(to) && !program[to].hasOpened)
    map.caseFor(to, from);
  const TypeId result = map.of(to);
  const Union* described = map.unionOf(result);
  if (typeOf(value) == result || !described)
    return coerce(value, result);
  return withActualType(value, from, result, [&](ValueId held, TermId type) {
    const auto known = llvm::find(described->cases, type);
    if (known != described->cases.end())
      return out.emit(result, Op::Wrap, {held}, {known - described->cases.begin()});
    if (!map.isInterface(to))
      return refuse("converting '" + program.print(type) + "' to '" + program.print(to) + "'", result);
    map.caseFor(described->root, type);
    return out.zero(result);
  });
}

ValueId Instantiator::testType(const ir::Inst& inst, ValueId value) {
  const TermId wanted = concrete(inst.term);
  const TypeId result = map.of(termOf(inst.results[0]));
  const std::function<ValueId(ValueId, TermId, TermId)> test = [&](ValueId held, TermId type, TermId against) {
    if (const TermId opened = map.findOpened(against))
      return split(opened, {}, result,
                   [&](const Case& each) { return test(held, type, program.replace(against, {opened}, {each.type})); });
    const bool isInterface = map.isInterface(against);
    const bool matches = isInterface ? program.conforms(type, against) : type == against;
    const ValueId answer = out.integer(Scalar::Bool, matches ? 1 : 0);
    if (inst.intrinsic == Intrinsic::Is)
      return answer;
    return matches ? construct({answer, isInterface ? toInterface(held, type, against) : held}, result)
                   : out.zero(result);
  };
  return withActualType(value, termOf(inst.operands[0]), result,
                        [&](ValueId held, TermId type) { return test(held, type, wanted); });
}

} // namespace patois::specialize

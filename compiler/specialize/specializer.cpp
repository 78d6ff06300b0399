#include "compiler/specialize/specializer.h"

#include "analysis/base/conformance.h"
#include "analysis/flow/flow.h"
#include "analysis/ir/validate.h"
#include "analysis/ir/walk.h"
#include "analysis/language/capabilities.h"
#include "analysis/lower/marks.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <deque>

namespace patois::specialize {

using ir::FunctionId;
using ir::TypeId;

namespace {

constexpr Message<std::string> notSupported{92001, "{0} is not supported on this device"};
constexpr Message<std::string> noDefinition{45001, "'{0}' is declared, but nothing defines it"};
constexpr Message<std::string> endless{92003, "specialising '{0}' never ends: each instance asks for a new one"};
constexpr Message<std::string> tooMany{92003, "specialising '{0}' passes the limit of 50,000 functions in a program"};

constexpr size_t mostInstances = 50000;
/// Short of the depth at which the checker gives a term up.
constexpr unsigned deepestInstance = 96;
constexpr unsigned mostAttempts = 100;

Diagnostic diagnosticOf(const Message<std::string>& message, Place place, const std::string& argument) {
  return {.code = message.code, .place = place, .message = fillMessage(message.format, {argument})};
}

bool differsInDerivative(const Signature& a, const Signature& b) {
  if ((a.differentiability == Differentiability::None) != (b.differentiability == Differentiability::None))
    return true;
  const auto differs = [](const auto& both) {
    return std::get<0>(both).differentiable != std::get<1>(both).differentiable;
  };
  return a.differentiability != Differentiability::None &&
         (a.resultDifferentiable != b.resultDifferentiable ||
          llvm::any_of(llvm::zip(a.parameters, b.parameters), differs));
}

} // namespace

Specialization::Specialization(sema::Program& program, ModuleId main, Options options)
    : program(program), main(main), options(std::move(options)) {
  implementations.areAllOpen = this->options.areInterfacesOpen;
  for (const std::string& conformance : program.options().conformances)
    llvm::append_range(implementations.registered, program.resolveName(main, ConformanceRequest(conformance).type));
  for (const std::string& type : this->options.suppliedTypes)
    llvm::append_range(implementations.supplied, program.resolveName(main, type));
}

Specializer& Specialization::run(llvm::function_ref<void(Specializer&)> request) {
  for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
    specializer = std::make_unique<Specializer>(program, main, options, generic, implementations);
    request(*specializer);
    if (!specializer->types.isStale())
      return *specializer;
  }
  const TermId last = llvm::max_element(implementations.converted, [](const auto& a, const auto& b) {
                        return a.second.size() < b.second.size();
                      })->second.back();
  specializer->diagnostics = {
      diagnosticOf(endless, program[program[last].decl].place, program[program[last].decl].name.str())};
  return *specializer;
}

Specializer::Specializer(sema::Program& program, ModuleId main, const Options& options, GenericCode& generic,
                         Implementations& implementations)
    : program(program), options(options),
      types(program, module.types, implementations, [this](const std::string& what) { unsupported(what); }),
      differentiator(module, *this, diagnostics, options.plan), main(main), generic(generic) {
  types.keepsAttributes = options.isShader;
  types.checkAttributes = [this](DeclId decl) { checkAttributes(decl); };
  types.checkImported = [this](DeclId decl) { checkImported(decl); };
  types.declareLength = [this](TermId term) { return declareLength(term); };
}

void Specializer::unsupported(const std::string& what) {
  if (!hasBrokenImport)
    diagnostics.push_back(diagnosticOf(notSupported, origin, what));
}

void Specializer::checkImported(DeclId decl) {
  if (!program[decl].place || program.isInLibrary(program[decl].place))
    return;
  const Diagnostics errors = program.errorsBehind(decl);
  hasBrokenImport |= !errors.empty();
  llvm::append_range(diagnostics, errors);
}

bool Specializer::hasCapability(llvm::StringRef name) const {
  return patois::hasCapability(options.target, program.options(), name);
}

Signature Specializer::flatSignature(TermId callee) {
  Signature signature = program.signatureOf(callee);
  const TermId primal = lower::primalOf(program, callee);
  const auto declared = std::exchange(signature.parameters, {});
  for (SignatureParameter parameter : declared) {
    const TermId type = program.substitute(parameter.type, primal);
    for (const TermId element : program[type].kind == TermKind::Pack ? program[type].args : llvm::ArrayRef(type)) {
      parameter.type = element;
      if (program.builtinOf(element) != Builtin::Void)
        signature.parameters.push_back(parameter);
    }
  }
  signature.result = program.substitute(signature.result, primal);
  return signature;
}

FunctionId Specializer::functionFor(TermId callee, llvm::ArrayRef<TypeId> parameterTypes) {
  const Term& term = program[callee];
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward) {
    const FunctionId primal = functionFor(term.args[0]);
    const FunctionId derivative =
        term.kind == TermKind::Forward ? differentiator.forward(primal) : differentiator.backward(primal);
    if (differentiator.owns(derivative))
      primals[derivative] = primal;
    return derivative;
  }
  FunctionId& known = functions[{callee, parameterTypes.vec()}];
  if (known)
    return known;
  Instance instance{callee, {parameterTypes.begin(), parameterTypes.end()}, origin ? origin : program[term.decl].place};
  if (const TermId resolved = program.implementationOf(callee); program[resolved].hasError) {
    unsupported("'" + program.print(callee) + "', which has more than one implementation,");
    instance.hasFailed = true;
  } else if (resolved != callee) {
    if (!program[term.decl].isFunction() || !differsInDerivative(flatSignature(callee), flatSignature(resolved)))
      return known = functionFor(resolved, parameterTypes);
    instance.forwardsTo = resolved;
  }
  return known = declare(std::move(instance));
}

FunctionId Specializer::declare(Instance instance) {
  const llvm::SaveAndRestore atPlace(origin, instance.origin);
  ir::Function function =
      lower::declare(program, instance.term, flatSignature(instance.term), [&](TermId type) { return types.of(type); });
  for (const auto [parameter, actual] : llvm::zip(function.parameters, instance.parameterTypes)) {
    const bool isValue = parameter.passing == ir::Passing::In;
    parameter.type = isValue ? actual : module.types[actual].element;
    if (!isValue && module.types[actual].space != ir::AddressSpace::Thread)
      parameter.passing = ir::Passing::Reference;
  }
  if (instance.forwardsTo) {
    // It is no function of the user's, so reports leave it out.
    function.forceInline = function.fromLibrary = true;
    function.derivativeIsZero = false;
  }
  if (instances.size() > mostInstances || program[instance.term].depth > deepestInstance) {
    diagnostics.push_back(diagnosticOf(instances.size() > mostInstances ? tooMany : endless, origin,
                                       program[program[instance.term].decl].name.str()));
    instance.hasFailed = true;
  }
  const FunctionId id = module.functions.add(std::move(function));
  instances[id] = std::move(instance);
  return id;
}

const ir::Function* Specializer::genericCodeOf(TermId callee) {
  const DeclId decl = program[callee].decl;
  if (const auto known = generic.functions.find(decl); known != generic.functions.end())
    return &known->second;
  const sema::Body* body = program.bodyOf(decl);
  if (body && !body->hasErrors) {
    // The main module has been checked whole; of an imported one, only what is used is.
    const bool isImported =
        program[decl].module != main && program[decl].place && !program.isInLibrary(program[decl].place);
    const Diagnostics found = isImported ? flow::checkDefinition(program, decl) : Diagnostics();
    if (!hasErrors(found))
      return &(generic.functions[decl] = lower::lowerMarkedBody(program, *body, generic.types, options.marks));
    llvm::append_range(diagnostics, found);
    return nullptr;
  }
  if (body && hasErrors(body->findings.diagnostics))
    llvm::append_range(diagnostics, body->findings.diagnostics);
  else if (body || program.isInLibrary(program[decl].place)) {
    checkImported(decl);
    unsupported("'" + program.print(callee) + "'");
  } else
    diagnostics.push_back(diagnosticOf(noDefinition, origin, program.print(callee)));
  return nullptr;
}

bool Specializer::define(FunctionId id) {
  if (differentiator.owns(id))
    return !types.isStale() && differentiator.define(id);
  const auto entry = instances.find(id);
  if (entry == instances.end())
    return static_cast<bool>(module.functions[id].body);
  Instance& instance = entry->second;
  if (instance.hasFailed || module.functions[id].body)
    return !instance.hasFailed;

  const llvm::SaveAndRestore atPlace(origin, instance.origin);
  const size_t before = diagnostics.size();
  ir::Function& function = module.functions[id];
  ir::Builder out(module.types, function);
  out.block = function.body = out.newBlock();
  out.place = function.place;
  for (const auto [index, parameter] : llvm::enumerate(function.parameters))
    out.addParameter(function.body, !instance.parameterTypes.empty()       ? instance.parameterTypes[index]
                                    : parameter.passing == ir::Passing::In ? parameter.type
                                                                           : module.types.pointer(parameter.type));
  checkFunctionAttributes(program[instance.term].decl);
  Instantiator(*this, out).define(instance.term, instance.forwardsTo);
  instance.hasFailed = hasErrors(llvm::ArrayRef(diagnostics).drop_front(before));
  if (!instance.hasFailed && !hasErrors(diagnostics) && !types.isStale()) {
    ir::assertValid(module, function, "specialisation");
    // Now, since optimising forgets the variables.
    transforms::spreadPrecise(module, function);
  }
  return !instance.hasFailed;
}

/// Derivatives wait until all other code has been seen, since that may show the unions to be incomplete.
bool Specializer::defineReachable(FunctionId root) {
  std::deque<FunctionId> queue;
  const std::function<void(FunctionId)> reach = [&](FunctionId id) {
    if (!reached.insert(id).second)
      return;
    if (!differentiator.owns(id))
      return queue.push_front(id);
    queue.push_back(id);
    for (FunctionId primal = primals.lookup(id); primal; primal = primals.lookup(primal))
      if (const auto instance = instances.find(primal); instance != instances.end() && !primalSubstitute(primal))
        reach(primal);
  };
  reach(root);
  while (!queue.empty()) {
    const FunctionId id = queue.front();
    queue.pop_front();
    if (differentiator.owns(id) && (types.isStale() || hasErrors(diagnostics)))
      break;
    if (!define(id))
      continue;
    const ir::Function& function = module.functions[id];
    ir::forEachInst(function, function.body, [&](ir::InstId instId) {
      const ir::Inst& inst = function.insts[instId];
      if (inst.op == ir::Op::Call)
        reach(inst.callee);
      else if (inst.op == ir::Op::GlobalAddress)
        if (const FunctionId initializer = initializers.lookup(ir::GlobalId(inst.immediates[0])))
          reach(initializer);
    });
  }
  if (hasErrors(diagnostics))
    llvm::append_range(diagnostics, std::exchange(failedAssertions, {}));
  return !types.isStale() && !hasErrors(diagnostics);
}

} // namespace patois::specialize

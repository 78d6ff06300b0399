// The semantic core's front door: the modules loaded under one set of options, and every question about them.
// Answers are computed on demand, and kept until an edit changes what they read. None depends on what else is loaded.
// Not thread-safe: use one Program for each thread, over one UnitSource.
#pragma once

#include "analysis/language/attributes.h"
#include "analysis/sema/body.h"
#include "analysis/syntax/unit.h"
#include "analysis/types/signature.h"

#include <functional>

namespace patois::sema {

struct Declarations;
struct ModuleGraph;

struct Module {
  Name name;
  /// The first is the file that declares it; the others are `__include`d.
  std::vector<UnitId> units;
  std::vector<ModuleId> imports;
  /// The declarations at the top of its files and of their namespaces, in source order.
  std::vector<DeclId> declarations;
  LanguageVersion version = LanguageVersion::Legacy;
};

/// An `import`, `__include` or `implementing`, and the file that it found (none if missing).
struct FileLink {
  Place place;
  UnitId target;
};

struct EntryPoint {
  DeclId function;
  Stage stage = Stage::None;
};

/// A type that an interface value may hold.
struct Implementation {
  TermId type;
  /// The id that `-conformance` gave it.
  std::optional<uint32_t> id;
};

struct CustomDerivatives {
  /// Callees with their generic arguments; each may be none.
  TermId forward;
  TermId backward;
  TermId primalSubstitute;
};

/// How a concrete type is differentiated.
struct Tangent {
  /// None when the type is not differentiable.
  TermId type;
  /// For each of `fieldsOf` the primal: the index in `fieldsOf` the tangent, or -1.
  llvm::SmallVector<int, 8> fields;
  /// The user's `dzero` and `dadd`; none when they go field by field or element by element.
  TermId zero;
  TermId add;
  bool isPointer = false;
};

/// One step in the resolution of an associated type: `from` is `to`, because of the declaration `because`.
struct ResolutionStep {
  TermId from;
  TermId to;
  DeclId because;
};

/// The name to insert at the cursor before asking for `completions`.
constexpr llvm::StringLiteral completionPlaceholder = "__patois_cursor";

struct Completions {
  /// The type before the dot, if any: swizzles are the editor's to offer.
  TermId baseType;
  /// Nearest scope first. The library's globals are not here: see `stdlib::names`.
  std::vector<TermId> candidates;
  bool includesGlobals = false;
};

class Program final : public PlaceResolver {
public:
  /// Asked last, for a file (`a/b.slang`) that is neither beside the importing file nor in an include folder.
  using ImportSearch =
      std::function<std::optional<std::string>(llvm::StringRef relativePath, llvm::StringRef importer)>;

  Program(syntax::UnitSource& units, LanguageOptions options, ImportSearch search = {});
  ~Program() override;

  // Loading and checking.

  /// Loads the module that a file declares or implements, with its imports. Later questions see what it sees, and are
  /// about what it reaches. A file that its module does not include is part of it only until another is opened, and
  /// both steps void every id.
  llvm::ErrorOr<ModuleId> open(llvm::StringRef path);
  /// Makes such a file part of its module for good.
  void join(llvm::StringRef path);
  /// Checks the module's declarations and bodies. Stops early, with what it has, once `cancelled` says so.
  /// The result is not `finish`ed, and includes what is wrong with the declarations it needed from imports.
  Diagnostics check(ModuleId module, const std::function<bool()>& cancelled = {});
  /// If what has been asked of the declaration holds an error: those of it, and of the declarations that it uses.
  Diagnostics errorsBehind(DeclId decl);
  /// Loads and checks the whole standard library, which nothing else ever needs to.
  Diagnostics checkLibrary();
  /// Checks the declarations of one file but no bodies.
  Findings checkDeclarations(UnitId unit);
  /// Fills in ranges and macro notes, applies `#pragma warning` and the options, drops repeats, sorts by place.
  Diagnostics finish(Diagnostics diagnostics) const;

  // Changes. Each voids every id, so `open` comes next.

  /// Takes up an edit of these files. When one has come or gone, a link may lead elsewhere: make a new Program.
  void refresh(llvm::ArrayRef<std::string> paths);
  /// Forgets every answer and every body's syntax, if there are many. The modules stay loaded.
  void trim();

  // What an index needs to know when its answers are out of date.

  /// The names that checking the module has looked up, itself or through the declarations that it used.
  std::vector<Name> namesReadBy(ModuleId module);
  /// For each name that a file declares, a hash that changes when its meaning may. Under no name: the hash of what
  /// may change the meaning of any code that imports the file.
  llvm::DenseMap<Name, uint64_t> digestOf(UnitId unit) const;

  // Modules and files.

  const LanguageOptions& options() const;
  const Module& module(ModuleId id) const;
  /// Whether it is, or imports directly or not, a module of that name.
  bool reaches(ModuleId from, Name name) const;
  uint32_t unitCount() const;
  const syntax::Unit& unit(UnitId id) const;
  ModuleId moduleOf(UnitId id) const;
  /// Among those that the module opened last reaches.
  UnitId findUnit(llvm::StringRef path) const;
  llvm::ArrayRef<FileLink> linksOf(UnitId id) const;
  FileRange rangeOf(Place place) const override;
  bool isInLibrary(Place place) const override;

  // Declarations.

  const Decl& operator[](DeclId id) const;
  const Term& operator[](TermId id) const;
  TermTable& terms();
  /// Every function, constructor and accessor with a body, and every variable with an initializer, outside bodies.
  std::vector<DeclId> definitionsOf(ModuleId module);
  /// The declaration written at a node; for one in a body, that body must have been checked.
  DeclId declAt(Place place);
  /// The function that owns a body's tree.
  DeclId ownerOfTree(UnitId unit, uint32_t tree);
  /// Null for a declaration without one. A prototype gives its definition's, whose `decl` has the parameters.
  const Body* bodyOf(DeclId decl);
  std::vector<EntryPoint> entryPointsOf(ModuleId module);
  /// Its node among a declaration's modifiers, or none.
  Place attributeOf(DeclId decl, Attr kind);
  /// One expression among a declaration's modifiers; none unless it is an integer constant.
  TermId integerArgument(DeclId decl, NodeId argument);
  /// The struct that declares one of a declaration's attributes; none for a built-in or unknown one.
  TermId userAttributeAt(DeclId decl, NodeId attribute);

  // Terms. Generic ones are understood with the bounds of the declaration that their parameters belong to.

  /// The declaration with its own generic parameters as arguments.
  TermId selfTerm(DeclId decl);
  /// Replaces the generic parameters of `instance`'s declaration by its arguments, and resolves what that makes known:
  /// associated types and constants, arithmetic, packs, link-time constants and types.
  TermId substitute(TermId term, TermId instance);
  /// The same with an explicit map: for an Opened type, an interface type, or an Each.
  TermId replace(TermId term, llvm::ArrayRef<TermId> from, llvm::ArrayRef<TermId> to);
  /// Of a variable, field, parameter, property, subscript or enum case; what an alias stands for; an enum's tag type;
  /// what an extension extends.
  TermId typeOf(TermId reference);
  TermId typeOf(DeclId decl) { return typeOf(selfTerm(decl)); }
  Signature signatureOf(TermId callee);
  /// A struct's stored fields, as Named terms; a base struct is the first.
  llvm::SmallVector<TermId, 8> fieldsOf(TermId type);
  /// `get`, `set` or `ref` of a property or subscript, or none.
  TermId accessorOf(TermId storage, llvm::StringRef which);
  /// The value of an enum case or of a constant integer variable, or none.
  TermId constantOf(TermId reference);
  /// A callee without parameters that returns what `{}` gives for a concrete type; none when that is all zeros.
  TermId defaultValueOf(TermId type);
  Builtin builtinOf(TermId type) const;
  TermId scalarType(Scalar scalar);
  /// A library declaration by qualified name (`__partials.sin0`), with these generic arguments. None if unknown.
  TermId libraryTerm(llvm::StringRef name, llvm::ArrayRef<TermId> arguments = {});
  /// A type or function as a user names it on the command line (`blend<float3>`, `Layer.eval`), looked up in a module.
  /// Overloads give several. A generic function without arguments gives its `selfTerm`.
  llvm::SmallVector<TermId, 1> resolveName(ModuleId module, llvm::StringRef text);

  // Conformances and derivatives.

  bool conforms(TermId type, TermId interface);
  /// A type's base structs and interfaces, direct or not, those that extensions add included.
  std::vector<TermId> basesOf(TermId type);
  /// What a function, accessor or global stands for: a requirement's implementation in its `This`, an `extern`'s
  /// definition, a prototype's definition; anything else as it is. It always has the same signature. A requirement
  /// stays itself when its default body is meant, or when `This` is Opened, an interface or another type that only
  /// dispatch can resolve. An error term when two modules give the conformance differently.
  TermId implementationOf(TermId reference);
  /// `This` of a member of an interface, or none.
  TermId requirementSelf(TermId reference);
  /// Those of `-conformance`, then every non-generic type of the loaded modules that conforms, in source order.
  /// Instances of generic types are the caller's to add, as it meets their ToInterface.
  std::vector<Implementation> implementationsOf(TermId interface);
  CustomDerivatives customDerivativesOf(TermId function);
  /// `T.Differential`, or none. `within`: the declaration whose `where` clauses apply.
  TermId differentialOf(TermId type, DeclId within = {});
  /// `DifferentialPair<T>` or `DifferentialPtrPair<T>`.
  TermId pairOf(TermId type);
  Tangent tangentOf(TermId type);

  // For people.

  /// As a user writes it: `float3`, `T.FooType`, `Layer.eval`, `blend<float3>`.
  std::string print(TermId term);
  /// The declaration's head after substitution: `float3 blend<float3>(float3 a, float3 b)`.
  std::string printDeclaration(TermId reference);
  /// How the associated types in a term resolve, outermost last.
  std::vector<ResolutionStep> explain(TermId term);
  /// What may stand where checking last met `completionPlaceholder`.
  const Completions& completions() const;

private:
  void forgetGraph();

  std::unique_ptr<ModuleGraph> graph;
  std::unique_ptr<Declarations> store;
  /// The file that is part of its module only while it is open.
  std::string guest;
};

/// An attribute's arguments as integer terms; an error term for one that is not a constant.
llvm::SmallVector<TermId, 3> integerArguments(Program& program, DeclId decl, Place attribute);
/// X of `[__intrinsic(X)]`, or none.
Name intrinsicOf(Program& program, DeclId function);
/// The first semantic (`SV_DispatchThreadID`) as written, or none.
Name semanticOf(const Program& program, DeclId decl);

} // namespace patois::sema

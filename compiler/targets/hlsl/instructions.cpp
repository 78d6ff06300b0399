// What the library says in `spirv_asm`, as HLSL's own functions: rays, ray queries, streams and meshes.
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::hlsl {

using llvm::formatv;

namespace {

using Row = std::pair<llvm::StringLiteral, llvm::StringLiteral>;

/// By SPIR-V's `BuiltIn`.
constexpr Row rayInputs[] = {{"HitKindKHR", "HitKind"},
                             {"IncomingRayFlagsKHR", "RayFlags"},
                             {"InstanceCustomIndexKHR", "InstanceID"},
                             {"InstanceId", "InstanceIndex"},
                             {"LaunchIdKHR", "DispatchRaysIndex"},
                             {"LaunchSizeKHR", "DispatchRaysDimensions"},
                             {"ObjectRayDirectionKHR", "ObjectRayDirection"},
                             {"ObjectRayOriginKHR", "ObjectRayOrigin"},
                             {"ObjectToWorldKHR", "ObjectToWorld4x3"},
                             {"PrimitiveId", "PrimitiveIndex"},
                             {"RayGeometryIndexKHR", "GeometryIndex"},
                             {"RayTmaxKHR", "RayTCurrent"},
                             {"RayTminKHR", "RayTMin"},
                             {"WorldRayDirectionKHR", "WorldRayDirection"},
                             {"WorldRayOriginKHR", "WorldRayOrigin"},
                             {"WorldToObjectKHR", "WorldToObject4x3"}};

/// `$0` is the first operand, and `$r` a `RayDesc` of the four from the one that `rayOperandOf` names.
constexpr Row formulas[] = {
    {"OpEmitMeshTasksEXT", "DispatchMesh($0, $1, $2, $3)"},
    {"OpExecuteCallableKHR", "CallShader($0, $1)"},
    {"OpIgnoreIntersectionKHR", "IgnoreHit()"},
    {"OpIsHelperInvocationEXT", "IsHelperLane()"},
    {"OpRayQueryConfirmIntersectionKHR", "$0.CommitNonOpaqueTriangleHit()"},
    {"OpRayQueryGenerateIntersectionKHR", "$0.CommitProceduralPrimitiveHit($1)"},
    {"OpRayQueryGetIntersectionCandidateAABBOpaqueKHR", "!$0.CandidateProceduralPrimitiveNonOpaque()"},
    {"OpRayQueryGetRayFlagsKHR", "$0.RayFlags()"},
    {"OpRayQueryGetRayTMinKHR", "$0.RayTMin()"},
    {"OpRayQueryGetWorldRayDirectionKHR", "$0.WorldRayDirection()"},
    {"OpRayQueryGetWorldRayOriginKHR", "$0.WorldRayOrigin()"},
    {"OpRayQueryInitializeKHR", "$0.TraceRayInline($1, $2, $3, $r)"},
    {"OpRayQueryProceedKHR", "$0.Proceed()"},
    {"OpRayQueryTerminateKHR", "$0.Abort()"},
    {"OpSetMeshOutputsEXT", "SetMeshOutputCounts($0, $1)"},
    {"OpTerminateRayKHR", "AcceptHitAndEndSearch()"},
    {"OpTraceRayKHR", "TraceRay($0, $1, $2, $3, $4, $5, $r, $10)"}};

size_t rayOperandOf(llvm::StringRef opcode) { return opcode == "OpTraceRayKHR" ? 6 : 4; }

/// What follows `OpRayQueryGetIntersection`, and what follows `Candidate` or `Committed`.
constexpr Row hitParts[] = {{"BarycentricsKHR", "TriangleBarycentrics"},
                            {"FrontFaceKHR", "TriangleFrontFace"},
                            {"GeometryIndexKHR", "GeometryIndex"},
                            {"InstanceCustomIndexKHR", "InstanceID"},
                            {"InstanceIdKHR", "InstanceIndex"},
                            {"InstanceShaderBindingTableRecordOffsetKHR", "InstanceContributionToHitGroupIndex"},
                            {"ObjectRayDirectionKHR", "ObjectRayDirection"},
                            {"ObjectRayOriginKHR", "ObjectRayOrigin"},
                            {"ObjectToWorldKHR", "ObjectToWorld4x3"},
                            {"PrimitiveIndexKHR", "PrimitiveIndex"},
                            {"WorldToObjectKHR", "WorldToObject4x3"}};

llvm::StringRef lookUp(llvm::ArrayRef<Row> rows, llvm::StringRef key) {
  const auto* row = llvm::find_if(rows, [&](const Row& each) { return each.first == key; });
  return row == rows.end() ? llvm::StringRef() : llvm::StringRef(row->second);
}

/// Empty when HLSL has none.
std::string formulaFor(llvm::StringRef opcode, bool isCommitted) {
  if (const llvm::StringRef formula = lookUp(formulas, opcode); !formula.empty())
    return formula.str();
  if (!opcode.consume_front("OpRayQueryGetIntersection"))
    return "";

  const llvm::StringRef part = opcode == "TypeKHR" ? (isCommitted ? "Status" : "Type")
                               : opcode == "TKHR"  ? (isCommitted ? "RayT" : "TriangleRayT")
                                                   : lookUp(hitParts, opcode);
  return part.empty() ? "" : formatv("$0.{0}{1}()", isCommitted ? "Committed" : "Candidate", part).str();
}

/// A block of one instruction.
struct Block {
  llvm::StringRef opcode;
  /// Indices of the instruction's operands among the block's.
  std::vector<size_t> operands;
  llvm::StringRef literal;
  /// The library's function that it is from.
  llvm::StringRef owner;
};

Block parse(llvm::StringRef text) {
  const auto [code, owner] = text.split("; __in ");
  Block block{.owner = owner.trim()};
  size_t next = 0;
  size_t instructions = 0;
  for (const llvm::StringRef word : llvm::split(code, ' ')) {
    const bool isOperand = llvm::is_contained({"$", "$$", "&", "!"}, word);
    if (word.starts_with("Op") && ++instructions == 1)
      block.opcode = word;
    else if (isOperand && instructions != 0)
      block.operands.push_back(next);
    else if (!word.empty() && llvm::isDigit(word[0]))
      block.literal = word;
    next += isOperand ? 1 : 0;
  }
  block.opcode = instructions == 1 ? block.opcode : "";
  return block;
}

} // namespace

std::string Printer::callFor(ir::GlobalId global) const {
  const llvm::StringRef builtin = shader[global].builtin;
  if (builtin == "SubgroupSize" || builtin == "SubgroupLocalInvocationId")
    return builtin == "SubgroupSize" ? "WaveGetLaneCount()" : "WaveGetLaneIndex()";
  const llvm::StringRef name = stages::Rays.has(stageOf.lookup(global)) ? lookUp(rayInputs, builtin) : "";
  return name.empty() ? "" : name.str() + "()";
}

Expr Printer::instruction(const ir::Inst& inst) {
  const Block block = parse(inst.text.text());
  const auto operand = [&](size_t index) {
    const Expr& given = expr(inst.operands[block.operands.at(index)]);
    return given.global && isBoxed(given.global) ? globals[given.global] : given.text;
  };

  if (block.opcode == "OpLoad" && block.operands.size() == 1)
    return {operand(0)};
  if (block.opcode == "OpEmitVertex" && !stream.empty())
    return emitVertex();
  if (block.opcode == "OpEndPrimitive" && !stream.empty())
    return {stream + ".RestartStrip()"};
  if (block.opcode == "OpReportIntersectionKHR" && reported)
    return {formatv("ReportHit({0}, {1}, {2})", operand(0), operand(1), globals[reported])};

  const std::string formula = formulaFor(block.opcode, block.literal == "1");
  if (formula.empty()) {
    unsupported("'" + block.owner + "'");
    return {"0"};
  }

  std::string text;
  for (llvm::StringRef rest = formula; !rest.empty();) {
    text += rest.split('$').first;
    rest = rest.split('$').second;
    if (size_t index = 0; !rest.consumeInteger(10, index)) {
      text += operand(index);
    } else if (rest.consume_front("r")) {
      const size_t first = rayOperandOf(block.opcode);
      const std::string ray = names.local("ray");
      line(formatv("RayDesc {0} = {{{1}, {2}, {3}, {4}};", ray, operand(first), operand(first + 1), operand(first + 2),
                   operand(first + 3)));
      text += ray;
    }
  }
  return {text, !text.starts_with('!')};
}

} // namespace patois::hlsl

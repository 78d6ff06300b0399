#include "compiler/report/host_header.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::report {
namespace {

using ir::TypeKind;
using llvm::formatv;
using Text = llvm::StringRef;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

/// Those of C++ that Slang takes as names.
constexpr Text keywords[] = {"alignas",  "and",      "asm",       "auto",       "bitand",   "bitor",    "char",
                             "class",    "compl",    "concept",   "const_cast", "decltype", "default",  "delete",
                             "double",   "explicit", "export",    "far",        "friend",   "goto",     "inline",
                             "long",     "mutable",  "namespace", "near",       "new",      "not",      "operator",
                             "or",       "private",  "protected", "public",     "register", "requires", "short",
                             "signed",   "std",      "template",  "this",       "throw",    "try",      "typeid",
                             "typename", "union",    "unsigned",  "using",      "virtual",  "volatile", "xor"};

std::string identifierOf(Text name) {
  std::string text;
  for (const char c : name)
    if (llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c))
      text += c;
    else if (!text.empty() && text.back() != '_')
      text += '_';
  if (!name.ends_with("_"))
    text = Text(text).rtrim('_').str();
  if (text.empty() || llvm::isDigit(text.front()))
    text.insert(0, "field");
  return llvm::is_contained(keywords, text) ? text + "_" : text;
}

/// A C++ type, with what stands after the name that it declares.
struct HostType {
  std::string head;
  std::string tail;
  uint64_t size = 0;
  uint32_t alignment = 1;

  HostType times(uint64_t count) const {
    return {head, "[" + std::to_string(count) + "]" + tail, size * count, alignment};
  }
};

HostType bytes(uint64_t count) { return HostType{"std::uint8_t", "", 1, 1}.times(count); }

HostType scalarOf(Scalar scalar) {
  const uint32_t size = bitWidth(scalar) / 8;
  const bool isNative = scalar == Scalar::Float || scalar == Scalar::Double;
  return {isNative ? scalarName(scalar) : formatv("std::{0}int{1}_t", isSigned(scalar) ? "" : "u", 8 * size).str(), "",
          size, size};
}

/// The fields of one C++ struct, in the order of their offsets.
class Fields {
public:
  void add(const std::string& name, const HostType& type, uint64_t offset, const std::string& remark = "") {
    padTo(offset);
    isPacked |= offset % type.alignment != 0;
    alignment = std::max(alignment, type.alignment);
    text += formatv("    {0} {1}{2};{3}\n", type.head, name, type.tail, remark.empty() ? "" : " // " + remark);
    offsets.emplace_back(name, offset);
    end = offset + type.size;
  }

  void padTo(uint64_t offset) {
    if (offset > end)
      text += formatv("    std::uint8_t _padding{0}[{1}];\n", end, offset - end);
    end = std::max(end, offset);
  }

  std::string text;
  std::vector<std::pair<std::string, uint64_t>> offsets;
  uint64_t end = 0;
  uint32_t alignment = 1;
  /// C++ would put padding where the shader has none.
  bool isPacked = false;
};

class Writer {
public:
  /// As the element of a buffer. Nothing for a struct without bytes.
  void addTop(layout::Layout& rules, ir::TypeId type) {
    engine = &rules;
    if (rules.sizeOf(type, device) != 0)
      structOf(type, rules.strideOf(type, device));
  }

  std::string finish() const {
    return hostHeaderMark.str() + "\n#pragma once\n\n#include <cstddef>\n#include <cstdint>\n" + text;
  }

private:
  /// The same fields under the same name are written once.
  HostType define(const std::string& wish, Fields fields, uint64_t size) {
    fields.padTo(size);
    fields.isPacked |= fields.end % fields.alignment != 0;
    std::string name = wish;
    for (unsigned count = 1; bodies.try_emplace(name, fields.text).first->second != fields.text; ++count)
      name = wish + "_" + nameOf(engine->rules) + (count > 1 ? "_" + std::to_string(count) : "");

    if (written.insert(name).second) {
      text += formatv("\n// Layout: {0}\n{1}struct {2}\n{{\n{3}};\n{4}", nameOf(engine->rules),
                      fields.isPacked ? "#pragma pack(push, 1)\n" : "", name, fields.text,
                      fields.isPacked ? "#pragma pack(pop)\n" : "");
      for (const auto& [field, offset] : fields.offsets)
        text += formatv("static_assert(offsetof({0}, {1}) == {2}, \"{0}::{1}\");\n", name, field, offset);
      text += formatv("static_assert(sizeof({0}) == {1}, \"{0}\");\n", name, fields.end);
    }
    return {name, "", fields.end, fields.isPacked ? 1 : fields.alignment};
  }

  HostType structOf(ir::TypeId id, uint64_t size) {
    const ir::Type& type = engine->types[id];
    std::vector<std::pair<uint64_t, size_t>> order;
    Fields fields;
    for (const auto& [index, field] : llvm::enumerate(type.fields))
      if (engine->sizeOf(field.type, device) != 0)
        order.emplace_back(engine->offsetOf(id, index, device), index);
    llvm::sort(order);

    for (const auto& [position, entry] : llvm::enumerate(order)) {
      const auto [offset, index] = entry;
      const uint64_t room = (position + 1 < order.size() ? order[position + 1].first : size) - offset;
      const ir::Field& field = type.fields[index];
      addField(fields, field.name ? identifierOf(field.name.text()) : "field" + std::to_string(index), field.type,
               offset, room);
    }
    return define(identifierOf(type.name), std::move(fields), size);
  }

  /// Direct3D puts what follows an array into the padding of its last element, which is then a field of its own.
  void addField(Fields& fields, const std::string& name, ir::TypeId id, uint64_t offset, uint64_t room) {
    const ir::Type& type = engine->types[id];
    const bool isMatrix = type.kind == TypeKind::Matrix;
    const std::string remark =
        isMatrix                         ? (engine->isRowMajor(id) ? "by rows" : "by columns")
        : type.kind == TypeKind::Pointer ? "an address on the device"
        : type.kind <= TypeKind::Vector && (type.scalar == Scalar::Half || type.scalar == Scalar::Bool)
            ? scalarName(type.scalar)
            : "";
    if (type.kind != TypeKind::Array && !isMatrix)
      return fields.add(name, typeOf(id, room), offset, remark);

    const auto [line, count] = isMatrix ? linesOf(id) : std::pair(elementOf(type.element), type.count);
    if (line.size * count <= room)
      return fields.add(name, line.times(count), offset, remark);
    if (count > 1)
      fields.add(name, line.times(count - 1), offset, remark);

    const uint64_t before = line.size * (count - 1);
    if (isMatrix)
      fields.add(name + "Last", scalarOf(engine->storedAs(type.scalar)).times(lengthOfLines(id)), offset + before);
    else
      addField(fields, name + "Last", type.element, offset + before, room - before);
  }

  uint32_t lengthOfLines(ir::TypeId matrix) const {
    const ir::Type& type = engine->types[matrix];
    return engine->isRowMajor(matrix) ? engine->types[type.element].count : type.count;
  }

  /// A row or a column with its padding, and how many there are.
  std::pair<HostType, uint32_t> linesOf(ir::TypeId matrix) const {
    const ir::Type& type = engine->types[matrix];
    const layout::MatrixStrides strides = engine->stridesOf(matrix, device);
    const HostType scalar = scalarOf(engine->storedAs(type.scalar));
    const bool byRows = engine->isRowMajor(matrix);
    return {scalar.times((byRows ? strides.row : strides.column) / scalar.size),
            byRows ? type.count : engine->types[type.element].count};
  }

  /// With the padding up to the next one.
  HostType elementOf(ir::TypeId id) {
    const uint64_t stride = engine->strideOf(id, device);
    HostType own = typeOf(id, stride);
    if (own.size == stride)
      return own;
    Fields fields;
    fields.add("value", own, 0);
    Text head = own.head;
    head.consume_front("std::");
    return define(identifierOf("Padded_" + head.str() + own.tail), std::move(fields), stride);
  }

  /// It may be padded to any size up to `room`.
  HostType typeOf(ir::TypeId id, uint64_t room) {
    const ir::Type& type = engine->types[id];
    switch (type.kind) {
    case TypeKind::Scalar: return scalarOf(engine->storedAs(type.scalar));
    case TypeKind::Vector: return scalarOf(engine->storedAs(type.scalar)).times(type.count);
    case TypeKind::Matrix: return linesOf(id).first.times(linesOf(id).second);
    case TypeKind::Array: return elementOf(type.element).times(type.count);
    case TypeKind::Pointer: return scalarOf(Scalar::UInt64);
    case TypeKind::Struct:
      return engine->types.isTransparent(id) ? typeOf(layout::heldBy(engine->types, id), room)
                                             : structOf(id, std::min(room, engine->strideOf(id, device)));
    default: return bytes(engine->sizeOf(id, device));
    }
  }

  layout::Layout* engine = nullptr;
  llvm::StringMap<std::string> bodies;
  llvm::StringSet<> written;
  std::string text;
};

} // namespace

const char* nameOf(layout::Rules rules) {
  constexpr const char* names[] = {"c", "scalar", "std430", "std140", "dx"};
  return names[static_cast<size_t>(rules)];
}

std::string hostHeaderOf(layout::Layout& engine, ir::TypeId type) {
  Writer writer;
  writer.addTop(engine, type);
  return writer.finish();
}

llvm::Expected<std::string> hostHeaderOf(sema::Program& program, ModuleId module, Target target) {
  const DeclaredParameters parameters(program, module, target);
  if (hasErrors(parameters.diagnostics()))
    return llvm::createStringError("the parameters have no layout: " + parameters.diagnostics().front().message);

  Writer writer;
  for (const auto& [owner, type, rules] : parameters.contents()) {
    layout::Layout engine(parameters.types(), parameters.layout.rowMajorMatrices, rules,
                          layout::Resources::Descriptors);
    writer.addTop(engine, type);
  }
  return writer.finish();
}

} // namespace patois::report

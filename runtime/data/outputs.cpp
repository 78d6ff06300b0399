#include "runtime/data/outputs.h"

#include "analysis/ir/print.h"
#include "runtime/data/arrays.h"
#include "runtime/data/json_numbers.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace patois::data {

using ir::AddressSpace;
using ir::TypeKind;

namespace {

constexpr uint64_t mostRowsOfAPicture = 1024;

struct Column {
  std::string name;
  Scalar scalar;
  uint64_t offset;
};

/// An `Atomic<T>` is shown as its `T`.
const ir::Type& shownAs(const layout::Layout& layout, ir::TypeId id) {
  const ir::Type& type = layout.types[id];
  const bool isAtomic = type.kind == TypeKind::Struct && type.fields.size() == 1 && type.fields[0].name == "__value";
  return isAtomic ? layout.types[type.fields[0].type] : type;
}

/// The scalars of one element, in the order that a user writes them. What has no such order is shown as words.
void addColumns(layout::Layout& layout, ir::TypeId id, const std::string& name, uint64_t offset,
                std::vector<Column>& columns) {
  const ir::Type& type = shownAs(layout, id);
  const auto indexed = [&](uint64_t index) { return name + "[" + std::to_string(index) + "]"; };
  const auto member = [&](llvm::StringRef field) { return (name.empty() ? "" : name + ".") + field.str(); };
  if (type.kind == TypeKind::Scalar) {
    columns.push_back({name, type.scalar, offset});
  } else if (type.kind == TypeKind::Struct) {
    for (const auto [index, field] : llvm::enumerate(type.fields))
      addColumns(layout, field.type, member(field.name.text()),
                 offset + layout.offsetOf(id, index, AddressSpace::Device), columns);
  } else if (type.kind == TypeKind::Matrix) {
    const layout::MatrixStrides strides = layout.stridesOf(id, AddressSpace::Device);
    for (uint64_t row = 0; row < type.count; ++row)
      for (uint64_t column = 0; column < layout.types[type.element].count; ++column)
        columns.push_back({indexed(row) + "[" + std::to_string(column) + "]", type.scalar,
                           offset + row * strides.row + column * strides.column});
  } else if (type.kind == TypeKind::Vector || type.kind == TypeKind::Array) {
    for (uint64_t i = 0; i < type.count; ++i)
      addColumns(layout, type.element,
                 type.kind == TypeKind::Vector && type.count <= 4 ? member(llvm::StringRef("xyzw").substr(i, 1))
                                                                  : indexed(i),
                 offset + i * (type.kind == TypeKind::Array ? layout.strideOf(type.element, AddressSpace::Device)
                                                            : layout.sizeOf(type.element, AddressSpace::Device)),
                 columns);
  } else {
    for (uint64_t i = 0; i < layout.sizeOf(id, AddressSpace::Device) / 4; ++i)
      columns.push_back({indexed(i), Scalar::UInt32, offset + 4 * i});
  }
}

std::string textAt(const Image& image, Scalar scalar, uint64_t offset) {
  if (isReal(scalar))
    return numberText(scalar, loadScalar(scalar, &image.bytes[offset]));
  uint64_t bits = 0;
  std::memcpy(&bits, &image.bytes[offset], bytesOf(scalar));
  return isSigned(scalar) ? std::to_string(llvm::SignExtend64(bits, bitWidth(scalar))) : std::to_string(bits);
}

void printRaw(llvm::raw_ostream& out, const Image& image, const ir::Type& element, const Output& output,
              Format format) {
  const bool isNumeric = element.kind >= TypeKind::Scalar && element.kind <= TypeKind::Matrix;
  const Scalar scalar = element.scalar;
  const bool isTyped = format == Format::Typed && isNumeric && scalar != Scalar::Bool;
  if (isTyped)
    out << "type: "
        << (scalar == Scalar::Int32    ? "int32_t"
            : scalar == Scalar::UInt32 ? "uint32_t"
                                       : scalarName(scalar))
        << "\n";
  const uint64_t step = isTyped ? bitWidth(scalar) / 8 : 4;
  // Zeros follow a buffer, and fill its last word.
  const uint64_t end = output.offset + (isTyped ? output.bytes : llvm::alignTo(output.bytes, step));
  for (uint64_t offset = output.offset; offset + step <= end; offset += step) {
    if (!isTyped)
      out << llvm::format("%X\n", image.read<uint32_t>(offset));
    else if (isReal(scalar))
      out << llvm::format("%f\n", loadScalar(scalar, &image.bytes[offset]));
    else
      out << textAt(image, scalar, offset) << "\n";
  }
}

void printTable(llvm::raw_ostream& out, const Image& image, const Output& output, llvm::ArrayRef<Column> columns,
                uint64_t stride) {
  const uint64_t count = output.bytes / stride;
  const auto cell = [&](uint64_t row, const Column& column) {
    const std::string text = textAt(image, column.scalar, output.offset + row * stride + column.offset);
    return column.scalar != Scalar::Bool ? text : text == "0" ? "false" : "true";
  };
  std::vector<unsigned> widths;
  for (const Column& column : columns) {
    size_t width = column.name.size();
    for (uint64_t row = 0; row < count; ++row)
      width = std::max(width, cell(row, column).size());
    widths.push_back(width + 2);
  }
  const unsigned indexWidth = std::to_string(count).size() + 2;
  if (!columns.empty() && !columns[0].name.empty()) {
    out.indent(indexWidth);
    for (const auto [column, width] : llvm::zip(columns, widths))
      out << llvm::right_justify(column.name, width);
    out << "\n";
  }
  for (uint64_t row = 0; row < count; ++row) {
    out << llvm::right_justify(std::to_string(row), indexWidth);
    for (const auto [column, width] : llvm::zip(columns, widths))
      out << llvm::right_justify(cell(row, column), width);
    out << "\n";
  }
}

nlohmann::ordered_json flatten(const Image& image, const Output& output, llvm::ArrayRef<Column> columns,
                               uint64_t stride) {
  nlohmann::ordered_json values = nlohmann::ordered_json::array();
  for (uint64_t start = output.offset; start + stride <= output.offset + output.bytes; start += stride) {
    for (const Column& column : columns) {
      const std::string text = textAt(image, column.scalar, start + column.offset);
      if (isReal(column.scalar))
        values.push_back(jsonOf(std::strtod(text.c_str(), nullptr)));
      else if (isSigned(column.scalar))
        values.push_back(std::stoll(text));
      else
        values.push_back(std::stoull(text));
    }
  }
  return values;
}

/// A list for each row.
nlohmann::ordered_json inRows(const nlohmann::ordered_json& scalars, llvm::ArrayRef<uint64_t> rows, size_t columns) {
  nlohmann::ordered_json lists = nlohmann::ordered_json::array();
  const auto at = [&](size_t row) { return scalars.begin() + static_cast<ptrdiff_t>(columns * rows[row]); };
  for (size_t row = 0; row + 1 < rows.size(); ++row)
    lists.push_back(nlohmann::ordered_json(at(row), at(row + 1)));
  return lists;
}

} // namespace

std::string numberText(Scalar scalar, double value) {
  // The sign of a NaN depends on the device, and means nothing.
  if (std::isnan(value))
    return "nan";
  std::array<char, 32> text{};
  char* const limit = text.data() + text.size();
  return {text.data(), scalar == Scalar::Float || scalar == Scalar::Half
                           ? std::to_chars(text.data(), limit, static_cast<float>(value)).ptr
                           : std::to_chars(text.data(), limit, value).ptr};
}

std::string nameOfScalar(const Output& output, layout::Layout& layout, uint64_t index) {
  std::vector<Column> columns;
  addColumns(layout, output.element, "", 0, columns);
  const std::string& part = columns[index % columns.size()].name;
  std::string path = part.empty() || part[0] == '[' ? part : "." + part;
  index /= columns.size();

  if (!output.rows.empty()) {
    const auto row = llvm::upper_bound(output.rows, index) - 1;
    return output.name + "[" + std::to_string(row - output.rows.begin()) + "][" + std::to_string(index - *row) + "]" +
           path;
  }
  for (const uint64_t size : llvm::reverse(output.shape))
    path.insert(0, "[" + std::to_string(std::exchange(index, index / size) % size) + "]");
  return output.name + path;
}

Format formatNamed(llvm::StringRef name) {
  return name == "typed" ? Format::Typed : name == "hex" ? Format::Hex : name == "json" ? Format::Json : Format::Table;
}

std::string printOutputs(const Image& image, layout::Layout& usual, Format format, const Timing& timing) {
  std::string text;
  llvm::raw_string_ostream out(text);
  nlohmann::ordered_json outputs = nlohmann::ordered_json::object();
  nlohmann::ordered_json types = outputs;
  for (const Output& output : image.outputs) {
    layout::Layout& layout = output.rules ? *output.rules : usual;
    if (format == Format::Typed || format == Format::Hex) {
      printRaw(out, image, shownAs(layout, output.element), output, output.isRaw ? Format::Hex : format);
      continue;
    }
    std::vector<Column> columns;
    addColumns(layout, output.element, "", 0, columns);
    const uint64_t stride = std::max<uint64_t>(layout.strideOf(output.element, AddressSpace::Device), 1);
    const std::vector<uint64_t> shape = output.shape.empty() ? std::vector{output.bytes / stride} : output.shape;
    if (format == Format::Json) {
      outputs[output.name] = flatten(image, output, columns, stride);
      if (!output.rows.empty())
        outputs[output.name] = inRows(outputs[output.name], output.rows, columns.size());
      types[output.name] = {{"element", ir::typeName(layout.types, output.element)},
                            {"columns", nlohmann::ordered_json::array()},
                            {"shape", shape}};
      for (const Column& column : columns)
        types[output.name]["columns"].push_back(column.name);
      continue;
    }
    out << output.name << ": " << ir::typeName(layout.types, output.element) << shapeText(shape);
    if (shape.size() > 1 && output.bytes / stride > mostRowsOfAPicture) {
      out << ", too large for a table; see --save and --print json\n";
      continue;
    }
    out << "\n";
    printTable(out, image, output, columns, stride);
  }
  if (format != Format::Json)
    return format == Format::Table && timing.compiler != "patois" ? "From " + timing.compiler + ":\n" + text : text;
  nlohmann::ordered_json report = {{"compiler", timing.compiler},   {"device", timing.device},
                                   {"compileMs", timing.compileMs}, {"kernelMs", timing.kernelMs},
                                   {"cached", timing.isCached},     {"outputs", std::move(outputs)},
                                   {"types", std::move(types)}};
  if (!timing.profile.empty())
    report["profile"] = nlohmann::ordered_json::parse(timing.profile);
  return report.dump() + "\n";
}

} // namespace patois::data

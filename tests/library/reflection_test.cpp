#include "tests/library/sources.h"

#include <map>
#include <set>
#include <sstream>

namespace patois {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr const char* scene = R"(
[__AttributeUsage(_AttributeTargets.Var)] struct RangeAttribute { float least; int most; string unit; }
[__AttributeUsage(_AttributeTargets.Function)] struct PassAttribute { string name; }
enum Mode : uint { Flat, Smooth = 4, Shiny }
struct Node { float3 at; Node* next; Mode mode; }
struct Slot<T> { T value; }
struct Material {
  [Range(0.5, 2, "m")] float height;
  float3 tint;
  row_major float2x3 turn;
  Slot<Mode> modes[2];
  Texture2D<float4> maps[3];
  SamplerComparisonState shadows;
  DescriptorHandle<Texture2DArray<uint2>> far;
}
struct Push { Node* nodes; float weights[2]; }

float exposure;
ParameterBlock<Material> material;
[vk::binding(7)] [format("rgba8")] RWTexture2D<float4> picture;
AppendStructuredBuffer<float3> points;
Sampler2D unused;
[vk::push_constant] Push push;
[vk::constant_id(9)] const uint kWidth = 8;

struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD3; };
[shader("vertex")] Corner place(float3 at : POSITION, float4x4 model) { return {mul(model, float4(at, exposure)), 0}; }
[Pass("lit")] [shader("fragment")] float4 shade(Corner corner) : SV_Target1 {
  return material.height * material.maps[1].Load(0) + push.nodes.next.at.x + material.far.Load(0).x;
}
[shader("compute")] [numthreads(kWidth, 2, 1)] void fill(uniform float4 colour) { picture[0] = colour; points.Append(1); }
)";

const patois_variable& fieldOf(const patois_type& type, std::string_view name) {
  const patois_variable* field = List(type.fields, type.field_count).find(name);
  if (!field)
    throw std::runtime_error("no field " + std::string(name));
  return *field;
}

std::vector<std::string> usedBy(const patois_entry_point& entry) {
  std::vector<std::string> names;
  for (const patois_binding& binding : List(entry.used, entry.used_count))
    names.emplace_back(binding.name);
  return names;
}

class Reflection : public testing::Test {
protected:
  void SetUp() override { ASSERT_TRUE(result) << result.log(); }
  const patois_binding& binding(std::string_view name) const {
    if (const patois_binding* found = result.bindings().find(name))
      return *found;
    throw std::runtime_error("no binding " + std::string(name));
  }

  const Result result = compileText(scene);
};

TEST_F(Reflection, ListsWhatALayoutNeeds) {
  const auto describe = [&](const char* name) {
    const patois_binding& own = binding(name);
    return std::tuple(own.descriptor_type, own.set, own.binding, own.count);
  };
  EXPECT_EQ(describe("globalParams"), std::tuple(PATOIS_UNIFORM_BUFFER, 0, 0, 1));
  EXPECT_EQ(describe("points"), std::tuple(PATOIS_STORAGE_BUFFER, 0, 1, 1));
  EXPECT_EQ(describe("points.counter"), std::tuple(PATOIS_STORAGE_BUFFER, 0, 2, 1));
  EXPECT_EQ(describe("unused"), std::tuple(PATOIS_COMBINED_IMAGE_SAMPLER, 0, 3, 1));
  EXPECT_EQ(describe("picture"), std::tuple(PATOIS_STORAGE_IMAGE, 0, 7, 1));
  EXPECT_EQ(describe("material"), std::tuple(PATOIS_UNIFORM_BUFFER, 1, 0, 1));
  EXPECT_EQ(describe("material.maps"), std::tuple(PATOIS_SAMPLED_IMAGE, 1, 1, 3));
  EXPECT_EQ(describe("material.shadows"), std::tuple(PATOIS_SAMPLER, 1, 2, 1));
  EXPECT_EQ(std::tuple(binding("bindless").set, binding("bindless").count), std::tuple(2, 0));
  EXPECT_EQ(result.reflection().set_count, 3U);

  EXPECT_STREQ(binding("picture").format, "rgba8");
  EXPECT_EQ(binding("points").type->stride, 16U);
  EXPECT_TRUE(binding("material.shadows").type->compares);
  EXPECT_EQ(std::tuple(binding("push").kind, binding("push").size), std::tuple(PATOIS_PUSH_CONSTANTS, 16));
  EXPECT_EQ(std::tuple(binding("kWidth").kind, binding("kWidth").binding),
            std::tuple(PATOIS_SPECIALIZATION_CONSTANT, 9));
  EXPECT_EQ(result.reflection().block, &binding("globalParams"));
  EXPECT_EQ(result.parameters().find("picture")->binding, &binding("picture"));
}

TEST_F(Reflection, GivesOffsetsCasesAndAttributes) {
  const patois_type& material = *binding("material").type->element;
  std::vector<uint64_t> offsets;
  for (const char* name : {"height", "tint", "turn", "modes", "far"})
    offsets.push_back(fieldOf(material, name).offset);
  EXPECT_THAT(offsets, ElementsAre(0, 16, 32, 64, 96));
  EXPECT_EQ(fieldOf(material, "maps").binding, &binding("material.maps"));
  const patois_type& turn = *fieldOf(material, "turn").type;
  EXPECT_EQ(std::tuple(turn.count, turn.columns, turn.stride, turn.column_stride), std::tuple(2, 3, 16, 4));

  const patois_type& mode = *fieldOf(*fieldOf(material, "modes").type->element, "value").type;
  ASSERT_EQ(std::tuple(mode.kind, mode.scalar, mode.case_count), std::tuple(PATOIS_ENUM, PATOIS_UINT32, 3));
  EXPECT_STREQ(mode.name, "Mode");
  EXPECT_EQ(List(mode.cases, mode.case_count).find("Shiny")->value, 5);

  ASSERT_EQ(fieldOf(material, "height").attribute_count, 1U);
  const patois_attribute& range = *fieldOf(material, "height").attributes[0];
  ASSERT_EQ(range.argument_count, 3U);
  EXPECT_EQ(std::tuple(range.arguments[0]->real, range.arguments[1]->integer), std::tuple(0.5, 2));
  EXPECT_STREQ(range.arguments[2]->text, "m");
}

TEST_F(Reflection, FollowsPointersAndHandles) {
  const patois_type& pointer = *fieldOf(*binding("push").type->element, "nodes").type;
  ASSERT_EQ(pointer.kind, PATOIS_POINTER);
  const patois_type& node = *pointer.element;
  EXPECT_EQ(std::tuple(fieldOf(node, "next").offset, fieldOf(node, "mode").offset), std::tuple(16, 24));
  EXPECT_EQ(fieldOf(node, "next").type->element, &node);
  EXPECT_EQ(fieldOf(node, "mode").type->kind, PATOIS_ENUM);

  const patois_type& handle = *fieldOf(*binding("material").type->element, "far").type;
  ASSERT_EQ(std::tuple(handle.kind, handle.size), std::tuple(PATOIS_HANDLE, 8));
  EXPECT_EQ(std::tuple(handle.element->shape, handle.element->is_array), std::tuple(PATOIS_TEXTURE_2D, 1));
  EXPECT_STREQ(handle.element->element->name, "uint2");
}

TEST_F(Reflection, DescribesEachEntryPoint) {
  const patois_entry_point& place = *result.entryPoints().find("place");
  ASSERT_EQ(std::tuple(place.input_count, place.output_count), std::tuple(2, 2));
  EXPECT_EQ(std::tuple(place.inputs[1]->location, place.inputs[1]->location_count), std::tuple(1, 4));
  EXPECT_EQ(place.outputs[0]->location_count, 0U);
  EXPECT_STREQ(place.outputs[1]->name, "result.uv");
  EXPECT_STREQ(place.outputs[1]->semantic, "TEXCOORD");
  EXPECT_EQ(place.outputs[1]->semantic_index, 3U);
  EXPECT_THAT(usedBy(place), ElementsAre("globalParams"));

  const patois_entry_point& shade = *result.entryPoints().find("shade");
  EXPECT_THAT(usedBy(shade), UnorderedElementsAre("material", "material.maps", "push", "bindless"));
  EXPECT_EQ(shade.outputs[0]->location, 1U);
  EXPECT_STREQ(shade.attributes[0]->arguments[0]->text, "lit");
  EXPECT_EQ(binding("material").stages, PATOIS_STAGE_FRAGMENT);
  EXPECT_EQ(binding("unused").stages, 0U);

  const patois_entry_point& fill = *result.entryPoints().find("fill");
  EXPECT_EQ(std::tuple(fill.group_size_constants[0], fill.group_size[1]), std::tuple(&binding("kWidth"), 2));
  EXPECT_EQ(std::tuple(fill.block->kind, fill.block->size), std::tuple(PATOIS_PUSH_CONSTANTS, 16));
  EXPECT_STREQ(fill.parameters[0]->name, "colour");
  EXPECT_STREQ(fill.name_in_code, "fill");
  EXPECT_STREQ(compileText(scene, {.entryPoints = {"fill"}}).entryPoints()[0].name_in_code, "main");
}

/// The oracle is the code: its decorations say which descriptors it uses.
TEST(ReflectionOfEachEntryPoint, AgreesWithItsSpirv) {
  for (const char* entry : {"place", "shade", "fill"}) {
    const Result result = compileText(scene, {.target = "spirv-asm", .entryPoints = {entry}});
    std::map<std::string, std::pair<uint32_t, uint32_t>> slots;
    std::istringstream words{std::string(result.code())};
    for (std::string id, word; words >> word; id = word)
      if (word == "DescriptorSet" || word == "Binding")
        words >> (word == "Binding" ? slots[id].second : slots[id].first);

    std::set<std::pair<uint32_t, uint32_t>> inCode;
    std::set<std::pair<uint32_t, uint32_t>> reflected;
    for (const auto& [id, slot] : slots)
      inCode.insert(slot);
    for (const patois_binding& binding : result.bindings())
      if (binding.kind == PATOIS_DESCRIPTOR && binding.stages != 0)
        reflected.emplace(binding.set, binding.binding);
    EXPECT_FALSE(inCode.empty());
    EXPECT_EQ(reflected, inCode) << entry;
  }
}

TEST(ReflectionForDirect3D, HasRegistersAndItsOwnOffsets) {
  const Result result = compileText("cbuffer Frame { float a; float3 b; }\nSampler2D map : register(t4, space2);\n"
                                    "[shader(\"fragment\")] float4 shade() : SV_Target { return map.Sample(a) + b.x; }",
                                    {.target = "hlsl"});
  ASSERT_EQ(result.bindings().size(), 3U) << result.log();
  EXPECT_EQ(fieldOf(*result.bindings()[0].type->element, "b").offset, 4U);
  const patois_binding& map = *result.bindings().find("map");
  EXPECT_EQ(std::tuple(map.register_class, map.binding, map.set), std::tuple('t', 4, 2));
  EXPECT_EQ(result.bindings().find("map.sampler")->register_class, 's');
}

} // namespace
} // namespace patois

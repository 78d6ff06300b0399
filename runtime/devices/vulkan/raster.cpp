#include "runtime/devices/vulkan/raster.h"

#include "runtime/devices/vulkan/limits.h"
#include "runtime/devices/vulkan/textures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::devices::vulkan {

using data::Port;
using llvm::createStringError;

namespace {

VkFormat formatOf(Scalar scalar, uint32_t channels) {
  const auto kind = isReal(scalar) ? TexelFormat::Real : isSigned(scalar) ? TexelFormat::Signed : TexelFormat::Unsigned;
  return vulkan::formatOf({kind, channels, bitWidth(scalar)});
}

VkFormatProperties supportOf(Context& context, VkFormat format) {
  VkFormatProperties support{};
  PATOIS_VK(context, vkGetPhysicalDeviceFormatProperties, context.physical, format, &support);
  return support;
}

/// The list that a geometry shader takes, and the strip that gives it the same.
std::array<VkPrimitiveTopology, 2> topologiesFor(Attr primitive) {
  switch (primitive) {
  case Attr::Point: return {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  case Attr::Line: return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP};
  case Attr::LineAdj: return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, VK_PRIMITIVE_TOPOLOGY_MAX_ENUM};
  case Attr::TriangleAdj: return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY, VK_PRIMITIVE_TOPOLOGY_MAX_ENUM};
  default: return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  }
}

VkCompareOp comparisonOf(const Drawing& drawing) {
  return static_cast<VkCompareOp>(llvm::find(data::comparisonNames, drawing.depthTest) - data::comparisonNames.begin());
}

template <typename List>
uint32_t countOf(const List& list) {
  return static_cast<uint32_t>(list.size());
}

} // namespace

llvm::Expected<Raster> Raster::prepare(Context& context, const StagePlan& plan, const Launch& launch,
                                       llvm::ArrayRef<Range> ranges, VkBuffer memory, Cleanups& owner) {
  Raster raster(plan, launch, memory);
  if (llvm::Error error = raster.checkLimits(context))
    return createStringError("the device cannot draw this: " + llvm::toString(std::move(error)));
  if (llvm::Error error = raster.chooseTopology())
    return error;

  for (const auto [port, range] : llvm::zip(plan.ports, ranges)) {
    if (port.kind == Port::Indices)
      raster.indices = range;
    else if (llvm::Error error = port.kind == Port::Attribute ? raster.addAttribute(context, port, range)
                                                              : raster.addAttachment(context, port, range, owner))
      return error;
  }
  if (llvm::Error error = raster.countVertices(ranges))
    return error;
  return raster;
}

llvm::Error Raster::checkLimits(Context& context) const {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  std::vector<std::tuple<const char*, uint64_t, uint64_t>> counts{
      {"pixels along a side", std::max(drawing.width, drawing.height),
       std::min(limits.maxFramebufferWidth, limits.maxFramebufferHeight)},
      {"control points", plan->patchPoints, limits.maxTessellationPatchSize}};
  for (const PlannedPort& port : plan->ports)
    if (port.kind == Port::Attribute)
      counts.emplace_back("locations of vertex inputs", port.location + port.locations(),
                          std::min(limits.maxVertexInputAttributes, limits.maxVertexInputBindings));
    else if (port.kind == Port::Target)
      counts.emplace_back("targets", port.location + 1, limits.maxColorAttachments);

  if (plan->has(Stage::Mesh)) {
    const auto mesh = context.propertiesOf<VkPhysicalDeviceMeshShaderPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    const bool hasTask = plan->has(Stage::Amplification);
    for (const auto [axis, count] : llvm::enumerate(groups))
      counts.emplace_back("groups along an axis", count,
                          hasTask ? mesh.maxTaskWorkGroupCount[axis] : mesh.maxMeshWorkGroupCount[axis]);
    counts.emplace_back("groups", uint64_t{groups[0]} * groups[1] * groups[2],
                        hasTask ? mesh.maxTaskWorkGroupTotalCount : mesh.maxMeshWorkGroupTotalCount);
  }

  for (const auto& [what, count, most] : counts)
    if (llvm::Error error = checkLimit(what, count, most))
      return error;
  return llvm::Error::success();
}

llvm::Error Raster::chooseTopology() {
  if (!llvm::is_contained(data::comparisonNames, drawing.depthTest))
    return createStringError("there is no depth test '" + drawing.depthTest + "'");

  const auto natural = topologiesFor(plan->inputPrimitive);
  topology = plan->has(Stage::Hull) ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : natural[0];
  if (drawing.topology.empty())
    return llvm::Error::success();

  const auto* named = llvm::find(topologyNames, drawing.topology);
  if (named == topologyNames.end())
    return createStringError("there is no topology '" + drawing.topology + "'");
  topology = static_cast<VkPrimitiveTopology>(named - topologyNames.begin());
  if (plan->has(Stage::Hull) || plan->has(Stage::Mesh) || plan->coversTarget ||
      (plan->has(Stage::Geometry) && !llvm::is_contained(natural, topology)))
    return createStringError("these stages cannot draw the topology '" + drawing.topology + "'");
  return llvm::Error::success();
}

llvm::Error Raster::addAttribute(Context& context, const PlannedPort& port, Range range) {
  const VkFormat format = formatOf(port.scalar, port.components);
  if (range.bytes < port.stride)
    return createStringError("nothing binds the vertex input '" + port.name + "': give it --bind, or use --fill");
  if ((supportOf(context, format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0)
    return createStringError("the device has no format for the vertex input '" + port.name + "'");

  const uint32_t stream = countOf(streams);
  const bool isShared = range.bytes == port.stride;
  streams.push_back({stream, isShared ? 0 : static_cast<uint32_t>(port.stride), VK_VERTEX_INPUT_RATE_VERTEX});
  streamOffsets.push_back(range.offset);
  for (uint32_t i = 0; i < port.locations(); ++i)
    attributes.push_back({port.location + i, stream, format, i * port.components * bitWidth(port.scalar) / 8});
  return llvm::Error::success();
}

llvm::Error Raster::addAttachment(Context& context, const PlannedPort& port, Range range, Cleanups& owner) {
  const bool isDepth = port.kind == Port::Depth;
  const uint64_t pixels = uint64_t{drawing.width} * drawing.height;
  if (range.offset != 0 && range.bytes != pixels * port.stride)
    return createStringError("'" + port.name + "' has " + llvm::Twine(range.bytes / port.stride) +
                             " pixels, and the draw " + llvm::Twine(pixels));

  if (!isDepth)
    targets.resize(std::max<size_t>(targets.size(), port.location + 1));
  Attachment& attachment = isDepth ? depth : targets[port.location];
  attachment = {.format = isDepth ? VK_FORMAT_D32_SFLOAT : formatOf(port.scalar, llvm::PowerOf2Ceil(port.components)),
                .aspect = isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                .channels = llvm::maskTrailingOnes<uint32_t>(port.components),
                .range = range};
  const VkFormatFeatureFlags needed =
      isDepth ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
  if ((supportOf(context, attachment.format).optimalTilingFeatures & needed) == 0)
    return createStringError("the device has no format for '" + port.name + "'");

  const VkImageSubresourceRange all{attachment.aspect, 0, 1, 0, 1};
  const VkImageUsageFlags use =
      isDepth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  attachment.image =
      context.createImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .imageType = VK_IMAGE_TYPE_2D,
                           .format = attachment.format,
                           .extent = {drawing.width, drawing.height, 1},
                           .mipLevels = 1,
                           .arrayLayers = 1,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .usage = use | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT},
                          all, owner);
  attachment.view = context.create<VkImageView>("ImageView",
                                                VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                                      .image = attachment.image,
                                                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                                      .format = attachment.format,
                                                                      .subresourceRange = all},
                                                owner);
  return context.outcome("the device cannot hold '" + port.name + "'");
}

/// Without a count, all that are bound are drawn, or else one primitive.
llvm::Error Raster::countVertices(llvm::ArrayRef<Range> ranges) {
  const PlannedPort* shortest = nullptr;
  uint64_t bound = UINT32_MAX;
  for (const auto [port, range] : llvm::zip(plan->ports, ranges)) {
    const bool counts =
        indices.offset != 0 ? port.kind == Port::Indices : port.kind == Port::Attribute && range.bytes > port.stride;
    if (counts && range.bytes / port.stride < bound) {
      shortest = &port;
      bound = range.bytes / port.stride;
    }
  }

  const uint32_t primitive = plan->has(Stage::Hull)                         ? plan->patchPoints
                             : plan->inputPrimitive == Attr::LineAdj        ? 4
                             : plan->inputPrimitive == Attr::TriangleAdj    ? 6
                             : topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 1
                                                                            : 3;
  vertices = plan->coversTarget ? 3 : drawing.vertices >= 0 ? drawing.vertices : shortest ? bound : primitive;
  if (shortest && bound < vertices)
    return createStringError("'" + shortest->name + "' has " + llvm::Twine(bound) + " elements, for " +
                             llvm::Twine(vertices) + " vertices");
  return llvm::Error::success();
}

std::vector<uint64_t> Raster::state() const {
  std::vector<uint64_t> state{drawing.width, drawing.height, static_cast<uint64_t>(topology),
                              static_cast<uint64_t>(comparisonOf(drawing))};
  for (const VkVertexInputBindingDescription& stream : streams)
    state.push_back(stream.stride);
  return state;
}

VkPipeline Raster::createPipeline(Context& context, llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages,
                                  VkPipelineLayout layout) const {
  std::vector<VkFormat> formats;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  for (const Attachment& target : targets) {
    formats.push_back(target.format);
    blends.push_back({.colorWriteMask = target.channels});
  }

  const VkPipelineVertexInputStateCreateInfo inputs{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                    .vertexBindingDescriptionCount = countOf(streams),
                                                    .pVertexBindingDescriptions = streams.data(),
                                                    .vertexAttributeDescriptionCount = countOf(attributes),
                                                    .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology};
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = plan->patchPoints};

  const VkViewport viewport{0, 0, static_cast<float>(drawing.width), static_cast<float>(drawing.height), 0, 1};
  const VkRect2D scissor{{}, {drawing.width, drawing.height}};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterizer{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

  const VkPipelineDepthStencilStateCreateInfo test{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = VK_TRUE,
                                                   .depthWriteEnable = VK_TRUE,
                                                   .depthCompareOp = comparisonOf(drawing)};
  const VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                     .attachmentCount = countOf(blends),
                                                     .pAttachments = blends.data()};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = countOf(formats),
                                                .pColorAttachmentFormats = formats.data(),
                                                .depthAttachmentFormat = depth.format};

  const bool takesVertices = !plan->has(Stage::Mesh);
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = takesVertices ? &inputs : nullptr,
                                          .pInputAssemblyState = takesVertices ? &assembly : nullptr,
                                          .pTessellationState = plan->has(Stage::Hull) ? &patches : nullptr,
                                          .pViewportState = &view,
                                          .pRasterizationState = &rasterizer,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &test,
                                          .pColorBlendState = &blending,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  PATOIS_VK(context, vkCreateGraphicsPipelines, context.device, VkPipelineCache(VK_NULL_HANDLE), 1U, &info, nullptr,
            &pipeline);
  return pipeline;
}

void Raster::copy(Context& context, VkCommandBuffer commands, bool isBack) const {
  context.barrier(commands);
  for (const Attachment& attachment : llvm::concat<const Attachment>(targets, llvm::ArrayRef(depth))) {
    const VkBufferImageCopy region{.bufferOffset = attachment.range.offset,
                                   .imageSubresource = {attachment.aspect, 0, 0, 1},
                                   .imageExtent = {drawing.width, drawing.height, 1}};
    if (attachment.range.offset != 0 && isBack)
      PATOIS_VK(context, vkCmdCopyImageToBuffer, commands, attachment.image, VK_IMAGE_LAYOUT_GENERAL, memory, 1U,
                &region);
    else if (attachment.range.offset != 0)
      PATOIS_VK(context, vkCmdCopyBufferToImage, commands, memory, attachment.image, VK_IMAGE_LAYOUT_GENERAL, 1U,
                &region);
  }
  context.barrier(commands);
}

VkRenderingAttachmentInfo Raster::describe(const Attachment& attachment) const {
  VkRenderingAttachmentInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                 .imageView = attachment.view,
                                 .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                 .loadOp = attachment.range.offset != 0 ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                                        : VK_ATTACHMENT_LOAD_OP_CLEAR};
  if (&attachment == &depth)
    info.clearValue.depthStencil = {drawing.farthest(), 0};
  return info;
}

void Raster::draw(Context& context, VkCommandBuffer commands) const {
  if (plan->has(Stage::Mesh))
    return PATOIS_VK(context, vkCmdDrawMeshTasksEXT, commands, groups[0], groups[1], groups[2]);

  const std::vector<VkBuffer> buffers(streams.size(), memory);
  if (!buffers.empty())
    PATOIS_VK(context, vkCmdBindVertexBuffers, commands, 0U, countOf(buffers), buffers.data(), streamOffsets.data());
  if (indices.offset == 0)
    return PATOIS_VK(context, vkCmdDraw, commands, vertices, drawing.instances, 0U, 0U);

  PATOIS_VK(context, vkCmdBindIndexBuffer, commands, memory, indices.offset, VK_INDEX_TYPE_UINT32);
  PATOIS_VK(context, vkCmdDrawIndexed, commands, vertices, drawing.instances, 0U, 0, 0U);
}

void Raster::issue(Context& context, VkCommandBuffer commands) const {
  std::vector<VkRenderingAttachmentInfo> colors;
  for (const Attachment& target : targets)
    colors.push_back(describe(target));
  const VkRenderingAttachmentInfo depths = describe(depth);
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{}, {drawing.width, drawing.height}},
                             .layerCount = 1,
                             .colorAttachmentCount = countOf(colors),
                             .pColorAttachments = colors.data(),
                             .pDepthAttachment = &depths};

  copy(context, commands, false);
  PATOIS_VK(context, vkCmdBeginRendering, commands, &info);
  draw(context, commands);
  PATOIS_VK(context, vkCmdEndRendering, commands);
  copy(context, commands, true);
}

} // namespace patois::devices::vulkan

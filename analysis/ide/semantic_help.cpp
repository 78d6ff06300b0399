#include "analysis/ide/semantic_help.h"

#include "analysis/language/semantics.h"

namespace patois::ide {
namespace {

const char* meaningOf(SystemValue value) {
  using enum SystemValue;
  switch (value) {
  case Position: return "The position of a vertex in clip space; in a fragment shader, that of the fragment in pixels.";
  case PointSize: return "The size in pixels of a point that is drawn.";
  case ClipDistance: return "Signed distances to planes. What is at a negative one is clipped.";
  case CullDistance: return "Signed distances to planes. A primitive that is wholly at a negative one is dropped.";
  case VertexID: return "The index of the vertex, without the draw's first vertex.";
  case InstanceID: return "The index of the instance, without the draw's first instance.";
  case VulkanVertexID: return "The index of the vertex, with the draw's first vertex added.";
  case VulkanInstanceID: return "The index of the instance, with the draw's first instance added.";
  case StartVertexLocation: return "The draw's first vertex.";
  case StartInstanceLocation: return "The draw's first instance.";
  case DrawIndex: return "The index of the draw, among those of one command.";
  case DeviceIndex: return "The index of the device in its group.";
  case ViewID: return "The view that is being drawn, of several.";
  case PrimitiveID: return "The index of the primitive in its instance.";
  case RenderTargetArrayIndex: return "The layer of the targets that the primitive is drawn to.";
  case ViewportArrayIndex: return "The viewport that the primitive is drawn to.";
  case ShadingRate: return "How many pixels one fragment covers.";
  case CullPrimitive: return "True drops the primitive of a mesh shader.";
  case OutputControlPointID: return "The control point that this run of the hull shader gives.";
  case GSInstanceID: return "The index of this run of the geometry shader on its primitive.";
  case DomainLocation: return "Where in its patch the vertex is.";
  case TessFactor: return "How finely each edge of the patch is divided.";
  case InsideTessFactor: return "How finely the inside of the patch is divided.";
  case IsFrontFace: return "Whether the fragment is of a face that is turned to the viewer.";
  case PointCoord: return "Where in its point the fragment is, from 0 to 1.";
  case SampleIndex: return "The index of the sample. Reading it runs the shader for each sample.";
  case VulkanSamplePosition: return "Where in its pixel the sample is, from 0 to 1.";
  case Coverage: return "A bit for each sample that the fragment covers.";
  case InnerCoverage: return "Whether the primitive covers the whole pixel.";
  case Barycentrics: return "The weights of the triangle's three vertices at the fragment.";
  case FragSize: return "The width and height of the fragment, in pixels.";
  case FragInvocationCount: return "The most runs of the shader that one fragment takes.";
  case Depth: return "Replaces the depth of the fragment.";
  case DepthGreaterEqual: return "Replaces the depth of the fragment with one that is no less.";
  case DepthLessEqual: return "Replaces the depth of the fragment with one that is no greater.";
  case StencilRef: return "Replaces the reference value of the stencil test.";
  case Target: return "The colour for the render target of that number.";
  case DispatchThreadID: return "The position of the thread in the whole dispatch.";
  case GroupID: return "The position of the thread's group in the dispatch.";
  case GroupThreadID: return "The position of the thread in its group.";
  case GroupIndex: return "The index of the thread in its group, with x changing fastest.";
  case WaveIndex: return "The index of the thread's wave in its group.";
  case WaveLaneIndex: return "The index of the thread in its wave.";
  case WaveLaneCount: return "How many threads a wave has.";
  case RayPayload: return "The data that travels with the ray.";
  case IntersectionAttributes: return "What the intersection shader reported of the hit.";
  case DispatchGrid: return "How many groups a node of a work graph launches.";
  }
  return "";
}

} // namespace

std::string describeSemantic(llvm::StringRef name) {
  if (const std::optional<SystemValue> value = findSystemValue(name))
    return meaningOf(*value);
  if (name == "register")
    return "The register in Direct3D, and its space: `b` for constants, `t` for what is read, `u` for what is written, "
           "`s` for samplers.";
  if (name == "packoffset")
    return "The offset in the constant buffer, in rows of 16 bytes and their components.";
  if (name == "read" || name == "write")
    return "The stages that may " + name.str() + " this part of a ray's payload.";
  return "A semantic of your own. It matches an output of one stage with an input of the next, or names a vertex "
         "attribute.";
}

} // namespace patois::ide

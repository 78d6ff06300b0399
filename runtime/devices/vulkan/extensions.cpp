#include "runtime/devices/vulkan/extensions.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::devices::vulkan {

namespace {

constexpr Extension extensions[] = {
    {"SPV_KHR_16bit_storage"},
    {"SPV_KHR_8bit_storage"},
    {"SPV_KHR_device_group"},
    {"SPV_KHR_float_controls"},
    {"SPV_KHR_integer_dot_product"},
    {"SPV_KHR_multiview"},
    {"SPV_KHR_no_integer_wrap_decoration"},
    {"SPV_KHR_non_semantic_info"},
    {"SPV_KHR_physical_storage_buffer"},
    {"SPV_KHR_shader_draw_parameters"},
    {"SPV_KHR_storage_buffer_storage_class"},
    {"SPV_KHR_terminate_invocation"},
    {"SPV_KHR_variable_pointers"},
    {"SPV_KHR_vulkan_memory_model"},
    {"SPV_EXT_demote_to_helper_invocation"},
    {"SPV_EXT_descriptor_indexing"},
    {"SPV_EXT_shader_viewport_index_layer"},

    {"SPV_AMD_gcn_shader", "VK_AMD_gcn_shader"},
    {"SPV_AMD_gpu_shader_half_float", "VK_AMD_gpu_shader_half_float"},
    {"SPV_AMD_gpu_shader_int16", "VK_AMD_gpu_shader_int16"},
    {"SPV_AMD_shader_ballot", "VK_AMD_shader_ballot"},
    {"SPV_AMD_shader_fragment_mask", "VK_AMD_shader_fragment_mask"},
    {"SPV_AMD_shader_image_load_store_lod", "VK_AMD_shader_image_load_store_lod"},
    {"SPV_AMD_shader_trinary_minmax", "VK_AMD_shader_trinary_minmax"},
    {"SPV_AMD_texture_gather_bias_lod", "VK_AMD_texture_gather_bias_lod"},
    {"SPV_EXT_float8", "VK_EXT_shader_float8", 1000567000},
    {"SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"},
    {"SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock", 1000251000},
    {"SPV_EXT_mesh_shader", "VK_EXT_mesh_shader", 1000328000},
    {"SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"},
    {"SPV_EXT_long_vector", "VK_EXT_shader_long_vector", 1000635000},
    {"SPV_EXT_replicated_composites", "VK_EXT_shader_replicated_composites", 1000564000},
    {"SPV_EXT_shader_64bit_indexing", "VK_EXT_shader_64bit_indexing", 1000627000},
    {"SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
    {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"},
    {"SPV_EXT_shader_subgroup_partitioned", "VK_EXT_shader_subgroup_partitioned", 1000662000},
    {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
    {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
    {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
    {"SPV_INTEL_shader_integer_functions2", "VK_INTEL_shader_integer_functions2", 1000209000},
    {"SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16", 1000141000},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives", 1000201000},
    {"SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix", 1000506000},
    {"SPV_KHR_expect_assume", "VK_KHR_shader_expect_assume", 1000544000},
    {"SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2", 1000528000},
    {"SPV_KHR_fma", "VK_KHR_shader_fma", 1000579000},
    {"SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric", 1000203000},
    {"SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate", 1000226003},
    {"SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"},
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence", 1000434000},
    {"SPV_KHR_quad_control", "VK_KHR_shader_quad_control", 1000235000, "SPV_KHR_maximal_reconvergence"},
    {"SPV_KHR_ray_query", "VK_KHR_ray_query", 1000348013, "acceleration structures"},
    {"SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1", 1000386000, "acceleration structures"},
    {"SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline", 1000347000, "acceleration structures"},
    {"SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch", 1000481000, "acceleration structures"},
    {"acceleration structures", "VK_KHR_acceleration_structure", 1000150013, "deferred operations"},
    {"deferred operations", "VK_KHR_deferred_host_operations"},
    {"SPV_KHR_relaxed_extended_instruction", "VK_KHR_shader_relaxed_extended_instruction", 1000558000},
    {"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock"},
    {"SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate", 1000416000},
    {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow", 1000323000},
    {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
    {"SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers", 1000387000},
    {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"},
    {"SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives", 1000201000, "",
     "SPV_KHR_compute_shader_derivatives"},
    {"SPV_NV_cooperative_matrix", "VK_NV_cooperative_matrix", 1000249000},
    {"SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2", 1000593000, "SPV_KHR_cooperative_matrix"},
    {"SPV_NV_cooperative_vector", "VK_NV_cooperative_vector", 1000491000},
    {"SPV_NV_shader_atomic_fp16_vector", "VK_NV_shader_atomic_float16_vector", 1000563000},
    {"SPV_NV_shader_image_footprint", "VK_NV_shader_image_footprint", 1000204000},
    {"SPV_NV_shader_invocation_reorder", "VK_NV_ray_tracing_invocation_reorder", 1000490000, "SPV_KHR_ray_tracing"},
    {"SPV_NV_shader_sm_builtins", "VK_NV_shader_sm_builtins", 1000154000},
    {"SPV_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned", 0, "",
     "SPV_EXT_shader_subgroup_partitioned"},
};

} // namespace

const Extension* extensionFor(llvm::StringRef spirvName) {
  const auto* found = llvm::find_if(extensions, [&](const Extension& each) { return each.spirvName == spirvName; });
  return found == std::end(extensions) ? nullptr : found;
}

} // namespace patois::devices::vulkan

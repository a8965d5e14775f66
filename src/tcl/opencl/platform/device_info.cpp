// The keys of a device: OpenCL's own names, in lower case and without `CL_DEVICE_`.

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/platform/device.hpp"

// After the others, which choose the version of OpenCL.
#include <CL/cl_ext.h>

namespace pinion::tcl::opencl {
namespace {

constexpr Named rounding_features[] = {
    {"denorm", CL_FP_DENORM},
    {"inf_nan", CL_FP_INF_NAN},
    {"round_to_nearest", CL_FP_ROUND_TO_NEAREST},
    {"round_to_zero", CL_FP_ROUND_TO_ZERO},
    {"round_to_inf", CL_FP_ROUND_TO_INF},
    {"fma", CL_FP_FMA},
    {"soft_float", CL_FP_SOFT_FLOAT},
    {"correctly_rounded_divide_sqrt", CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
};

constexpr Named cache_types[] = {
    {"none", CL_NONE},
    {"read_only_cache", CL_READ_ONLY_CACHE},
    {"read_write_cache", CL_READ_WRITE_CACHE},
};

constexpr Named local_memory_types[] = {
    {"local", CL_LOCAL},
    {"global", CL_GLOBAL},
    {"none", CL_NONE},
};

constexpr Named execution_features[] = {
    {"kernel", CL_EXEC_KERNEL},
    {"native_kernel", CL_EXEC_NATIVE_KERNEL},
};

constexpr Named schemes[] = {
    {"equally", CL_DEVICE_PARTITION_EQUALLY},
    {"by_counts", CL_DEVICE_PARTITION_BY_COUNTS},
    {"by_affinity_domain", CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN},
};

constexpr Named domains[] = {
    {"numa", CL_DEVICE_AFFINITY_DOMAIN_NUMA},
    {"l4_cache", CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
    {"l3_cache", CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
    {"l2_cache", CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {"l1_cache", CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE},
    {"next_partitionable", CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE},
};

constexpr Named svm_features[] = {
    {"coarse_grain_buffer", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER},
    {"fine_grain_buffer", CL_DEVICE_SVM_FINE_GRAIN_BUFFER},
    {"fine_grain_system", CL_DEVICE_SVM_FINE_GRAIN_SYSTEM},
    {"atomics", CL_DEVICE_SVM_ATOMICS},
};

constexpr Named atomic_features[] = {
    {"order_relaxed", CL_DEVICE_ATOMIC_ORDER_RELAXED},
    {"order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {"order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
    {"scope_work_item", CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM},
    {"scope_work_group", CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {"scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {"scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
};

constexpr Named enqueue_properties[] = {
    {"supported", CL_DEVICE_QUEUE_SUPPORTED},
    {"replaceable_default", CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT},
};

std::string_view type_of(const DeviceObject& device) {
    return device.info.type_name();
}

constexpr InfoKey device_keys[] = {
    // Identity
    {"name", CL_DEVICE_NAME, As::text},
    {"vendor", CL_DEVICE_VENDOR, As::text},
    {"profile", CL_DEVICE_PROFILE, As::text},
    {"version", CL_DEVICE_VERSION, As::text},
    {"opencl_c_version", CL_DEVICE_OPENCL_C_VERSION, As::text},
    {"il_version", CL_DEVICE_IL_VERSION, As::text},
    {"extensions", CL_DEVICE_EXTENSIONS, As::text},
    {"latest_conformance_version_passed", CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, As::text},
    {"driver_version", CL_DRIVER_VERSION, As::text},
    known<DeviceObject, type_of>("type"),
    known<DeviceObject, &DeviceObject::platform>("platform"),
    {"numeric_version", CL_DEVICE_NUMERIC_VERSION, As::version},
    {"extensions_with_version", CL_DEVICE_EXTENSIONS_WITH_VERSION, As::versions},
    {"ils_with_version", CL_DEVICE_ILS_WITH_VERSION, As::versions},
    {"opencl_c_all_versions", CL_DEVICE_OPENCL_C_ALL_VERSIONS, As::versions},
    {"opencl_c_features", CL_DEVICE_OPENCL_C_FEATURES, As::versions},
    {"built_in_kernels_with_version", CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, As::versions},
    {"built_in_kernels", CL_DEVICE_BUILT_IN_KERNELS, As::items},
    {"vendor_id", CL_DEVICE_VENDOR_ID},
    {"available", CL_DEVICE_AVAILABLE},
    {"compiler_available", CL_DEVICE_COMPILER_AVAILABLE},
    {"linker_available", CL_DEVICE_LINKER_AVAILABLE},
    {"reference_count", CL_DEVICE_REFERENCE_COUNT},

    // Execution
    {"max_compute_units", CL_DEVICE_MAX_COMPUTE_UNITS},
    {"max_clock_frequency", CL_DEVICE_MAX_CLOCK_FREQUENCY},
    {"max_work_item_dimensions", CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS},
    {"max_work_item_sizes", CL_DEVICE_MAX_WORK_ITEM_SIZES, As::sizes},
    {"max_work_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {"preferred_work_group_size_multiple", CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE},
    {"non_uniform_work_group_support", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT},
    {"work_group_collective_functions_support", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT},
    {"max_num_sub_groups", CL_DEVICE_MAX_NUM_SUB_GROUPS},
    {"sub_group_independent_forward_progress", CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS},
    {"max_parameter_size", CL_DEVICE_MAX_PARAMETER_SIZE},
    {"max_constant_args", CL_DEVICE_MAX_CONSTANT_ARGS},
    {"printf_buffer_size", CL_DEVICE_PRINTF_BUFFER_SIZE},
    {"profiling_timer_resolution", CL_DEVICE_PROFILING_TIMER_RESOLUTION},
    {"preferred_interop_user_sync", CL_DEVICE_PREFERRED_INTEROP_USER_SYNC},
    {"execution_capabilities", CL_DEVICE_EXECUTION_CAPABILITIES, As::flags, execution_features},

    // Arithmetic
    {"preferred_vector_width_char", CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR},
    {"preferred_vector_width_short", CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT},
    {"preferred_vector_width_int", CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT},
    {"preferred_vector_width_long", CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG},
    {"preferred_vector_width_half", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF},
    {"preferred_vector_width_float", CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT},
    {"preferred_vector_width_double", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE},
    {"native_vector_width_char", CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR},
    {"native_vector_width_short", CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT},
    {"native_vector_width_int", CL_DEVICE_NATIVE_VECTOR_WIDTH_INT},
    {"native_vector_width_long", CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG},
    {"native_vector_width_half", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF},
    {"native_vector_width_float", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT},
    {"native_vector_width_double", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE},
    {"half_fp_config", CL_DEVICE_HALF_FP_CONFIG, As::flags, rounding_features},
    {"single_fp_config", CL_DEVICE_SINGLE_FP_CONFIG, As::flags, rounding_features},
    {"double_fp_config", CL_DEVICE_DOUBLE_FP_CONFIG, As::flags, rounding_features},
    {"atomic_memory_capabilities", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, As::flags,
     atomic_features},
    {"atomic_fence_capabilities", CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, As::flags, atomic_features},
    {"preferred_platform_atomic_alignment", CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT},
    {"preferred_global_atomic_alignment", CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT},
    {"preferred_local_atomic_alignment", CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT},

    // Memory
    {"address_bits", CL_DEVICE_ADDRESS_BITS},
    {"endian_little", CL_DEVICE_ENDIAN_LITTLE},
    {"error_correction_support", CL_DEVICE_ERROR_CORRECTION_SUPPORT},
    {"host_unified_memory", CL_DEVICE_HOST_UNIFIED_MEMORY},
    {"generic_address_space_support", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT},
    {"global_mem_size", CL_DEVICE_GLOBAL_MEM_SIZE},
    {"global_mem_cache_size", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE},
    {"global_mem_cacheline_size", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE},
    {"global_mem_cache_type", CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, As::word, cache_types},
    {"local_mem_type", CL_DEVICE_LOCAL_MEM_TYPE, As::word, local_memory_types},
    {"local_mem_size", CL_DEVICE_LOCAL_MEM_SIZE},
    {"max_mem_alloc_size", CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {"max_constant_buffer_size", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
    {"mem_base_addr_align", CL_DEVICE_MEM_BASE_ADDR_ALIGN},
    {"min_data_type_align_size", CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE},
    {"max_global_variable_size", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE},
    {"global_variable_preferred_total_size", CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE},
    {"svm_capabilities", CL_DEVICE_SVM_CAPABILITIES, As::flags, svm_features},

    // Images
    {"image_support", CL_DEVICE_IMAGE_SUPPORT},
    {"image2d_max_width", CL_DEVICE_IMAGE2D_MAX_WIDTH},
    {"image2d_max_height", CL_DEVICE_IMAGE2D_MAX_HEIGHT},
    {"image3d_max_width", CL_DEVICE_IMAGE3D_MAX_WIDTH},
    {"image3d_max_height", CL_DEVICE_IMAGE3D_MAX_HEIGHT},
    {"image3d_max_depth", CL_DEVICE_IMAGE3D_MAX_DEPTH},
    {"image_max_buffer_size", CL_DEVICE_IMAGE_MAX_BUFFER_SIZE},
    {"image_max_array_size", CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
    {"image_pitch_alignment", CL_DEVICE_IMAGE_PITCH_ALIGNMENT},
    {"image_base_address_alignment", CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT},
    {"max_read_image_args", CL_DEVICE_MAX_READ_IMAGE_ARGS},
    {"max_write_image_args", CL_DEVICE_MAX_WRITE_IMAGE_ARGS},
    {"max_read_write_image_args", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS},
    {"max_samplers", CL_DEVICE_MAX_SAMPLERS},

    // Queues and pipes
    {"queue_properties", CL_DEVICE_QUEUE_PROPERTIES, As::flags, queue_properties},
    {"queue_on_host_properties", CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, As::flags, queue_properties},
    {"queue_on_device_properties", CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, As::flags,
     queue_properties},
    {"device_enqueue_capabilities", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, As::flags,
     enqueue_properties},
    {"queue_on_device_preferred_size", CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE},
    {"queue_on_device_max_size", CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE},
    {"max_on_device_queues", CL_DEVICE_MAX_ON_DEVICE_QUEUES},
    {"max_on_device_events", CL_DEVICE_MAX_ON_DEVICE_EVENTS},
    {"pipe_support", CL_DEVICE_PIPE_SUPPORT},
    {"max_pipe_args", CL_DEVICE_MAX_PIPE_ARGS},
    {"pipe_max_active_reservations", CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS},
    {"pipe_max_packet_size", CL_DEVICE_PIPE_MAX_PACKET_SIZE},

    // Sub-devices
    known<DeviceObject, &DeviceObject::parent>("parent_device"),
    {"partition_max_sub_devices", CL_DEVICE_PARTITION_MAX_SUB_DEVICES},
    {"partition_properties", CL_DEVICE_PARTITION_PROPERTIES, As::words, schemes},
    {"partition_type", CL_DEVICE_PARTITION_TYPE, As::words, schemes},
    {"partition_affinity_domain", CL_DEVICE_PARTITION_AFFINITY_DOMAIN, As::flags, domains},

    // As version 0.7 spelt them
    known<DeviceObject, type_of>("device_type").on_request(),
    InfoKey{"device_version", CL_DEVICE_VERSION, As::text}.on_request(),
    InfoKey{"avaiable", CL_DEVICE_AVAILABLE}.on_request(),
    InfoKey{"compiler_avaiable", CL_DEVICE_COMPILER_AVAILABLE}.on_request(),
    InfoKey{"constant_buffer_size", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE}.on_request(),
    InfoKey{"preferred_vector_with_char", CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR}.on_request(),
    InfoKey{"preferred_vector_with_short", CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT}.on_request(),
    InfoKey{"preferred_vector_with_int", CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT}.on_request(),
    InfoKey{"preferred_vector_with_long", CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG}.on_request(),
    InfoKey{"preferred_vector_with_float", CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT}.on_request(),
    InfoKey{"preferred_vector_with_double", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE}.on_request(),
};

}  // namespace

const Names partition_schemes = schemes;
const Names affinity_domains = domains;

Obj device_info(Tcl_Interp* interp, DeviceObject& device, OptionalKey key) {
    return answer_info(interp, device, device_keys,
                       {"clGetDeviceInfo", clGetDeviceInfo, device.id()}, key);
}

}  // namespace pinion::tcl::opencl

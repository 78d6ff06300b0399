/* What libpatois says of a shader's parameters and entry points. Text is never NULL. */
#ifndef PATOIS_REFLECTION_H
#define PATOIS_REFLECTION_H

#include <stddef.h>
#include <stdint.h>

/* The numbers are those of VkShaderStageFlagBits. */
typedef enum patois_stage {
  PATOIS_STAGE_OTHER = 0,
  PATOIS_STAGE_VERTEX = 0x1,
  PATOIS_STAGE_HULL = 0x2,
  PATOIS_STAGE_DOMAIN = 0x4,
  PATOIS_STAGE_GEOMETRY = 0x8,
  PATOIS_STAGE_FRAGMENT = 0x10,
  PATOIS_STAGE_COMPUTE = 0x20,
  PATOIS_STAGE_AMPLIFICATION = 0x40,
  PATOIS_STAGE_MESH = 0x80,
  PATOIS_STAGE_RAY_GENERATION = 0x100,
  PATOIS_STAGE_ANY_HIT = 0x200,
  PATOIS_STAGE_CLOSEST_HIT = 0x400,
  PATOIS_STAGE_MISS = 0x800,
  PATOIS_STAGE_INTERSECTION = 0x1000,
  PATOIS_STAGE_CALLABLE = 0x2000
} patois_stage;

/* The numbers are those of VkDescriptorType. */
typedef enum patois_descriptor_type {
  PATOIS_NO_DESCRIPTOR = -1,
  PATOIS_SAMPLER = 0,
  PATOIS_COMBINED_IMAGE_SAMPLER = 1,
  PATOIS_SAMPLED_IMAGE = 2,
  PATOIS_STORAGE_IMAGE = 3,
  PATOIS_UNIFORM_TEXEL_BUFFER = 4,
  PATOIS_STORAGE_TEXEL_BUFFER = 5,
  PATOIS_UNIFORM_BUFFER = 6,
  PATOIS_STORAGE_BUFFER = 7,
  PATOIS_INPUT_ATTACHMENT = 10,
  PATOIS_ACCELERATION_STRUCTURE = 1000150000,
  /* Each use decides what it is. */
  PATOIS_MUTABLE_DESCRIPTOR = 1000351000
} patois_descriptor_type;

typedef enum patois_scalar {
  PATOIS_BOOL,
  PATOIS_INT8,
  PATOIS_UINT8,
  PATOIS_INT16,
  PATOIS_UINT16,
  PATOIS_INT32,
  PATOIS_UINT32,
  PATOIS_INT64,
  PATOIS_UINT64,
  PATOIS_HALF,
  PATOIS_FLOAT,
  PATOIS_DOUBLE
} patois_scalar;

typedef enum patois_texture_shape {
  PATOIS_NO_TEXTURE,
  PATOIS_TEXTURE_1D,
  PATOIS_TEXTURE_2D,
  PATOIS_TEXTURE_3D,
  PATOIS_TEXTURE_CUBE,
  PATOIS_TEXTURE_BUFFER
} patois_texture_shape;

typedef enum patois_argument_kind {
  PATOIS_NOT_CONSTANT,
  PATOIS_INTEGER,
  PATOIS_REAL,
  PATOIS_TEXT
} patois_argument_kind;

typedef struct patois_argument {
  patois_argument_kind kind;
  int64_t integer;
  /* Also of an integer. */
  double real;
  const char* text;
} patois_argument;

/* One that a struct of yours declares: [Range(0, 1)]. */
typedef struct patois_attribute {
  const char* name;
  const patois_argument* const* arguments;
  size_t argument_count;
} patois_attribute;

/* Of an enum; or a type that an interface value may hold, with its conformance's id. */
typedef struct patois_case {
  const char* name;
  int64_t value;
} patois_case;

typedef enum patois_type_kind {
  PATOIS_OTHER_TYPE,
  PATOIS_SCALAR,    /* scalar */
  PATOIS_ENUM,      /* scalar, cases */
  PATOIS_VECTOR,    /* scalar, count, stride */
  PATOIS_MATRIX,    /* scalar, count: rows, stride: between rows, columns, column_stride */
  PATOIS_ARRAY,     /* element, count (0: unsized), stride */
  PATOIS_STRUCT,    /* fields */
  PATOIS_INTERFACE, /* cases */
  PATOIS_POINTER,   /* element: what it points to, stride */
  PATOIS_HANDLE,    /* element: the resource */
  PATOIS_BLOCK,     /* element: what a constant buffer or parameter block holds */
  PATOIS_BUFFER,    /* element, stride */
  PATOIS_TEXTURE,   /* element: the texel, shape */
  PATOIS_RESOURCE   /* any other, such as a sampler */
} patois_type_kind;

/* A type as it lies where it is used. Through a pointer it can lead back to itself. */
typedef struct patois_type {
  patois_type_kind kind;
  const char* name;
  /* In bytes, as all strides and offsets are. A descriptor takes none. */
  uint64_t size;
  uint32_t alignment;
  patois_scalar scalar;
  uint32_t count;
  uint64_t stride;
  uint32_t columns;
  uint64_t column_stride;
  const struct patois_type* element;
  const struct patois_variable* const* fields;
  size_t field_count;
  const patois_case* const* cases;
  size_t case_count;
  const patois_attribute* const* attributes;
  size_t attribute_count;
  /* Of a resource. */
  patois_descriptor_type descriptor_type;
  patois_texture_shape shape;
  int is_writable, is_array, is_multisampled, compares;
} patois_type;

typedef enum patois_binding_kind {
  PATOIS_DESCRIPTOR,
  PATOIS_PUSH_CONSTANTS,
  PATOIS_SHADER_RECORD,
  /* Its id is `binding`. */
  PATOIS_SPECIALIZATION_CONSTANT
} patois_binding_kind;

/* One thing that a pipeline's layout has. */
typedef struct patois_binding {
  patois_binding_kind kind;
  /* A path, such as "scene.lights". Loose uniforms are in "globalParams" and "entryPointParams". */
  const char* name;
  patois_descriptor_type descriptor_type;
  /* In HLSL, the space and the register, whose class is 'b', 't', 'u' or 's'. */
  uint32_t set, binding;
  char register_class;
  /* Of descriptors, under all the arrays around it. 0 for an unsized array, or the descriptors behind handles. */
  uint32_t count;
  /* Of a block's contents, or of a constant. */
  uint64_t size;
  /* The stages whose code uses it. */
  uint32_t stages;
  const patois_type* type;
  /* Of a storage texture, as [format("...")] spells it; empty if it has none. */
  const char* format;
  /* Of an input attachment. */
  uint32_t attachment;
} patois_binding;

/* A parameter or a field. */
typedef struct patois_variable {
  const char* name;
  const patois_type* type;
  /* From the start of the struct, or of the block, that holds it. */
  uint64_t offset;
  /* Of a resource, an array of them, a block with data or a specialisation constant; else NULL. */
  const patois_binding* binding;
  const patois_attribute* const* attributes;
  size_t attribute_count;
} patois_variable;

/* An input or output of a stage. A struct gives one for each field. */
typedef struct patois_varying {
  const char* name;
  const patois_type* type;
  /* In upper case, without its number; empty when there is none. */
  const char* semantic;
  uint32_t semantic_index;
  /* A system value, such as SV_Position, has a count of 0. */
  uint32_t location, location_count;
} patois_varying;

typedef struct patois_entry_point {
  const char* name;
  /* What a pipeline must ask for: in SPIR-V, the only one is "main". */
  const char* name_in_code;
  patois_stage stage;
  uint32_t group_size[3];
  /* The specialisation constants that stand for parts of that size; else NULL. */
  const patois_binding* group_size_constants[3];
  const patois_varying* const* inputs;
  size_t input_count;
  const patois_varying* const* outputs;
  size_t output_count;
  /* Its uniform parameters, and the block that holds their data, if they have any. */
  const patois_variable* const* parameters;
  size_t parameter_count;
  const patois_binding* block;
  /* What its code reaches. */
  const patois_binding* const* used;
  size_t used_count;
  const patois_attribute* const* attributes;
  size_t attribute_count;
} patois_entry_point;

typedef struct patois_reflection {
  /* All that are declared, used or not, so that every entry point of a file agrees on those of its globals. */
  const patois_binding* const* bindings;
  size_t binding_count;
  /* One more than the highest set. */
  uint32_t set_count;
  /* The global parameters, and the block that holds their data, if they have any. */
  const patois_variable* const* parameters;
  size_t parameter_count;
  const patois_binding* block;
  const patois_entry_point* const* entry_points;
  size_t entry_point_count;
} patois_reflection;

#endif

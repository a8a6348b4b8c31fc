/* reflect.h: describes a module's variables, through SPIRV-Cross. The fields mean what those of
 * lfx_field and lfx_resource do in luafx.h. */
#pragma once
#include "draft/draft.h"
#include "spirv/module.h"

typedef struct lfx_field_info {
    const char *name, *type;
    lfx_scalar scalar;
    uint32_t bits, rows, columns, array_length;
    uint32_t offset, size, array_stride, matrix_stride;
    bool row_major;
    LFX_VEC(struct lfx_field_info) members;
    LFX_VEC(double) defaults;
} lfx_field_info;

typedef struct lfx_resource_info {
    lfx_resource_kind kind;
    const char *name;
    const char *code_name; /* as the module has it */
    const char *note;      /* or NULL */
    uint32_t set, slot;    /* LFX_NONE where the source gives none */
    uint32_t slot_count;   /* locations, or the elements of an array of descriptors */
    bool shares_slot;      /* it has a component or an index, so others may have its location */
    bool has_member_slots; /* a block whose members have locations of their own */
    bool is_loose;         /* the block of the loose uniforms */
    bool is_hlsl;
    bool is_flat;
    bool is_relaxed;          /* mediump or lowp */
    uint32_t forbidden;       /* the bits of access that its qualifiers rule out */
    const char *image_format; /* or NULL */
    uint32_t blend_index;
    lfx_field_info field;
} lfx_resource_info;

/* Fill in the first three fields. SPIRV-Cross starts at the first question. */
typedef struct lfx_reflector {
    lfx_arena *arena; /* for the answers */
    const lfx_draft *draft;
    const lfx_module *module;
    struct spvc_context_s *context;
    struct spvc_compiler_s *compiler;
} lfx_reflector;

/* Must be called even after giving up. */
void lfx_reflector_close(lfx_reflector *reflector);

/* Whether engines see the variable: it is not a built-in, and not private to the shader. */
bool lfx_is_resource(const lfx_module *module, uint32_t variable);
/* The name that a resource goes by: a block's is the block name. */
const char *lfx_resource_name(const lfx_module *module, uint32_t variable);
/* What the draft's notes say of the resource, or NULL. */
const char *lfx_note_of(const lfx_draft *draft, const lfx_module *module, uint32_t variable);
/* A slot that the source gave the resource, or LFX_NONE. */
uint32_t lfx_source_slot(const lfx_draft *draft, const lfx_module *module, uint32_t variable,
                         SpvDecoration decoration);

lfx_resource_info *lfx_reflect_variable(lfx_reflector *reflector, uint32_t variable);
/* NULL unless it is a specialisation constant with an id. */
lfx_resource_info *lfx_reflect_constant(lfx_reflector *reflector, uint32_t id);
/* `initial` is the constant that the member starts as, or 0. */
lfx_field_info *lfx_reflect_member(lfx_reflector *reflector, uint32_t block, uint32_t member,
                                   uint32_t initial);

/* Zeros unless the module is a compute, task or mesh shader. */
void lfx_reflect_workgroup(const lfx_module *module, uint32_t size[3]);

/* passes.h: the steps of lfx_cross, in the order that it takes them. */
#pragma once
#include "cross/cross.h"
#include "spirv/ir.h"
#include "spirv/names.h"

/* The prefix of a name that the language reserves. */
#define LFX_RENAMED LFX_PREFIX
/* SPIRV-Cross changes names that any version of a language reserves, and cannot leave a block
 * nameless. These marks get a name past it, and are then cut from the text. */
#define LFX_VERBATIM "lfxKEEP"
#define LFX_NAMELESS "lfxNONE"
/* Starts the name of a texture as it is fetched from, where it is sampled too. */
#define LFX_TWIN "lfxTWIN"

/* A function that stands in for an instruction. SPIRV-Cross writes it with an empty body. */
typedef struct lfx_helper {
    const char *name, *body;
    uint32_t id;
    bool is_mediump;
} lfx_helper;

typedef struct lfx_crossing {
    lfx_ir ir;
    const lfx_dialect *dialect;
    const lfx_linkage *linkage;
    LFX_VEC(lfx_helper) helpers;
    lfx_arena *result_arena;
    lfx_crossed result;
} lfx_crossing;

static inline bool lfx_dialect_keeps(const lfx_dialect *dialect, const char *feature) {
    return lfx_dictionary_get(&dialect->kept, feature) != NULL;
}

/* Records a fault, once for each line. `detail` may be NULL. */
void lfx_cross_refuse(lfx_crossing *crossing, const char *feature, const char *detail,
                      uint32_t line);

/* varyings.c */
void lfx_apply_linkage(lfx_crossing *crossing);
uint32_t lfx_qualifiers_of(const lfx_ir *ir, uint32_t id, uint32_t member);
/* uniforms.c */
void lfx_make_plain_uniforms(lfx_crossing *crossing);
/* shadows.c */
void lfx_lower_shadow_gradients(lfx_ir *ir);
/* gathers.c */
void lfx_lower_gathers(lfx_crossing *crossing);
/* features.c */
void lfx_check_features(lfx_crossing *crossing);
/* layouts.c */
void lfx_lower_layouts(lfx_crossing *crossing);
/* padding.c */
void lfx_pad_structs(lfx_ir *ir);
/* names.c */
void lfx_choose_names(lfx_crossing *crossing);
/* switches.c */
void lfx_lower_switches(lfx_ir *ir);
/* SPIRV-Cross writes a switch that has only `default` as a loop, which would catch a `continue`.
 * This gives such a switch a case. */
void lfx_keep_continues_of_switches(lfx_ir *ir);
/* loops.c: marks the indices of counted loops. */
void lfx_find_counted_loops(lfx_crossing *crossing);
void lfx_mark_long_loops(lfx_ir *ir);
/* arrays.c */
void lfx_split_array_stores(lfx_ir *ir);
/* indexing.c */
void lfx_lower_indices(lfx_crossing *crossing);
/* choosers.c: false if the argument is no element of a uniform array. */
bool lfx_call_chooser(lfx_ir *ir, lfx_op *call, uint32_t position);
/* helpers.c: the body of the function that stands in for an instruction, or NULL. */
const char *lfx_lowering_of(const lfx_crossing *crossing, const lfx_op *op, const char *feature);
void lfx_call_helpers(lfx_crossing *crossing);
/* varyings.c */
void lfx_widen_interface(lfx_crossing *crossing);
/* instances.c */
void lfx_count_instances_from_zero(lfx_crossing *crossing);
/* lines.c */
void lfx_mark_lines(lfx_ir *ir);
/* emit.c: NULL after a fault. */
const char *lfx_emit_text(lfx_crossing *crossing);
/* wgsl/module.c: for WGSL, in place of SPIRV-Cross and the polish. It may record faults. */
const char *lfx_write_wgsl(lfx_crossing *crossing);
/* polish.c */
const char *lfx_polish_text(lfx_crossing *crossing, const char *text);
/* hlsl.c */
const char *lfx_polish_hlsl(lfx_crossing *crossing, const char *text);

/* feature_names.c */
#define LFX_UNKNOWN "Unknown"
const char *lfx_operation_feature(const lfx_ir *ir, const lfx_op *op);
const char *lfx_builtin_feature(uint32_t builtin);
const char *lfx_decoration_feature(SpvDecoration kind);
/* Of a capability or a mode; NULL for any other instruction. */
const char *lfx_header_feature(const lfx_op *op);

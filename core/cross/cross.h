/* cross.h: turns one finished SPIR-V module into source text.
 *
 * The module is rewritten until SPIRV-Cross, or for WGSL the writer in wgsl/, can only write what
 * the dialect accepts. What cannot be rewritten is a fault, named by a feature (features.c lists
 * them); the caller words it.
 *
 * A function's text depends only on that function and on what it refers to. Locals carry their id
 * in their name for that reason, and every other name follows from the source's name alone. */
#pragma once
#include "base/hash.h"
#include "base/text.h"
#include "spirv/clip_space.h"

/* Maps strings to strings, which it borrows. Zero is empty. */
typedef struct lfx_dictionary {
    lfx_table positions;
    LFX_VEC(const char *) values;
} lfx_dictionary;

void lfx_dictionary_add(lfx_arena *arena, lfx_dictionary *dictionary, const char *key,
                        const char *value);
/* NULL if the key is absent. */
const char *lfx_dictionary_get(const lfx_dictionary *dictionary, const char *key);

typedef enum lfx_language { LFX_GLSL, LFX_ESSL, LFX_HLSL, LFX_MSL, LFX_CG, LFX_WGSL } lfx_language;

/* The first line of all WGSL. GLSL lets a shader sample under any condition, and leaves the
 * derivatives to the artist. */
#define LFX_WGSL_OPENING "diagnostic(off, derivative_uniformity);\n"

/* What an array's index may be. A loop index is that of a counted loop (ESSL 100, appendix A). */
typedef enum lfx_index_kind { LFX_ANY_INDEX, LFX_LOOP_INDEX, LFX_CONSTANT_INDEX } lfx_index_kind;

/* Acts wherever the finished text holds `find`, provided that it holds `when` too. */
typedef struct lfx_text_rule {
    const char *find, *when; /* `when` may be NULL */
    const char *replace;
    const char *feature; /* instead of `replace`: a fault */
} lfx_text_rule;

/* What one stage of one target accepts. Zero asks for no rewrite. */
typedef struct lfx_dialect {
    lfx_language language;
    uint32_t version; /* 330, 100; shader model 50; MSL 20000 */
    bool is_ios;
    bool flip_y;
    lfx_depth_change depth_change;
    bool declares_origin; /* keeps origin_upper_left, which elsewhere holds without a word */
    bool no_switch;
    bool no_break; /* in a counted loop that indexes: it would keep the loop from unrolling */
    bool no_component_stores; /* to a vector or a matrix, by an index that is not constant */
    bool marks_loops;         /* asks the compiler not to unroll those of unknown length */
    bool no_array_values;
    bool vec4_outputs;
    uint32_t struct_depth, name_length; /* the most, or 0 for no limit */
    uint32_t most_varyings;  /* in WGSL, with gl_FrontFacing and its kin; 0 for no limit */
    uint32_t sampler_offset; /* in WGSL, from a combined sampler's texture to its sampler */
    struct {
        lfx_index_kind samplers, blocks, uniforms, outputs, others;
    } indices;
    lfx_dictionary keywords, builtins; /* names to avoid; a member may be named like a built-in */
    lfx_dictionary kept;               /* features; any other is lowered, dropped or a fault */
    lfx_dictionary dropped;            /* features that are decorations or modes */
    lfx_dictionary extensions;         /* those that GLSL may ask for */
    /* From "Feature type", with the first operand's GLSL type, to the body of a function of a, b,
     * c and d that replaces the instruction. "$" stands for a precision qualifier. The bare
     * feature is a key too. */
    lfx_dictionary lowerings;
    LFX_VEC(const char *) attribute_semantics; /* by location */
    LFX_VEC(lfx_text_rule) text_rules;
} lfx_dialect;

enum {
    LFX_FLAT = 1,
    LFX_NO_PERSPECTIVE = 2,
    LFX_CENTROID = 4,
    LFX_PER_SAMPLE = 8,
    LFX_INVARIANT = 16,
    LFX_PATCH = 32 /* only in a survey */
};

/* What code does with a texture, a sampler or an image. WGSL's types depend on it. */
enum {
    LFX_FILTERED = 1, /* sampled, without a comparison */
    LFX_COMPARED = 2,
    LFX_SAMPLES_DEPTHS = 4, /* a sampler is used, without a comparison, on a texture that has one */
    LFX_READ = 8,
    LFX_WRITTEN = 16
};

/* Among the uses, this says that the code has both a discard and a loop. */
#define LFX_DISCARD "discard"

typedef struct lfx_varying {
    const char *name; /* in place of the source's, or NULL */
    bool is_highp;
    bool has_qualifiers; /* `qualifiers` replace those of the source */
    uint32_t qualifiers;
    char scalar; /* 'f', 'i' or 'u': of a padded slot that this module does not use */
} lfx_varying;

typedef LFX_VEC(lfx_varying) lfx_varyings; /* by location */

/* What a module must agree on with its reflection and with the other stages. Names are the
 * source's, and a member is "Type.member". */
typedef struct lfx_linkage {
    lfx_dictionary flattened; /* blocks whose members become plain uniforms */
    lfx_dictionary bools;     /* members that blocks store as uint */
    lfx_dictionary highp;     /* members and samplers */
    lfx_dictionary bindings;  /* from a resource to a number that replaces its binding */
    lfx_dictionary semantics; /* from an attribute's location to its semantic in HLSL */
    lfx_dictionary defaults;  /* from a flattened uniform to its numbers, between spaces */
    lfx_dictionary uses;      /* from a texture, a sampler or an image to the bits above */
    bool states_bindings;     /* GLSL has those of `bindings`, and no others */
    bool instances_from_zero; /* take the draw's first instance off the instance's index */
    bool keeps_clip_space;    /* a later stage converts it */
    bool marks_lines;         /* "#line" stands before each statement that has an OpLine */
    lfx_dictionary renamed;   /* from a block or a sampler to its name in this stage */
    lfx_varyings inputs, outputs;
    bool pad_varyings; /* declare each of those, four wide, used or not */
} lfx_linkage;

typedef struct lfx_cross_fault {
    const char *feature;
    const char *detail; /* may be NULL */
    uint32_t line;      /* of the nearest OpLine, or 0 */
} lfx_cross_fault;

typedef struct lfx_crossed {
    lfx_span text; /* empty if there are faults */
    LFX_VEC(lfx_cross_fault) faults;
    /* A statement's text depends on the rest of the module, as when two names met and one gave way.
     */
    bool has_clash;
} lfx_crossed;

/* `spirv` must be valid. The result lives in `arena`; `scratch` may be released afterwards.
 * Thread-safe with a pair of arenas for each thread. */
lfx_crossed lfx_cross(lfx_arena *arena, lfx_arena *scratch, lfx_span spirv,
                      const lfx_dialect *dialect, const lfx_linkage *linkage);

/* The identifier that the text has for a name of the source. */
const char *lfx_cross_name(lfx_arena *arena, const lfx_dialect *dialect, const char *name,
                           bool is_member);

/* What a linkage is worked out from and reflection lacks, as lines of text:
 *   varying LOCATION NAME QUALIFIERS PRECISION SCALARS    with one letter a slot
 *   precision NAME PRECISION                              mediump or highp
 *   nameless BLOCK
 *   readonly BLOCK
 *   shared NAME BYTES PADDED_BYTES                        without and with padding of vec3
 * A block between the stages has a line for each member. */
lfx_span lfx_cross_survey(lfx_arena *arena, lfx_arena *scratch, lfx_span spirv);

/* A line "NAME BITS" for each texture, sampler and image. `pieces` is a module, or all the pieces
 * of a linked stage, one after the other. */
lfx_span lfx_cross_uses(lfx_arena *arena, lfx_arena *scratch, lfx_span pieces);

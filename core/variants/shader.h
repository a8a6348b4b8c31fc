/* shader.h: one stage of one pass, from its source file to its variants. */
#pragma once
#include "variants/closing.h"
#include "variants/language.h"

enum { LFX_MAX_VARIANTS = 1 << 17 };

typedef struct lfx_shader {
    /* Filled by the caller. */
    lfx_sources *sources;
    lfx_space *space;
    lfx_stage stage;
    lfx_scan_desc input;
    const lfx_source_language *language;
    lfx_set forbidden; /* by the constraints, so that no lookup gets there */
    lfx_symbol entry;
    uint32_t limit; /* at most LFX_MAX_VARIANTS */
    bool keep_dead_code;

    /* Filled by lfx_find_variants. */
    lfx_scan scan; /* its diags gather every fault of this shader */
    /* If the language declares names of its own: this token of the scan is the symbol 0, the next
     * is the symbol 1, and so on. */
    uint32_t first_spare_token;
    lfx_declarations declarations;
    lfx_live_runs live;
    bool too_many;       /* closing stopped far past the limit, and found no variants */
    lfx_classes classes; /* one for each variant */
    lfx_set diagram;     /* from an assignment to its variant, counted from 1 */
    lfx_hash digest;     /* equal for the same stage, entry point and variants' live code */
} lfx_shader;

/* The live code of one assignment. */
typedef struct lfx_listing {
    lfx_version version;
    lfx_tokens tokens;
    lfx_live_runs runs; /* that the tokens came from */
    LFX_VEC(struct lfx_listed) declarations;
} lfx_listing;

typedef struct lfx_listed {
    const lfx_declaration *declaration;
    uint32_t first, end; /* in the listing's tokens */
    bool is_rigid;       /* the linker must not lay out the structs that it declares or names */
} lfx_listed;

/* Shaders that share sources and a space must not do this at the same time. */
void lfx_find_variants(lfx_shader *shader, lfx_arena *scratch);

lfx_closing_desc lfx_closing_of(const lfx_shader *shader);

/* An allowed assignment of a variant, counted from 0. */
void lfx_variant_example(const lfx_shader *shader, uint32_t variant, lfx_value_index *values);

/* Safe on several threads. */
lfx_listing lfx_list(const lfx_shader *shader, lfx_arena *arena, const lfx_value_index *values);

/* The listing as text that a person can read, starting with its #version if it has one. */
lfx_span lfx_listing_text(lfx_arena *arena, const lfx_symbols *symbols, const lfx_listing *listing);

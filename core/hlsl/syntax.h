/* syntax.h: reads the parts of HLSL's declarations. Private to this folder. */
#pragma once
#include "draft/draft.h"

static inline bool lfx_is_hlsl_qualifier(lfx_symbol symbol) {
    return (symbol >= LFX_SYM_STATIC && symbol <= LFX_SYM_NOINTERPOLATION) ||
           lfx_is_qualifier(symbol);
}

static inline lfx_symbol lfx_text_at(const lfx_draft *draft, uint32_t at) {
    return lfx_draft_token(draft, at)->text;
}

/* One name that a struct, a list of parameters or a global declares. These are tokens of the draft:
 *
 *     [[vk::location(1)]] centroid   float2   uv    [2]         : TEXCOORD0   = 0    ;
 *     first                          type     name  sizes_end     semantic    value  end */
typedef struct lfx_declarator {
    uint32_t first, type, type_end, name, sizes_end;
    uint32_t semantic, value; /* 0 where it has none */
    uint32_t end;
} lfx_declarator;

typedef LFX_VEC(lfx_declarator) lfx_declarators;

/* Those of the statements or parameters from `first` up to `end`. A method is left out. */
lfx_declarators lfx_read_declarators(const lfx_draft *draft, uint32_t first, uint32_t end,
                                     bool are_parameters);

void lfx_drop_tokens(lfx_draft *draft, uint32_t first, uint32_t end);
/* The first such token from `first` up to `end`, or `end`. */
uint32_t lfx_find_token(const lfx_draft *draft, uint32_t first, uint32_t end, lfx_symbol text);
bool lfx_has_qualifier(const lfx_draft *draft, const lfx_declarator *it, lfx_symbol qualifier);

/* The `word` of `[word(...)]` or `[[vk::word(...)]]` among the attributes at `first`, or 0. */
uint32_t lfx_find_attribute(const lfx_draft *draft, uint32_t first, const char *word);
/* Its first argument, or LFX_NONE if there is no such attribute. */
uint32_t lfx_attribute_number(const lfx_draft *draft, uint32_t first, const char *word);

/* The declaration of the struct that the token names, through any typedefs, or NULL. */
const lfx_listed *lfx_struct_named(const lfx_draft *draft, uint32_t type);
/* The struct that it extends, or NULL. */
const lfx_listed *lfx_base_of(const lfx_draft *draft, const lfx_listed *listed);
/* Those of its base come first. */
lfx_declarators lfx_members_of(const lfx_draft *draft, const lfx_listed *listed);

typedef struct lfx_numeric {
    const char *scalar; /* "float", "int", "uint", "bool" or "double"; NULL if it is no number */
    uint32_t rows, columns; /* a vector has one row, and a scalar one column too */
    bool is_matrix;
    lfx_symbol order; /* row_major or column_major, if its declaration or its typedef says */
} lfx_numeric;

lfx_numeric lfx_numeric_named(const char *word);
/* The type that starts at the token, through any typedefs. */
lfx_numeric lfx_numeric_at(const lfx_draft *draft, uint32_t type);

/* "texcoord1_centroid" is TEXCOORD, 1, and centroid. */
typedef struct lfx_semantic {
    const char *name;
    uint32_t index;
    bool is_centroid;
} lfx_semantic;

lfx_semantic lfx_read_semantic(lfx_arena *arena, const char *word);

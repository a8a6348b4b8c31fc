/* outliner.h: what the parts of the outline share. Private to this folder. */
#pragma once
#include "glsl/outline.h"
#include "glsl/words.h"

/* A hash of some tokens and of what they name. */
typedef struct lfx_digest {
    lfx_hash hash;
    bool is_notable;
    bool is_catching; /* whatever names the thing declared is notable too */
} lfx_digest;

typedef struct lfx_bound_name {
    lfx_digest digest;
    lfx_symbol name;
    uint32_t shadowed;
} lfx_bound_name;

typedef struct lfx_outliner {
    const lfx_draft *draft;
    const lfx_token *tokens;
    const uint8_t *classes;
    const uint32_t *run_of; /* by token: equal where no condition lies between two tokens */
    lfx_cut_depth depth;
    lfx_outline outline;
    LFX_VEC(lfx_bound_name) bindings; /* the first is no binding */
    uint32_t *binding_of;             /* by symbol */
    lfx_hash setting;                 /* the precision statements and the like so far */
    lfx_hash scope;
    lfx_table places;
    uint32_t *buffer;
} lfx_outliner;

/* Adds the tokens from `first` up to `end`. */
void lfx_digest_tokens(lfx_outliner *o, lfx_digest *digest, uint32_t first, uint32_t end);
/* A digest that starts from the current setting and scope. */
lfx_digest lfx_digest_start(const lfx_outliner *o);
void lfx_bind(lfx_outliner *o, lfx_symbol name, lfx_digest digest);
void lfx_unbind_to(lfx_outliner *o, uint32_t count);
/* Returns the unit's number. */
uint32_t lfx_add_unit(lfx_outliner *o, lfx_unit_kind kind, lfx_digest digest, uint32_t first,
                      uint32_t end);

/* statements.c: outlines the function whose parameters open at `parenthesis`. */
void lfx_outline_body(lfx_outliner *o, uint32_t parenthesis, uint32_t end);

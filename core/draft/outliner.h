/* outliner.h: what the parts of the outline share. Private to this folder. */
#pragma once
#include "draft/outline.h"
#include "draft/words.h"

/* A hash of some tokens and of what they name. */
typedef struct lfx_digest {
    lfx_hash hash;
    uint64_t versions; /* of the flexible structs that it involves */
    bool is_strict;    /* its meaning depends on those, as a constructor's does */
    bool is_notable;
    bool holds_handle;
    bool is_catching; /* whatever names the thing declared is notable too */
} lfx_digest;

typedef struct lfx_bound_name {
    lfx_digest digest;
    bool is_flexible; /* a struct's name */
    lfx_symbol name;
    uint32_t shadowed;
} lfx_bound_name;

typedef struct lfx_outliner {
    const lfx_draft *draft;
    const lfx_token *tokens;
    const uint8_t *classes;
    const uint32_t *run_of; /* by token: equal where no condition lies between two tokens */
    lfx_grain grain;
    lfx_outline outline;
    LFX_VEC(lfx_bound_name) bindings; /* the first is no binding */
    uint32_t *binding_of;             /* by symbol */
    lfx_hash setting;                 /* the precision statements and the like so far */
    lfx_hash scope;
    lfx_table places;
    uint8_t *struct_kinds;    /* by symbol, or NULL if no struct is flexible; see members.c */
    uint64_t *members;        /* by symbol: a sum over the flexible members with that name */
    uint64_t result_versions; /* of the type that the function at hand returns */
    uint32_t *buffer;
} lfx_outliner;

/* Keeps the variant from sharing, because of the token at `at`. */
void lfx_obstruct(lfx_outliner *o, uint32_t at, const char *reason);
/* For the type of a variable that is no uniform. If it is a handle, the code that uses the variable
 * names whatever was stored in it. */
void lfx_check_for_handles(lfx_outliner *o, lfx_digest type, uint32_t at);
/* Adds the tokens from `first` up to `end`. */
void lfx_digest_tokens(lfx_outliner *o, lfx_digest *digest, uint32_t first, uint32_t end);
/* A digest that starts from the current setting and scope. */
lfx_digest lfx_digest_start(const lfx_outliner *o);
void lfx_bind(lfx_outliner *o, lfx_symbol name, lfx_digest digest);
void lfx_unbind_to(lfx_outliner *o, uint32_t count);
/* Returns the unit's number. */
uint32_t lfx_add_unit(lfx_outliner *o, lfx_unit_kind kind, lfx_digest digest, uint32_t first,
                      uint32_t end);

/* A position that no other unit of the variant has. */
lfx_hash lfx_position_of(lfx_outliner *o, uint32_t at);
/* The hash, with the versions if they matter. */
lfx_hash lfx_key_of(lfx_digest digest);

/* members.c: finds the structs and blocks that may be flexible. */
void lfx_survey_structs(lfx_outliner *o);
/* If the declaration is flexible, adds its members' units, binds its names and gives its digest. */
bool lfx_outline_members(lfx_outliner *o, const lfx_listed *listed, lfx_digest *digest);

/* statements.c: outlines the function whose parameters open at `parenthesis`. */
void lfx_outline_body(lfx_outliner *o, uint32_t parenthesis, uint32_t end);

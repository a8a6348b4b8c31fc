/* language.h: all that finding and sharing variants need of a source language.
 * The preprocessor, the linker and the splicer are the same for every one. */
#pragma once
#include "runtime/luafx.h"
#include "variants/declarations.h"

struct lfx_shader;
struct lfx_draft;

typedef struct lfx_source_language {
    const char *name;
    /* Adds to the scan what the language takes for granted. */
    void (*complete)(struct lfx_shader *shader, lfx_arena *scratch);
    lfx_brace_test *ends_at_brace;
    /* Fills in a declaration's kind, storage and names from its outline. */
    void (*classify)(lfx_arena *arena, const lfx_scan *scan, lfx_declaration *declaration);
    /* Brings a new draft's listing into the form that outline.h describes. */
    void (*simplify)(struct lfx_draft *draft);
    /* Fills in an lfx_word_class for each symbol. */
    void (*classify_words)(uint8_t *classes, const lfx_symbols *symbols, lfx_stage stage);
    /* The three lines that come before the draft's preamble. */
    const char *(*opening)(const struct lfx_draft *draft);
    const char *private_int; /* what stands before the name of a global integer */
} lfx_source_language;

/* splice.h: the text of all a program's variants, from a few small translations.
 *
 * The units are the linker's: function heads and statements. Take four variants of
 *
 *     void main() { float x = u;  [A] x += a;  [B] x *= b;  color = vec4(x); }
 *
 * The variant with A and B has every unit, so only it is translated, with a marker before each.
 * Its text is cut at the markers. Each statement keeps the declarations that it names, such as
 * `uniform float a;`, and every variant's text is its statements after their declarations.
 *
 * A variant also has a frame: its directives, inputs, outputs and the head of its entry point. A
 * frame that is new is translated without the statements that are known, which is quick.
 * Where anything is in doubt, a variant gets no text here, and the caller translates it whole. */
#pragma once
#include "cross/cross.h"
#include "link/link.h"

typedef struct lfx_splicer {
    /* Filled by the caller. */
    lfx_arena arena;
    const lfx_shader_program *program;
    const lfx_dialect *dialect;
    const lfx_link_order *orders;
    const uint64_t *shapes; /* by order: equal where the varyings are linked alike */
    uint32_t count;

    /* Private. */
    struct lfx_text_facts *facts;
    struct lfx_text_stock *stock;
    lfx_words *units_of;  /* by order */
    uint32_t *teacher_of; /* by unit: the order whose translation gives its text */
} lfx_splicer;

/* Returns the orders to translate. */
lfx_words lfx_splicer_start(lfx_splicer *splicer, uint32_t threads, lfx_arena *scratch);

/* The module to translate for one of those. With `is_whole` it is any order's with all its
 * statements, to check a splice against. Safe on several threads. */
lfx_span lfx_marked_module(const lfx_splicer *splicer, uint32_t order, bool is_whole,
                           lfx_arena *scratch);

/* Takes in that module's text, which has a NUL after it. Safe on several threads. */
void lfx_splicer_learn(lfx_splicer *splicer, uint32_t order, lfx_span text, lfx_arena *scratch);

/* An order that could not be spliced has no pieces. The result lives in `arena`. */
lfx_linked lfx_splice(lfx_splicer *splicer, uint32_t threads, lfx_arena *arena);

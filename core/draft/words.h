/* words.h: what a word of the source can do to a module beyond the code that it stands in. */
#pragma once
#include "variants/shader.h"

typedef enum lfx_word_class {
    LFX_UNKNOWN_WORD, /* the source's own name, or a function or type that may need a capability */
    LFX_PLAIN_WORD,   /* needs no capability, or one that the cutter can tell from the code */
    LFX_HANDLE_WORD,  /* the same, for the type of a texture, a sampler or a buffer */
    LFX_JUMP_WORD,
    LFX_NOTABLE_WORD,  /* may need a capability, an extension or an execution mode */
    LFX_OPAQUE_WORD,   /* the same, but only where it is declared and not where that is used */
    LFX_BUFFERS_WORD,  /* gl_FragData */
    LFX_SWEEPING_WORD, /* changes code or types elsewhere in the module */
} lfx_word_class;

/* One class for each symbol. */
uint8_t *lfx_classify_words(lfx_arena *arena, const lfx_shader *shader);

/* Gives a class to some words, which have spaces between them. */
void lfx_mark_words(uint8_t *classes, const lfx_symbols *symbols, const char *words,
                    lfx_word_class class);

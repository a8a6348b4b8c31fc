/* draft.h: a variant's live code on its way to glslang.
 *
 * Passes record edits beside the tokens and never move them. The text has one token a line, so a
 * line in a message of glslang's names the token, and with it the place that the artist wrote.
 *
 * Variants share compiled statements by their source tokens. So an edit may depend on the version,
 * on the statement that it is in, and on the declarations that the statement names: nothing else.
 */
#pragma once
#include "spirv/names.h"
#include "variants/shader.h"

/* Starts the variable that carries a uniform's initialiser through glslang. */
#define LFX_DEFAULT_PREFIX LFX_PREFIX "default_"

typedef struct lfx_edit {
    const char *text;  /* NULL keeps the token, and "" drops it */
    const char *after; /* more text on its line, or NULL */
} lfx_edit;

/* Something for reflection to say of a variable. */
typedef struct lfx_note {
    const char *name, *text;
} lfx_note;

/* What the source says of a name, and glslang's SPIR-V does not. */
typedef enum lfx_hint {
    LFX_HINT_BINDING, /* glslang writes binding 0 and set 0 whether or not the source did */
    LFX_HINT_SET,
    LFX_HINT_BOOL,      /* in a block, a bool becomes a uint */
    LFX_HINT_ROW_MAJOR, /* 1, or 0 for column_major */
    LFX_HINT_OFFSET     /* of a member, in bytes */
} lfx_hint;

typedef struct lfx_draft {
    lfx_arena *arena;
    const lfx_shader *shader;
    const lfx_symbols *symbols;
    lfx_listing listing;
    lfx_symbol entry;  /* the function that glslang starts at */
    void *findings;    /* the language's own, from simplifying the listing */
    lfx_edit *edits;   /* by token; lfx_prepare makes them */
    lfx_text preamble; /* declarations to go first, on one line */
    lfx_table hints;
    LFX_VEC(lfx_note) notes;
    const struct lfx_supplied *supplied; /* in place of what glslang would make, or NULL */
    /* If the compiled module has blocks as plain words: the same with their members, and its ids.
     */
    const struct lfx_module *reflected;
    lfx_diags diags; /* their `when` is not filled in */
} lfx_draft;

lfx_draft lfx_draft_start(lfx_arena *arena, const lfx_shader *shader,
                          const lfx_value_index *values);

/* Any other directive changes all the code after it, so that variants with and without it could
 * share nothing. */
void lfx_drop_idle_directives(lfx_draft *draft, bool (*is_idle)(const char *line));

/* The token at `at`, or an empty one if there is none. */
const lfx_token *lfx_draft_token(const lfx_draft *draft, uint32_t at);
/* The token as it was written, and as it now stands. */
const char *lfx_draft_spelling(const lfx_draft *draft, uint32_t at);
const char *lfx_draft_word(const lfx_draft *draft, uint32_t at);
/* The bracket that closes the one at `at`, or the number of tokens if none does. */
uint32_t lfx_draft_closer(const lfx_draft *draft, uint32_t at);
/* The token after any `[...]` that start at `at`. */
uint32_t lfx_draft_skip_sizes(const lfx_draft *draft, uint32_t at);
/* The next of `= , ;` outside brackets, or `end`. */
uint32_t lfx_draft_separator(const lfx_draft *draft, uint32_t at, uint32_t end);
/* The tokens from `first` up to `end` as they now stand, each with a space after it. */
const char *lfx_draft_words(const lfx_draft *draft, uint32_t first, uint32_t end);

/* Adds a declaration to the preamble, unless it is there. */
void lfx_draft_declare(lfx_draft *draft, const char *declaration);
void lfx_draft_add_after(lfx_draft *draft, uint32_t at, const char *text);
void lfx_draft_fault(lfx_draft *draft, uint32_t at, const char *message, const char *help);
bool lfx_draft_failed(const lfx_draft *draft);

const char *lfx_draft_text(const lfx_draft *draft);
/* The place of a line of that text; the shader's file for a line that holds no token. */
lfx_place lfx_draft_place(const lfx_draft *draft, uint32_t line);
enum { LFX_FIRST_TOKEN_LINE = 5 };

/* The top-level declaration of a name or of a block of that name, or NULL. */
const lfx_listed *lfx_draft_declaration(const lfx_draft *draft, const char *name);
/* Whether the name's declaration has this word in it. */
bool lfx_draft_qualifies(const lfx_draft *draft, const char *name, const char *word);
/* Where the name is declared, or else first used, or else the shader's file. Of several names with
 * spaces between them, the first that the draft has counts. */
lfx_place lfx_draft_place_of(const lfx_draft *draft, const char *name);

const char *lfx_source_name(const char *name);

/* `owner` is the struct or block of a member, and "" otherwise. Names may have luafx's prefix.
 * The first value stands, and an absent hint has LFX_NONE. */
void lfx_add_hint(lfx_draft *draft, lfx_hint hint, const char *owner, const char *name,
                  uint32_t value);
uint32_t lfx_hint_of(const lfx_draft *draft, lfx_hint hint, const char *owner, const char *name);

static inline bool lfx_has_hint(const lfx_draft *draft, lfx_hint hint, const char *owner,
                                const char *name) {
    return lfx_hint_of(draft, hint, owner, name) != LFX_NONE;
}

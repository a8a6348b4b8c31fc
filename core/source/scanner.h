/* scanner.h: what the parts of the scan share. Private to this folder. */
#pragma once
#include "source/scan.h"

enum {
    LFX_MAX_INCLUDE_DEPTH = 64,
    LFX_MAX_MACRO_DEPTH = 256,
    LFX_MAX_EXPANDED_TOKENS = 4 << 20,
};

typedef enum lfx_macro_kind { LFX_OBJECT_MACRO, LFX_FUNCTION_MACRO, LFX_LINE_MACRO } lfx_macro_kind;

typedef struct lfx_macro {
    lfx_macro_kind kind;
    lfx_words parameters;
    lfx_line body;
    bool is_variadic;    /* the last parameter takes all further arguments */
    bool pastes;         /* the body has ## or # */
    int64_t line_offset; /* what #line adds to __LINE__ */
} lfx_macro;

/* What a name means inside one set. A NULL macro is undefined. */
typedef struct lfx_meaning {
    lfx_set set;
    const lfx_macro *macro;
    lfx_words reads;
    const lfx_macro *unbuilt; /* for this and the next two, see lfx_predefined */
    lfx_set unlisted;
    bool is_key;
} lfx_meaning;

/* The sets never overlap. Outside all of them the name is undefined and reads no key. */
typedef LFX_VEC(lfx_meaning) lfx_meanings;

typedef struct lfx_key_read {
    uint32_t key;
    lfx_set set;
} lfx_key_read;

typedef struct lfx_macro_slot {
    lfx_meanings meanings;
    lfx_set touched; /* holds all their sets */
    bool seen;
    /* The meanings taken together, so that a key of 1,000 values is read in one pass and not in
     * 1,000. It is made when the name is next read. */
    bool is_summed_up;
    lfx_set index;   /* leaf N is the Nth meaning */
    lfx_set defined; /* where the meaning has a macro */
    LFX_VEC(struct lfx_key_read) reads;
} lfx_macro_slot;

/* The macros whose expansion made a token, and which it therefore never invokes again. */
typedef struct lfx_hidden {
    lfx_symbol name;
    uint32_t depth;
    const struct lfx_hidden *next;
} lfx_hidden;

/* A guarded token on its way through expansion. */
typedef struct lfx_item {
    lfx_token token;
    lfx_set set;
    const lfx_hidden *hidden;
    struct lfx_item *next;
} lfx_item;

/* Zero is an empty list. */
typedef struct lfx_items {
    lfx_item *first, *last;
} lfx_items;

typedef struct lfx_scanner {
    lfx_arena *scratch;
    lfx_sources *sources;
    lfx_symbols *symbols;
    lfx_space *space;
    const lfx_scan_desc *desc;
    lfx_scan *scan;
    LFX_VEC(lfx_macro_slot) macros; /* by symbol */
    lfx_words extensions;           /* the GL_ names seen so far */
    lfx_words once;                 /* by file: where #pragma once has been passed */
    lfx_items pending;              /* text not yet expanded */
    lfx_table readings;             /* positions in the scan's list, from 1 */
    lfx_set has_version;
    lfx_set
        has_loose_macro; /* one such as `a || b`, which reaches out of the operand that names it */
    size_t work;         /* tokens made and values combined, against LFX_MAX_EXPANDED_TOKENS */
    uint32_t nesting;    /* of arguments and parentheses */
    lfx_place current;   /* to blame when a limit is passed */
} lfx_scanner;

/* scanner.c */
void lfx_report(lfx_scanner *s, lfx_diag fault);
void lfx_fault(lfx_scanner *s, lfx_set set, lfx_place place, const char *format, ...) LFX_PRINTF(4);
void lfx_spend(lfx_scanner *s, size_t work);
void lfx_nest(lfx_scanner *s);
void lfx_items_add(lfx_scanner *s, lfx_items *items, lfx_token token, lfx_set set,
                   const lfx_hidden *hidden);
lfx_items lfx_items_of(lfx_scanner *s, lfx_line line, uint32_t inclusion, lfx_set set);
/* Splits `set` into the parts in which the list has one text each. */
lfx_words lfx_items_parts(lfx_scanner *s, const lfx_item *first, lfx_set set);
void lfx_emit(lfx_scanner *s, lfx_token token, lfx_set set);
/* The list's text within one of its parts. */
lfx_line lfx_items_line(lfx_scanner *s, const lfx_item *first, lfx_set part);

/* macros.c */
/* Parses the words after #define, the first of which is a name. Returns NULL after a fault. */
const lfx_macro *lfx_macro_parse(lfx_scanner *s, lfx_line words, lfx_set set, lfx_place place);
void lfx_macro_set(lfx_scanner *s, lfx_symbol name, lfx_meaning meaning);
/* For a #define, before it takes effect. */
void lfx_macro_check_key(lfx_scanner *s, const lfx_token *name, const lfx_macro *macro, lfx_set set,
                         lfx_place place);
void lfx_macro_set_text(lfx_scanner *s, const lfx_predefined *predefined);
void lfx_macro_set_version(lfx_scanner *s, lfx_version version, lfx_set set);
lfx_meanings *lfx_macro_slot_of(lfx_scanner *s, lfx_symbol name);
/* Looks at the name in `set`, which is what reads a key. The result lasts until the next call. */
const lfx_macro_slot *lfx_macro_look(lfx_scanner *s, const lfx_token *name, lfx_use use,
                                     lfx_set set);
/* As lfx_macro_look, and gives every meaning of the name in `set`, undefined included. */
lfx_meanings lfx_macro_read(lfx_scanner *s, const lfx_token *name, lfx_use use, lfx_set set);
/* The numeral that a macro comes to everywhere, with no key read on the way, or NULL. */
const lfx_token *lfx_macro_numeral(lfx_scanner *s, const lfx_macro *macro);
lfx_set lfx_macro_defined(lfx_scanner *s, const lfx_token *name, lfx_set set);

/* expand.c */
bool lfx_is_hidden(const lfx_hidden *hidden, lfx_symbol name);
const lfx_hidden *lfx_hide(lfx_scanner *s, const lfx_hidden *hidden, lfx_symbol name);
/* In a condition, names after `defined` and macros that are one operand stay as they are. */
lfx_items lfx_expand(lfx_scanner *s, lfx_items input, bool in_condition);
/* What a macro without parameters puts in place of `name`. */
lfx_items lfx_replacement(lfx_scanner *s, const lfx_item *name, const lfx_macro *macro,
                          lfx_set set);

/* condition.c */
/* The part of `set` in which the condition holds. */
lfx_set lfx_condition(lfx_scanner *s, lfx_items words, lfx_set set, lfx_place place);

/* directives.c */
/* Carries out any directive but the conditional ones and #include. `line` starts at its name. */
void lfx_directive(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set);

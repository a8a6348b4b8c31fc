/* outline.h: divides a variant's source into units, and gives each a key.
 *
 * A key covers everything that decides the unit's code: its tokens, the version, extension and
 * precision statements, and the keys of the names that it uses. So units with equal keys compile
 * alike in any variant, and only one of those variants needs compiling.
 *
 * A function is a head and statements. A statement whose block varies is a unit in several parts,
 * with the block's statements between them. Stores to a marker variable show where each part
 * starts in the SPIR-V, and a discarded `x = x` shows which variable a local is.
 *
 * The listing must be in the form that GLSL has, which another language is simplified to: the
 * stage's inputs and outputs are globals, a global with no storage is private, and a function's
 * body follows its parameters.
 *
 * In `struct S { float a; [B] float b; };` each member is a unit too, and S is called flexible.
 * The key of `x = s.a;` then covers S's name and `float a`, but not whether there is a `b`. */
#pragma once
#include "draft/draft.h"

#define LFX_MARKER LFX_PREFIX "marker"
/* A marker stores its number as two digits, since glslang searches all its constants for each. */
enum { LFX_MARKER_BASE = 128 };

typedef enum lfx_cut_depth { LFX_BY_FUNCTION, LFX_BY_STATEMENT, LFX_BY_BLOCK } lfx_cut_depth;

/* How finely to divide. */
typedef struct lfx_grain {
    lfx_cut_depth depth;
    bool divides_globals; /* into members and initialisers */
} lfx_grain;

typedef enum lfx_unit_kind {
    LFX_DECLARATION_UNIT, /* has no code, but must be compiled once to find its faults */
    LFX_OUTPUT_UNIT,      /* its variables are kept even if nothing writes them */
    LFX_MEMBER_UNIT,      /* of a flexible struct or block */
    LFX_HEAD_UNIT,
    LFX_INITIALISER_UNIT, /* of globals; its code is at the start of the entry point */
    LFX_PROLOGUE_UNIT,    /* all those initialisers, unless they are units themselves */
    LFX_STATEMENT_UNIT
} lfx_unit_kind;

typedef struct lfx_unit {
    lfx_hash key;
    lfx_hash position;   /* no two units of a variant have the same */
    uint64_t versions;   /* what the key leaves out of the flexible structs that it involves */
    lfx_hash loop;       /* names the labels of a loop that is in parts; otherwise zero */
    uint32_t first, end; /* its tokens, with those of the units inside it */
    lfx_unit_kind kind;
    bool is_notable; /* it may change the module's capabilities, extensions or modes */
    bool is_nested;
    const lfx_declaration *declaration;
} lfx_unit;

/* A part of a unit, or a probe of a local. They come in the order of the code. */
typedef struct lfx_mark {
    uint32_t unit, part;
    uint32_t after; /* the token that its marker follows, or LFX_NONE if it needs none */
    uint32_t local; /* for a probe, the token that declares the local; otherwise 0 */
    bool is_const;
    lfx_hash identity; /* of the local */
    lfx_hash loop;     /* whose head gives the local its first value; otherwise zero */
} lfx_mark;

/* A flexible struct is another type where a block holds it, so it comes once in each form. */
typedef struct lfx_flexible {
    const char *name;
    lfx_hash identity;
    uint32_t first_unit, count; /* its members */
    bool is_stored;             /* with offsets */
} lfx_flexible;

typedef struct lfx_outline {
    LFX_VEC(lfx_unit) units;
    LFX_VEC(lfx_mark) marks;
    LFX_VEC(lfx_flexible) flexibles;
    lfx_words initialisers; /* units, in the order in which they run */
    lfx_hash context;       /* what all its units depend on */
    lfx_words settings;     /* the first tokens of the lines that make the context */
    const char *obstacle;   /* why the variant cannot share, or NULL */
    uint32_t obstacle_at;   /* the token */
} lfx_outline;

/* `classes` is from lfx_classify_words. */
lfx_outline lfx_make_outline(const lfx_draft *draft, const uint8_t *classes, lfx_grain grain);

/* Marker number N stands for `outline->marks.items[N]`. */
void lfx_add_markers(lfx_draft *draft, const lfx_outline *outline);

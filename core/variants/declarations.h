/* declarations.h: splits guarded tokens into top-level declarations.
 *
 * Only a declaration's outline forks: the tokens outside its brackets and initialisers. What is
 * inside stays as guarded runs, so a function with thirty #ifs is still one declaration. */
#pragma once
#include "source/scan.h"

typedef enum lfx_declaration_kind {
    LFX_UNCLASSIFIED, /* directives, precision and layout statements, and anything not understood */
    LFX_FUNCTION,
    LFX_PROTOTYPE,
    LFX_VARIABLES, /* a struct too */
    LFX_BLOCK
} lfx_declaration_kind;

typedef struct lfx_declaration {
    lfx_set set;
    lfx_runs runs;     /* their sets may reach outside `set` */
    lfx_words outline; /* token numbers; a bracket's opening stands for all of it */
    lfx_declaration_kind kind;
    lfx_symbol storage; /* in, out, uniform, buffer, attribute, varying, const, shared or 0 */
    lfx_words names;    /* the tokens that name what it declares */
    uint32_t type;      /* the token that names its type, struct or block */
    bool defines_struct;
} lfx_declaration;

typedef LFX_VEC(lfx_declaration) lfx_declarations;

/* Whether a declaration whose outline ends in a brace is whole without a semicolon. */
typedef bool lfx_brace_test(const lfx_token *tokens, lfx_words outline);

/* Declarations whose sets overlap come in source order, and are not yet classified. Unclosed
 * brackets are added to the scan's faults. The result lives in the space's arena. If it gives up at
 * a limit, `*culprit` is the place to blame. */
lfx_declarations lfx_split_declarations(lfx_scan *scan, lfx_space *space, lfx_set allowed,
                                        lfx_brace_test *ends_at_brace, lfx_place *culprit);

/* Whether the name at `at` is being declared, judged by its neighbours among `count` tokens. */
bool lfx_is_declarator(const lfx_token *tokens, uint32_t at, uint32_t count);

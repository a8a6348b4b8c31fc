#include "compile/bounds.h"

#include <string.h>

#include "compile/libraries.h"

enum {
    MAX_BYTES = 1 << 20,
    MAX_STATEMENT_TOKENS = 20000,
    MAX_NESTING = 64,
    MAX_PREFIXES = 256,
    MAX_CHAIN = 256, /* of ifs and loops without braces between them */
    MAX_LIST = 4096,
    MAX_FUNCTIONS = 2000,
    MAX_UNIFORMS = 4096,
    MAX_SHARED_ELEMENTS = 1 << 16, /* of what the engine or another stage sees */
    MAX_ELEMENTS = 1 << 26,
};

typedef struct level {
    uint32_t commas, chain;
} level;

static bool passes(lfx_draft *draft, uint32_t at, size_t count, int limit, const char *what) {
    if (count <= (size_t)limit)
        return false;
    lfx_draft_fault(draft, at,
                    lfx_format(draft->arena, "this passes the limit of %d %s", limit, what), NULL);
    return true;
}

static bool has_excessive_tokens(lfx_draft *draft) {
    const lfx_tokens tokens = draft->listing.tokens;
    level levels[MAX_NESTING + 2] = {{0}}, *now = levels;
    size_t bytes = 0, length = 0, operators = 0;
    for (uint32_t at = 0; at < tokens.count; at++) {
        lfx_symbol text = tokens.items[at].text, next = lfx_draft_token(draft, at + 1)->text;
        bool opens = text == '(' || text == '[' || text == '{';
        bool closes = text == ')' || text == ']' || text == '}';
        if (opens)
            *++now = (level){0};
        now -= closes && now > levels;
        now->commas = text == ';' ? 0 : now->commas + (text == ',');
        now->chain += text == LFX_SYM_IF || text == LFX_SYM_FOR || text == LFX_SYM_WHILE ||
                      text == LFX_SYM_DO;
        if ((text == ';' || text == '}') && next != LFX_SYM_ELSE)
            now->chain = 0;
        /* A list is flat, so each item counts as an expression of its own. */
        length = text == ';' || text == ',' || text == '{' ? 0 : length + 1;
        operators = tokens.items[at].kind == LFX_PUNCTUATION && !opens && !closes && text != ';'
                        ? operators + 1
                        : 0;
        bytes += draft->symbols->spellings.items[text].size;
        if (passes(draft, at, (size_t)(now - levels), MAX_NESTING, "nested brackets and blocks") ||
            passes(draft, at, now->chain, MAX_CHAIN, "ifs and loops in one chain") ||
            passes(draft, at, now->commas + 1, MAX_LIST, "items in one list") ||
            passes(draft, at, length, MAX_STATEMENT_TOKENS, "tokens in one expression") ||
            passes(draft, at, operators, MAX_PREFIXES, "operators in a row") ||
            passes(draft, at, bytes, MAX_BYTES, "bytes of live code in one variant"))
            return true;
    }
    return false;
}

void lfx_check_source_limits(lfx_draft *draft) {
    size_t functions = 0, uniforms = 0;
    if (has_excessive_tokens(draft))
        return;
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        const lfx_declaration *d = listed->declaration;
        functions += d->kind == LFX_FUNCTION;
        uniforms += d->storage == LFX_SYM_UNIFORM ? d->names.count : 0;
        if (passes(draft, listed->first, functions, MAX_FUNCTIONS, "functions in one variant") ||
            passes(draft, listed->first, uniforms, MAX_UNIFORMS, "uniforms in one variant"))
            return;
    }
}

/* By id. Types come before their users, so one pass counts them all. */
static double *count_elements(lfx_arena *arena, const lfx_module *module) {
    double *elements = LFX_NEW(arena, double, module->bound);
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        SpvOp opcode = lfx_opcode(it);
        if (opcode == SpvOpTypeArray) {
            lfx_instruction length = lfx_definition(module, it[3]);
            elements[it[1]] =
                elements[it[2]] * (lfx_opcode(length) == SpvOpSpecConstantOp ? 1 : length[3]);
        } else if (opcode == SpvOpTypeStruct || opcode == SpvOpTypeRuntimeArray) {
            for (uint32_t i = 2; i < lfx_length(it); i++)
                elements[it[1]] += elements[it[i]];
        } else if (opcode >= SpvOpTypeBool && opcode <= SpvOpTypePointer) {
            elements[it[1]] = opcode == SpvOpTypeMatrix ? it[3] : 1;
        }
    }
    return elements;
}

/* The loose uniforms have no declaration together, so the largest of them takes the blame. */
static const char *culprit(const lfx_module *module, const double *elements, uint32_t variable) {
    uint32_t type = lfx_variable_type(module, variable), largest = 0;
    if (variable != lfx_find_block(module, LFX_GATHERED_BLOCK))
        return lfx_name_of(module, *lfx_name_of(module, variable) ? variable : type);
    lfx_instruction block = lfx_definition(module, type);
    for (uint32_t i = 0; i + 2 < lfx_length(block); i++)
        largest = elements[block[2 + i]] > elements[block[2 + largest]] ? i : largest;
    return lfx_member_name_of(module, type, largest);
}

void lfx_check_module_limits(lfx_draft *draft, const lfx_module *module) {
    const double *elements = count_elements(draft->arena, module);
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->count) {
        if (lfx_opcode(it) != SpvOpVariable ||
            strcmp(lfx_name_of(module, it[2]), LFX_STAND_IN) == 0)
            continue;
        uint32_t type = lfx_variable_type(module, it[2]);
        bool is_shared =
            it[3] <= SpvStorageClassOutput &&
            !lfx_decoration_of(module, lfx_element_type(module, type), SpvDecorationBufferBlock);
        int limit = is_shared ? MAX_SHARED_ELEMENTS : MAX_ELEMENTS;
        if (elements[type] <= limit)
            continue;
        const char *name = lfx_source_name(culprit(module, elements, it[2]));
        lfx_diag fault = {
            .place = lfx_draft_place_of(draft, name),
            .message =
                lfx_format(draft->arena, "'%s' passes the limit of %d elements", name, limit),
            .help = "a scalar, a vector or a matrix's column counts as one; a storage "
                    "block may end in an array with no size"};
        LFX_PUSH(draft->arena, draft->diags, fault);
        return;
    }
}

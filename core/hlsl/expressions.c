#include "hlsl/expressions.h"

#include <stdlib.h>
#include <string.h>

#include "hlsl/syntax.h"

/* The first token of the names, indices and calls that end before `dot`. */
static uint32_t operand_before(const lfx_draft *draft, uint32_t dot) {
    uint32_t at = dot;
    for (int depth = 0; at > 0;) {
        const lfx_symbol text = lfx_text_at(draft, --at);
        depth += (text == ')' || text == ']') - (text == '(' || text == '[');
        const lfx_token *before = lfx_draft_token(draft, at - 1);
        const bool goes_on =
            text == '.' || text == '[' || before->text == '.' ||
            (text == '(' && before->kind == LFX_NAME && !lfx_starts_expression(before->text));
        if (depth <= 0 && !goes_on)
            break;
    }
    return at;
}

/* Whether the tokens can be evaluated twice: they change nothing, and call none of the source's own
 * functions. */
static bool is_repeatable(const lfx_draft *draft, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++) {
        const char *word = lfx_draft_spelling(draft, at);
        const lfx_symbol text = lfx_text_at(draft, at);
        const bool assigns = text == '=' || (strchr("+-*/%&|^", word[0]) && word[1] == '=');
        if (assigns || text == LFX_SYM_INCREMENT || text == LFX_SYM_DECREMENT ||
            (lfx_text_at(draft, at + 1) == '(' && lfx_draft_declaration(draft, word)))
            return false;
    }
    return true;
}

/* glslang's `sign` of a float is a float, which shows in a division. */
static void spell_out_sign(lfx_draft *draft, uint32_t name) {
    const uint32_t closer = lfx_draft_closer(draft, name + 1);
    const uint32_t end = lfx_find_token(draft, closer, draft->listing.tokens.count, ';');
    if (lfx_find_token(draft, closer, end, '/') == end || !is_repeatable(draft, name, closer) ||
        lfx_text_at(draft, name - 1) == '.')
        return;
    const char *argument = lfx_draft_words(draft, name + 1, closer + 1);
    lfx_drop_tokens(draft, name, closer + 1);
    draft->edits[name].text = lfx_format(draft->arena, "((%s > 0) - (%s < 0))", argument, argument);
}

/* glslang reads a matrix's elements only from one row, so `m._11_21` becomes
 * `float2(m._11, m._21)`. It is left alone where it is written, or where `m` changes something. */
static void spell_out_swizzle(lfx_draft *draft, uint32_t at) {
    const char *word = lfx_draft_spelling(draft, at), *next = lfx_draft_spelling(draft, at + 1);
    const size_t each = word[1] == 'm' ? 4 : 3, count = strlen(word) / each;
    if (count < 2 || count > 4 || strlen(word) % each || word[strspn(word, "_m01234")] ||
        word[each] != '_' || strcmp(next, "=") == 0 || (strchr("+-*/%", next[0]) && next[1]))
        return;
    const uint32_t first = operand_before(draft, at - 1);
    const char *operand = lfx_draft_words(draft, first, at), *all = "";
    if (!is_repeatable(draft, first, at))
        return;
    for (size_t i = 0; i < count; i++)
        all = lfx_format(draft->arena, "%s%s%s%.*s", all, i ? ", " : "", operand, (int)each,
                         word + i * each);
    lfx_drop_tokens(draft, first, at);
    draft->edits[at].text = lfx_format(draft->arena, "float%u(%s)", (unsigned)count, all);
}

/* Where the only argument of an intrinsic is a call and needs converting, as in `sqrt(max(i, j))`,
 * glslang takes that call's arguments for the intrinsic's, and silently gives 0. Negating the
 * argument twice prevents that. arithmetic.c takes the negations out again. */
static void shield_argument(lfx_draft *draft, uint32_t name) {
    static const char converting[] = " acos asin atan ceil clip cos cosh countbits ddx ddx_coarse "
                                     "ddx_fine ddy ddy_coarse ddy_fine "
                                     "degrees exp exp2 f16tof32 f32tof16 firstbithigh firstbitlow "
                                     "floor frac fwidth isfinite isinf "
                                     "isnan length log log10 log2 normalize radians rcp "
                                     "reversebits round rsqrt saturate sin sinh "
                                     "sqrt tan tanh trunc ";
    const char *word = lfx_draft_spelling(draft, name);
    if (!strstr(converting, lfx_format(draft->arena, " %s ", word)) ||
        lfx_text_at(draft, name - 1) == '.' || lfx_draft_declaration(draft, word))
        return;
    const uint32_t closer = lfx_draft_closer(draft, name + 1);
    if (closer < draft->listing.tokens.count &&
        (lfx_text_at(draft, name + 2) == '(' || lfx_text_at(draft, closer - 1) == ')') &&
        lfx_find_token(draft, name, closer, '=') == closer &&
        lfx_draft_separator(draft, name + 2, closer) == closer) {
        draft->edits[name + 1].text = "(-(-(";
        draft->edits[closer].text = ")))";
    }
}

/* By the nearest declaration before it. */
static bool is_integer(const lfx_draft *draft, uint32_t name) {
    for (uint32_t at = name; at-- > 2;) {
        if (lfx_text_at(draft, at) != lfx_text_at(draft, name))
            continue;
        uint32_t type = at - 1 - (lfx_text_at(draft, at - 1) == '>');
        for (bool is_listed = lfx_text_at(draft, type) == ','; is_listed && type; type--)
            is_listed = !strchr(";{}()", *lfx_draft_spelling(draft, type - 1));
        type += lfx_text_at(draft, at - 1) == ',';
        const char *scalar = lfx_numeric_at(draft, type).scalar;
        if (scalar)
            return strstr(scalar, "int") != NULL;
    }
    return false;
}

/* glslang converts the right side of `count *= 0.5` first, to 0. So it is `count = count * (0.5)`.
 */
static void spell_out_assignment(lfx_draft *draft, uint32_t sign) {
    const uint32_t first = operand_before(draft, sign);
    const char *left = lfx_draft_words(draft, first, sign);
    bool has_integer = false;
    for (uint32_t at = first; at < sign; at = lfx_draft_skip_sizes(draft, at + 1))
        has_integer |= lfx_draft_token(draft, at)->kind == LFX_NAME && is_integer(draft, at);
    if (!has_integer || !is_repeatable(draft, first, sign))
        return;
    uint32_t end = sign;
    while (!strchr(",;)]}", *lfx_draft_spelling(draft, ++end)))
        if (strchr("([", *lfx_draft_spelling(draft, end)))
            end = lfx_draft_closer(draft, end);
    draft->edits[sign].text =
        lfx_format(draft->arena, "= %s%c (", left, *lfx_draft_spelling(draft, sign));
    if (end < draft->listing.tokens.count)
        draft->edits[end].text = lfx_format(draft->arena, ")%s", lfx_draft_word(draft, end));
}

/* How many numerals a list has, or 0 if it has anything else. */
static uint32_t count_numerals(const lfx_draft *draft, uint32_t at) {
    uint32_t count = 0;
    for (at++; lfx_text_at(draft, at) != '}'; at++, count++) {
        at += lfx_text_at(draft, at) == '-' || lfx_text_at(draft, at) == '+';
        if (lfx_draft_token(draft, at)->kind != LFX_NUMERAL)
            return 0;
        at += lfx_text_at(draft, at + 1) == ',';
    }
    return count;
}

static void append_word(lfx_draft *draft, uint32_t at, const char *word) {
    draft->edits[at].text = lfx_format(draft->arena, "%s%s", lfx_draft_word(draft, at), word);
}

static void add_braces(lfx_draft *draft, uint32_t brace, uint32_t each) {
    uint32_t count = 0;
    for (uint32_t at = brace + 1; lfx_text_at(draft, at) != '}'; at++) {
        if (lfx_draft_token(draft, at)->kind != LFX_NUMERAL)
            continue;
        if (count++ % each == 0)
            append_word(draft, at - 1 - (strchr("+-", *lfx_draft_spelling(draft, at - 1)) != NULL),
                        "{");
        if (count % each == 0)
            append_word(draft, at, "}");
    }
}

/* `float2 t[2] = { 1, 2, 3, 4 }` needs the braces of its elements. `sign` is the token `=`. */
static void group_list(lfx_draft *draft, uint32_t sign) {
    uint32_t name = sign - 1;
    while (name > 2 && lfx_text_at(draft, name) == ']')
        name -= lfx_text_at(draft, name - 1) == '[' ? 2 : 3;
    const lfx_numeric type = lfx_numeric_at(draft, name - 1);
    const uint32_t count = count_numerals(draft, sign + 1);
    uint32_t each = type.rows * type.columns;
    /* The last size comes first, and the first needs no braces of its own. */
    for (uint32_t at = sign; type.scalar && each && count && count % each == 0; at -= 3) {
        if (each > 1)
            add_braces(draft, sign + 1, each);
        if (at - 4 <= name || lfx_text_at(draft, at - 4) != ']')
            break;
        each *= (uint32_t)strtoul(lfx_draft_spelling(draft, at - 2), NULL, 0);
    }
}

/* glslang's ConstantBuffer<S> is no S, so a use of the whole becomes `S(buffer.a, buffer.b)`. */
static void copy_whole_buffer(lfx_draft *draft, const lfx_listed *buffer,
                              const lfx_listed *function) {
    const lfx_declarators names = lfx_read_declarators(draft, buffer->first, buffer->end, false);
    const lfx_declarator *it = names.items;
    if (names.count != 1 || strcmp(lfx_draft_spelling(draft, it->type), "ConstantBuffer") != 0)
        return;
    const lfx_listed *type = lfx_struct_named(draft, it->type + 2);
    const lfx_declarators members = type ? lfx_members_of(draft, type) : (lfx_declarators){0};
    const char *name = lfx_draft_spelling(draft, it->name), *all = "";
    for (uint32_t at = function->first; type && at < function->end; at++) {
        const lfx_symbol next = lfx_text_at(draft, at + 1);
        if (lfx_text_at(draft, at) != lfx_text_at(draft, it->name) ||
            lfx_text_at(draft, at - 1) == '.')
            continue;
        if (lfx_is_declarator(draft->listing.tokens.items, at, function->end))
            return; /* from here on it may be a local */
        if (next != ',' && next != ')' && next != ';')
            continue;
        for (uint32_t i = *all ? members.count : 0; i < members.count; i++)
            all = lfx_format(draft->arena, "%s%s%s.%s", all, i ? ", " : "", name,
                             lfx_draft_spelling(draft, members.items[i].name));
        draft->edits[at].text =
            lfx_format(draft->arena, "%s(%s)", lfx_draft_spelling(draft, it->type + 2), all);
    }
}

void lfx_reword_expressions(lfx_draft *draft) {
    LFX_EACH (const lfx_listed, buffer, draft->listing.declarations) {
        if (buffer->declaration->storage != LFX_SYM_UNIFORM ||
            lfx_find_token(draft, buffer->first, buffer->end, '<') == buffer->end)
            continue;
        LFX_EACH (const lfx_listed, function, draft->listing.declarations) {
            if (function > buffer && function->declaration->kind == LFX_FUNCTION)
                copy_whole_buffer(draft, buffer, function);
        }
    }
    const uint32_t count = draft->listing.tokens.count;
    for (uint32_t at = 1; at < count; at++) {
        if (lfx_text_at(draft, at + 1) == '(' && lfx_draft_token(draft, at)->kind == LFX_NAME)
            shield_argument(draft, at);
        if (lfx_text_at(draft, at - 1) == LFX_SYM_UNSIGNED) {
            draft->edits[at - 1].text = "";
            draft->edits[at].text = lfx_format(draft->arena, "u%s", lfx_draft_spelling(draft, at));
        }
        if (lfx_text_at(draft, at) == '=' && lfx_text_at(draft, at - 1) == ']' &&
            lfx_text_at(draft, at + 1) == '{')
            group_list(draft, at);
    }
    for (uint32_t at = 1; at < count; at++) {
        const char *word = lfx_draft_spelling(draft, at);
        if (lfx_text_at(draft, at - 1) == '.' && word[0] == '_')
            spell_out_swizzle(draft, at);
        if (strchr("+-*/", word[0]) && word[1] == '=')
            spell_out_assignment(draft, at);
    }
    for (uint32_t at = count; at-- > 0;)
        if (lfx_text_at(draft, at + 1) == '(' && strcmp(lfx_draft_spelling(draft, at), "sign") == 0)
            spell_out_sign(draft, at);
}

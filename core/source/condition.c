/* condition.c: evaluates the expression of an #if over a whole key set.
 *
 * A value is a list of numbers, and a diagram that picks one for each assignment. With COUNT of 1,
 * 4 or 16, `COUNT > 2` pairs the diagram of [1, 4, 16] with that of [2], works out [0, 1, 1], and
 * merges the equal leaves. `&&`, `||` and `?:` evaluate their later operands only where C would, so
 * a key there is read only where it matters. Arithmetic is C's, on 64 bits. */
#include "source/scanner.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "keys/walks.h"

typedef struct outcome {
    uint64_t number;
    bool is_unsigned;
} outcome;

typedef struct value {
    lfx_set diagram; /* leaf N is the Nth outcome, and 0 is where there is none */
    LFX_VEC(outcome) outcomes;
} value;

typedef struct parser {
    lfx_scanner *s;
    const lfx_item *at;
    lfx_set part; /* the set in which the tokens are these */
    lfx_place place;
    bool failed;
} parser;

static value evaluate(lfx_scanner *s, lfx_items words, lfx_set set, lfx_place place);
static value parse_choice(parser *p, lfx_set active);

/* The leaf of an outcome, which is added if it is new. */
static uint32_t leaf_for(lfx_scanner *s, value *v, outcome wanted) {
    lfx_spend(s, v->outcomes.count / 512);
    uint32_t at = 0;
    while (at < v->outcomes.count && (v->outcomes.items[at].number != wanted.number ||
                                      v->outcomes.items[at].is_unsigned != wanted.is_unsigned))
        at++;
    if (at == v->outcomes.count)
        LFX_PUSH(s->scratch, v->outcomes, wanted);
    return at + 1;
}

static void add(lfx_scanner *s, value *v, outcome more, lfx_set set) {
    lfx_spend(s, 1);
    if (set != LFX_EMPTY)
        v->diagram =
            lfx_set_or(s->space, v->diagram, lfx_set_label(s->space, set, leaf_for(s, v, more)));
}

static void add_all(lfx_scanner *s, value *v, value more) {
    if (v->diagram == LFX_EMPTY) {
        *v = more;
        return;
    }
    lfx_words labels = {0};
    lfx_spend(s, more.outcomes.count);
    LFX_EACH (const outcome, each, more.outcomes) {
        uint32_t leaf = leaf_for(s, v, *each);
        LFX_PUSH(s->scratch, labels, leaf);
    }
    v->diagram = lfx_set_or(s->space, v->diagram, lfx_set_relabel(s->space, more.diagram, labels));
}

static lfx_set where_true(lfx_scanner *s, value v) {
    lfx_words labels = {0};
    LFX_EACH (const outcome, each, v.outcomes)
        LFX_PUSH(s->scratch, labels, each->number != 0);
    return lfx_set_relabel(s->space, v.diagram, labels);
}

static value truth(lfx_scanner *s, lfx_set holds, lfx_set active) {
    value v = {0};
    add(s, &v, (outcome){.number = 1}, holds);
    add(s, &v, (outcome){0}, lfx_set_minus(s->space, active, holds));
    return v;
}

static void move_to(parser *p, const lfx_item *item) {
    while (item && !lfx_set_meets(p->s->space, item->set, p->part))
        item = item->next;
    p->at = item;
}

static bool accept(parser *p, lfx_symbol text) {
    if (!p->at || p->at->token.text != text)
        return false;
    move_to(p, p->at->next);
    return true;
}

static void expected(parser *p, const char *what) {
    if (!p->failed && p->at)
        lfx_fault(p->s, p->part, p->at->token.place, "this condition needs %s, not '%s'", what,
                  lfx_spelling(p->s->symbols, p->at->token.text));
    else if (!p->failed)
        lfx_fault(p->s, p->part, p->place, "this condition ends where it needs %s", what);
    p->failed = true;
    p->at = NULL;
}

static bool parse_numeral(const lfx_scanner *s, const lfx_token *token, outcome *result) {
    char *suffix;
    errno = 0;
    result->number = strtoull(lfx_spelling(s->symbols, token->text), &suffix, 0);
    result->is_unsigned = result->number > INT64_MAX || (*suffix && strpbrk(suffix, "uU"));
    return !errno && (!*suffix || !suffix[strspn(suffix, "uUlL")]);
}

static value numeral(lfx_scanner *s, const lfx_token *token, lfx_set active) {
    value v = {0};
    outcome result;
    if (parse_numeral(s, token, &result))
        add(s, &v, result, active);
    else
        lfx_fault(s, active, token->place, "#if works on whole numbers, and '%s' is not one",
                  lfx_spelling(s->symbols, token->text));
    return v;
}

static value macro_value(lfx_scanner *s, const lfx_item *name, lfx_set active) {
    if (lfx_is_hidden(name->hidden, name->token.text))
        return truth(s, LFX_EMPTY, active);
    const lfx_macro_slot slot = *lfx_macro_look(s, &name->token, LFX_FOR_VALUE, active);
    /* The meanings that are plain numbers, as a key's values are, go in together. */
    value v = {0};
    lfx_words labels = {LFX_NEW(s->scratch, uint32_t, slot.meanings.count), slot.meanings.count, 0};
    LFX_RESERVE(s->scratch, v.outcomes, labels.count + 1);
    for (uint32_t i = 0; i < labels.count; i++) {
        const lfx_token *token = lfx_macro_numeral(s, slot.meanings.items[i].macro);
        if (token && parse_numeral(s, token, &v.outcomes.items[v.outcomes.count]))
            labels.items[i] = ++v.outcomes.count;
    }
    v.diagram = lfx_set_and(s->space, lfx_set_relabel(s->space, slot.index, labels), active);
    add(s, &v, (outcome){0}, lfx_set_minus(s->space, active, slot.defined));
    for (uint32_t i = 0; i < labels.count; i++) {
        const lfx_meaning meaning = slot.meanings.items[i];
        if (labels.items[i] || !meaning.macro)
            continue;
        const lfx_set set = lfx_set_and(s->space, meaning.set, active);
        if (meaning.macro->kind == LFX_FUNCTION_MACRO)
            add(s, &v, (outcome){0}, set);
        else if (set != LFX_EMPTY)
            add_all(
                s, &v,
                evaluate(s, lfx_replacement(s, name, meaning.macro, set), set, name->token.place));
    }
    return v;
}

static value parse_defined(parser *p, lfx_set active) {
    bool parenthesised = accept(p, '(');
    if (!p->at || p->at->token.kind != LFX_NAME) {
        expected(p, "a name after 'defined'");
        return (value){0};
    }
    const lfx_token *name = &p->at->token;
    accept(p, name->text);
    if (parenthesised && !accept(p, ')'))
        expected(p, "')'");
    return truth(p->s, lfx_macro_defined(p->s, name, active), active);
}

static value parse_operand(parser *p, lfx_set active) {
    const lfx_item *item = p->at;
    lfx_symbol text = item ? item->token.text : 0;
    value v = {0};
    const bool nests = item && item->token.kind != LFX_NUMERAL && item->token.kind != LFX_NAME;
    if (nests)
        lfx_nest(p->s);
    if (accept(p, LFX_SYM_DEFINED)) {
        v = parse_defined(p, active);
    } else if (accept(p, '(')) {
        v = parse_choice(p, active);
        if (!accept(p, ')'))
            expected(p, "')'");
    } else if (accept(p, '!')) {
        lfx_set holds = where_true(p->s, parse_operand(p, active));
        v = truth(p->s, lfx_set_minus(p->s->space, active, holds), active);
    } else if (accept(p, '+') || accept(p, '-') || accept(p, '~')) {
        v = parse_operand(p, active);
        LFX_EACH (outcome, each, v.outcomes)
            each->number = text == '+' ? each->number : ~each->number + (text == '-');
    } else if (item && (item->token.kind == LFX_NUMERAL || item->token.kind == LFX_NAME)) {
        accept(p, text);
        v = item->token.kind == LFX_NAME ? macro_value(p->s, item, active)
                                         : numeral(p->s, &item->token, active);
    } else {
        expected(p, "a number or a name");
    }
    p->s->nesting -= nests;
    return v;
}

static int precedence(lfx_symbol op) {
    static const lfx_symbol levels[][4] = {
        {LFX_SYM_OR},
        {LFX_SYM_AND},
        {'|'},
        {'^'},
        {'&'},
        {LFX_SYM_EQUAL, LFX_SYM_NOT_EQUAL},
        {'<', '>', LFX_SYM_LESS_EQUAL, LFX_SYM_GREATER_EQUAL},
        {LFX_SYM_SHIFT_LEFT, LFX_SYM_SHIFT_RIGHT},
        {'+', '-'},
        {'*', '/', '%'},
    };
    for (size_t level = 0; level < LFX_COUNT(levels); level++)
        for (size_t i = 0; i < LFX_COUNT(levels[0]); i++)
            if (op && levels[level][i] == op)
                return (int)level + 1;
    return 0;
}

static uint64_t shift(outcome a, outcome b, bool left) {
    bool backwards = !b.is_unsigned && (int64_t)b.number < 0;
    uint64_t by = backwards ? 0 - b.number : b.number;
    if (left != backwards)
        return by < 64 ? a.number << by : 0;
    uint64_t sign = !a.is_unsigned && (int64_t)a.number < 0 ? UINT64_MAX : 0;
    return by < 64 ? ((a.number ^ sign) >> by) ^ sign : sign;
}

static uint64_t divide(uint64_t x, uint64_t y, bool is_unsigned, bool remainder) {
    if (is_unsigned)
        return remainder ? x % y : x / y;
    if (y == UINT64_MAX) /* the least number over -1 would trap */
        return remainder ? 0 : 0 - x;
    return (uint64_t)(remainder ? (int64_t)x % (int64_t)y : (int64_t)x / (int64_t)y);
}

static outcome calculate(lfx_symbol op, outcome a, outcome b) {
    uint64_t x = a.number, y = b.number;
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    bool less = is_unsigned ? x < y : (int64_t)x < (int64_t)y;
    /* clang-format off */
    switch (op) {
    case LFX_SYM_EQUAL:         return (outcome){.number = x == y};
    case LFX_SYM_NOT_EQUAL:     return (outcome){.number = x != y};
    case '<':                   return (outcome){.number = less};
    case '>':                   return (outcome){.number = !less && x != y};
    case LFX_SYM_LESS_EQUAL:    return (outcome){.number = less || x == y};
    case LFX_SYM_GREATER_EQUAL: return (outcome){.number = !less};
    case LFX_SYM_SHIFT_LEFT:    return (outcome){shift(a, b, true), a.is_unsigned};
    case LFX_SYM_SHIFT_RIGHT:   return (outcome){shift(a, b, false), a.is_unsigned};
    case '|':                   return (outcome){x | y, is_unsigned};
    case '^':                   return (outcome){x ^ y, is_unsigned};
    case '&':                   return (outcome){x & y, is_unsigned};
    case '+':                   return (outcome){x + y, is_unsigned};
    case '-':                   return (outcome){x - y, is_unsigned};
    case '*':                   return (outcome){x * y, is_unsigned};
    default:                    return (outcome){divide(x, y, is_unsigned, op == '%'), is_unsigned};
    }
    /* clang-format on */
}

static value combine(lfx_scanner *s, const lfx_token *op, value left, value right) {
    value v = {0};
    lfx_words pairs = {0}, labels = {0}, is_faulty = {0};
    const lfx_set both = lfx_set_pair(s->space, s->scratch, left.diagram, right.diagram, &pairs);
    lfx_spend(s, pairs.count / 16);
    for (uint32_t at = 0; at < pairs.count; at += 2) {
        assert(left.outcomes.items && right.outcomes.items);
        const outcome a = left.outcomes.items[pairs.items[at] - 1];
        const outcome b = right.outcomes.items[pairs.items[at + 1] - 1];
        const bool by_zero = (op->text == '/' || op->text == '%') && b.number == 0;
        const uint32_t leaf = by_zero ? 0 : leaf_for(s, &v, calculate(op->text, a, b));
        LFX_PUSH(s->scratch, labels, leaf);
        LFX_PUSH(s->scratch, is_faulty, by_zero);
    }
    if (lfx_words_have(is_faulty, true))
        lfx_fault(s, lfx_set_relabel(s->space, both, is_faulty), op->place,
                  "this condition divides by zero");
    v.diagram = lfx_set_relabel(s->space, both, labels);
    return v;
}

static value parse_binary(parser *p, lfx_set active, int weakest) {
    lfx_scanner *s = p->s;
    value left = parse_operand(p, active);
    for (int level; p->at && (level = precedence(p->at->token.text)) >= weakest;) {
        const lfx_token *op = &p->at->token;
        accept(p, op->text);
        if (op->text == LFX_SYM_AND) {
            left = truth(s, where_true(s, parse_binary(p, where_true(s, left), level + 1)), active);
        } else if (op->text == LFX_SYM_OR) {
            lfx_set first = where_true(s, left);
            value right = parse_binary(p, lfx_set_minus(s->space, active, first), level + 1);
            left = truth(s, lfx_set_or(s->space, first, where_true(s, right)), active);
        } else {
            left = combine(s, op, left, parse_binary(p, active, level + 1));
        }
    }
    return left;
}

static value parse_choice(parser *p, lfx_set active) {
    value v = parse_binary(p, active, 1);
    if (!accept(p, '?'))
        return v;
    lfx_nest(p->s);
    lfx_set holds = where_true(p->s, v);
    v = parse_choice(p, holds);
    if (!accept(p, ':'))
        expected(p, "':'");
    add_all(p->s, &v, parse_choice(p, lfx_set_minus(p->s->space, active, holds)));
    p->s->nesting--;
    return v;
}

static value evaluate(lfx_scanner *s, lfx_items words, lfx_set set, lfx_place place) {
    lfx_items expanded = lfx_expand(s, words, true);
    lfx_words parts = lfx_items_parts(s, expanded.first, set);
    value v = {0};
    LFX_EACH (const lfx_set, part, parts) {
        parser p = {.s = s, .part = *part, .place = place};
        move_to(&p, expanded.first);
        value of_part = parse_choice(&p, *part);
        if (p.at)
            expected(&p, "an operator");
        if (!p.failed)
            add_all(s, &v, of_part);
    }
    return v;
}

lfx_set lfx_condition(lfx_scanner *s, lfx_items words, lfx_set set, lfx_place place) {
    return where_true(s, evaluate(s, words, set, place));
}

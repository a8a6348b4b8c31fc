/* condition.c: evaluates the expression of an #if over a whole key set.
 *
 * A value is a list of numbers, each with the set in which the expression has it. `&&`, `||` and
 * `?:` evaluate their later operands only where C would, so a key there is read only where it
 * matters. Arithmetic is C's, on 64 bits. */
#include "source/scanner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct outcome {
    uint64_t number;
    bool is_unsigned;
    lfx_set set;
} outcome;

typedef LFX_VEC(outcome) value;

typedef struct parser {
    lfx_scanner *s;
    const lfx_item *at;
    lfx_set part; /* the set in which the tokens are these */
    lfx_place place;
    bool failed;
} parser;

static value evaluate(lfx_scanner *s, lfx_items words, lfx_set set, lfx_place place);
static value parse_choice(parser *p, lfx_set active);

static void add(lfx_scanner *s, value *v, outcome more) {
    if (more.set == LFX_EMPTY)
        return;
    lfx_spend(s, 1 + v->count / 64);
    LFX_EACH (outcome, known, *v) {
        if (known->number == more.number && known->is_unsigned == more.is_unsigned) {
            known->set = lfx_set_or(s->space, known->set, more.set);
            return;
        }
    }
    LFX_PUSH(s->scratch, *v, more);
}

static void add_all(lfx_scanner *s, value *v, value more) {
    LFX_EACH (const outcome, each, more)
        add(s, v, *each);
}

static lfx_set where_true(lfx_scanner *s, value v) {
    lfx_set set = LFX_EMPTY;
    LFX_EACH (const outcome, each, v) {
        if (each->number)
            set = lfx_set_or(s->space, set, each->set);
    }
    return set;
}

static value truth(lfx_scanner *s, lfx_set holds, lfx_set active) {
    value v = {0};
    add(s, &v, (outcome){.number = 1, .set = holds});
    add(s, &v, (outcome){.set = lfx_set_minus(s->space, active, holds)});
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

static value numeral(lfx_scanner *s, const lfx_token *token, lfx_set active) {
    const char *text = lfx_spelling(s->symbols, token->text);
    char *suffix;
    errno = 0;
    outcome result = {.number = strtoull(text, &suffix, 0), .set = active};
    result.is_unsigned = strpbrk(suffix, "uU") || result.number > INT64_MAX;
    value v = {0};
    if (errno || suffix[strspn(suffix, "uUlL")])
        lfx_fault(s, active, token->place, "#if works on whole numbers, and '%s' is not one", text);
    else
        add(s, &v, result);
    return v;
}

static value macro_value(lfx_scanner *s, const lfx_item *name, lfx_set active) {
    if (lfx_is_hidden(name->hidden, name->token.text))
        return truth(s, LFX_EMPTY, active);
    value v = {0};
    lfx_meanings meanings = lfx_macro_read(s, &name->token, LFX_FOR_VALUE, active);
    LFX_EACH (const lfx_meaning, meaning, meanings) {
        if (!meaning->macro || meaning->macro->kind == LFX_FUNCTION_MACRO) {
            add(s, &v, (outcome){.set = meaning->set});
        } else {
            lfx_items body = lfx_replacement(s, name, meaning->macro, meaning->set);
            add_all(s, &v, evaluate(s, body, meaning->set, name->token.place));
        }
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
        LFX_EACH (outcome, each, v)
            each->number = text == '+' ? each->number : ~each->number + (text == '-');
    } else if (item && (item->token.kind == LFX_NUMERAL || item->token.kind == LFX_NAME)) {
        accept(p, text);
        v = item->token.kind == LFX_NAME ? macro_value(p->s, item, active)
                                         : numeral(p->s, &item->token, active);
    } else {
        expected(p, "a number or a name");
    }
    p->s->nesting--;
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
    case LFX_SYM_SHIFT_LEFT:    return (outcome){shift(a, b, true), a.is_unsigned, 0};
    case LFX_SYM_SHIFT_RIGHT:   return (outcome){shift(a, b, false), a.is_unsigned, 0};
    case '|':                   return (outcome){x | y, is_unsigned, 0};
    case '^':                   return (outcome){x ^ y, is_unsigned, 0};
    case '&':                   return (outcome){x & y, is_unsigned, 0};
    case '+':                   return (outcome){x + y, is_unsigned, 0};
    case '-':                   return (outcome){x - y, is_unsigned, 0};
    case '*':                   return (outcome){x * y, is_unsigned, 0};
    default:                    return (outcome){divide(x, y, is_unsigned, op == '%'), is_unsigned, 0};
    }
    /* clang-format on */
}

static value combine(lfx_scanner *s, const lfx_token *op, value left, value right) {
    value v = {0};
    LFX_EACH (const outcome, a, left) {
        lfx_spend(s, right.count);
        LFX_EACH (const outcome, b, right) {
            lfx_set both = lfx_set_and(s->space, a->set, b->set);
            if ((op->text == '/' || op->text == '%') && b->number == 0) {
                lfx_fault(s, both, op->place, "this condition divides by zero");
                continue;
            }
            outcome result = calculate(op->text, *a, *b);
            result.set = both;
            add(s, &v, result);
        }
    }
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

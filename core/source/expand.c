/* expand.c: macro expansion over guarded tokens.
 *
 * This is the usual algorithm with hide sets, on a list in which every token carries its key set.
 * A name with several meanings becomes each replacement in turn, under sets that do not overlap,
 * so one macro's alternatives never multiply with another's. Only a call forks further: its set is
 * split until the parentheses and commas that shape its arguments are the same throughout. */
#include "source/scanner.h"

#include <assert.h>

typedef LFX_VEC(lfx_items) arguments;

bool lfx_is_hidden(const lfx_hidden *hidden, lfx_symbol name) {
    while (hidden && hidden->name != name)
        hidden = hidden->next;
    return hidden != NULL;
}

const lfx_hidden *lfx_hide(lfx_scanner *s, const lfx_hidden *hidden, lfx_symbol name) {
    if (lfx_is_hidden(hidden, name))
        return hidden;
    lfx_spend(s, 1);
    lfx_hidden *more = LFX_NEW(s->scratch, lfx_hidden, 1);
    *more = (lfx_hidden){name, hidden ? hidden->depth + 1 : 1, hidden};
    if (more->depth > LFX_MAX_MACRO_DEPTH)
        lfx_give_up("macros nest past the limit of %d", LFX_MAX_MACRO_DEPTH);
    return more;
}

static const lfx_hidden *hide_both(lfx_scanner *s, const lfx_hidden *a, const lfx_hidden *b) {
    for (; a && a != b; a = a->next)
        b = lfx_hide(s, b, a->name);
    return b;
}

static const lfx_hidden *hide_shared(lfx_scanner *s, const lfx_hidden *a, const lfx_hidden *b) {
    if (a == b)
        return a;
    const lfx_hidden *shared = NULL;
    for (; a; a = a->next)
        if (lfx_is_hidden(b, a->name))
            shared = lfx_hide(s, shared, a->name);
    return shared;
}

static void append(lfx_items *items, lfx_items more) {
    if (!more.first)
        return;
    *(items->last ? &items->last->next : &items->first) = more.first;
    items->last = more.last;
}

static void move_to(lfx_items *items, lfx_item *item) {
    item->next = NULL;
    append(items, (lfx_items){item, item});
}

static lfx_items copy_of(lfx_scanner *s, lfx_items items, const lfx_hidden *hidden) {
    lfx_items copy = {0};
    for (const lfx_item *item = items.first; item; item = item->next)
        lfx_items_add(s, &copy, item->token, item->set, hide_both(s, item->hidden, hidden));
    return copy;
}

/* One use of a macro. Its own tokens take the place of its name, the line that the artist wrote. */
typedef struct call {
    const lfx_item *name;
    const lfx_macro *macro;
    lfx_set set;
    const lfx_hidden *hidden;
    arguments raw;
    bool omits_rest; /* it gives nothing for `...`, not even an empty argument */
    lfx_items *expanded;
} call;

static lfx_items one_token(lfx_scanner *s, const call *c, lfx_token token) {
    lfx_items items = {0};
    token.place = c->name->token.place;
    token.flags &= LFX_AFTER_SPACE;
    lfx_items_add(s, &items, token, c->set, c->hidden);
    return items;
}

static lfx_items from_text(lfx_scanner *s, const call *c, lfx_token_kind kind, const char *text) {
    lfx_token token = {.text = lfx_intern(s->symbols, lfx_span_of(text)), .kind = (uint8_t)kind};
    return one_token(s, c, token);
}

static int parameter_at(const call *c, uint32_t at) {
    const lfx_macro *macro = c->macro;
    for (uint32_t i = 0; at < macro->body.count && i < c->raw.count; i++)
        if (macro->parameters.items[i] == macro->body.items[at].text)
            return (int)i;
    return -1;
}

static lfx_items argument_of(const call *c, int parameter) {
    assert(c->raw.items);
    return c->raw.items[parameter];
}

/* What the body's token at `*at` stands for. Moves `*at` past it. */
static lfx_items next_operand(lfx_scanner *s, call *c, uint32_t *at, bool is_pasted) {
    const lfx_line body = c->macro->body;
    lfx_token token = body.items[*at];
    int parameter = parameter_at(c, (*at)++);
    if (token.text == '#' && parameter_at(c, *at) >= 0) {
        lfx_items argument = argument_of(c, parameter_at(c, (*at)++));
        const char *text =
            lfx_line_text(s->scratch, s->symbols, lfx_items_line(s, argument.first, c->set));
        return from_text(s, c, LFX_STRING, lfx_format(s->scratch, "\"%s\"", text));
    }
    if (parameter < 0)
        return one_token(s, c, token);
    if (is_pasted || (*at < body.count && body.items[*at].text == LFX_SYM_PASTE))
        return copy_of(s, argument_of(c, parameter), c->hidden);
    if (!c->expanded[parameter].first) {
        lfx_nest(s);
        c->expanded[parameter] = lfx_expand(s, copy_of(s, argument_of(c, parameter), NULL), false);
        s->nesting--;
    }
    return copy_of(s, c->expanded[parameter], c->hidden);
}

static void paste(lfx_scanner *s, const call *c, lfx_items *left, lfx_items right) {
    if (left->last && right.first) {
        const char *a = lfx_spelling(s->symbols, left->last->token.text);
        const char *b = lfx_spelling(s->symbols, right.first->token.text);
        lfx_span text = lfx_span_of(lfx_format(s->scratch, "%s%s", a, b));
        lfx_spend(s, text.size);
        lfx_line joined = lfx_lex(s->scratch, s->symbols, text);
        if (joined.count == 1 && joined.items[0].kind != LFX_OPEN_COMMENT) {
            left->last->token.text = joined.items[0].text;
            left->last->token.kind = joined.items[0].kind;
            left->last->hidden = hide_shared(s, left->last->hidden, right.first->hidden);
            right.first = right.first->next;
        } else {
            lfx_fault(s, c->set, c->name->token.place,
                      "'##' in macro '%s' joins '%s' and '%s', which do not make one token",
                      lfx_spelling(s->symbols, c->name->token.text), a, b);
        }
    }
    append(left, right);
}

/* GNU's `, ## __VA_ARGS__` pastes nothing. It drops the comma if no arguments follow. */
static bool is_optional_comma(const call *c, uint32_t at) {
    const lfx_line body = c->macro->body;
    return c->macro->is_variadic && at + 2 < body.count && body.items[at].text == ',' &&
           body.items[at + 1].text == LFX_SYM_PASTE &&
           body.items[at + 2].text == LFX_LAST(c->macro->parameters);
}

static lfx_items substitute(lfx_scanner *s, call *c) {
    const lfx_line body = c->macro->body;
    lfx_items result = {0};
    c->expanded = LFX_NEW(s->scratch, lfx_items, c->raw.count);
    for (uint32_t at = 0; at < body.count;) {
        const bool follows_comma = is_optional_comma(c, at);
        if (follows_comma && !c->omits_rest)
            append(&result, one_token(s, c, body.items[at]));
        at += follows_comma ? 2 : 0;
        lfx_items operand = next_operand(s, c, &at, follows_comma);
        while (at + 1 < body.count && body.items[at].text == LFX_SYM_PASTE) {
            at++;
            paste(s, c, &operand, next_operand(s, c, &at, true));
        }
        append(&result, operand);
    }
    return result;
}

lfx_items lfx_replacement(lfx_scanner *s, const lfx_item *name, const lfx_macro *macro,
                          lfx_set set) {
    call c = {.name = name, .macro = macro, .set = set};
    c.hidden = lfx_hide(s, name->hidden, name->token.text);
    if (macro->kind != LFX_LINE_MACRO)
        return substitute(s, &c);
    long long line = name->token.place.line + macro->line_offset;
    return from_text(s, &c, LFX_NUMERAL, lfx_format(s->scratch, "%lld", line));
}

typedef enum call_shape { NOT_CALLED, CALLED, UNCLOSED, FORKS } call_shape;

/* Finds the call's closing parenthesis, or the token whose set the call must fork on. */
static call_shape find_end(lfx_scanner *s, const call *c, lfx_item *rest, lfx_item **end) {
    uint32_t depth = 0;
    for (lfx_item *item = rest; item; item = item->next) {
        if (item->set != c->set) {
            lfx_spend(s, 1);
            if (!lfx_set_meets(s->space, item->set, c->set))
                continue;
        }
        lfx_symbol text = item->token.text;
        bool shapes = !depth || text == '(' || text == ')' || (text == ',' && depth == 1);
        *end = item;
        if ((shapes || c->macro->pastes) && !lfx_set_within(s->space, c->set, item->set))
            return FORKS;
        if (!depth && (text != '(' || (item->token.flags & LFX_AFTER_DIRECTIVE)))
            return NOT_CALLED;
        depth += text == '(';
        if (text == ')' && --depth == 0)
            return CALLED;
    }
    return depth ? UNCLOSED : NOT_CALLED;
}

/* Moves the call's share of the tokens up to `end` into its arguments. */
static void take_arguments(lfx_scanner *s, call *c, lfx_item *rest, const lfx_item *end) {
    const uint32_t wanted = c->macro->parameters.count;
    uint32_t depth = 0;
    for (lfx_item *item = rest; item != end->next; item = item->next) {
        lfx_set share = lfx_set_and(s->space, item->set, c->set);
        if (share == LFX_EMPTY)
            continue;
        item->set = lfx_set_minus(s->space, item->set, share);
        lfx_symbol text = item->token.text;
        depth += text == '(';
        const bool is_in_rest = c->macro->is_variadic && c->raw.count == wanted;
        if (depth == 1 && (text == '(' || (text == ',' && !is_in_rest)))
            LFX_PUSH(s->scratch, c->raw, (lfx_items){0});
        else if (item != end && c->raw.count)
            lfx_items_add(s, &LFX_LAST(c->raw), item->token, share, item->hidden);
        depth -= text == ')';
    }
    if (wanted == c->macro->is_variadic && c->raw.count == 1 && !c->raw.items[0].first)
        c->raw.count = 0;
    c->omits_rest = c->macro->is_variadic && c->raw.count + 1 == wanted;
    if (c->omits_rest)
        LFX_PUSH(s->scratch, c->raw, (lfx_items){0});
}

static void invoke(lfx_scanner *s, call c, lfx_item *rest, lfx_items *again, lfx_items *done) {
    const char *name = lfx_spelling(s->symbols, c.name->token.text);
    lfx_item *end = NULL;
    switch (find_end(s, &c, rest, &end)) {
    case NOT_CALLED:
        lfx_items_add(s, done, c.name->token, c.set, c.name->hidden);
        break;
    case UNCLOSED:
        lfx_fault(s, c.set, c.name->token.place, "the arguments of macro '%s' have no closing ')'",
                  name);
        break;
    case FORKS:
        lfx_items_add(s, again, c.name->token, lfx_set_and(s->space, c.set, end->set),
                      c.name->hidden);
        lfx_items_add(s, again, c.name->token, lfx_set_minus(s->space, c.set, end->set),
                      c.name->hidden);
        break;
    case CALLED:
        take_arguments(s, &c, rest, end);
        if (c.raw.count != c.macro->parameters.count) {
            uint32_t wanted = c.macro->parameters.count - c.macro->is_variadic;
            lfx_fault(s, c.set, c.name->token.place, "macro '%s' takes %s%u argument%s, not %u",
                      name, c.macro->is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                      c.raw.count);
            break;
        }
        c.hidden = lfx_hide(s, hide_shared(s, c.name->hidden, end->hidden), c.name->token.text);
        append(again, substitute(s, &c));
        break;
    }
}

static bool is_parenthesised(lfx_line body) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < body.count; i++) {
        depth += body.items[i].text == '(';
        if (!depth || (body.items[i].text == ')' && --depth == 0))
            return i > 0 && i == body.count - 1;
    }
    return false;
}

static bool is_operand(lfx_scanner *s, lfx_symbol name, lfx_set set, const lfx_hidden *hidden);

static bool gives_operand(lfx_scanner *s, lfx_symbol name, const lfx_macro *macro, lfx_set set,
                          const lfx_hidden *hidden) {
    if (!macro || macro->kind == LFX_LINE_MACRO)
        return true;
    lfx_line body = macro->body;
    if (macro->kind == LFX_FUNCTION_MACRO || !body.count)
        return false;
    bool is_negative = body.count == 2 && body.items[0].text == '-';
    if (is_parenthesised(body) ||
        (body.count == 1u + is_negative && LFX_LAST(body).kind == LFX_NUMERAL))
        return true;
    return body.count == 1 && body.items[0].kind == LFX_NAME &&
           body.items[0].text != LFX_SYM_DEFINED &&
           is_operand(s, body.items[0].text, set, lfx_hide(s, hidden, name));
}

static void note_read(lfx_scanner *s, const lfx_meaning *meaning, lfx_set set) {
    LFX_EACH (const uint32_t, key, meaning->reads)
        s->scan->reads[*key] = lfx_set_or(s->space, s->scan->reads[*key], set);
}

/* Whether every meaning of the name is one operand, so that a condition may skip it unread.
 * An unbuilt value such as `1 || 1` could not be skipped, so its keys count as read here. So does a
 * name that the effect does not list, once there is any such macro that it could be. */
static bool is_operand(lfx_scanner *s, lfx_symbol name, lfx_set set, const lfx_hidden *hidden) {
    if (lfx_is_hidden(hidden, name))
        return true;
    const lfx_meanings meanings = *lfx_macro_slot_of(s, name);
    LFX_EACH (const lfx_meaning, meaning, meanings) {
        const lfx_set doubtful = lfx_set_and(s->space, meaning->unlisted, s->has_loose_macro);
        if (doubtful != LFX_EMPTY)
            note_read(s, meaning, lfx_set_and(s->space, doubtful, set));
        if (!meaning->unbuilt && lfx_macro_numeral(s, meaning->macro))
            continue;
        lfx_set part = lfx_set_and(s->space, meaning->set, set);
        if (part == LFX_EMPTY)
            continue;
        if (!gives_operand(s, name, meaning->macro, part, hidden))
            return false;
        if (!gives_operand(s, name, meaning->unbuilt, part, hidden))
            note_read(s, meaning, part);
    }
    return true;
}

/* Keeps the name after `defined` from expanding, wherever in `set` it stands. */
static void protect_operand(lfx_scanner *s, lfx_item *rest, lfx_set set) {
    for (lfx_item *item = rest; item && set != LFX_EMPTY; item = item->next) {
        lfx_set share = lfx_set_and(s->space, item->set, set);
        if (share == LFX_EMPTY || item->token.text == '(')
            continue;
        if (share != item->set) {
            lfx_item *others = lfx_copy(s->scratch, item, sizeof *item);
            others->set = lfx_set_minus(s->space, item->set, share);
            item->next = others;
            item->set = share;
        }
        item->hidden = lfx_hide(s, item->hidden, item->token.text);
        set = lfx_set_minus(s->space, set, share);
    }
}

static bool stays(lfx_scanner *s, const lfx_item *item, bool in_condition) {
    lfx_symbol name = item->token.text;
    if (item->token.kind != LFX_NAME || !lfx_macro_slot_of(s, name)->count ||
        lfx_is_hidden(item->hidden, name))
        return true;
    return in_condition && is_operand(s, name, item->set, item->hidden);
}

lfx_items lfx_expand(lfx_scanner *s, lfx_items input, bool in_condition) {
    lfx_items done = {0};
    for (lfx_item *item = input.first, *rest; item; item = rest) {
        rest = item->next;
        if (item->set == LFX_EMPTY)
            continue;
        if (in_condition && item->token.text == LFX_SYM_DEFINED)
            protect_operand(s, rest, item->set);
        if (stays(s, item, in_condition)) {
            move_to(&done, item);
            continue;
        }

        s->current = item->token.place;
        lfx_items again = {0};
        lfx_use use = in_condition ? LFX_FOR_VALUE : LFX_FOR_TEXT;
        lfx_meanings meanings = lfx_macro_read(s, &item->token, use, item->set);
        LFX_EACH (const lfx_meaning, meaning, meanings) {
            if (!meaning->macro)
                lfx_items_add(s, &done, item->token, meaning->set, item->hidden);
            else if (meaning->macro->kind != LFX_FUNCTION_MACRO)
                append(&again, lfx_replacement(s, item, meaning->macro, meaning->set));
            else
                invoke(s, (call){.name = item, .macro = meaning->macro, .set = meaning->set}, rest,
                       &again, &done);
        }
        if (again.last) {
            again.last->next = rest;
            rest = again.first;
        }
    }
    return done;
}

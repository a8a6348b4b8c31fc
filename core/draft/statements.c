/* statements.c: the units inside a function. The source may not be valid: whatever the
 * outline then says, the variant fails to compile and nothing is taken from it. */
#include "draft/outliner.h"

static lfx_symbol text_at(const lfx_outliner *o, uint32_t at) {
    return lfx_draft_token(o->draft, at)->text;
}

static bool is_name(const lfx_outliner *o, uint32_t at) {
    return lfx_draft_token(o->draft, at)->kind == LFX_NAME;
}

/* The token after the one at `at`, or after the whole bracket that it opens. */
static uint32_t past(const lfx_outliner *o, uint32_t at) {
    lfx_symbol text = text_at(o, at);
    return (text == '(' || text == '[' || text == '{' ? lfx_draft_closer(o->draft, at) : at) + 1;
}

/* The first `a` or `b` outside brackets, or `end`. */
static uint32_t find(const lfx_outliner *o, uint32_t at, uint32_t end, lfx_symbol a, lfx_symbol b) {
    while (at < end && o->tokens[at].text != a && o->tokens[at].text != b)
        at = past(o, at);
    return at < end ? at : end;
}

static uint32_t statement_end(const lfx_outliner *o, uint32_t at, uint32_t limit) {
    lfx_symbol text = at < limit ? o->tokens[at].text : 0;
    if (text == '{') {
        at = past(o, at);
    } else if (text == '[') { /* an attribute */
        at = statement_end(o, past(o, at), limit);
    } else if (text == LFX_SYM_IF || text == LFX_SYM_FOR || text == LFX_SYM_WHILE ||
               text == LFX_SYM_SWITCH) {
        at = past(o, at + 1);
        at = statement_end(o, at, limit);
        if (text == LFX_SYM_IF && text_at(o, at) == LFX_SYM_ELSE)
            at = statement_end(o, at + 1, limit);
    } else {
        at = text == LFX_SYM_DO ? statement_end(o, at + 1, limit) : at;
        at = find(o, at, limit, ';', ';') + 1;
    }
    return at < limit ? at : limit;
}

static void add_mark(lfx_outliner *o, lfx_mark mark) {
    LFX_PUSH(o->draft->arena, o->outline.marks, mark);
}

static bool has_open_size(const lfx_outliner *o, uint32_t first, uint32_t end) {
    for (; first + 1 < end; first++)
        if (o->tokens[first].text == '[' && o->tokens[first + 1].text == ']')
            return true;
    return false;
}

typedef struct declarators {
    uint32_t first; /* 0 if the tokens are not a declaration */
    uint32_t struct_name;
    bool is_const;
} declarators;

/* The last token of a type such as `vector<float, 3>`. */
static uint32_t type_end(const lfx_outliner *o, uint32_t at) {
    if (text_at(o, at + 1) != '<' || o->classes[text_at(o, at)] == LFX_UNKNOWN_WORD)
        return at;
    return find(o, at, o->draft->listing.tokens.count, '>', ';');
}

/* Any word is, if a type and a name follow it. */
static bool is_qualifier(const lfx_outliner *o, uint32_t at) {
    const lfx_symbol text = text_at(o, at);
    if (!is_name(o, at) || !is_name(o, at + 1))
        return false;
    return lfx_is_qualifier(text) || (text != LFX_SYM_STRUCT && !lfx_starts_expression(text) &&
                                      is_name(o, type_end(o, at + 1) + 1));
}

static declarators find_declarators(const lfx_outliner *o, uint32_t at) {
    declarators found = {0};
    for (; is_qualifier(o, at); at++)
        found.is_const |= text_at(o, at) == LFX_SYM_CONST;
    if (!is_name(o, at) || lfx_starts_expression(text_at(o, at)))
        return found;
    if (text_at(o, at) == LFX_SYM_STRUCT) {
        found.struct_name = is_name(o, at + 1) ? ++at : 0;
        at = past(o, at + 1) - 1;
    }
    at = lfx_draft_skip_sizes(o->draft, type_end(o, at) + 1);
    found.first = is_name(o, at) ? at : 0;
    return found;
}

/* Binds the names that a declaration brings into scope, and probes the variables after the token
 * `after`. A use depends on a variable's type, and not on how it starts. */
static void declare(lfx_outliner *o, uint32_t first, uint32_t end, lfx_digest whole,
                    uint32_t after) {
    declarators d = find_declarators(o, first);
    if (text_at(o, first) == LFX_SYM_PRECISION || (d.first && text_at(o, d.first + 1) == '(')) {
        o->setting = whole.hash;
        return;
    }
    if (d.struct_name)
        lfx_bind(o, text_at(o, d.struct_name), whole);
    if (!d.first)
        return;
    lfx_digest type = lfx_digest_start(o);
    lfx_digest_tokens(o, &type, first, d.first);
    lfx_check_for_handles(o, type, first);
    for (uint32_t name = d.first; name < end && is_name(o, name);
         name = find(o, name, end, ',', ';') + 1) {
        uint32_t sizes_end = lfx_draft_skip_sizes(o->draft, name + 1);
        lfx_digest variable = type;
        lfx_digest_tokens(o, &variable, name, sizes_end < end ? sizes_end : end);
        if (d.is_const || has_open_size(o, first, d.first) || has_open_size(o, name, sizes_end)) {
            variable.hash = lfx_hash_join(variable.hash, lfx_key_of(whole));
            variable.is_catching |= whole.is_catching;
        }
        lfx_bind(o, text_at(o, name), variable);
        bool is_counter = text_at(o, after) == '{' && text_at(o, sizes_end) == '=';
        add_mark(o, (lfx_mark){.after = after,
                               .loop = is_counter ? o->scope : (lfx_hash){0},
                               .local = name,
                               .is_const = d.is_const,
                               .identity = lfx_hash_add(o->scope, text_at(o, name))});
    }
}

static bool varies(const lfx_outliner *o, uint32_t opener, uint32_t closer) {
    return o->run_of[opener] != o->run_of[closer];
}

static bool surely_has_code(const lfx_outliner *o, uint32_t at) {
    lfx_symbol text = text_at(o, at);
    return text != ';' && text != '{' && text != LFX_SYM_STRUCT && text != LFX_SYM_PRECISION &&
           !find_declarators(o, at).first;
}

/* Code that follows a jump is dropped, markers and all, so a block's statements end at one. */
static uint32_t statements_end(const lfx_outliner *o, uint32_t opener) {
    uint32_t at = opener + 1;
    for (const uint32_t closer = past(o, opener) - 1;
         at < closer && o->classes[text_at(o, at)] != LFX_JUMP_WORD;)
        at = statement_end(o, at, closer);
    return at;
}

/* A block that may be empty stays whole: markers would give an empty `else` a block of its own.
 * So does a loop's that ends in a jump, since its statements decide whether the loop has a step. */
static bool is_worth_opening(const lfx_outliner *o, uint32_t at, uint32_t end, bool is_loop) {
    if (o->grain.depth < LFX_BY_BLOCK || at >= end || text_at(o, at) != '{' || past(o, at) > end)
        return false;
    const uint32_t last = statements_end(o, at);
    if (!varies(o, at, last) || (is_loop && text_at(o, last) != '}'))
        return false;
    for (at++; at < last; at = statement_end(o, at, last))
        if (surely_has_code(o, at))
            return true;
    return text_at(o, last) != '}';
}

static void outline_statement(lfx_outliner *o, uint32_t first, uint32_t end, bool is_nested);

/* A statement while its blocks are being opened. */
typedef struct skeleton {
    uint32_t unit, parts;
    uint32_t digested; /* the tokens before this one are in the digest, or in a block */
    lfx_digest digest;
} skeleton;

/* `loop_head` is the opening parenthesis of the loop that the block is the body of, or 0. */
static void open_block(lfx_outliner *o, skeleton *s, uint32_t opener, uint32_t loop_head) {
    const lfx_hash scope = o->scope, setting = o->setting;
    const uint32_t bindings = o->bindings.count, last = statements_end(o, opener);
    lfx_digest_tokens(o, &s->digest, s->digested, opener + 1);
    o->scope = lfx_hash_add(lfx_hash_join(scope, lfx_position_of(o, opener)), loop_head != 0);
    s->digest.hash = lfx_hash_join(s->digest.hash, o->scope);
    if (loop_head) {
        o->outline.units.items[s->unit].loop = o->scope;
        declare(o, loop_head + 1, find(o, loop_head + 1, opener, ';', ';'), s->digest, opener);
    }
    for (uint32_t at = opener + 1, next; at < last; at = next)
        outline_statement(o, at, next = statement_end(o, at, last), true);
    add_mark(o, (lfx_mark){.unit = s->unit, .part = s->parts++, .after = last - 1});
    s->digested = past(o, opener) - 1;
    lfx_digest_tokens(o, &s->digest, last, s->digested);
    lfx_unbind_to(o, bindings);
    o->scope = scope;
    o->setting = setting;
}

/* Without a condition, whether anything follows the loop would depend on its body. */
static bool has_plain_condition(const lfx_outliner *o, uint32_t keyword, uint32_t body) {
    uint32_t condition = keyword + 2;
    if (text_at(o, keyword) == LFX_SYM_FOR)
        condition = find(o, condition, body, ';', ';') + 1;
    return text_at(o, condition) != ';' && !find_declarators(o, condition).first;
}

static void open_blocks(lfx_outliner *o, skeleton *s, uint32_t at, uint32_t end) {
    at = lfx_draft_skip_sizes(o->draft, at); /* attributes */
    lfx_symbol text = text_at(o, at);
    if (text == LFX_SYM_FOR || text == LFX_SYM_WHILE) {
        uint32_t body = past(o, at + 1);
        if (is_worth_opening(o, body, end, true) && has_plain_condition(o, at, body))
            open_block(o, s, body, at + 1);
    } else if (text == LFX_SYM_IF) {
        uint32_t branch = past(o, at + 1), branch_end = statement_end(o, branch, end);
        if (is_worth_opening(o, branch, end, false))
            open_block(o, s, branch, 0);
        lfx_symbol other = text_at(o, branch_end + 1);
        if (branch_end + 1 < end && (other == LFX_SYM_IF || other == '{'))
            open_blocks(o, s, branch_end + 1, end);
    } else if (is_worth_opening(o, at, end, false)) {
        open_block(o, s, at, 0);
    }
}

static skeleton start_unit(lfx_outliner *o, uint32_t first) {
    skeleton s = {.parts = 1, .digested = first, .digest = lfx_digest_start(o)};
    s.unit = lfx_add_unit(o, LFX_STATEMENT_UNIT, s.digest, first, first);
    LFX_LAST(o->outline.units).position = lfx_position_of(o, first);
    add_mark(o, (lfx_mark){.unit = s.unit, .after = first - 1});
    return s;
}

static void finish_unit(lfx_outliner *o, skeleton *s, uint32_t end) {
    lfx_digest_tokens(o, &s->digest, s->digested, end);
    lfx_unit *unit = &o->outline.units.items[s->unit];
    unit->key = lfx_hash_join(lfx_key_of(s->digest), unit->position);
    unit->versions = s->digest.is_strict ? 0 : s->digest.versions;
    unit->end = end;
    unit->is_notable = s->digest.is_notable;
}

static void outline_statement(lfx_outliner *o, uint32_t first, uint32_t end, bool is_nested) {
    skeleton s = start_unit(o, first);
    o->outline.units.items[s.unit].is_nested = is_nested;
    open_blocks(o, &s, first, end);
    finish_unit(o, &s, end);
    declare(o, first, end, s.digest, end - 1);
}

/* A statement depends only on the parameters that it names. */
static void bind_parameters(lfx_outliner *o, uint32_t parenthesis, uint32_t closer) {
    for (uint32_t first = parenthesis + 1, end; first < closer; first = end + 1) {
        end = find(o, first, closer, ',', ',');
        lfx_digest parameter = lfx_digest_start(o);
        lfx_digest_tokens(o, &parameter, first, end);
        uint32_t name = find_declarators(o, first).first;
        if (name && name < end)
            lfx_bind(o, text_at(o, name), parameter);
    }
}

static bool has_directive(lfx_outliner *o, uint32_t first, uint32_t end) {
    bool found = false;
    for (uint32_t at = first; at < end; at++) {
        if (o->tokens[at].kind != LFX_DIRECTIVE)
            continue;
        found = true;
        o->setting = lfx_hash_add(o->setting, o->tokens[at].text);
        LFX_PUSH(o->draft->arena, o->outline.settings, at);
    }
    return found;
}

void lfx_outline_body(lfx_outliner *o, uint32_t parenthesis, uint32_t end) {
    uint32_t bindings = o->bindings.count, opener = past(o, parenthesis), closer = end - 1;
    uint32_t at = opener + 1;
    bool stays_whole = has_directive(o, opener, closer);
    const lfx_hash setting = o->setting;
    bind_parameters(o, parenthesis, opener - 1);
    if (!stays_whole && o->grain.depth >= LFX_BY_STATEMENT && varies(o, opener, closer))
        for (uint32_t next; at < closer; at = next)
            outline_statement(o, at, next = statement_end(o, at, closer), false);
    /* What is left is the whole body, or only the closing brace. */
    skeleton rest = start_unit(o, at < closer ? at : closer);
    finish_unit(o, &rest, end);
    lfx_unbind_to(o, bindings);
    o->setting = setting;
}

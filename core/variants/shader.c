#include "variants/shader.h"

#include <string.h>

#include "keys/walks.h"

static void require_entry(lfx_shader *shader) {
    lfx_set missing = shader->scan.known;
    LFX_EACH (const lfx_declaration, d, shader->declarations) {
        /* A syntax error may hide the entry point; the compiler says more about that. */
        bool may_hide_it = d->kind == LFX_UNCLASSIFIED &&
                           shader->scan.tokens.items[LFX_LAST(d->outline)].text == '{';
        if (may_hide_it || (d->kind == LFX_FUNCTION &&
                            shader->scan.tokens.items[d->names.items[0]].text == shader->entry))
            missing = lfx_set_minus(shader->space, missing, d->set);
    }
    lfx_diag fault = {.place = shader->scan.file,
                      .message = lfx_format(shader->space->arena,
                                            "the shader has no function '%s' to start at",
                                            lfx_spelling(&shader->sources->symbols, shader->entry)),
                      .help = "define it, or name another function with the stage's Entry",
                      .when = missing};
    lfx_scan_fault(&shader->scan, shader->space, shader->input.allowed, fault);
}

lfx_closing_desc lfx_closing_of(const lfx_shader *shader) {
    /* Classes can merge again later in the text, so closing is allowed to overshoot. */
    enum { OVERSHOOT = 4, LEAST = 4096 };
    uint32_t most = shader->limit * OVERSHOOT;
    most = most < LFX_MAX_VARIANTS ? most : LFX_MAX_VARIANTS;
    return (lfx_closing_desc){.scan = &shader->scan,
                              .symbols = &shader->sources->symbols,
                              .runs = &shader->live,
                              .allowed = shader->input.allowed,
                              .permitted = lfx_set_minus(shader->space, LFX_ALL, shader->forbidden),
                              .most = most > LEAST ? most : LEAST};
}

typedef struct search {
    lfx_shader *shader;
    lfx_arena *scratch;
    lfx_place culprit;
} search;

static void find_classes(void *context) {
    lfx_shader *shader = ((search *)context)->shader;
    lfx_arena *scratch = ((search *)context)->scratch;
    lfx_space *space = shader->space;
    const lfx_source_language *language = shader->language;
    language->complete(shader, scratch);
    shader->declarations =
        lfx_split_declarations(&shader->scan, space, shader->input.allowed, language->ends_at_brace,
                               &((search *)context)->culprit);
    LFX_EACH (lfx_declaration, declaration, shader->declarations)
        language->classify(space->arena, &shader->scan, declaration);
    require_entry(shader);
    lfx_liveness_desc liveness = {.entry = shader->entry,
                                  .is_vertex = shader->stage == LFX_VERTEX,
                                  .keep_dead_code = shader->keep_dead_code};
    shader->live = lfx_find_live_runs(&shader->scan, &shader->sources->symbols, space, scratch,
                                      &shader->declarations, &liveness);
    lfx_closing_desc closing = lfx_closing_of(shader);
    const char *entry = lfx_spelling(&shader->sources->symbols, shader->entry);
    shader->digest = lfx_hash_join(lfx_hash_add(lfx_hash_string(entry), shader->stage),
                                   lfx_hash_string(language->name));
    shader->too_many = !lfx_find_classes(space, scratch, &closing, &shader->diagram,
                                         &shader->classes, &shader->digest);
}

void lfx_find_variants(lfx_shader *shader, lfx_arena *scratch) {
    lfx_scan_file(shader->sources, shader->space, scratch, &shader->input, &shader->scan);
    lfx_failure failure;
    search work = {shader, scratch, shader->scan.file};
    if (shader->scan.known == LFX_EMPTY || lfx_guard(find_classes, &work, &failure))
        return;
    lfx_arena *arena = shader->space->arena;
    lfx_diag fault = {.place = work.culprit,
                      .message = lfx_string(arena, lfx_span_of(failure.message)),
                      .when = LFX_ALL};
    LFX_PUSH(arena, shader->scan.diags, fault);
}

void lfx_variant_example(const lfx_shader *shader, uint32_t variant, lfx_value_index *values) {
    memcpy(values, shader->classes.items[variant], shader->space->key_count * sizeof *values);
}

lfx_listing lfx_list(const lfx_shader *shader, lfx_arena *arena, const lfx_value_index *values) {
    lfx_listing listing = {.version = lfx_scan_version(&shader->scan, shader->space, values)};
    size_t count = 0;
    LFX_RESERVE(arena, listing.runs, shader->live.count);
    LFX_EACH (const lfx_live_run, run, shader->live) {
        if (lfx_set_at(shader->space, run->set, values)) {
            listing.runs.items[listing.runs.count++] = *run;
            count += run->count;
        }
    }
    LFX_RESERVE(arena, listing.tokens, count);
    LFX_EACH (const lfx_live_run, run, listing.runs) {
        const lfx_declaration *declaration = &shader->declarations.items[run->declaration];
        if (!listing.declarations.count ||
            LFX_LAST(listing.declarations).declaration != declaration)
            LFX_PUSH(arena, listing.declarations,
                     (lfx_listed){.declaration = declaration, .first = listing.tokens.count});
        memcpy(listing.tokens.items + listing.tokens.count, shader->scan.tokens.items + run->first,
               run->count * sizeof(lfx_token));
        listing.tokens.count += run->count;
        LFX_LAST(listing.declarations).end = listing.tokens.count;
    }
    return listing;
}

static bool is_step(lfx_symbol text) {
    return text == LFX_SYM_INCREMENT || text == LFX_SYM_DECREMENT;
}

static bool needs_space(const lfx_token *before, const lfx_token *token) {
    lfx_symbol a = before->text, b = token->text;
    if (a == '(' || a == '[' || b == ')' || b == ']' || b == ',' || b == ';')
        return false;
    if (a == LFX_SYM_SCOPE || b == LFX_SYM_SCOPE)
        return false;
    if (a == '.' || b == '.')
        return before->kind == LFX_NUMERAL || token->kind == LFX_NUMERAL;
    if (is_step(a))
        return token->kind != LFX_NAME;
    if (a == ')' || a == ']')
        return b != '(' && b != '[';
    return !((b == '(' || b == '[' || is_step(b)) && before->kind == LFX_NAME);
}

/* Whether a '}' keeps this token on its line, as in `};`, `} else` and `} instance;`. */
static bool follows_brace(const lfx_token *token, const lfx_token *end, int depth) {
    return token->text == ';' || token->text == LFX_SYM_ELSE ||
           (depth == 0 && token + 1 < end && token[1].text == ';' && token->kind == LFX_NAME);
}

lfx_span lfx_listing_text(lfx_arena *arena, const lfx_symbols *symbols,
                          const lfx_listing *listing) {
    enum { DEEPEST_INDENT = 16 };
    lfx_text text = {0};
    if (listing->version.number) {
        lfx_append_string(arena, &text, "#version ");
        lfx_append_string(arena, &text, lfx_version_text(arena, listing->version));
    }
    int braces = 0, parentheses = 0;
    bool line_ended = true;
    LFX_EACH (const lfx_token, token, listing->tokens) {
        braces -= token->text == '}';
        if (token > listing->tokens.items && token[-1].text == '}')
            line_ended = !follows_brace(token, &LFX_LAST(listing->tokens) + 1, braces);
        if (line_ended || token->kind == LFX_DIRECTIVE) {
            lfx_append_string(arena, &text, text.count ? "\n" : "");
            for (int i = 0; i < braces && i < DEEPEST_INDENT; i++)
                lfx_append_string(arena, &text, "    ");
        } else if (needs_space(token - 1, token)) {
            lfx_append_string(arena, &text, " ");
        }
        lfx_append_string(arena, &text, lfx_spelling(symbols, token->text));
        braces += token->text == '{';
        parentheses += (token->text == '(') - (token->text == ')');
        line_ended = token->kind == LFX_DIRECTIVE || token->text == '{' || token->text == '}' ||
                     (token->text == ';' && parentheses <= 0);
    }
    lfx_append_string(arena, &text, "\n");
    return lfx_text_span(&text);
}

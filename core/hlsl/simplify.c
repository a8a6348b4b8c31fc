/* simplify.c: reads the draft's listing, and writes another. A made-up statement is a run of its
 * own, so the outline makes it a unit, and variants share the copies of the ports that they have.
 */
#include "hlsl/simplify.h"

#include <string.h>

#include "hlsl/hlsl.h"
#include "hlsl/packing.h"
#include "hlsl/words.h"

typedef struct writer {
    lfx_draft *draft;
    lfx_listing out;
    const lfx_live_run **run_of; /* by token */
    const lfx_live_run *run;     /* of the last token written; NULL starts another */
    lfx_entry entry;
} writer;

/* `like` is the token that lends it a place and a key set. */
static void put(writer *w, lfx_token token, uint32_t like) {
    lfx_arena *arena = w->draft->arena;
    if (w->run != w->run_of[like]) {
        w->run = w->run_of[like];
        LFX_PUSH(arena, w->out.runs, *w->run);
        LFX_LAST(w->out.runs).count = 0;
    }
    LFX_LAST(w->out.runs).count++;
    LFX_PUSH(arena, w->out.tokens, token);
    LFX_LAST(w->out.declarations).end = w->out.tokens.count;
}

static void copy(writer *w, uint32_t first, uint32_t end) {
    for (; first < end; first++)
        put(w, *lfx_draft_token(w->draft, first), first);
}

static void add(writer *w, lfx_symbol text, uint32_t like) {
    const lfx_token_kind kind = text > LFX_SYM_LAST_ASCII ? LFX_NAME : LFX_PUNCTUATION;
    put(w, (lfx_token){text, (uint8_t)kind, .place = lfx_draft_token(w->draft, like)->place}, like);
}

static void add_path(writer *w, lfx_tokens path, uint32_t like) {
    LFX_EACH (const lfx_token, token, path)
        put(w, *token, like);
}

static void begin(writer *w, const lfx_declaration *declaration) {
    const uint32_t first = w->out.tokens.count;
    LFX_PUSH(w->draft->arena, w->out.declarations, (lfx_listed){declaration, first, .end = first});
    w->run = NULL;
}

static void begin_own(writer *w, lfx_declaration_kind kind, lfx_symbol storage, lfx_symbol name) {
    lfx_declaration *made = LFX_NEW(w->draft->arena, lfx_declaration, 1);
    *made = (lfx_declaration){.kind = kind, .storage = storage};
    LFX_PUSH(w->draft->arena, made->names, w->draft->shader->first_spare_token + name);
    begin(w, made);
}

/* Copies what is outside any function's body, without its semantics and storage words.
 * `depth` counts the braces that `first` is in. */
static void copy_declared(writer *w, uint32_t first, uint32_t end, uint32_t depth) {
    const lfx_draft *draft = w->draft;
    const bool is_uniform = LFX_LAST(w->out.declarations).declaration->storage == LFX_SYM_UNIFORM;
    for (uint32_t at = first; at < end; at++) {
        const lfx_symbol text = lfx_text_at(draft, at), before = lfx_text_at(draft, at - 1);
        uint32_t last = at;
        if (text == '=') {
            last = lfx_draft_separator(draft, at + 1, end) - 1;
        } else if (text == '[' || (text == '{' && depth && before == ')')) {
            last = lfx_draft_closer(draft, at);
        } else if (text == ':' && lfx_text_at(draft, at + 2) != '(' &&
                   lfx_text_at(draft, at - 2) != LFX_SYM_STRUCT) {
            at++;
            continue;
        } else if ((!depth && (text == LFX_SYM_STATIC || text == LFX_SYM_EXTERN ||
                               (text == LFX_SYM_CONST && is_uniform))) ||
                   ((text == LFX_SYM_LINEAR || text == LFX_SYM_NOINTERPOLATION ||
                     (text >= LFX_SYM_NOPERSPECTIVE && text <= LFX_SYM_SAMPLE)) &&
                    lfx_draft_token(draft, at + 1)->kind == LFX_NAME)) {
            continue;
        }
        depth += (text == '{') - (lfx_text_at(draft, last) == '}' && text != '=');
        last = last < end ? last : end - 1;
        copy(w, at, last + 1);
        at = last;
    }
}

/* From after its opening brace up to its closing one. glslang would lose the members of a base, and
 * the attributes of a stage's members would keep the struct from being flexible. */
static void copy_members(writer *w, const lfx_listed *listed) {
    const lfx_draft *draft = w->draft;
    const lfx_listed *base = lfx_base_of(draft, listed);
    const lfx_declarators members = lfx_members_of(draft, listed);
    uint32_t at = lfx_find_token(draft, listed->first, listed->end, '{') + 1;
    const uint32_t end = lfx_draft_closer(draft, at - 1);
    if (base)
        copy_members(w, base);
    LFX_EACH (const lfx_declarator, member, members) {
        if (member->semantic && member->first >= at && lfx_text_at(draft, member->first) == '[') {
            copy_declared(w, at, member->first, 1);
            at = lfx_draft_skip_sizes(draft, member->first);
        }
    }
    copy_declared(w, at, end, 1);
}

static void copy_variables(writer *w, const lfx_listed *listed) {
    const lfx_draft *draft = w->draft;
    const uint32_t brace = lfx_find_token(draft, listed->first, listed->end, '{');
    if (brace == listed->end ||
        lfx_find_token(draft, listed->first, brace, LFX_SYM_STRUCT) == brace) {
        copy_declared(w, listed->first, listed->end, 0);
        return;
    }
    copy_declared(w, listed->first, brace - (lfx_base_of(draft, listed) ? 2 : 0), 0);
    copy(w, brace, brace + 1);
    copy_members(w, listed);
    copy_declared(w, lfx_draft_closer(draft, brace), listed->end, 1);
}

/* The token as the entry point's code has it, where a parameter has become a global. */
static lfx_token renamed(const writer *w, uint32_t at) {
    const lfx_draft *draft = w->draft;
    const lfx_token *token = lfx_draft_token(draft, at);
    const bool is_in_entry = w->entry.listed && at > w->entry.body && at < w->entry.listed->end;
    if (!is_in_entry || token->kind != LFX_NAME || token[-1].text == '.')
        return *token;
    LFX_EACH (const lfx_declarator, it, w->entry.parameters) {
        if (lfx_text_at(draft, it->name) == token->text && !lfx_is_uniform_parameter(draft, it))
            return lfx_made_name(draft, LFX_OWN_PREFIX, lfx_draft_spelling(draft, at), at);
    }
    return *token;
}

static bool is_worth_filling(const lfx_draft *draft, const lfx_listed *type) {
    if (!type || type->declaration->runs.count < 2)
        return false;
    const lfx_declarators members = lfx_members_of(draft, type);
    LFX_EACH (const lfx_declarator, member, members) {
        if (member->sizes_end > member->name + 1)
            return false;
    }
    return true;
}

/* `cast` is the type in `(S)0`. */
static void fill_members(writer *w, lfx_tokens path, const lfx_listed *type, uint32_t cast) {
    const lfx_draft *draft = w->draft;
    const lfx_declarators members = lfx_members_of(draft, type);
    LFX_PUSH(draft->arena, path, (lfx_token){'.', .place = path.items[0].place});
    LFX_PUSH(draft->arena, path, (lfx_token){0});
    LFX_EACH (const lfx_declarator, member, members) {
        const lfx_listed *inner = lfx_struct_named(draft, member->type);
        path.items[0].place = lfx_draft_token(draft, member->name)->place;
        LFX_LAST(path) = *lfx_draft_token(draft, member->name);
        if (is_worth_filling(draft, inner)) {
            fill_members(w, path, inner, cast);
            continue;
        }
        w->run = NULL;
        add_path(w, path, member->name);
        add(w, '=', member->name);
        add(w, '(', member->name);
        copy(w, member->type, member->type_end);
        copy(w, cast + 1, cast + 4);
    }
    w->run = NULL;
}

/* `S s = (S)0;` lists every member, so it would come in a version for each set of them. It becomes
 * a statement for each. Returns the token after it, or `at` if the statement there is another. */
static uint32_t fill_struct(writer *w, uint32_t at) {
    const lfx_draft *draft = w->draft;
    const bool declares = lfx_text_at(draft, at + 2) == '=';
    const uint32_t name = at + declares, cast = name + 3;
    if (lfx_text_at(draft, name + 1) != '=' || lfx_text_at(draft, name + 2) != '(' ||
        lfx_text_at(draft, cast + 1) != ')' ||
        lfx_draft_token(draft, cast + 2)->kind != LFX_NUMERAL ||
        lfx_text_at(draft, cast + 3) != ';' ||
        (declares && lfx_text_at(draft, at) != lfx_text_at(draft, cast)))
        return at;
    const lfx_listed *type = lfx_struct_named(draft, cast);
    if (!is_worth_filling(draft, type))
        return at;
    lfx_tokens path = {0};
    LFX_PUSH(draft->arena, path, renamed(w, name));
    if (declares) {
        copy(w, at, name);
        add_path(w, path, name);
        add(w, ';', name);
    }
    fill_members(w, path, type, cast);
    return cast + 4;
}

static void copy_body(writer *w, uint32_t first, uint32_t end) {
    const lfx_draft *draft = w->draft;
    for (uint32_t at = first, parentheses = 0; at < end;) {
        const lfx_symbol text = lfx_text_at(draft, at), before = lfx_text_at(draft, at - 1);
        const bool starts = !parentheses && (before == ';' || before == '{' || before == '}');
        const uint32_t next = starts && at > first ? fill_struct(w, at) : at;
        parentheses += (text == '(') - (text == ')');
        const bool is_constant =
            lfx_text_at(draft, at + 1) == LFX_SYM_CONST || before == LFX_SYM_CONST;
        if (next == at && !(text == LFX_SYM_STATIC && is_constant))
            put(w, renamed(w, at), at);
        at = next > at ? next : at + 1;
    }
}

static uint32_t body_of(const lfx_draft *draft, const lfx_listed *listed) {
    uint32_t at = listed->first;
    while (at < listed->end && lfx_text_at(draft, at) != '{')
        at = lfx_text_at(draft, at) == '(' ? lfx_draft_closer(draft, at) : at + 1;
    return at;
}

static void write_parameter(writer *w, const lfx_declarator *it) {
    const lfx_draft *draft = w->draft;
    const bool is_uniform = lfx_is_uniform_parameter(draft, it);
    const lfx_token name =
        is_uniform
            ? *lfx_draft_token(draft, it->name)
            : lfx_made_name(draft, LFX_OWN_PREFIX, lfx_draft_spelling(draft, it->name), it->name);
    begin_own(w, LFX_VARIABLES, is_uniform ? LFX_SYM_UNIFORM : 0, name.text);
    LFX_LAST(w->out.declarations).is_rigid = is_uniform;
    if (is_uniform || lfx_has_qualifier(draft, it, LFX_SYM_UNSIGNED))
        copy_declared(w, is_uniform ? it->first : it->type - 1, it->type, 0);
    copy(w, it->type, it->type_end);
    put(w, name, it->name);
    copy_declared(w, it->name + 1, is_uniform ? it->end : it->sizes_end, 0);
    add(w, ';', it->name);
}

static void write_entry(writer *w) {
    const lfx_entry *entry = &w->entry;
    LFX_EACH (const lfx_declarator, it, entry->parameters)
        write_parameter(w, it);
    begin(w, entry->listed->declaration);
    copy(w, entry->result.type, entry->result.name + 2);
    add(w, ')', entry->result.name);
    copy_body(w, entry->body, entry->listed->end);
}

/* Its tokens tell the outline all that decides its SPIR-V; interface.c gives it its text. */
static void declare_port(writer *w, lfx_port *port) {
    const lfx_declarator *it = &port->source;
    const lfx_symbol storage = port->is_output ? LFX_SYM_OUT : LFX_SYM_IN;
    begin_own(w, LFX_VARIABLES, storage, port->variable);
    port->declared_at = w->out.tokens.count;
    add(w, storage, it->name);
    copy(w, it->first, it->type);
    LFX_EACH (const uint32_t, qualifier, port->qualifiers)
        add(w, *qualifier, it->name);
    copy(w, it->type, it->type_end);
    port->named_at = w->out.tokens.count;
    put(w, (lfx_token){port->variable, LFX_NAME, .place = port->place}, it->name);
    copy(w, it->name + 1, it->sizes_end);
    if (it->semantic)
        copy(w, it->semantic - 1, it->semantic + 1);
    add(w, ';', it->name);
}

static void copy_ports(writer *w, lfx_ports ports, bool is_output) {
    LFX_EACH (lfx_port, port, ports) {
        const uint32_t like = port->source.name;
        const lfx_token variable = {port->variable, LFX_NAME, .place = port->place};
        if (port->is_output != is_output)
            continue;
        w->run = NULL;
        port->copied_at = w->out.tokens.count;
        if (is_output)
            put(w, variable, like);
        else
            add_path(w, port->path, like);
        add(w, '=', like);
        if (is_output)
            add_path(w, port->path, like);
        else
            put(w, variable, like);
        if (port->is_repeated && port->source.semantic)
            copy(w, port->source.semantic - 1, port->source.semantic + 1);
        add(w, ';', like);
        w->out.tokens.items[port->copied_at].place = port->place;
    }
    w->run = NULL;
}

static void copy_attribute(writer *w, const char *word) {
    const uint32_t at = lfx_find_attribute(w->draft, w->entry.listed->first, word);
    if (at)
        copy(w, at - 1, lfx_draft_closer(w->draft, at - 1) + 1);
}

static void write_start(writer *w, lfx_ports ports) {
    lfx_draft *draft = w->draft;
    const lfx_declarator *result = &w->entry.result;
    const uint32_t name = result->name;
    LFX_EACH (lfx_port, port, ports) {
        if (!port->is_repeated)
            declare_port(w, port);
    }
    draft->entry = lfx_made_name(draft, LFX_HLSL_ENTRY, "", name).text;
    begin_own(w, LFX_FUNCTION, 0, draft->entry);
    copy_attribute(w, "numthreads");
    copy_attribute(w, "earlydepthstencil");
    const lfx_symbol head[] = {LFX_SYM_VOID, draft->entry, '(', ')', '{'}, call[] = {'(', ')', ';'};
    for (size_t i = 0; i < LFX_COUNT(head); i++)
        add(w, head[i], name);
    copy_ports(w, ports, false);
    if (lfx_text_at(draft, result->type) != LFX_SYM_VOID) {
        copy(w, result->type, result->type_end);
        put(w, lfx_made_name(draft, LFX_RESULT, "", name), name);
        add(w, '=', name);
    }
    copy(w, name, name + 1);
    for (size_t i = 0; i < LFX_COUNT(call); i++)
        add(w, call[i], name);
    copy_ports(w, ports, true);
    add(w, '}', name);
}

static bool is_named(const lfx_draft *draft, const lfx_listed *listed, lfx_symbol name) {
    const lfx_declaration *d = listed->declaration;
    return (d->kind == LFX_FUNCTION || d->kind == LFX_PROTOTYPE) &&
           draft->shader->scan.tokens.items[d->names.items[0]].text == name;
}

/* Of several overloads, the last. */
static lfx_entry find_entry(const lfx_draft *draft) {
    lfx_entry entry = {0};
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        if (listed->declaration->kind == LFX_FUNCTION && is_named(draft, listed, draft->entry))
            entry.listed = listed;
    }
    if (!entry.listed)
        return entry;
    lfx_declarator *result = &entry.result;
    result->first = entry.listed->first;
    result->type = lfx_draft_skip_sizes(draft, result->first);
    while (lfx_is_hlsl_qualifier(lfx_text_at(draft, result->type)))
        result->type++;
    entry.body = body_of(draft, entry.listed);
    result->sizes_end = lfx_find_token(draft, result->type, entry.body, '(');
    result->name = result->type_end = result->sizes_end - 1;
    const uint32_t closer = lfx_draft_closer(draft, result->sizes_end);
    result->semantic = lfx_text_at(draft, closer + 1) == ':' ? closer + 2 : 0;
    entry.parameters = lfx_read_declarators(draft, result->sizes_end + 1, closer, true);
    return entry;
}

static void write_declaration(writer *w, const lfx_listed *listed) {
    const lfx_draft *draft = w->draft;
    const lfx_declaration *d = listed->declaration;
    begin(w, d);
    if (d->kind == LFX_UNCLASSIFIED) {
        copy(w, listed->first, listed->end);
    } else if (d->kind == LFX_FUNCTION) {
        const uint32_t body = body_of(draft, listed);
        copy_declared(w, listed->first, body, 0);
        copy_body(w, body, listed->end);
    } else if (d->kind == LFX_BLOCK) {
        copy_declared(w, listed->first, listed->end, 0);
        add(w, ';', listed->end - 1);
        LFX_LAST(w->out.declarations).is_rigid = !lfx_packs_as_std140(draft, listed);
    } else {
        /* Any other is stored by HLSL's rules, or is a static that starts as zeros. */
        const bool is_only_type = d->defines_struct && d->names.count == 1;
        copy_variables(w, listed);
        LFX_LAST(w->out.declarations).is_rigid =
            !is_only_type &&
            (d->storage || lfx_find_token(draft, listed->first, listed->end, '=') == listed->end);
    }
}

static bool is_idle(const char *directive) {
    return !strstr(directive, "pack_matrix");
}

static bool samples_the_old_way(const lfx_draft *draft) {
    for (uint32_t at = 1; at < draft->listing.tokens.count; at++) {
        const char *word = lfx_text_at(draft, at) == '(' ? lfx_draft_spelling(draft, at - 1) : "";
        if (lfx_is_legacy_sampling(word) && !lfx_draft_declaration(draft, word))
            return true;
    }
    return false;
}

void lfx_simplify_hlsl(lfx_draft *draft) {
    lfx_drop_idle_directives(draft, is_idle);
    const lfx_listing *listing = &draft->listing;
    lfx_ports *ports = draft->findings = LFX_NEW(draft->arena, lfx_ports, 1);
    writer w = {draft, .run_of = LFX_NEW(draft->arena, const lfx_live_run *, listing->tokens.count),
                .entry = find_entry(draft)};
    const lfx_live_run **next = w.run_of;
    LFX_EACH (const lfx_live_run, run, listing->runs) {
        for (uint32_t i = 0; i < run->count; i++)
            *next++ = run;
    }
    /* Every key covers the version, so variants that sample in different ways share nothing. */
    w.out.version.compatibility = samples_the_old_way(draft);
    LFX_RESERVE(draft->arena, w.out.tokens, listing->tokens.count + listing->tokens.count / 2);
    LFX_EACH (const lfx_listed, listed, listing->declarations) {
        if (listed == w.entry.listed)
            write_entry(&w);
        else if (listed->declaration->kind != LFX_PROTOTYPE ||
                 !is_named(draft, listed, draft->entry))
            write_declaration(&w, listed);
    }
    if (w.entry.listed) {
        *ports = lfx_find_ports(draft, &w.entry);
        write_start(&w, *ports);
    }
    draft->listing = w.out;
}

#include "glsl/samplers.h"

#include <string.h>

typedef struct holder holder;

/* A member that is a sampler, or a struct with samplers somewhere inside. */
typedef struct member {
    lfx_symbol name;
    const char *word, *size;
    const char *sampler_type; /* with its precision */
    const holder *inner;
} member;

struct holder {
    lfx_symbol name;
    LFX_VEC(member) members;
};

typedef struct variable {
    lfx_symbol name;
    const holder *type; /* NULL where a local or a parameter hides a uniform */
} variable;

typedef struct lifting {
    lfx_draft *draft;
    lfx_arena *arena;
    LFX_VEC(holder *) holders;
    LFX_VEC(variable) variables;
} lifting;

static lfx_symbol text_at(const lifting *l, uint32_t at) {
    return lfx_draft_token(l->draft, at)->text;
}

static bool is_name(const lifting *l, uint32_t at) {
    return lfx_draft_token(l->draft, at)->kind == LFX_NAME;
}

static const holder *holder_named(const lifting *l, lfx_symbol name) {
    LFX_EACH (holder *const, each, l->holders) {
        if ((*each)->name == name)
            return *each;
    }
    return NULL;
}

/* Textures and images count as samplers here. */
static bool is_sampler_type(const char *word) {
    static const char *const nouns[] = {"sampler", "texture", "image"};
    word += word[0] == 'u' || (word[0] == 'i' && word[1] != 'm');
    for (size_t i = 0; i < LFX_COUNT(nouns); i++) {
        const char *shape = lfx_starts_with(word, nouns[i]) ? word + strlen(nouns[i]) : "";
        if ((shape[0] >= '1' && shape[0] <= '3' && shape[1] == 'D') ||
            lfx_starts_with(shape, "Cube") || strcmp(shape, "Buffer") == 0)
            return true;
    }
    return strcmp(word, "sampler") == 0 || strcmp(word, "samplerShadow") == 0;
}

static void drop(lifting *l, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++)
        l->draft->edits[at].text = "";
}

/* Reads `name[size]`, and moves `*at` past it. */
static member read_declarator(lifting *l, uint32_t *at) {
    member read = {.name = text_at(l, *at), .word = lfx_source_name(lfx_draft_word(l->draft, *at))};
    uint32_t first = *at + 1;
    *at = lfx_draft_skip_sizes(l->draft, first);
    read.size = lfx_draft_words(l->draft, first, *at);
    return read;
}

/* Returns the token after the members' declaration that starts at `first`. */
static uint32_t read_members(lifting *l, holder *h, uint32_t first, bool *has_others) {
    uint32_t type = first, at;
    while (lfx_is_qualifier(text_at(l, type)))
        type++;
    bool is_sampler = is_sampler_type(lfx_draft_spelling(l->draft, type));
    const holder *inner = holder_named(l, text_at(l, type));
    for (at = type + 1; (is_sampler || inner) && is_name(l, at); at += text_at(l, at) == ',') {
        member read = read_declarator(l, &at);
        read.inner = inner;
        read.sampler_type = lfx_draft_words(l->draft, first, type + 1);
        LFX_PUSH(l->arena, h->members, read);
    }
    while (text_at(l, at) && text_at(l, at) != ';')
        at++;
    *has_others |= !is_sampler;
    if (is_sampler && text_at(l, at))
        drop(l, first, at + 1);
    return at + 1;
}

static const holder *read_struct(lifting *l, uint32_t keyword, uint32_t *end) {
    uint32_t opener = keyword + 1 + is_name(l, keyword + 1);
    holder *h = LFX_NEW(l->arena, holder, 1);
    bool has_others = false;
    *end = lfx_draft_closer(l->draft, opener);
    for (uint32_t at = opener + 1; at < *end;)
        at = read_members(l, h, at, &has_others);
    if (!h->members.count)
        return NULL;
    if (!has_others)
        lfx_draft_add_after(l->draft, opener, "lowp int " LFX_PREFIX "empty;");
    h->name = is_name(l, keyword + 1) ? text_at(l, keyword + 1) : LFX_NONE;
    LFX_PUSH(l->arena, l->holders, h);
    return h;
}

typedef enum usage { AS_UNIFORMS, AS_PARAMETERS, AS_ARGUMENTS } usage;

/* Lists the samplers below a path, after the token at `at`. */
static void list_samplers(lifting *l, uint32_t at, usage how, const holder *h, const char *path,
                          const char *brackets) {
    LFX_EACH (const member, m, h->members) {
        const char *name = lfx_format(l->arena, "%s" LFX_PATH_JOINT "%s", path, m->word);
        const char *size = how == AS_ARGUMENTS ? "" : m->size;
        if (how == AS_UNIFORMS && *brackets && *size)
            lfx_draft_fault(l->draft, at,
                            "samplers in a struct can be in one array, but not in two",
                            "make the inner or the outer array separate names");
        const char *all = lfx_format(l->arena, "%s%s", brackets, size);
        if (m->inner)
            list_samplers(l, at, how, m->inner, name, all);
        else
            lfx_draft_add_after(l->draft, at,
                                lfx_format(l->arena, "%s %s %s%s%s",
                                           how == AS_UNIFORMS ? "uniform" : ",",
                                           how == AS_ARGUMENTS ? "" : m->sampler_type, name, all,
                                           how == AS_UNIFORMS ? ";" : ""));
    }
}

static void read_variables(lifting *l, const lfx_listed *listed) {
    const holder *type = NULL;
    uint32_t at = listed->first;
    for (; at < listed->end && !type; at++)
        type = text_at(l, at) == LFX_SYM_STRUCT ? read_struct(l, at, &at)
                                                : holder_named(l, text_at(l, at));
    if (!type || listed->declaration->storage != LFX_SYM_UNIFORM)
        return;
    for (; at < listed->end && is_name(l, at); at += text_at(l, at) == ',') {
        member read = read_declarator(l, &at);
        LFX_PUSH(l->arena, l->variables, (variable){read.name, type});
        list_samplers(l, listed->end - 1, AS_UNIFORMS, type, read.word, read.size);
    }
}

/* A use that ends at a sampler becomes that sampler. One that ends at a struct with samplers can
 * only be an argument, so those follow it. */
static void rewrite_use(lifting *l, uint32_t first, const holder *type) {
    uint32_t at = first;
    member step = read_declarator(l, &at);
    const char *path = step.word, *indices = step.size;
    while (type && text_at(l, at) == '.') {
        const member *found = NULL;
        at++;
        step = read_declarator(l, &at);
        LFX_EACH (const member, m, type->members)
            found = m->name == step.name ? m : found;
        if (!found)
            return;
        path = lfx_format(l->arena, "%s" LFX_PATH_JOINT "%s", path, step.word);
        indices = lfx_format(l->arena, "%s%s", indices, step.size);
        type = found->inner;
    }
    if (type) {
        list_samplers(l, at - 1, AS_ARGUMENTS, type, path, indices);
    } else {
        drop(l, first, at);
        l->draft->edits[first].text = lfx_format(l->arena, "%s%s", path, indices);
    }
}

static void read_function(lifting *l, const lfx_listed *listed) {
    const uint32_t uniforms = l->variables.count;
    lfx_words scopes = {0};
    for (uint32_t at = listed->first + 1; at < listed->end; at++) {
        lfx_symbol text = text_at(l, at);
        if (text == '{')
            LFX_PUSH(l->arena, scopes, l->variables.count);
        if (text == '}' && scopes.count)
            l->variables.count = scopes.items[--scopes.count];
        const holder *type = holder_named(l, text);
        if (type && !scopes.count) {
            uint32_t end = at + 1;
            member read = {.word = LFX_PREFIX "unnamed", .size = ""};
            if (is_name(l, end))
                read = read_declarator(l, &end);
            LFX_PUSH(l->arena, l->variables, (variable){read.name, type});
            list_samplers(l, at = end - 1, AS_PARAMETERS, type, read.word, read.size);
        } else if (is_name(l, at) &&
                   lfx_is_declarator(l->draft->listing.tokens.items, at, listed->end)) {
            LFX_PUSH(l->arena, l->variables, (variable){text, NULL});
        } else if (is_name(l, at) && text_at(l, at - 1) != '.') {
            LFX_EACH (const variable, v, l->variables)
                type = v->name == text ? v->type : type;
            if (type && type->name != text)
                rewrite_use(l, at, type);
        }
    }
    l->variables.count = uniforms;
}

void lfx_lift_samplers(lfx_draft *draft) {
    lifting l = {.draft = draft, .arena = draft->arena};
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        const lfx_declaration *d = listed->declaration;
        if (d->kind == LFX_VARIABLES &&
            (d->defines_struct || l.holders.count || d->storage == LFX_SYM_UNIFORM))
            read_variables(&l, listed);
        else if ((d->kind == LFX_FUNCTION || d->kind == LFX_PROTOTYPE) && l.holders.count)
            read_function(&l, listed);
    }
}

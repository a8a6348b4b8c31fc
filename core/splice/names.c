/* names.c: finds the names that would meet in some variant, though in no translated module. */
#include <stdlib.h>
#include <string.h>

#include "link/ids.h"
#include "splice/facts.h"

typedef struct name_survey {
    const lfx_shader_program *program;
    lfx_text_facts *facts;
    lfx_arena *arena;
    const char **local_names; /* by id */
    LFX_VEC(const char *) other_names;
    lfx_table functions; /* from a name to the first function that has it */
} name_survey;

/* WGSL has no overloads, and two may have equal parameters once MSL has added the globals. */
static void tell_overloads_apart(name_survey *s, uint32_t function, const char *name) {
    const uint32_t first = lfx_table_add(s->arena, &s->functions, lfx_hash_string(name), function);
    const uint32_t both[] = {first, function};
    for (size_t i = 0; first != function && i < LFX_COUNT(both); i++)
        s->facts->nodes[both[i]].name =
            lfx_format(s->arena, "%s_%u", name, lfx_id_of(s->program, both[i]));
}

static void read_names(name_survey *s, const lfx_fragment *fragment, bool lacks_overloads) {
    const lfx_store *store = &s->program->store;
    const bool is_local = store->nodes.items[fragment->node].kind == LFX_LOCAL_NODE ||
                          lfx_fragment_of(store, fragment->node, LFX_CODE);
    lfx_words words = {0};
    lfx_write_fragment(s->program, fragment, 0, s->arena, &words);
    for (uint32_t at = 0; at < words.count; at += lfx_length(words.items + at)) {
        lfx_instruction it = words.items + at;
        const char *name = (const char *)(it + (lfx_opcode(it) == SpvOpName ? 2 : 3));
        const bool is_function = strchr(name, '(');
        if (is_local && !is_function) {
            s->local_names[it[1] < s->program->bound ? it[1] : 0] = lfx_source_name(name);
            continue;
        }
        name = lfx_string(s->arena, (lfx_span){name, strcspn(name, "(")});
        LFX_PUSH(s->arena, s->other_names, name);
        if (is_function && lacks_overloads)
            tell_overloads_apart(s, fragment->words.items[at + 1], name);
    }
}

void lfx_survey_names(const lfx_shader_program *program, const lfx_dialect *dialect,
                      lfx_text_facts *facts, lfx_arena *arena) {
    name_survey s = {program, facts, arena,
                     .local_names = LFX_NEW(arena, const char *, program->bound)};
    LFX_EACH (const lfx_fragment, fragment, program->store.fragments) {
        const uint32_t range = program->store.nodes.items[fragment->node].range;
        if (fragment->section == LFX_NAMES && program->first_id[range])
            read_names(&s, fragment, dialect->language == LFX_MSL || dialect->language == LFX_WGSL);
    }
    /* The text calls the local `x` with the id 12 `x_12`, as the source may call something too. */
    LFX_EACH (const char *, name, s.other_names) {
        const char *joint = strrchr(*name, '_');
        const unsigned long id = joint ? strtoul(joint + 1, NULL, 10) : 0;
        const char *local = id && id < program->bound ? s.local_names[id] : NULL;
        facts->stays_whole |= local && strstr(*name, lfx_format(arena, "%s_%lu", local, id));
    }
}

/* blame.c: each version of a unit takes a compilation of its own. So the place with the most
 * versions is the cause, or more exactly the first that has nearly as many: what follows a
 * declaration may only have inherited its versions. */
#include "link/blame.h"

#include <string.h>

/* Sharing is poor past this many compilations, if that is also a quarter of the variants. */
enum { FEW_COMPILATIONS = 8, POOR_SHARE = 4 };

static const char of_setting[] =
    "this line applies to all the code, and with others like it makes # versions or more";

typedef struct suspect {
    lfx_place place;
    const char *message; /* with a # for the number of versions */
    uint32_t versions;
} suspect;

typedef struct inquiry {
    const lfx_shader_program *program;
    lfx_arena *arena;
    LFX_VEC(suspect) suspects;
    lfx_table numbers, seen;
    /* Of the outline at hand. */
    lfx_draft draft;
    lfx_outline outline;
} inquiry;

static void tally(inquiry *q, uint32_t token, const char *message, lfx_hash version) {
    const lfx_place place = lfx_draft_token(&q->draft, token)->place;
    const lfx_hash name =
        lfx_hash_join(lfx_hash_string(message),
                      (lfx_hash){(uint64_t)place.inclusion << 32 | place.line, place.column});
    const uint32_t number = lfx_table_add(q->arena, &q->numbers, name, q->suspects.count + 1);
    const uint32_t fresh = q->seen.count + 1;
    if (number > q->suspects.count)
        LFX_PUSH(q->arena, q->suspects, (suspect){place, message, 0});
    q->suspects.items[number - 1].versions +=
        lfx_table_add(q->arena, &q->seen, lfx_hash_join(name, version), fresh) == fresh;
}

static void tally_unit(inquiry *q, const lfx_unit *unit) {
    const uint32_t number = lfx_table_get(&q->program->unit_numbers, unit->key);
    if (number && q->program->units.items[number - 1].is_strict)
        tally(q, unit->first, "this statement copies or compares a struct that comes in # versions",
              lfx_hash_add(unit->key, unit->versions));
    else if (unit->kind == LFX_HEAD_UNIT)
        tally(q, unit->first, "this function's parameters come in # versions", unit->key);
    else if (unit->kind == LFX_STATEMENT_UNIT)
        tally(q, unit->first, "the code that starts here comes in # versions", unit->key);
    else if (unit->kind != LFX_PROLOGUE_UNIT)
        tally(q, unit->first, "this declaration comes in # versions", unit->key);
}

/* A setting or a notable unit is a suspect only if some variants lack it. */
static void tally_optional(inquiry *q, uint32_t token, const char *message, lfx_hash version) {
    const lfx_live_run *run = q->draft.listing.runs.items;
    for (uint32_t end = run->count; end <= token; end += run->count)
        run++;
    const lfx_shader *shader = q->program->shader;
    for (uint32_t v = 0; v < q->program->count; v++)
        if (!lfx_set_at(shader->space, run->set, lfx_program_example(q->program, v))) {
            tally(q, token, message, version);
            return;
        }
}

static void tally_variant(inquiry *q) {
    lfx_hash notable = {0};
    if (q->outline.obstacle) {
        tally(q, q->outline.obstacle_at,
              lfx_format(q->arena, "# variants are compiled one by one, each because %s",
                         q->outline.obstacle),
              (lfx_hash){q->seen.count, 0});
        return;
    }
    LFX_EACH (const uint32_t, token, q->outline.settings)
        tally_optional(q, *token, of_setting, q->outline.context);
    LFX_EACH (const lfx_unit, unit, q->outline.units) {
        tally_unit(q, unit);
        notable = unit->is_notable ? lfx_hash_join(notable, unit->key) : notable;
    }
    LFX_EACH (const lfx_unit, unit, q->outline.units) {
        if (unit->is_notable && unit->kind != LFX_PROLOGUE_UNIT)
            tally_optional(
                q, unit->first,
                "this line may need a capability, and such lines come in # combinations or more",
                notable);
    }
}

typedef struct outlining {
    inquiry *inquiry;
    lfx_words variants;
} outlining;

static void outline_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    const outlining *o = context;
    inquiry *q = o->inquiry;
    const lfx_shader_program *program = q->program;
    q->draft = lfx_program_draft(program, o->variants.items[index], scratch);
    q->outline = lfx_make_outline(&q->draft, program->word_classes, program->grain);
    tally_variant(q);
}

static const char *message_of(lfx_arena *arena, const suspect *it) {
    const int before = (int)strcspn(it->message, "#");
    return lfx_format(arena, "%.*s%u%s", before, it->message, it->versions,
                      it->message + before + 1);
}

lfx_diag lfx_find_blame(const lfx_shader_program *program, lfx_arena *arena) {
    if (program->direct_reason || program->has_errors ||
        program->compilations <= FEW_COMPILATIONS ||
        program->compilations * POOR_SHARE <= program->count)
        return (lfx_diag){0};
    inquiry q = {.program = program, .arena = arena};
    outlining o = {.inquiry = &q};
    for (uint32_t v = 0; v < program->count; v++)
        if (program->variants[v].is_compiled)
            LFX_PUSH(arena, o.variants, v);
    /* One thread, so that the suspects come in the same order in every run. */
    lfx_run_batch(&(lfx_batch){o.variants.count, 1, &o, .task = outline_task});
    uint32_t most = 0;
    LFX_EACH (const suspect, it, q.suspects)
        most = it->versions > most ? it->versions : most;
    const suspect *found = NULL;
    LFX_EACH (const suspect, it, q.suspects) {
        /* An optional line is missing from half of the versions that it makes. A setting reaches
         * back to the lines before it. */
        if (it->versions * 2 >= most &&
            (!found || (it->message == of_setting && found->message != of_setting)))
            found = it;
    }
    if (!found || most * POOR_SHARE < o.variants.count)
        return (lfx_diag){0};
    return (lfx_diag){.place = found->place, .message = message_of(arena, found), .when = LFX_ALL};
}

/* tickets.c: picks a technique, and shares the selected lights among its passes.
 *
 * Lights that give the tied keys the same values form a group, and no draw mixes two groups. A pass
 * becomes runs of equal draws: the one as written, and then for each group the added ones that are
 * full, and one for the rest. */
#include <string.h>

#include "engine_format.h"

enum { RUN_IS_ADDITIVE = 1, RUN_STARTS_PASS = 2, MOST_DRAWS = 0xFFFF };

typedef struct planning {
    const lfx_device *device;
    lfx_scope scope; /* with all the selected lights */
    lfx_record layer, about;
    const lfx_request *material;
    lfx_request request;
    uint32_t light_key; /* the one that is tied to the light count, or LFX_NONE */
    bool is_quiet;      /* the misses have been reported */
    bool has_groups, mixes_textures;
    lfx_ticket *ticket;
    uint32_t run_count, draw_count;
} planning;

/* A pass's variants for one value of the light key. */
typedef struct fitting {
    lfx_picks picks;
    uint32_t holds;
} fitting;

static bool is_same_effect(const lfx_effect *a, const lfx_effect *b) {
    return a->bundle == b->bundle && a->index == b->index;
}

static void take_key(lfx_request *request, uint32_t key, const lfx_request *from, uint32_t theirs) {
    const char *text = lfx_key_value(&from->effect, theirs, from->values[theirs]);
    if (text && is_same_effect(&from->effect, &request->effect))
        lfx_set_value_at(request, key, from->values[theirs]);
    else if (text || from->unlisted[theirs].text)
        lfx_set_text_at(request, key, text ? text : from->unlisted[theirs].text);
    else
        lfx_set_number_at(request, key, from->unlisted[theirs].number);
}

void lfx_pass_keys_on(lfx_request *request, const lfx_effect *effect, const lfx_request *from) {
    lfx_request_init(request, effect);
    bool is_same = is_same_effect(&from->effect, effect);
    if (is_same && from->unbuilt_count == 0) {
        memcpy(request->values, from->values, effect->key_count * sizeof *from->values);
        return;
    }
    lfx_key about;
    for (uint32_t key = 0; lfx_key_at(effect, key, &about) == LFX_OK; key++) {
        uint32_t theirs = is_same ? key : lfx_key_find(&from->effect, about.name);
        if (theirs != LFX_NONE)
            take_key(request, key, from, theirs);
    }
}

static uint32_t key_tied_to_light_count(const lfx_effect *effect) {
    lfx_record info = lfx_info_record(effect);
    for (uint32_t i = 0; info && i < lfx_range_count(info, LFX_INFO_TIES); i++) {
        lfx_record tie = lfx_follow(effect->bundle, info, LFX_INFO_TIES, LFX_TIES, i);
        if (lfx_same_name(lfx_string_at(effect->bundle, tie, LFX_TIE_VARIABLE), "light count"))
            return lfx_word(tie, LFX_TIE_KEY);
    }
    return LFX_NONE;
}

static lfx_result set_keys_for(planning *p, const lfx_scope *group) {
    const lfx_effect *effect = &p->request.effect;
    p->light_key = key_tied_to_light_count(effect);
    lfx_result result = lfx_apply_ties(group, &p->request);
    for (uint32_t i = 1; p->layer && i < lfx_range_count(p->layer, LFX_LAYER_KEYS); i += 2) {
        const char *name = lfx_listed_string(effect->bundle, p->layer, LFX_LAYER_KEYS, i - 1);
        const char *text = lfx_listed_string(effect->bundle, p->layer, LFX_LAYER_KEYS, i);
        uint32_t key = lfx_key_find(effect, name);
        if (key != LFX_NONE && result == LFX_OK)
            result = lfx_set_text_at(&p->request, key, text);
        if (key == p->light_key)
            p->light_key = LFX_NONE;
    }
    return result;
}

static lfx_result try_request(const planning *p, fitting *fit) {
    const lfx_request *request = &p->request;
    if (p->about && lfx_leaf_of(request, lfx_word(p->about, LFX_ABOUT_NEED)) == 0)
        return LFX_NO_TECHNIQUE;
    fit->holds = lfx_lights_held(&p->scope, request, p->about);
    return lfx_pick(request, &fit->picks);
}

static void report_miss(const planning *p, lfx_result why) {
    if (lfx_is_miss(why) && !p->is_quiet && p->device && p->device->on_miss)
        p->device->on_miss(p->device->user, &p->request, why);
}

/* Of all the buckets, the one that holds most of the lights, and then the smallest. */
static bool try_other_buckets(planning *p, uint32_t lights, bool has_fit, fitting *best) {
    lfx_key key;
    if (lfx_key_at(&p->request.effect, p->light_key, &key) != LFX_OK)
        return has_fit;
    for (uint32_t value = 0; value < key.built_count; value++) {
        fitting other;
        lfx_set_value_at(&p->request, p->light_key, value);
        if (try_request(p, &other) != LFX_OK)
            continue;
        if (!has_fit || (best->holds < lights ? other.holds > best->holds
                                              : other.holds >= lights && other.holds < best->holds))
            *best = other;
        has_fit = true;
    }
    return has_fit;
}

static lfx_result fit_lights(planning *p, const lfx_scope *group, fitting *fit) {
    uint32_t lights = group->light_count;
    lfx_result result = set_keys_for(p, group);
    if (result != LFX_OK)
        return result;
    double largest;
    if (p->light_key != LFX_NONE &&
        lfx_round_up(&p->request.effect, p->light_key, lights, &largest) == LFX_MISS_VALUE)
        lfx_set_number_at(&p->request, p->light_key, largest);
    result = try_request(p, fit);
    if (result == LFX_OK && fit->holds >= lights)
        return LFX_OK;
    /* A constraint on the bucket only calls for more passes; an unbuilt variant is always news. */
    if (result != LFX_MISS_FORBIDDEN)
        report_miss(p, result);
    uint32_t wanted = p->light_key == LFX_NONE ? 0 : p->request.values[p->light_key];
    if (try_other_buckets(p, lights, result == LFX_OK, fit))
        return LFX_OK;
    lfx_set_value_at(&p->request, p->light_key, wanted);
    if (result == LFX_MISS_FORBIDDEN)
        report_miss(p, result);
    return result;
}

/* To run out of runs is to have too many draws. */
static void add_run(planning *p, const fitting *fit, uint32_t lights, uint32_t repeats,
                    unsigned flags) {
    if (p->run_count == LFX_MAX_RUNS) {
        p->draw_count = MOST_DRAWS + 1;
        return;
    }
    lfx_run *run = &p->ticket->runs[p->run_count++];
    memset(run, 0, sizeof *run);
    const size_t room = sizeof run->variants / sizeof *run->variants;
    for (size_t stage = 0, count = 0; stage < LFX_STAGE_COUNT && count < room; stage++) {
        if (fit->picks.variants[stage] != LFX_NONE) {
            run->variants[count++] = fit->picks.variants[stage];
            run->stages |= (uint16_t)(1u << stage);
        }
    }
    run->states = fit->picks.states;
    run->repeats = (uint16_t)repeats;
    run->lights = (uint16_t)lights;
    run->pass = (uint8_t)p->request.pass;
    run->flags = (uint8_t)flags;
    p->draw_count += repeats;
}

static bool can_repeat(const planning *p, const fitting *fit) {
    const lfx_bundle *bundle = p->request.effect.bundle;
    lfx_states states;
    lfx_read_states(lfx_record_at(bundle, LFX_STATES, fit->picks.states), &states);
    lfx_replace_states(bundle, p->scope.layer, &states);
    bool draws = fit->picks.variants[LFX_COMPUTE] == LFX_NONE;
    for (int stage = LFX_RAY_GENERATION; stage < LFX_STAGE_COUNT; stage++)
        draws = draws && fit->picks.variants[stage] == LFX_NONE;
    return draws && lfx_can_add_to(&states);
}

/* The next of the lights from `done` to `lights` that can share a variant. */
static lfx_scope next_group(planning *p, uint32_t done, uint32_t lights) {
    lfx_scope group = p->scope;
    /* A tie leaves its key alone where a light lacks the variable, so undo the last group's. */
    uint32_t technique = p->request.technique, pass = p->request.pass;
    if (p->run_count > 0 || p->is_quiet)
        lfx_pass_keys_on(&p->request, &p->scope.effect, p->material);
    p->request.technique = technique;
    p->request.pass = pass;
    group.lights += done;
    group.light_count = lights - done;
    group.light_count = lfx_count_alike(&group, &p->request, p->mixes_textures);
    group.additive = done > 0 || lfx_word_or(p->layer, LFX_LAYER_ADDITIVE, 0) != 0;
    p->has_groups = p->has_groups || group.light_count < lights - done;
    return group;
}

/* `*drawn` is how many lights the pass draws, or LFX_NONE if it takes none. */
static lfx_result plan_pass(planning *p, uint32_t lights, uint32_t *drawn) {
    lfx_scope group = next_group(p, 0, lights);
    fitting fit;
    lfx_result result = fit_lights(p, &group, &fit);
    if (result != LFX_OK)
        return result;
    uint32_t done = fit.holds < group.light_count ? fit.holds : group.light_count;
    *drawn = fit.holds ? done : LFX_NONE;
    /* An earlier layer drew all of a mesh's own effect that does not come from a light. */
    if (group.additive && done == 0 && lfx_word(p->layer, LFX_LAYER_EFFECT) == LFX_NONE)
        return LFX_OK;
    add_run(p, &fit, done, 1, RUN_STARTS_PASS | (group.additive ? RUN_IS_ADDITIVE : 0));
    while (done > 0 && done < lights && can_repeat(p, &fit)) {
        group = next_group(p, done, lights);
        result = fit_lights(p, &group, &fit);
        if (result != LFX_OK || fit.holds == 0)
            break;
        uint32_t each = fit.holds < group.light_count ? fit.holds : group.light_count;
        uint32_t repeats = group.light_count / each;
        add_run(p, &fit, each, repeats, RUN_IS_ADDITIVE);
        *drawn = done += each * repeats;
    }
    return result;
}

static lfx_result plan_passes(planning *p, uint32_t lights) {
    uint32_t least = LFX_NONE, count = lfx_pass_count(&p->request.effect, p->request.technique);
    p->run_count = p->draw_count = 0;
    for (p->request.pass = 0; p->request.pass < count; p->request.pass++) {
        uint32_t drawn = LFX_NONE;
        lfx_result result = plan_pass(p, lights, &drawn);
        if (result != LFX_OK)
            return result;
        least = drawn < least ? drawn : least;
    }
    p->ticket->light_count = (uint16_t)(least == LFX_NONE ? 0 : least);
    return LFX_OK;
}

/* Drops the least important lights until the draws are within both maximums. */
static lfx_result plan_technique(planning *p) {
    uint32_t most = lfx_word_or(p->about, LFX_ABOUT_MAX_PASSES, LFX_NONE);
    uint32_t layers_most = lfx_word_or(p->layer, LFX_LAYER_MAX_PASSES, LFX_NONE);
    most = layers_most < most ? layers_most : most;
    most = most < MOST_DRAWS ? most : 0u + MOST_DRAWS;
    p->is_quiet = p->has_groups = p->mixes_textures = false;
    lfx_result result = plan_passes(p, p->scope.light_count);
    /* Rather than lose lights, let those that lack a tied texture share a draw with the others. */
    if (result == LFX_OK && p->has_groups &&
        (p->draw_count > most || p->ticket->light_count < p->scope.light_count)) {
        p->is_quiet = p->mixes_textures = true;
        result = plan_passes(p, p->scope.light_count);
    }
    if (result != LFX_OK || p->draw_count <= most)
        return result;
    uint32_t fitting_count = 0, too_many = p->scope.light_count;
    p->is_quiet = true;
    while (too_many - fitting_count > 1) {
        uint32_t middle = fitting_count + (too_many - fitting_count) / 2;
        if (plan_passes(p, middle) == LFX_OK && p->draw_count <= most)
            fitting_count = middle;
        else
            too_many = middle;
    }
    result = plan_passes(p, fitting_count);
    return result == LFX_OK && p->draw_count > most ? LFX_NO_TECHNIQUE : result;
}

static lfx_result plan_effect(planning *p) {
    const lfx_effect *effect = &p->scope.effect;
    lfx_result failure = LFX_NO_TECHNIQUE;
    for (uint32_t technique = 0; technique < effect->technique_count; technique++) {
        if (!lfx_has_capabilities(p->device, effect, technique))
            continue;
        lfx_pass_keys_on(&p->request, effect, p->material);
        p->request.technique = technique;
        p->about = lfx_about_record(effect, technique);
        lfx_result result = plan_technique(p);
        if (result == LFX_OK)
            return LFX_OK;
        failure = failure == LFX_NO_TECHNIQUE ? result : failure;
    }
    return failure;
}

static uint64_t checksum_of(const lfx_bundle *bundle) {
    return lfx_long_word(bundle->bytes, LFX_HEADER_CHECKSUM);
}

static lfx_scope scope_of(const lfx_selection *selection, const lfx_stack *stack) {
    static const lfx_light *const none[1] = {NULL};
    lfx_scope scope = {
        selection->choice.effect, stack, selection->lights ? selection->lights : none,
        selection->light_count,   false, selection->choice.layer};
    return scope;
}

/* All that the plan took from the lights and from the stack. */
static lfx_tie_signature sign(const lfx_ticket *ticket, const lfx_selection *selection,
                              const lfx_stack *stack) {
    lfx_tie_signature signature = {0, 0, false};
    lfx_scope scope = scope_of(selection, stack);
    lfx_sign_ties(&scope, ticket->effect, &signature);
    if (scope.effect.index != ticket->effect) {
        lfx_effect_at(scope.effect.bundle, ticket->effect, &scope.effect);
        lfx_sign_ties(&scope, ticket->effect, &signature);
    }
    signature.lights = lfx_mix(signature.lights, lfx_sign_supplies(&scope, ticket->technique));
    return signature;
}

static void seal(const planning *p, const lfx_selection *selection) {
    const lfx_choice *choice = &selection->choice;
    lfx_ticket *ticket = p->ticket;
    memset(ticket->runs + p->run_count, 0, (LFX_MAX_RUNS - p->run_count) * sizeof *ticket->runs);
    ticket->effect = p->scope.effect.index;
    ticket->technique = (uint16_t)p->request.technique;
    ticket->draw_count = (uint16_t)p->draw_count;
    ticket->selected = (uint16_t)selection->light_count;
    ticket->chosen = choice->effect.index;
    ticket->layer = choice->layer;
    ticket->checksum = checksum_of(choice->effect.bundle);
    lfx_tie_signature signature = sign(ticket, selection, p->scope.stack);
    ticket->keys = choice->keys;
    ticket->lights = signature.lights;
    ticket->stack = signature.stack;
    if (signature.reads_stack && p->scope.stack)
        ticket->flags |= LFX_TICKET_READS_STACK;
    if (lfx_request_hash(choice->material) != choice->keys) /* changed since lfx_choose */
        ticket->flags |= LFX_TICKET_IS_FOR_ONCE;
}

lfx_result lfx_take_ticket_for(const lfx_device *device, const lfx_selection *selection,
                               const lfx_stack *stack, const lfx_effect *effect,
                               const lfx_request *material, lfx_ticket *ticket) {
    memset(ticket, 0, sizeof *ticket);
    ticket->effect = ticket->chosen = LFX_NONE;
    if (lfx_is_stale(&selection->choice.effect))
        return LFX_STALE;
    if (effect->index == LFX_NONE)
        return LFX_NO_SUCH_EFFECT;
    planning p;
    p.device = device;
    p.scope = scope_of(selection, stack);
    p.scope.effect = *effect;
    p.layer = lfx_layer_record(effect->bundle, selection->choice.layer);
    p.material = material;
    p.ticket = ticket;
    lfx_result result = plan_effect(&p), failure = result;
    for (uint32_t step = 0; result != LFX_OK; step++) {
        const lfx_effect failed = p.scope.effect;
        failure = failure == LFX_NO_TECHNIQUE ? result : failure;
        if (step == lfx_effect_count(effect->bundle) ||
            !lfx_effect_fallback(&failed, &p.scope.effect))
            return failure;
        result = plan_effect(&p);
    }
    seal(&p, selection);
    return LFX_OK;
}

lfx_result lfx_take_ticket(const lfx_device *device, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_ticket *ticket) {
    const lfx_choice *choice = &selection->choice;
    return lfx_take_ticket_for(device, selection, stack, &choice->effect, choice->material, ticket);
}

static bool matches(const lfx_ticket *ticket, const lfx_selection *selection,
                    const lfx_stack *stack, bool sees_stack) {
    const lfx_choice *choice = &selection->choice;
    if (ticket->chosen != choice->effect.index || ticket->chosen == LFX_NONE ||
        ticket->layer != choice->layer || ticket->selected != selection->light_count ||
        ticket->keys != choice->keys || lfx_is_stale(&choice->effect) ||
        ticket->checksum != checksum_of(choice->effect.bundle))
        return false;
    lfx_tie_signature signature = sign(ticket, selection, stack);
    return ticket->lights == signature.lights && (!sees_stack || ticket->stack == signature.stack);
}

bool lfx_ticket_holds(const lfx_ticket *ticket, const lfx_selection *selection,
                      const lfx_stack *stack) {
    return !(ticket->flags & LFX_TICKET_IS_FOR_ONCE) && matches(ticket, selection, stack, true);
}

bool lfx_ticket_fits(const lfx_ticket *ticket, const lfx_selection *selection) {
    return !(ticket->flags & LFX_TICKET_READS_STACK) && lfx_ticket_holds(ticket, selection, NULL);
}

bool lfx_ticket_is_drawable(const lfx_ticket *ticket, const lfx_selection *selection,
                            const lfx_stack *stack) {
    return matches(ticket, selection, stack, stack && (ticket->flags & LFX_TICKET_READS_STACK));
}

lfx_result lfx_ticket_draw(const lfx_ticket *ticket, uint32_t index, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_draw *draw) {
    if (!lfx_ticket_is_drawable(ticket, selection, stack))
        return LFX_STALE;
    if (index >= ticket->draw_count)
        return LFX_NO_SUCH_PASS;
    const lfx_run *run = ticket->runs;
    uint32_t first_light = 0;
    while (index >= run->repeats) {
        index -= run->repeats;
        first_light += (uint32_t)run->repeats * run->lights;
        run++;
        first_light = run->flags & RUN_STARTS_PASS ? 0 : first_light;
    }
    lfx_picks picks;
    picks.states = run->states;
    for (int stage = 0, count = 0; stage < LFX_STAGE_COUNT; stage++)
        picks.variants[stage] = run->stages >> stage & 1 ? run->variants[count++] : LFX_NONE;
    lfx_scope *scope = &draw->scope;
    lfx_effect_at(selection->choice.effect.bundle, ticket->effect, &scope->effect);
    scope->stack = stack;
    scope->lights = selection->lights + first_light + (size_t)index * run->lights;
    scope->light_count = run->lights;
    scope->additive = (run->flags & RUN_IS_ADDITIVE) != 0;
    scope->layer = ticket->layer;
    lfx_make_program(&scope->effect, ticket->technique, run->pass, &picks, &draw->program);
    lfx_replace_states(scope->effect.bundle, ticket->layer, &draw->program.states);
    if (scope->additive)
        lfx_make_additive(&draw->program.states);
    return LFX_OK;
}

/* tickets.c: picks a technique, and shares the selected lights among its passes.
 *
 * The build stored, for each pass, a diagram of how many lights its variants hold. A pass becomes
 * at most three runs of draws: the one as written, the added ones that are full, and the rest. */
#include <string.h>

#include "engine_format.h"

enum { RUN_IS_ADDITIVE = 1, RUN_IS_COMPUTE = 2, RUN_STARTS_PASS = 4, MOST_DRAWS = 0xFFFF };

typedef struct planning {
    const lfx_device *device;
    lfx_scope scope; /* with all the selected lights */
    lfx_record layer, about;
    lfx_request request;
    uint32_t light_key; /* the one that is tied to the light count, or LFX_NONE */
    bool is_quiet;      /* the misses have been reported */
    lfx_ticket *ticket;
    uint32_t run_count, draw_count;
} planning;

/* A pass's variants for one value of the light key. */
typedef struct fitting {
    lfx_picks picks;
    uint32_t holds;
} fitting;

static void take_key(lfx_request *request, uint32_t key, const lfx_request *from, uint32_t theirs) {
    const char *text = lfx_key_value(&from->effect, theirs, from->values[theirs]);
    if (text && from->effect.index == request->effect.index)
        lfx_set_value_at(request, key, from->values[theirs]);
    else if (text || from->unlisted[theirs].text)
        lfx_set_text_at(request, key, text ? text : from->unlisted[theirs].text);
    else
        lfx_set_number_at(request, key, from->unlisted[theirs].number);
}

static void start_request(lfx_request *request, const lfx_effect *effect, const lfx_request *from) {
    lfx_request_init(request, effect);
    bool is_same = from->effect.index == effect->index;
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

static lfx_result set_keys_for(planning *p, uint32_t lights, bool additive) {
    const lfx_effect *effect = &p->request.effect;
    p->scope.additive = additive;
    p->light_key = key_tied_to_light_count(effect);
    lfx_result result = lfx_apply_ties(&p->scope, &p->request);
    if (result == LFX_OK && p->light_key != LFX_NONE)
        result = lfx_set_light_count(&p->request, p->light_key, lights);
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
    lfx_record lights = lfx_item(request->effect.bundle, p->about, LFX_ABOUT_PASS_LIGHTS,
                                 LFX_DIAGRAM_LISTS, request->pass);
    fit->holds = lights ? lfx_leaf_of(request, lfx_word(lights, 0)) : 0;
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

static lfx_result fit_lights(planning *p, uint32_t lights, bool additive, fitting *fit) {
    lfx_result result = set_keys_for(p, lights, additive);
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

static lfx_result add_run(planning *p, const fitting *fit, uint32_t lights, uint32_t repeats,
                          unsigned flags) {
    if (p->run_count == LFX_MAX_RUNS)
        return LFX_MALFORMED;
    bool is_compute = fit->picks.variants[LFX_COMPUTE] != LFX_NONE;
    lfx_run *run = &p->ticket->runs[p->run_count++];
    run->variants[0] = fit->picks.variants[is_compute ? LFX_COMPUTE : LFX_VERTEX];
    run->variants[1] = fit->picks.variants[LFX_FRAGMENT];
    run->states = fit->picks.states;
    run->repeats = (uint16_t)repeats;
    run->lights = (uint16_t)lights;
    run->pass = (uint8_t)p->request.pass;
    run->flags = (uint8_t)(flags | (is_compute ? RUN_IS_COMPUTE : 0));
    p->draw_count += repeats;
    return LFX_OK;
}

static bool can_repeat(const planning *p, const fitting *fit) {
    const lfx_bundle *bundle = p->request.effect.bundle;
    lfx_states states;
    lfx_read_states(lfx_record_at(bundle, LFX_STATES, fit->picks.states), &states);
    lfx_replace_states(bundle, p->scope.layer, &states);
    return fit->picks.variants[LFX_COMPUTE] == LFX_NONE && lfx_can_add_to(&states);
}

/* `*drawn` is how many lights the pass draws, or LFX_NONE if it takes none. */
static lfx_result plan_pass(planning *p, uint32_t lights, uint32_t *drawn) {
    bool additive = lfx_word_or(p->layer, LFX_LAYER_ADDITIVE, 0) != 0;
    fitting fit;
    lfx_result result = fit_lights(p, lights, additive, &fit);
    if (result != LFX_OK)
        return result;
    uint32_t done = fit.holds < lights ? fit.holds : lights;
    *drawn = fit.holds ? done : LFX_NONE;
    /* An earlier layer drew all of a mesh's own effect that does not come from a light. */
    if (additive && done == 0 && lfx_word(p->layer, LFX_LAYER_EFFECT) == LFX_NONE)
        return LFX_OK;
    result = add_run(p, &fit, done, 1, RUN_STARTS_PASS | (additive ? RUN_IS_ADDITIVE : 0));
    while (result == LFX_OK && fit.holds > 0 && done < lights && can_repeat(p, &fit)) {
        result = fit_lights(p, lights - done, true, &fit);
        if (result != LFX_OK || fit.holds == 0)
            break;
        uint32_t each = fit.holds < lights - done ? fit.holds : lights - done;
        uint32_t repeats = (lights - done) / each;
        result = add_run(p, &fit, each, repeats, RUN_IS_ADDITIVE);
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
    p->is_quiet = false;
    lfx_result result = plan_passes(p, p->scope.light_count);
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

static lfx_result plan_effect(planning *p, const lfx_request *material) {
    const lfx_effect *effect = &p->scope.effect;
    lfx_result failure = LFX_NO_TECHNIQUE;
    for (uint32_t technique = 0; technique < effect->technique_count; technique++) {
        if (!lfx_has_capabilities(p->device, effect, technique))
            continue;
        start_request(&p->request, effect, material);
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

lfx_result lfx_take_ticket(const lfx_device *device, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_ticket *ticket) {
    const lfx_choice *choice = &selection->choice;
    const lfx_bundle *bundle = choice->effect.bundle;
    memset(ticket, 0, sizeof *ticket);
    ticket->effect = ticket->chosen = LFX_NONE;
    if (choice->effect.index == LFX_NONE)
        return LFX_NO_SUCH_EFFECT;
    lfx_scope scope = {choice->effect,         stack, selection->lights,
                       selection->light_count, false, choice->layer};
    planning p;
    p.device = device;
    p.scope = scope;
    p.layer = lfx_layer_record(bundle, choice->layer);
    p.ticket = ticket;
    lfx_result result = plan_effect(&p, choice->material), failure = result;
    for (uint32_t step = 0; result != LFX_OK; step++) {
        failure = failure == LFX_NO_TECHNIQUE ? result : failure;
        scope.effect = p.scope.effect;
        if (step == lfx_effect_count(bundle) ||
            !lfx_effect_fallback(&scope.effect, &p.scope.effect))
            return failure;
        result = plan_effect(&p, choice->material);
    }
    memset(ticket->runs + p.run_count, 0, (LFX_MAX_RUNS - p.run_count) * sizeof *ticket->runs);
    ticket->effect = p.scope.effect.index;
    ticket->technique = (uint16_t)p.request.technique;
    ticket->draw_count = (uint16_t)p.draw_count;
    ticket->selected = (uint16_t)selection->light_count;
    ticket->chosen = choice->effect.index;
    ticket->layer = choice->layer;
    ticket->checksum = checksum_of(bundle);
    return LFX_OK;
}

bool lfx_ticket_fits(const lfx_ticket *ticket, const lfx_selection *selection) {
    const lfx_choice *choice = &selection->choice;
    return ticket->chosen == choice->effect.index && ticket->chosen != LFX_NONE &&
           ticket->layer == choice->layer && ticket->selected == selection->light_count &&
           ticket->checksum == checksum_of(choice->effect.bundle);
}

lfx_result lfx_ticket_draw(const lfx_ticket *ticket, uint32_t index, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_draw *draw) {
    if (!lfx_ticket_fits(ticket, selection))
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
    lfx_picks picks = {{LFX_NONE, run->variants[1], LFX_NONE}, run->states};
    picks.variants[run->flags & RUN_IS_COMPUTE ? LFX_COMPUTE : LFX_VERTEX] = run->variants[0];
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

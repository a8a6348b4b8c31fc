/* programs.c: all the stages of a pass, looked up together. */
#include <string.h>

#include "engine_format.h"

lfx_result lfx_pick(const lfx_request *request, lfx_picks *picks) {
    const lfx_bundle *bundle = request->effect.bundle;
    lfx_record pass = lfx_pass_record(&request->effect, request->technique, request->pass);
    memset(picks->variants, 0xFF, sizeof picks->variants);
    for (unsigned stage = 0; pass && stage < lfx_stages_in(bundle, LFX_PASSES); stage++) {
        if (lfx_word(pass, LFX_PASS_STAGES + stage) == LFX_NONE)
            continue;
        lfx_variant variant;
        lfx_result result = lfx_lookup(request, (lfx_stage)stage, &variant);
        if (result != LFX_OK)
            return result;
        picks->variants[stage] = variant.index;
    }
    return lfx_find_states(request, &picks->states);
}

void lfx_make_program(const lfx_effect *effect, uint32_t technique, uint32_t pass,
                      const lfx_picks *picks, lfx_program *program) {
    program->effect = *effect;
    program->technique = technique;
    program->pass = pass;
    program->hash = 0;
    const lfx_variant none = {effect->bundle, LFX_NONE, effect->bundle->stamp, 0, 0};
    for (unsigned stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        program->stages[stage] = none;
        if (picks->variants[stage] == LFX_NONE)
            continue;
        lfx_variant_at(effect->bundle, picks->variants[stage], &program->stages[stage]);
        program->hash = lfx_mix(program->hash + stage, lfx_stage_hash(&program->stages[stage]));
    }
    lfx_read_states(lfx_record_at(effect->bundle, LFX_STATES, picks->states), &program->states);
}

lfx_result lfx_program_find(const lfx_request *request, lfx_program *program) {
    lfx_picks picks;
    lfx_result result = lfx_pick(request, &picks);
    if (result == LFX_OK)
        lfx_make_program(&request->effect, request->technique, request->pass, &picks, program);
    return result;
}

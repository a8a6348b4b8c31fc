/* programs.c: all the stages of a pass, looked up together. */
#include "engine_format.h"

lfx_result lfx_pick(const lfx_request *request, lfx_picks *picks) {
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        lfx_variant variant;
        lfx_result result = lfx_lookup(request, (lfx_stage)stage, &variant);
        if (result != LFX_OK && result != LFX_NO_SUCH_STAGE)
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
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        lfx_variant_at(effect->bundle, picks->variants[stage], &program->stages[stage]);
        program->hash = lfx_mix(program->hash, lfx_stage_hash(&program->stages[stage]));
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

#include "link/greedy.h"

lfx_words lfx_greedy_cover(lfx_arena *arena, const lfx_words *sets, uint32_t set_count,
                           uint32_t item_count) {
    uint32_t *gains = LFX_NEW(arena, uint32_t, set_count);
    lfx_words *holders = LFX_NEW(arena, lfx_words, item_count), picked = {0};
    for (uint32_t set = 0; set < set_count; set++) {
        gains[set] = sets[set].count;
        LFX_EACH (const uint32_t, item, sets[set])
            holders[*item].capacity++;
    }
    for (uint32_t item = 0; item < item_count; item++)
        holders[item].items = LFX_NEW(arena, uint32_t, holders[item].capacity);
    for (uint32_t set = 0; set < set_count; set++) {
        LFX_EACH (const uint32_t, item, sets[set])
            holders[*item].items[holders[*item].count++] = set;
    }
    while (set_count) {
        uint32_t best = 0;
        for (uint32_t set = 1; set < set_count; set++)
            best = gains[set] > gains[best] ? set : best;
        if (!gains[best])
            break;
        LFX_PUSH(arena, picked, best);
        LFX_EACH (const uint32_t, item, sets[best]) {
            LFX_EACH (const uint32_t, holder, holders[*item])
                gains[*holder]--;
            holders[*item].count = 0;
        }
    }
    return picked;
}

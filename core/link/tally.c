#include "link/tally.h"

#include "base/hash.h"
#include "base/workers.h"

typedef struct counting {
    lfx_tally *whole;
    lfx_arena *arena;
    lfx_words *ranked_by; /* by task */
} counting;

typedef struct part {
    counting *all;
    uint32_t task;
    lfx_node_use *uses;
    lfx_words ranked;
} part;

static void add_part(void *context) {
    const part *p = context;
    lfx_words_append(p->all->arena, &p->all->ranked_by[p->task], p->ranked.items, p->ranked.count);
    LFX_EACH (const uint32_t, node, p->ranked) {
        p->all->whole->uses[*node].count += p->uses[*node].count;
        p->all->whole->uses[*node].which += p->uses[*node].which;
    }
}

static void count_part(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    counting *all = context;
    const lfx_tally *tally = all->whole;
    part p = {all, first / LFX_ITEMS_A_RANGE,
              .uses = LFX_NEW(scratch, lfx_node_use, tally->node_count)};
    uint32_t *last_module = LFX_NEW(scratch, uint32_t, tally->node_count);
    for (uint32_t module = first; module < end; module++) {
        const uint64_t mark = lfx_hash_add((lfx_hash){0}, module).low;
        for (uint32_t list = 0; list < tally->lists_each; list++) {
            const lfx_words nodes = tally->lists[module * tally->lists_each + list];
            LFX_EACH (const uint32_t, node, nodes) {
                if (last_module[*node] == module + 1)
                    continue;
                last_module[*node] = module + 1;
                if (!p.uses[*node].count++)
                    LFX_PUSH(scratch, p.ranked, *node);
                p.uses[*node].which += mark;
            }
        }
    }
    lfx_locked(add_part, &p);
}

void lfx_tally_nodes(lfx_tally *tally, uint32_t threads, lfx_arena *arena) {
    const uint32_t tasks = tally->module_count / LFX_ITEMS_A_RANGE + 1;
    counting all = {tally, arena, LFX_NEW(arena, lfx_words, tasks)};
    bool *is_ranked = LFX_NEW(arena, bool, tally->node_count);
    tally->uses = LFX_NEW(arena, lfx_node_use, tally->node_count);
    lfx_run_ranges(tally->module_count, threads, &all, count_part, arena);
    for (uint32_t task = 0; task < tasks; task++) {
        LFX_EACH (const uint32_t, node, all.ranked_by[task]) {
            if (!is_ranked[*node])
                LFX_PUSH(arena, tally->ranked, *node);
            is_ranked[*node] = true;
        }
    }
}

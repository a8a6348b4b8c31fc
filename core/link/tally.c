#include "link/tally.h"

#include "base/hash.h"

void lfx_run_on_variants(lfx_batch batch, lfx_arena *scratch) {
    batch.count = (batch.count + LFX_VARIANTS_A_TASK - 1) / LFX_VARIANTS_A_TASK;
    if (batch.count == 1)
        batch.task(batch.context, 0, 0, scratch);
    else
        lfx_run_batch(&batch);
}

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

static void count_part(void *context, uint32_t task, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    counting *all = context;
    const lfx_tally *tally = all->whole;
    part p = {all, task, .uses = LFX_NEW(scratch, lfx_node_use, tally->node_count)};
    uint32_t *last_module = LFX_NEW(scratch, uint32_t, tally->node_count);
    for (uint32_t module = task * LFX_VARIANTS_A_TASK;
         module < (task + 1) * LFX_VARIANTS_A_TASK && module < tally->module_count; module++) {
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
    const uint32_t tasks = tally->module_count / LFX_VARIANTS_A_TASK + 1;
    counting all = {tally, arena, LFX_NEW(arena, lfx_words, tasks)};
    bool *is_ranked = LFX_NEW(arena, bool, tally->node_count);
    tally->uses = LFX_NEW(arena, lfx_node_use, tally->node_count);
    lfx_run_on_variants((lfx_batch){tally->module_count, threads, &all, .task = count_part}, arena);
    for (uint32_t task = 0; task < tasks; task++) {
        LFX_EACH (const uint32_t, node, all.ranked_by[task]) {
            if (!is_ranked[*node])
                LFX_PUSH(arena, tally->ranked, *node);
            is_ranked[*node] = true;
        }
    }
}

/* workers.h: runs a batch of independent tasks on several threads. */
#pragma once
#include <stdint.h>

#include "base/arena.h"

enum { LFX_MAX_THREADS = 256 };

typedef struct lfx_batch {
    uint32_t count;
    uint32_t threads; /* 0 means one for each core */
    void *context;
    /* `scratch` is released after each task. `thread` is below LFX_MAX_THREADS. */
    void (*task)(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch);
    /* Optional. The calling thread calls it about ten times a second; it must return. */
    void (*progress)(void *listener, uint32_t done, uint32_t count);
    void *listener;
} lfx_batch;

/* Tasks start in order, each under a guard, on stacks deep enough for glslang. If one gives up,
 * no more are started and, once those begun have ended, this call gives up in turn. */
void lfx_run_batch(const lfx_batch *batch);

/* Items too light to be a task each go this many at a time, so that a task's tables are worth
 * making. */
enum { LFX_ITEMS_A_RANGE = 128 };

typedef void lfx_range_task(void *context, uint32_t first, uint32_t end, lfx_arena *scratch);

/* Runs `task` on each range of `count` items. A single range is not worth a thread, and uses
 * `scratch`. */
void lfx_run_ranges(uint32_t count, uint32_t threads, void *context, lfx_range_task *task,
                    lfx_arena *scratch);

/* Starts `work` on a thread of its own, outside any guard. Returns NULL if it cannot. */
typedef struct lfx_errand lfx_errand;
lfx_errand *lfx_errand_start(void (*work)(void *context), void *context);
void lfx_errand_join(lfx_errand *errand);

uint32_t lfx_core_count(void);

/* Runs `work` while no other thread is inside this call, for tasks that share a result. */
void lfx_locked(void (*work)(void *context), void *context);

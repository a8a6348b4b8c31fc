/* program.c: runs the rounds of outlining, compiling and gathering, on all cores. */
#include "link/steps.h"

#include "draft/words.h"

/* A typo should not cost the compilation of every variant. */
enum { MOST_COMPILED_FOR_FAULTS = 256 };

const lfx_value_index *lfx_program_example(const lfx_shader_program *program, uint32_t variant) {
    return program->examples + (size_t)variant * program->shader->space->key_count;
}

lfx_draft lfx_program_draft(const lfx_shader_program *program, uint32_t variant, lfx_arena *arena) {
    lfx_draft draft =
        lfx_draft_start(arena, program->shader, lfx_program_example(program, variant));
    draft.supplied = program->supplied ? &program->supplied[variant] : NULL;
    return draft;
}

void lfx_program_start(lfx_shader_program *program) {
    const lfx_shader *shader = program->shader;
    const uint32_t count = program->count = shader->classes.count, keys = shader->space->key_count;
    program->store.arena = &program->arena;
    program->options.keep_defaults = true;
    program->grain = (lfx_grain){LFX_BY_BLOCK, true};
    program->examples = LFX_NEW(&program->arena, lfx_value_index, (size_t)count * keys);
    program->variants = LFX_NEW(&program->arena, lfx_program_variant, count);
    if (count == 1 && !program->direct_reason)
        program->direct_reason = "it is the only variant of its stage";
    for (uint32_t v = 0; v < count; v++) {
        lfx_variant_example(shader, v, program->examples + (size_t)v * keys);
        if (program->direct_reason)
            lfx_go_direct(&program->variants[v], program->direct_reason);
    }
    if (program->direct_reason)
        return;
    const lfx_symbols *symbols = &shader->sources->symbols;
    uint8_t *classes = lfx_classify_words(&program->arena, shader);
    /* Which rows a rewrite may use depends on the whole variant. */
    LFX_EACH (const lfx_rewrite, rewrite, program->options.rewrites)
        if (!rewrite->is_local)
            classes[lfx_symbol_find(symbols, lfx_span_of(rewrite->word))] = LFX_SWEEPING_WORD;
    program->word_classes = classes;
}

/* One variant's turn on a thread. */
typedef struct task {
    lfx_shader_program *program;
    uint32_t variant;
} task;

typedef LFX_VEC(task) tasks;

typedef struct attempt {
    task task;
    lfx_program_variant *variant;
    lfx_draft draft;
    const lfx_outline *outline;
    lfx_module module;
    bool has_markers, has_compiled;
} attempt;

static attempt start_attempt(task t, lfx_arena *scratch) {
    return (attempt){.task = t,
                     .variant = &t.program->variants[t.variant],
                     .draft = lfx_program_draft(t.program, t.variant, scratch)};
}

static void add_outline(attempt *a) {
    const lfx_shader_program *program = a->task.program;
    lfx_outline outline = lfx_make_outline(&a->draft, program->word_classes, program->grain);
    a->outline = lfx_copy(a->draft.arena, &outline, sizeof outline);
}

static void adopt_outline(void *context) {
    const attempt *a = context;
    lfx_adopt_outline(a->task.program, a->variant, a->outline);
}

static void outline_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    attempt a = start_attempt(((const tasks *)context)->items[index], scratch);
    add_outline(&a);
    lfx_locked(adopt_outline, &a);
}

static void adopt_module(void *context) {
    attempt *a = context;
    lfx_shader_program *program = a->task.program;
    lfx_cut cut = {0};
    program->compilations++;
    const bool is_cut =
        a->has_compiled && lfx_cut_module(&program->store, &a->draft, &a->module, a->outline, &cut);
    program->blames_globals |= cut.blames_globals;
    if (is_cut)
        lfx_adopt_cut(program, a->variant, a->outline, &cut);
    else if (a->has_markers)
        return;
    else
        a->variant->progress = LFX_FAULTY;
    program->has_errors |= !a->has_compiled;
    lfx_record_faults(program, a->task.variant, &a->draft, a->outline);
}

static void compile_variant(task t, bool with_markers, lfx_arena *scratch) {
    attempt a = start_attempt(t, scratch);
    lfx_prepare(&a.draft, &t.program->options);
    if (with_markers) {
        add_outline(&a);
        lfx_add_markers(&a.draft, a.outline);
    }
    a.has_markers = with_markers;
    a.has_compiled = lfx_compile(&a.draft, &t.program->options, &a.module);
    if (!a.has_compiled && !with_markers && a.variant->steps.count)
        add_outline(&a);
    lfx_locked(adopt_module, &a);
}

static const char uncuttable[] = "its code does not divide where its source does";

static void compile_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    const task t = ((const tasks *)context)->items[index];
    lfx_program_variant *variant = &t.program->variants[t.variant];
    if (variant->progress == LFX_NEEDS_COMPILING)
        compile_variant(t, true, scratch);
    /* Only a compilation without markers may speak to the artist. */
    if (variant->progress == LFX_NEEDS_COMPILING)
        lfx_go_direct(variant, uncuttable);
    if (variant->progress == LFX_NEEDS_DIRECT_COMPILING)
        compile_variant(t, false, scratch);
}

static void restart_gathered(lfx_shader_program *program, lfx_progress progress) {
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        bool shares = !variant->direct_reason ||
                      (progress == LFX_NEEDS_OUTLINE && variant->direct_reason == uncuttable);
        if (!shares || variant->progress == LFX_FAULTY)
            continue;
        variant->progress = progress;
        variant->direct_reason = NULL;
        variant->nodes.count = variant->landmarks.count = 0;
        variant->is_compiled &= progress != LFX_NEEDS_OUTLINE;
    }
}

/* Gathers what it can, and decides what the next round does with the rest. */
static void settle(lfx_shader_program *program, lfx_arena *scratch) {
    bool cut_failed = false, is_done = true;
    for (uint32_t v = 0; v < program->count; v++)
        cut_failed |= program->variants[v].direct_reason == uncuttable &&
                      program->variants[v].progress != LFX_FAULTY;
    if (cut_failed && (program->blames_globals || program->grain.depth > LFX_BY_FUNCTION)) {
        program->grain.divides_globals &= !program->blames_globals;
        program->grain.depth -= !program->blames_globals;
        program->blames_globals = false;
        restart_gathered(program, LFX_NEEDS_OUTLINE);
        return;
    }
    for (uint32_t v = 0; program->has_new_strict && v < program->count; v++)
        if (program->variants[v].progress <= LFX_GATHERED)
            lfx_use_strict_units(program, &program->variants[v]);
    program->lost_trust |= program->has_new_strict;
    program->has_new_strict = false;
    do {
        if (program->lost_trust)
            restart_gathered(program, LFX_NEEDS_UNITS);
        program->lost_trust = false;
        lfx_gather_variants(program, scratch);
    } while (program->lost_trust);

    uint32_t waiting = 0;
    for (uint32_t v = 0; v < program->count; v++)
        waiting += program->variants[v].progress == LFX_NEEDS_UNITS;
    if (program->has_errors && waiting > MOST_COMPILED_FOR_FAULTS)
        lfx_infer_faults(program, scratch);
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        /* What a faulty cover lacks, its other holders are likely to lack too. */
        if (variant->progress == LFX_NEEDS_UNITS && (program->has_errors || cut_failed))
            lfx_go_direct(variant,
                          program->has_errors ? "a variant like it has errors" : uncuttable);
        is_done &= variant->progress >= LFX_GATHERED;
    }
    if (!is_done)
        return;
    lfx_finish_variants(program, scratch);
    lfx_sort_faults(program);
    program->is_finished = true;
}

static void cover_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    lfx_choose_cover(((lfx_shader_program **)context)[index], scratch);
}

static void settle_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    settle(((lfx_shader_program **)context)[index], scratch);
}

static tasks tasks_between(lfx_shader_program **programs, uint32_t count, lfx_progress first,
                           lfx_progress last, lfx_arena *scratch) {
    tasks found = {0};
    /* Fragment shaders come last and take longest, so starting there ends the batch more evenly. */
    for (uint32_t p = count; p-- > 0;)
        for (uint32_t v = 0; v < programs[p]->count; v++)
            if (programs[p]->variants[v].progress >= first &&
                programs[p]->variants[v].progress <= last)
                LFX_PUSH(scratch, found, (task){programs[p], v});
    return found;
}

void lfx_compile_programs(lfx_shader_program **programs, uint32_t count, const lfx_batch *threads,
                          lfx_arena *scratch) {
    programs = lfx_copy(scratch, programs, count * sizeof *programs);
    const uint32_t jobs = threads->threads;
    for (uint32_t p = 0; p < count; p++)
        programs[p]->threads = jobs;
    while (count) {
        tasks work = tasks_between(programs, count, LFX_NEEDS_OUTLINE, LFX_NEEDS_OUTLINE, scratch);
        lfx_run_batch(&(lfx_batch){work.count, jobs, &work, .task = outline_task});
        lfx_run_batch(&(lfx_batch){count, jobs, programs, .task = cover_task});
        work = tasks_between(programs, count, LFX_NEEDS_COMPILING, LFX_NEEDS_DIRECT_COMPILING,
                             scratch);
        lfx_run_batch(&(lfx_batch){work.count, jobs, &work, compile_task, threads->progress,
                                   threads->listener});
        lfx_run_batch(&(lfx_batch){count, jobs, programs, .task = settle_task});

        uint32_t unfinished = 0;
        for (uint32_t p = 0; p < count; p++)
            if (!programs[p]->is_finished)
                programs[unfinished++] = programs[p];
        count = unfinished;
    }
}

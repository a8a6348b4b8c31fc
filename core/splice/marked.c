/* marked.c: writes the module that teaches some units their text.
 *
 * It has those units, and of the rest only what their text depends on. A divided function opens
 * with a stub, whose text is thrown away. The stub makes SPIRV-Cross treat the function alike
 * whichever statements follow: it reads each shared local, so that no statement declares one; it
 * writes each parameter that any statement does; and a block that is never reached discards, so
 * that no call is moved, and names the globals that the missing statements would have. */
#include <string.h>

#include "base/sort.h"
#include "link/ids.h"
#include "splice/stock.h"

typedef struct writer {
    const lfx_splicer *splicer;
    const lfx_shader_program *program;
    const lfx_node_facts *facts;
    lfx_arena *arena;
    lfx_text_plan plan;
    bool *is_wanted; /* by group */
    lfx_words sections[LFX_SECTION_COUNT];
    lfx_words own_names, own_globals;
    uint8_t *progress; /* by node */
    lfx_words present;
    lfx_table definitions; /* from the range of an id to the variant's definition of it */
    uint32_t bound, int_type, int_pointer, truth, filler;
    uint32_t marker, label; /* of the function at hand */
} writer;

enum { ABSENT, PRESENT, WRITTEN };

#define EMIT(w, words, opcode, ...)                                                                \
    emit((w)->arena, (words), (opcode), LFX_COUNT(((uint32_t[]){__VA_ARGS__})),                    \
         (uint32_t[]){__VA_ARGS__})

static void emit(lfx_arena *arena, lfx_words *words, SpvOp opcode, uint32_t count,
                 const uint32_t *operands) {
    LFX_PUSH(arena, *words, lfx_first_word(opcode, count + 1));
    lfx_words_append(arena, words, operands, count);
}

static void want(writer *w, uint32_t step) {
    const lfx_text_step *steps = w->plan.steps.items;
    const uint32_t group = steps[step].group;
    if (w->is_wanted[group])
        return;
    w->is_wanted[group] = true;
    want(w, steps[group].parent);
    for (uint32_t i = group; i <= steps[group].last; i++) {
        const lfx_words callees = w->facts[steps[i].node].callees;
        for (uint32_t c = 0; steps[i].group == group && c < callees.count; c++)
            want(w, lfx_planned_function(&w->plan, callees.items[c])->head);
    }
}

/* The units that the order teaches, and a witness of each trait that their text depends on. */
static void choose_steps(writer *w, uint32_t order, bool is_whole) {
    const lfx_splicer *s = w->splicer;
    bool *lacks_witness = LFX_NEW(w->arena, bool, s->facts->traits.count);
    uint32_t roles = LFX_IS_SWEEPING;
    w->is_wanted = LFX_NEW(w->arena, bool, w->plan.steps.count);
    want(w, w->plan.entry->head);
    for (uint32_t i = 0; i < w->plan.steps.count; i++) {
        const lfx_text_step *step = &w->plan.steps.items[i];
        if (!is_whole && s->teacher_of[s->units_of[order].items[i]] != order)
            continue;
        if (step->kind == LFX_VERSION_STEP)
            roles |= LFX_IS_VERSIONED;
        else
            want(w, i);
        roles |= step->kind == LFX_FRAME_STEP ? LFX_IS_FEATURE : 0;
    }
    for (uint32_t trait = 0; trait < s->facts->traits.count; trait++)
        lacks_witness[trait] |= (s->facts->traits.items[trait].roles & roles) != 0;
    for (uint32_t i = 0; i < w->plan.entry->end; i++) {
        LFX_EACH (const uint32_t, trait, w->facts[w->plan.steps.items[i].node].traits) {
            if (lacks_witness[*trait])
                want(w, i);
            lacks_witness[*trait] = false;
        }
    }
}

static uint32_t definition_of(const writer *w, uint32_t node) {
    const lfx_node *it = &w->program->store.nodes.items[node];
    return it->kind ? lfx_table_get(&w->definitions, (lfx_hash){it->range, 0}) : 0;
}

/* Brings a node into the module, and returns its id. */
static uint32_t include(writer *w, uint32_t index) {
    if (w->progress[index] == ABSENT) {
        w->progress[index] = PRESENT;
        LFX_PUSH(w->arena, w->present, index);
        LFX_EACH (const uint32_t, need, w->program->store.nodes.items[index].needs)
            include(w, *need);
        if (definition_of(w, index))
            include(w, definition_of(w, index));
    }
    return lfx_id_of(w->program, index);
}

static void write_part(writer *w, uint32_t node, lfx_section section) {
    const lfx_fragment *fragment = lfx_fragment_of(&w->program->store, node, section);
    lfx_words *code = &w->sections[LFX_CODE];
    const uint32_t first = code->count;
    include(w, node);
    if (fragment)
        lfx_write_fragment(w->program, fragment, w->label, w->arena, code);
    for (uint32_t i = 0; fragment && i < fragment->words.count; i++)
        if (fragment->tags.items[i] == LFX_FIELD_INDEX) {
            const uint32_t constant = definition_of(w, fragment->words.items[i]);
            code->items[first + i] =
                LFX_LAST(lfx_fragment_of(&w->program->store, constant, LFX_GLOBALS)->words);
        }
    LFX_EACH_INSTRUCTION (it, &(lfx_module){.words = code->items}, first, code->count)
        w->label = lfx_opcode(it) == SpvOpLabel ? it[1] : w->label;
}

/* Of two names for an id, the later holds. */
static void write_name(writer *w, uint32_t id, const char *name) {
    const uint32_t count = 1 + lfx_string_words(name);
    uint32_t *operands = LFX_NEW(w->arena, uint32_t, count);
    operands[0] = id;
    memcpy(operands + 1, name, strlen(name) + 1);
    emit(w->arena, &w->own_names, SpvOpName, count, operands);
}

static void write_marker(writer *w, uint32_t step) {
    const uint32_t constant = w->bound++;
    EMIT(w, &w->own_globals, SpvOpConstant, w->int_type, constant, step);
    EMIT(w, &w->sections[LFX_CODE], SpvOpStore, w->marker, constant);
}

static void write_label(writer *w, uint32_t label) {
    EMIT(w, &w->sections[LFX_CODE], SpvOpLabel, w->label = label);
}

static uint32_t write_load(writer *w, uint32_t variable) {
    const uint32_t id = include(w, variable), pointer = w->facts[variable].inner;
    const uint32_t type = pointer ? w->facts[pointer].inner : definition_of(w, variable);
    EMIT(w, &w->sections[LFX_CODE], SpvOpLoad, lfx_id_of(w->program, type), w->bound, id);
    return w->bound++;
}

static const uint32_t *head_words(const writer *w, const lfx_text_function *f) {
    return lfx_fragment_of(&w->program->store, w->plan.steps.items[f->head].node, LFX_CODE)
        ->words.items;
}

static uint32_t void_type(writer *w) {
    return include(w, head_words(w, w->plan.entry)[1]);
}

/* In a module of one function, SPIRV-Cross takes a global array that is written once for a
 * constant. In GLSL it names a constant array only if some variable starts as it. So there is
 * always another function, which has such a variable for each. */
static void write_filler(writer *w) {
    lfx_words *code = &w->sections[LFX_CODE], stores = {0};
    const uint32_t signature = include(w, head_words(w, w->plan.entry)[4]);
    const lfx_dialect *dialect = w->splicer->dialect;
    const bool names_arrays = dialect->language <= LFX_ESSL && !dialect->no_array_values;
    EMIT(w, code, SpvOpFunction, void_type(w), w->filler, 0, signature);
    write_name(w, w->filler, "lfx_filler");
    write_label(w, w->bound++);
    for (uint32_t i = 0; names_arrays && i < w->present.count; i++) {
        const lfx_node_facts *constant = &w->facts[w->present.items[i]];
        if (constant->opcode != SpvOpConstantComposite ||
            w->facts[constant->inner].opcode != SpvOpTypeArray)
            continue;
        const uint32_t pointer = w->bound++, variable = w->bound++;
        EMIT(w, &w->own_globals, SpvOpTypePointer, pointer, SpvStorageClassFunction,
             lfx_id_of(w->program, constant->inner));
        EMIT(w, code, SpvOpVariable, pointer, variable, SpvStorageClassFunction);
        EMIT(w, &stores, SpvOpStore, variable, lfx_id_of(w->program, w->present.items[i]));
    }
    lfx_words_append(w->arena, code, stores.items, stores.count);
    emit(w->arena, code, SpvOpReturn, 0, NULL);
    emit(w->arena, code, SpvOpFunctionEnd, 0, NULL);
}

static void write_unreached(writer *w, const lfx_text_function *f) {
    lfx_words *code = &w->sections[LFX_CODE];
    const bool is_entry = f == w->plan.entry;
    write_label(w, w->bound++);
    for (uint32_t i = 0; i < w->splicer->facts->traits.count; i++) {
        const lfx_trait *trait = &w->splicer->facts->traits.items[i];
        if (!lfx_has_trait(f->traits, i) ||
            !(trait->roles & (is_entry ? LFX_IN_FRAME : LFX_IS_PASSED)))
            continue;
        if (!trait->member) {
            write_load(w, trait->variable);
            continue;
        }
        const uint32_t pointer = include(w, trait->pointer), block = include(w, trait->variable);
        const uint32_t member = include(w, trait->member), chain = w->bound++;
        EMIT(w, code, SpvOpAccessChain, pointer, chain, block, member);
    }
    if (is_entry) {
        EMIT(w, code, SpvOpFunctionCall, void_type(w), w->bound, w->filler);
        w->bound++;
    }
    /* SPIRV-Cross writes only the functions that are called. */
    LFX_EACH (const lfx_text_function, callee, w->plan.functions) {
        if (!is_entry || callee == f || !callee->is_planned || !w->is_wanted[callee->head])
            continue;
        const uint32_t type = include(w, head_words(w, callee)[1]), id = include(w, callee->node);
        EMIT(w, code, SpvOpFunctionCall, type, w->bound, id);
        w->bound++;
    }
    emit(w->arena, code, SpvOpKill, 0, NULL);
}

static void write_stub(writer *w, const lfx_text_function *f, lfx_words locals) {
    lfx_words *code = &w->sections[LFX_CODE];
    const uint32_t start = w->bound++, branch = w->bound++, merge = w->bound++;
    /* MSL declares the entry point's globals at the end of its first block. */
    EMIT(w, code, SpvOpBranch, start);
    write_label(w, start);
    write_marker(w, f->head);
    LFX_EACH (const uint32_t, local, locals)
        write_load(w, *local);
    LFX_EACH (const uint32_t, parameter, f->written) {
        const uint32_t value = write_load(w, *parameter);
        EMIT(w, code, SpvOpStore, lfx_id_of(w->program, *parameter), value);
    }
    /* With no branch before it, a loop would take a shared local for its own. */
    EMIT(w, code, SpvOpSelectionMerge, merge, 0);
    EMIT(w, code, SpvOpBranchConditional, w->truth, branch, merge);
    write_label(w, branch);
    EMIT(w, code, SpvOpBranch, merge);
    write_unreached(w, f);
    write_label(w, merge);
}

static bool is_written(const writer *w, uint32_t step) {
    return w->is_wanted[w->plan.steps.items[step].group];
}

/* Returns the shared locals, except for the counters of loops. */
static lfx_words write_variables(writer *w, const lfx_text_function *f) {
    const lfx_store *store = &w->program->store;
    lfx_words locals = {0};
    lfx_table seen = {0};
    for (uint32_t step = f->head + 1; step < f->end; step++) {
        const uint32_t node = w->plan.steps.items[step].node;
        if (!is_written(w, step))
            continue;
        write_part(w, node, LFX_LOCALS);
        LFX_EACH (const uint32_t, need, store->nodes.items[node].needs) {
            const lfx_node *local = &store->nodes.items[*need];
            const uint32_t fresh = seen.count + 1;
            if (local->kind != LFX_LOCAL_NODE ||
                lfx_table_add(w->arena, &seen, (lfx_hash){*need, 0}, fresh) != fresh)
                continue;
            write_part(w, *need, LFX_LOCALS);
            if (!local->counter_of)
                LFX_PUSH(w->arena, locals, *need);
        }
    }
    return locals;
}

static void write_function(writer *w, const lfx_text_function *f) {
    lfx_words *code = &w->sections[LFX_CODE];
    w->marker = w->bound++;
    write_name(w, w->marker, LFX_TEXT_MARKER);
    if (w->facts[f->node].name)
        write_name(w, lfx_id_of(w->program, f->node), w->facts[f->node].name);
    write_part(w, w->plan.steps.items[f->head].node, LFX_CODE);
    EMIT(w, code, SpvOpVariable, w->int_pointer, w->marker, SpvStorageClassFunction);
    const lfx_words locals = write_variables(w, f);
    if (f->is_divided)
        write_stub(w, f, locals);
    else
        write_marker(w, f->head);
    for (uint32_t step = f->head + 1; step < f->end; step++) {
        if (!is_written(w, step))
            continue;
        write_marker(w, step);
        write_part(w, w->plan.steps.items[step].node, LFX_CODE);
    }
    if (is_written(w, f->end - 1))
        return;
    write_marker(w, w->plan.steps.count);
    emit(w->arena, code, SpvOpUnreachable, 0, NULL);
    emit(w->arena, code, SpvOpFunctionEnd, 0, NULL);
}

static void declare(writer *w, uint32_t index) {
    const lfx_store *store = &w->program->store;
    const lfx_node *node = &store->nodes.items[index];
    if (w->progress[index] == WRITTEN)
        return;
    w->progress[index] = WRITTEN;
    if (definition_of(w, index))
        declare(w, definition_of(w, index));
    LFX_EACH (const uint32_t, need, node->needs)
        declare(w, *need);
    for (uint32_t i = node->first_fragment; i < node->first_fragment + node->fragment_count; i++) {
        const lfx_fragment *fragment = &store->fragments.items[i];
        if (fragment->section < LFX_LOCALS)
            lfx_write_fragment(w->program, fragment, 0, w->arena, &w->sections[fragment->section]);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* A frame follows the order of the variables, so they go first, by their ids. */
static void write_declarations(writer *w, const lfx_link_order *order) {
    const lfx_shader_program *program = w->program;
    LFX_VEC(uint64_t) variables = {0};
    LFX_EACH (const uint32_t, node, w->present) {
        const lfx_node_kind kind = program->store.nodes.items[*node].kind;
        if (kind == LFX_VARIABLE_NODE || kind == LFX_BLOCK_NODE)
            LFX_PUSH(w->arena, variables, (uint64_t)lfx_id_of(program, *node) << 32 | *node);
    }
    lfx_sort(variables.items, variables.count, sizeof *variables.items, ascending);
    LFX_EACH (const uint64_t, variable, variables)
        declare(w, (uint32_t)*variable);
    LFX_EACH (const uint32_t, node, w->present)
        declare(w, *node);
    LFX_EACH (const uint32_t, number,
              program->interfaces.items[w->plan.variant->interface].resources) {
        const lfx_program_resource *resource = &program->resources.items[*number];
        if (w->progress[resource->node])
            lfx_write_slot(resource->info, lfx_id_of(program, resource->node),
                           order->slots[*number], w->arena, &w->sections[LFX_DECORATIONS]);
    }
    lfx_words_append(w->arena, &w->sections[LFX_NAMES], w->own_names.items, w->own_names.count);
    lfx_words_append(w->arena, &w->sections[LFX_GLOBALS], w->own_globals.items,
                     w->own_globals.count);
}

static void declare_scaffolding(writer *w) {
    w->int_type = w->bound++;
    w->int_pointer = w->bound++;
    const uint32_t bool_type = w->bound++;
    w->truth = w->bound++;
    w->filler = w->bound++;
    EMIT(w, &w->own_globals, SpvOpTypeInt, w->int_type, 32, 1);
    EMIT(w, &w->own_globals, SpvOpTypePointer, w->int_pointer, SpvStorageClassFunction,
         w->int_type);
    EMIT(w, &w->own_globals, SpvOpTypeBool, bool_type);
    EMIT(w, &w->own_globals, SpvOpConstantTrue, bool_type, w->truth);
}

lfx_span lfx_marked_module(const lfx_splicer *splicer, uint32_t order, bool is_whole,
                           lfx_arena *scratch) {
    const lfx_shader_program *program = splicer->program;
    writer w = {splicer,
                program,
                splicer->facts->nodes,
                scratch,
                lfx_plan_text(splicer, order, scratch),
                .progress = LFX_NEW(scratch, uint8_t, program->store.nodes.count),
                .bound = program->bound};
    const lfx_program_variant *variant = w.plan.variant;
    LFX_EACH (const uint32_t, late, variant->late_nodes) {
        const uint32_t defined = program->store.nodes.items[*late].defines;
        if (defined)
            lfx_table_add(scratch, &w.definitions,
                          (lfx_hash){program->store.nodes.items[defined].range, 0}, *late);
    }
    choose_steps(&w, order, is_whole);
    declare_scaffolding(&w);
    include(&w, variant->header);
    include(&w, LFX_LAST(variant->late_nodes));
    LFX_EACH (const lfx_text_function, f, w.plan.functions) {
        if (f->is_planned && w.is_wanted[f->head])
            write_function(&w, f);
    }
    write_filler(&w);
    write_declarations(&w, &splicer->orders[order]);

    lfx_words words = lfx_opening_words(program, scratch);
    words.items[3] = w.bound;
    for (int section = 0; section < LFX_SECTION_COUNT; section++)
        lfx_words_append(scratch, &words, w.sections[section].items, w.sections[section].count);
    return (lfx_span){(const char *)words.items, words.count * sizeof *words.items};
}

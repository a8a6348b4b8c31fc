/* interface.c: what a variant shows to the outside. Things are numbered as the variants first
 * have them, never as they were compiled, so the numbers are the same in every run. */
#include "link/steps.h"

#include <string.h>

#include "base/sort.h"
#include "link/ids.h"
#include "link/tally.h"
#include "spirv/stages.h"

enum { SPIRV_1_4 = 0x10400 };

typedef struct node_state {
    uint32_t stamp;
    uint32_t rank;     /* among variables, from 1 */
    uint32_t resource; /* from 1 */
} node_state;

typedef struct finishing {
    lfx_shader_program *program;
    lfx_store *store;
    lfx_arena *scratch;
    lfx_loose_block *loose;
    LFX_VEC(node_state) states;
    uint32_t stamp;
    lfx_words by_rank;
    lfx_table entry_points, interfaces;
    /* Of the current variant. */
    lfx_words members, roots, extra, ranks;
    lfx_interface interface;
} finishing;

static void note(finishing *f, uint32_t index) {
    const lfx_node *node = &f->store->nodes.items[index];
    node_state *state = &f->states.items[index];
    state->stamp = f->stamp;
    if (node->kind == LFX_MEMBER_NODE)
        LFX_PUSH(f->scratch, f->members, index);
    if (node->workgroup[0])
        memcpy(f->interface.workgroup, node->workgroup, sizeof node->workgroup);
    if (node->is_unusual)
        f->interface.unusual_header = index;
    /* Before 1.4 the entry point lists only inputs and outputs. */
    bool is_variable = node->kind == LFX_VARIABLE_NODE || node->kind == LFX_BLOCK_NODE;
    if (is_variable &&
        (f->store->spirv_version >= SPIRV_1_4 || node->storage == SpvStorageClassInput ||
         node->storage == SpvStorageClassOutput)) {
        if (!state->rank) {
            LFX_PUSH(f->scratch, f->by_rank, index);
            state->rank = f->by_rank.count;
        }
        LFX_PUSH(f->scratch, f->ranks, state->rank);
    }
    /* A flexible block's reflection comes with the variant's definition of it. */
    if (node->resource && !node->holds) {
        if (!state->resource) {
            lfx_program_resource resource = {node->resource, node->defines ? node->defines : index};
            LFX_PUSH(&f->program->arena, f->program->resources, resource);
            state->resource = f->program->resources.count;
        }
        LFX_PUSH(f->scratch, f->interface.resources, state->resource - 1);
    }
}

/* Only landmarks are known to be there, so the late nodes may repeat a type or a constant. */
static void add_with_needs(finishing *f, uint32_t node) {
    LFX_RESERVE(f->scratch, f->states, f->store->nodes.count);
    if (f->states.items[node].stamp == f->stamp)
        return;
    const lfx_words needs = f->store->nodes.items[node].needs;
    LFX_EACH (const uint32_t, need, needs)
        add_with_needs(f, *need);
    note(f, node);
    LFX_PUSH(f->scratch, f->extra, node);
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static lfx_hash sort_and_hash(lfx_words words) {
    lfx_sort(words.items, words.count, sizeof *words.items, ascending);
    return lfx_hash_bytes(words.items, words.count * sizeof *words.items);
}

static uint32_t entry_point(finishing *f) {
    lfx_hash variables = sort_and_hash(f->ranks);
    uint32_t known = lfx_table_get(&f->entry_points, variables);
    if (known)
        return known;
    lfx_sketch s = {.arena = f->scratch};
    uint32_t length = 3 + lfx_string_words("main") + f->ranks.count;
    lfx_sketch_word(&s, LFX_ENTRY_POINT, LFX_LITERAL, lfx_first_word(SpvOpEntryPoint, length));
    lfx_sketch_word(&s, LFX_ENTRY_POINT, LFX_LITERAL,
                    LFX_STAGE_ROWS[f->program->shader->stage].model);
    lfx_sketch_word(&s, LFX_ENTRY_POINT, LFX_NODE_ID, lfx_function_node(f->store, "main", 0));
    lfx_sketch_string(&s, LFX_ENTRY_POINT, "main");
    LFX_EACH (const uint32_t, rank, f->ranks)
        lfx_sketch_word(&s, LFX_ENTRY_POINT, LFX_NODE_ID, f->by_rank.items[*rank - 1]);
    return lfx_table_add(f->scratch, &f->entry_points, variables, lfx_store_add(f->store, &s));
}

static uint32_t interface_number(finishing *f) {
    lfx_shader_program *program = f->program;
    lfx_interface kept = f->interface;
    lfx_hash hash = lfx_hash_join(sort_and_hash(kept.resources),
                                  lfx_hash_bytes(kept.workgroup, sizeof kept.workgroup));
    hash = lfx_hash_add(hash, kept.unusual_header);
    uint32_t number =
        lfx_table_add(f->scratch, &f->interfaces, hash, program->interfaces.count + 1);
    if (number > program->interfaces.count) {
        kept.resources = (lfx_words){0};
        lfx_words_append(&program->arena, &kept.resources, f->interface.resources.items,
                         f->interface.resources.count);
        LFX_PUSH(&program->arena, program->interfaces, kept);
    }
    return number - 1;
}

static void finish(finishing *f, lfx_program_variant *variant) {
    f->stamp++;
    f->members.count = f->roots.count = f->extra.count = f->ranks.count = 0;
    f->interface.resources.count = f->interface.unusual_header = 0;
    LFX_EACH (const uint32_t, node, variant->landmarks)
        note(f, *node);
    lfx_words_append(f->scratch, &f->roots, variant->late_nodes.items, variant->late_nodes.count);
    variant->late_nodes.count = 0;
    if (f->members.count)
        lfx_declare_loose(f->loose, f->members, &f->roots);
    LFX_EACH (const uint32_t, root, f->roots)
        add_with_needs(f, *root);
    add_with_needs(f, entry_point(f));
    lfx_words_append(&f->program->arena, &variant->late_nodes, f->extra.items, f->extra.count);
    variant->interface = interface_number(f);
}

void lfx_finish_variants(lfx_shader_program *program, lfx_arena *scratch) {
    finishing f = {.program = program, .store = &program->store, .scratch = scratch};
    lfx_declare_structs(program, scratch);
    f.loose = lfx_lay_out_loose(program, scratch);
    f.states.capacity = f.store->nodes.count;
    f.states.items = LFX_NEW(scratch, node_state, f.states.capacity);
    for (uint32_t v = 0; v < program->count; v++)
        if (program->variants[v].progress == LFX_GATHERED)
            finish(&f, &program->variants[v]);
    lfx_words *lists = LFX_NEW(scratch, lfx_words, (size_t)program->count * 2);
    for (uint32_t v = 0; v < program->count; v++) {
        lists[2 * (size_t)v] = program->variants[v].nodes;
        lists[2 * (size_t)v + 1] = program->variants[v].late_nodes;
    }
    lfx_tally tally = {lists, 2, program->count, .node_count = f.store->nodes.count};
    lfx_tally_nodes(&tally, program->threads, scratch);
    lfx_assign_ids(program, tally.ranked, scratch);
}

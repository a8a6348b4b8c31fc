#include "link/link.h"

#include "base/bits.h"
#include "base/sort.h"
#include "link/ids.h"
#include "link/tally.h"

typedef struct node_use {
    uint32_t count;  /* of the modules that have it */
    uint32_t rank;   /* by first use; a node's needs come before it */
    uint32_t leader; /* the least rank of a node that is in the same modules */
    uint32_t level;  /* 0 unless it rests on a flexible struct; then above all that it rests on */
} node_use;

typedef struct linker {
    lfx_shader_program *program;
    lfx_store *store;
    lfx_arena *arena;
    const lfx_link_order *orders;
    uint32_t count;
    lfx_words *slot_nodes; /* by order */
    lfx_table slot_memo;
    node_use *uses;
    lfx_words ranked;
    LFX_VEC(lfx_span) marks;   /* by atom: the tags of its words */
    LFX_VEC(lfx_span) atoms;   /* the module's five opening words, and then the fragments */
    uint32_t *atom_of;         /* by fragment */
    lfx_words *declared_atoms; /* by node: those outside functions */
    uint32_t declared_count;
} linker;

static void add_decoration(lfx_arena *arena, lfx_words *words, uint32_t target,
                           SpvDecoration decoration, uint32_t value) {
    const uint32_t all[] = {lfx_first_word(SpvOpDecorate, 4), target, decoration, value};
    lfx_words_append(arena, words, all, LFX_COUNT(all));
}

void lfx_write_slot(const lfx_resource_info *resource, uint32_t target, lfx_slot slot,
                    lfx_arena *arena, lfx_words *words) {
    if (resource->kind == LFX_INPUT || resource->kind == LFX_OUTPUT) {
        if (!resource->has_member_slots && resource->slot_count)
            add_decoration(arena, words, target, SpvDecorationLocation, slot.slot);
    } else if (resource->kind != LFX_PUSH_CONSTANTS &&
               resource->kind != LFX_SPECIALIZATION_CONSTANT) {
        add_decoration(arena, words, target, SpvDecorationDescriptorSet, slot.set);
        add_decoration(arena, words, target, SpvDecorationBinding, slot.slot);
    }
}

static uint32_t slot_node(linker *l, uint32_t number, lfx_slot slot) {
    lfx_hash memo = {number, (uint64_t)slot.set << 32 | slot.slot};
    uint32_t known = lfx_table_get(&l->slot_memo, memo);
    if (known)
        return known;
    const lfx_program_resource *resource = &l->program->resources.items[number];
    lfx_sketch s = {.arena = l->arena};
    lfx_words words = {0};
    lfx_write_slot(resource->info, resource->node, slot, l->arena, &words);
    for (uint32_t i = 0; i < words.count; i++)
        lfx_sketch_word(&s, LFX_DECORATIONS, i % 4 == 1 ? LFX_NODE_ID : LFX_LITERAL,
                        words.items[i]);
    return lfx_table_add(l->arena, &l->slot_memo, memo, lfx_store_add(l->store, &s));
}

static void make_slot_nodes(linker *l) {
    l->slot_nodes = LFX_NEW(l->arena, lfx_words, l->count);
    for (uint32_t i = 0; i < l->count; i++) {
        const lfx_link_order *order = &l->orders[i];
        uint32_t interface = l->program->variants[order->variant].interface;
        const lfx_words resources = l->program->interfaces.items[interface].resources;
        LFX_RESERVE(l->arena, l->slot_nodes[i], resources.count);
        LFX_EACH (const uint32_t, resource, resources)
            l->slot_nodes[i].items[l->slot_nodes[i].count++] =
                slot_node(l, *resource, order->slots[*resource]);
    }
}

enum { NODE_LISTS = 3 };

static lfx_words node_list(const linker *l, uint32_t order, int list) {
    const lfx_program_variant *variant = &l->program->variants[l->orders[order].variant];
    if (list == 0)
        return variant->nodes;
    return list == 1 ? variant->late_nodes : l->slot_nodes[order];
}

static void count_uses(linker *l, uint32_t threads) {
    lfx_words *lists = LFX_NEW(l->arena, lfx_words, (size_t)l->count * NODE_LISTS);
    for (uint32_t i = 0; i < l->count * NODE_LISTS; i++)
        lists[i] = node_list(l, i / NODE_LISTS, (int)(i % NODE_LISTS));
    lfx_tally tally = {lists, NODE_LISTS, l->count, .node_count = l->store->nodes.count};
    lfx_tally_nodes(&tally, threads, l->arena);
    l->ranked = tally.ranked;
    l->uses = LFX_NEW(l->arena, node_use, l->store->nodes.count);
    lfx_table leaders = {0};
    for (uint32_t rank = 0; rank < l->ranked.count; rank++) {
        const lfx_node_use use = tally.uses[l->ranked.items[rank]];
        l->uses[l->ranked.items[rank]] =
            (node_use){use.count, rank,
                       .leader = lfx_table_add(l->arena, &leaders, (lfx_hash){use.which, use.count},
                                               rank + 1)};
    }
}

/* A struct's id is in more modules than any one of its definitions, which must still come first. */
static void find_levels(linker *l) {
    const lfx_node *nodes = l->store->nodes.items;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        LFX_EACH (const uint32_t, index, l->ranked) {
            const lfx_node *node = &nodes[*index];
            const bool defines_struct = nodes[node->defines].kind == LFX_STRUCT_NODE;
            uint32_t level = defines_struct;
            LFX_EACH (const uint32_t, need, node->needs) {
                const bool is_own = defines_struct && *need == node->defines;
                if (!is_own && l->uses[*need].level && l->uses[*need].level >= level)
                    level = l->uses[*need].level + 1;
            }
            uint32_t *known[] = {&l->uses[*index].level, &l->uses[node->defines].level};
            for (int i = 0; i <= defines_struct; i++) {
                has_changed |= level > *known[i];
                *known[i] = level > *known[i] ? level : *known[i];
            }
        }
    }
}

typedef struct sorted_fragment {
    lfx_section section;
    node_use use;
    uint32_t fragment;
} sorted_fragment;

/* Whatever a node needs is in all its modules, so "most used first" also declares before use. */
static int in_module_order(const void *left, const void *right) {
    const sorted_fragment *a = left, *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->section == LFX_GLOBALS && a->use.level != b->use.level)
        return a->use.level < b->use.level ? -1 : 1;
    if (a->section < LFX_LOCALS && a->use.count != b->use.count)
        return a->use.count > b->use.count ? -1 : 1;
    if (a->section < LFX_LOCALS && a->use.leader != b->use.leader)
        return a->use.leader < b->use.leader ? -1 : 1;
    return a->use.rank < b->use.rank ? -1 : 1;
}

static void add_atom(linker *l, lfx_words words, const uint8_t *tags) {
    LFX_PUSH(l->arena, l->marks, (lfx_span){(const char *)tags, words.count});
    LFX_PUSH(l->arena, l->atoms, (lfx_span){(const char *)words.items, words.count * 4});
}

static void order_atoms(linker *l) {
    LFX_VEC(sorted_fragment) sorted = {0};
    const lfx_fragment *fragments = l->store->fragments.items;
    LFX_EACH (const uint32_t, index, l->ranked) {
        const lfx_node *node = &l->store->nodes.items[*index];
        for (uint32_t f = node->first_fragment; f < node->first_fragment + node->fragment_count;
             f++)
            LFX_PUSH(l->arena, sorted, (sorted_fragment){fragments[f].section, l->uses[*index], f});
    }
    lfx_sort(sorted.items, sorted.count, sizeof *sorted.items, in_module_order);
    l->atom_of = LFX_NEW(l->arena, uint32_t, l->store->fragments.count);
    l->declared_atoms = LFX_NEW(l->arena, lfx_words, l->store->nodes.count);
    add_atom(l, lfx_opening_words(l->program, l->arena),
             LFX_NEW(l->arena, uint8_t, LFX_SPIRV_HEADER_WORDS));
    LFX_EACH (const sorted_fragment, each, sorted) {
        const lfx_fragment *fragment = &fragments[each->fragment];
        l->atom_of[each->fragment] = l->atoms.count;
        if (each->section < LFX_LOCALS) {
            LFX_PUSH(l->arena, l->declared_atoms[fragment->node], l->atoms.count);
            l->declared_count = l->atoms.count + 1;
        }
        lfx_words words = {0};
        lfx_write_fragment(l->program, fragment, 0, l->arena, &words);
        add_atom(l, words, fragment->tags.items);
    }
}

static lfx_words list_atoms(const void *context, uint32_t order, lfx_arena *scratch) {
    const linker *l = context;
    const lfx_words code = l->program->variants[l->orders[order].variant].code;
    uint64_t *present = LFX_NEW(scratch, uint64_t, l->declared_count / 64 + 1);
    uint32_t count = 1 + code.count;
    present[0] = 1;
    for (int list = 0; list < NODE_LISTS; list++) {
        const lfx_words nodes = node_list(l, order, list);
        LFX_EACH (const uint32_t, node, nodes) {
            const lfx_words atoms = l->declared_atoms[*node];
            for (uint32_t i = 0; i < atoms.count; i++)
                present[atoms.items[i] / 64] |= UINT64_C(1) << atoms.items[i] % 64;
            count += atoms.count;
        }
    }
    lfx_words atoms = {.items = LFX_NEW(scratch, uint32_t, count)};
    for (uint32_t word = 0; word <= l->declared_count / 64; word++)
        for (; present[word]; present[word] &= present[word] - 1)
            atoms.items[atoms.count++] = word * 64 + lfx_lowest_bit(present[word]);
    LFX_EACH (const uint32_t, fragment, code)
        atoms.items[atoms.count++] = l->atom_of[*fragment];
    return atoms;
}

lfx_linked lfx_link(lfx_shader_program *program, const lfx_link_order *orders, uint32_t count,
                    uint32_t threads, lfx_arena *arena) {
    linker l = {.program = program,
                .store = &program->store,
                .arena = arena,
                .orders = orders,
                .count = count};
    make_slot_nodes(&l);
    count_uses(&l, threads);
    find_levels(&l);
    order_atoms(&l);
    return lfx_join(
        &(lfx_joining){l.atoms.items, l.atoms.count, count, list_atoms, &l, threads, l.marks.items},
        arena);
}

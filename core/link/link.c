#include "link/link.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BOUND = 0x3FFFFF, MIXED = INT32_MAX };

typedef struct node_use {
    uint32_t count;  /* of the modules that have it */
    uint64_t which;  /* equal for nodes that are in the same modules */
    uint32_t rank;   /* by first use; a node's needs come before it */
    uint32_t leader; /* the least rank with the same `which` */
} node_use;

/* A fragment that some module has. */
typedef struct atom {
    uint32_t fragment;
    uint32_t before, after; /* its only neighbours, counted from 1, or MIXED */
    uint32_t piece;         /* if one starts here */
} atom;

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
    uint32_t *first_id, bound; /* by range */
    LFX_VEC(atom) atoms;       /* the first is the module's five opening words */
    uint32_t *atom_of;         /* by fragment */
    lfx_words *declared_atoms; /* by node: those outside functions */
    uint32_t declared_count;
    uint64_t *present;
    lfx_words sequence;
} linker;

static void sketch_decoration(lfx_sketch *s, uint32_t node, SpvDecoration decoration,
                              uint32_t value) {
    lfx_sketch_word(s, LFX_DECORATIONS, LFX_LITERAL, lfx_first_word(SpvOpDecorate, 4));
    lfx_sketch_word(s, LFX_DECORATIONS, LFX_NODE_ID, node);
    lfx_sketch_literals(s, LFX_DECORATIONS, (uint32_t[]){decoration, value}, 2);
}

static uint32_t slot_node(linker *l, uint32_t number, lfx_slot slot) {
    lfx_hash memo = {number, (uint64_t)slot.set << 32 | slot.slot};
    uint32_t known = lfx_table_get(&l->slot_memo, memo);
    if (known)
        return known;
    const lfx_program_resource *resource = &l->program->resources.items[number];
    lfx_sketch s = {.arena = l->arena};
    if (resource->info->kind == LFX_INPUT || resource->info->kind == LFX_OUTPUT) {
        if (!resource->info->has_member_slots)
            sketch_decoration(&s, resource->node, SpvDecorationLocation, slot.slot);
    } else if (resource->info->kind != LFX_PUSH_CONSTANTS) {
        sketch_decoration(&s, resource->node, SpvDecorationDescriptorSet, slot.set);
        sketch_decoration(&s, resource->node, SpvDecorationBinding, slot.slot);
    }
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

static void count_uses(linker *l) {
    l->uses = LFX_NEW(l->arena, node_use, l->store->nodes.count);
    for (uint32_t order = 0; order < l->count; order++) {
        uint64_t mark = lfx_hash_add((lfx_hash){0}, order).low;
        for (int list = 0; list < NODE_LISTS; list++) {
            const lfx_words nodes = node_list(l, order, list);
            LFX_EACH (const uint32_t, node, nodes) {
                node_use *use = &l->uses[*node];
                if (!use->count++) {
                    use->rank = l->ranked.count;
                    LFX_PUSH(l->arena, l->ranked, *node);
                }
                use->which += mark;
            }
        }
    }
    lfx_table leaders = {0};
    LFX_EACH (const uint32_t, node, l->ranked) {
        node_use *use = &l->uses[*node];
        use->leader =
            lfx_table_add(l->arena, &leaders, (lfx_hash){use->which, use->count}, use->rank + 1);
    }
}

static void assign_ids(linker *l) {
    const lfx_node *nodes = l->store->nodes.items;
    uint32_t *sizes = LFX_NEW(l->arena, uint32_t, l->store->ranges.count + 1);
    l->first_id = LFX_NEW(l->arena, uint32_t, l->store->ranges.count + 1);
    LFX_EACH (const uint32_t, node, l->ranked) {
        uint32_t *size = &sizes[nodes[*node].range];
        *size = nodes[*node].own_count > *size ? nodes[*node].own_count : *size;
    }
    l->bound = 1;
    LFX_EACH (const uint32_t, node, l->ranked) {
        uint32_t range = nodes[*node].range;
        if (!l->first_id[range]) {
            l->first_id[range] = l->bound;
            l->bound += sizes[range];
        }
        if (l->bound > MAX_BOUND)
            lfx_give_up("a shader's variants need more than SPIR-V's limit of %d ids", MAX_BOUND);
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
    if (a->section < LFX_LOCALS && a->use.count != b->use.count)
        return a->use.count > b->use.count ? -1 : 1;
    if (a->section < LFX_LOCALS && a->use.leader != b->use.leader)
        return a->use.leader < b->use.leader ? -1 : 1;
    return a->use.rank < b->use.rank ? -1 : 1;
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
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, in_module_order);
    l->atom_of = LFX_NEW(l->arena, uint32_t, l->store->fragments.count);
    l->declared_atoms = LFX_NEW(l->arena, lfx_words, l->store->nodes.count);
    LFX_PUSH(l->arena, l->atoms, (atom){.before = MIXED});
    LFX_EACH (const sorted_fragment, each, sorted) {
        l->atom_of[each->fragment] = l->atoms.count;
        if (each->section < LFX_LOCALS) {
            LFX_PUSH(l->arena, l->declared_atoms[fragments[each->fragment].node], l->atoms.count);
            l->declared_count = l->atoms.count + 1;
        }
        LFX_PUSH(l->arena, l->atoms, (atom){.fragment = each->fragment});
    }
    l->present = LFX_NEW(l->arena, uint64_t, l->declared_count / 64 + 1);
    LFX_RESERVE(l->arena, l->sequence, l->atoms.count);
}

/* Puts a module's atoms in `l->sequence`. */
static void list_atoms(linker *l, uint32_t order) {
    l->present[0] = 1;
    for (int list = 0; list < NODE_LISTS; list++) {
        const lfx_words nodes = node_list(l, order, list);
        LFX_EACH (const uint32_t, node, nodes) {
            const lfx_words atoms = l->declared_atoms[*node];
            for (uint32_t i = 0; i < atoms.count; i++)
                l->present[atoms.items[i] / 64] |= UINT64_C(1) << atoms.items[i] % 64;
        }
    }
    uint32_t *next = l->sequence.items;
    for (uint32_t word = 0; word <= l->declared_count / 64; word++)
        for (; l->present[word]; l->present[word] &= l->present[word] - 1)
            *next++ = word * 64 + (uint32_t)__builtin_ctzll(l->present[word]);
    LFX_EACH (const uint32_t, fragment, l->program->variants[l->orders[order].variant].code)
        *next++ = l->atom_of[*fragment];
    l->sequence.count = (uint32_t)(next - l->sequence.items);
}

static void meet(uint32_t *neighbour, uint32_t met) {
    *neighbour = !*neighbour || *neighbour == met ? met : MIXED;
}

static void find_neighbours(linker *l) {
    atom *atoms = l->atoms.items;
    for (uint32_t order = 0; order < l->count; order++) {
        list_atoms(l, order);
        const uint32_t *sequence = l->sequence.items;
        for (uint32_t i = 1; i < l->sequence.count; i++) {
            meet(&atoms[sequence[i - 1]].after, sequence[i] + 1);
            meet(&atoms[sequence[i]].before, sequence[i - 1] + 1);
        }
        atoms[LFX_LAST(l->sequence)].after = MIXED;
    }
}

static void write_fragment(const linker *l, const lfx_fragment *fragment, lfx_words *words) {
    const lfx_node *nodes = l->store->nodes.items;
    LFX_RESERVE(l->arena, *words, words->count + fragment->words.count);
    for (uint32_t i = 0; i < fragment->words.count; i++) {
        uint32_t word = fragment->words.items[i];
        if (fragment->tags.items[i] == LFX_NODE_ID)
            word = l->first_id[nodes[word].range] + nodes[word].offset;
        else if (fragment->tags.items[i] == LFX_OWN_ID)
            word += l->first_id[nodes[fragment->node].range];
        words->items[words->count++] = word;
    }
}

static bool is_joined_to_next(const linker *l, const atom *a) {
    return a->after != MIXED && l->atoms.items[a->after - 1].before != MIXED;
}

static void make_pieces(linker *l, lfx_linked *linked) {
    const uint32_t opening[] = {SpvMagicNumber, l->store->spirv_version, l->store->generator,
                                l->bound, 0};
    LFX_EACH (atom, first, l->atoms) {
        if (first->before != MIXED && is_joined_to_next(l, &l->atoms.items[first->before - 1]))
            continue;
        lfx_words words = {0};
        for (const atom *a = first;; a = &l->atoms.items[a->after - 1]) {
            if (a == l->atoms.items)
                lfx_words_append(l->arena, &words, opening, LFX_COUNT(opening));
            else
                write_fragment(l, &l->store->fragments.items[a->fragment], &words);
            if (!is_joined_to_next(l, a))
                break;
        }
        LFX_PUSH(l->arena, linked->pieces, (lfx_span){(const char *)words.items, words.count * 4});
        first->piece = linked->pieces.count;
    }
}

/* From here on only the atoms that start pieces matter, which makes listing them much quicker. */
static void forget_joined_atoms(linker *l) {
    LFX_EACH (const uint32_t, node, l->ranked) {
        lfx_words *atoms = &l->declared_atoms[*node];
        uint32_t kept = 0;
        LFX_EACH (const uint32_t, each, *atoms) {
            if (l->atoms.items[*each].piece)
                atoms->items[kept++] = *each;
        }
        atoms->count = kept;
    }
}

lfx_linked lfx_link(lfx_shader_program *program, const lfx_link_order *orders, uint32_t count,
                    lfx_arena *arena) {
    linker l = {.program = program,
                .store = &program->store,
                .arena = arena,
                .orders = orders,
                .count = count};
    lfx_linked linked = {.modules = LFX_NEW(arena, lfx_words, count)};
    if (!count)
        return linked;
    make_slot_nodes(&l);
    count_uses(&l);
    assign_ids(&l);
    order_atoms(&l);
    find_neighbours(&l);
    make_pieces(&l, &linked);
    forget_joined_atoms(&l);
    for (uint32_t order = 0; order < count; order++) {
        list_atoms(&l, order);
        uint32_t kept = 0;
        LFX_EACH (const uint32_t, each, l.sequence) {
            if (l.atoms.items[*each].piece)
                l.sequence.items[kept++] = l.atoms.items[*each].piece;
        }
        lfx_words_append(arena, &linked.modules[order], l.sequence.items, kept);
    }
    return linked;
}

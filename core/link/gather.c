/* gather.c: collects the nodes that a variant's entry point and outputs reach.
 *
 * Most variants are gathered on all cores, which only read the program. One that would have to add
 * to it is put off, and gathered alone. */
#include "base/workers.h"
#include "link/steps.h"

/* What is known of a node or a range while one variant is gathered, if `stamp` is that variant's.
 */
typedef struct visit_state {
    uint32_t stamp, value;
} visit_state;

typedef LFX_VEC(visit_state) visit_states;

typedef struct local_use {
    uint32_t head, node;
} local_use;

typedef struct gathering {
    lfx_shader_program *program;
    lfx_store *store;
    lfx_arena *scratch;
    lfx_program_variant *variant;
    uint32_t stamp;
    visit_states visited; /* by node: whether a function is still being visited */
    visit_states heads;   /* by a function's node: the step of its head */
    visit_states claims;  /* by range: the node that has it */
    visit_states structs; /* by range: the step of its first member */
    visit_states indices; /* by a field's node: its index */
    lfx_words parts;      /* by step: its node, or 0 if it is not reached */
    LFX_VEC(local_use) locals;
    lfx_words nodes, landmarks, fields, code;
    uint32_t head; /* the step of the function being visited */
    lfx_hash notable, lack;
    bool lacks;
    bool may_add, is_put_off;
    const char *obstacle;
} gathering;

static const lfx_known_unit *unit_at(const gathering *g, uint32_t step) {
    return &g->program->units.items[g->variant->steps.items[step].unit];
}

static void note_lack(gathering *g, lfx_hash key) {
    g->lack = g->lacks ? g->lack : key;
    g->lacks = true;
}

static void put_off(gathering *g, lfx_hash reason) {
    g->is_put_off |= !g->lacks;
    note_lack(g, reason);
}

static void weigh_unit(gathering *g, const lfx_known_unit *unit) {
    if (unit->is_unreliable)
        g->obstacle = "the same source compiled to different code in two variants";
    if (unit->is_notable)
        g->notable = (lfx_hash){g->notable.low + unit->key.low, g->notable.high + unit->key.high};
}

static uint32_t completed_word(gathering *g, const lfx_fragment *f, uint32_t at, uint32_t label) {
    const uint32_t word = f->words.items[at];
    if (f->tags.items[at] == LFX_FIELD_INDEX)
        return g->indices.items[word].value;
    return f->tags.items[at] == LFX_ENTRY_LABEL ? label : word;
}

/* A copy of the part with the block in which it starts, and its fields' indices. */
static uint32_t completed(gathering *g, uint32_t part, uint32_t label) {
    lfx_sketch sketch = {.arena = g->scratch, .node = g->store->nodes.items[part]};
    const lfx_fragment *code =
        &g->store->fragments.items[sketch.node.first_fragment + sketch.node.fragment_count - 1];
    lfx_hash memo = {part, 0};
    for (uint32_t at = 0; at < code->words.count; at++)
        if (code->tags.items[at] >= LFX_ENTRY_LABEL)
            memo = lfx_hash_add(memo, completed_word(g, code, at, label));
    uint32_t known = lfx_table_get(&g->store->by_content, memo);
    if (known)
        return known;
    if (!g->may_add) {
        put_off(g, memo);
        return part;
    }
    for (uint32_t i = 0; i < sketch.node.fragment_count; i++) {
        const lfx_fragment *f = &g->store->fragments.items[sketch.node.first_fragment + i];
        for (uint32_t at = 0; at < f->words.count; at++) {
            lfx_tag tag = f->tags.items[at] == LFX_ENTRY_LABEL ? LFX_NODE_ID : f->tags.items[at];
            lfx_sketch_word(&sketch, f->section, tag == LFX_FIELD_INDEX ? LFX_LITERAL : tag,
                            completed_word(g, f, at, label));
        }
    }
    uint32_t copy = lfx_store_add(g->store, &sketch);
    LFX_RESERVE(g->scratch, g->visited, g->store->nodes.count);
    return lfx_table_add(g->store->arena, &g->store->by_content, memo, copy);
}

static void visit(gathering *g, uint32_t node);

static void visit_function(gathering *g, uint32_t function) {
    if (g->heads.items[function].stamp != g->stamp) {
        g->lacks = true;
        return;
    }
    uint32_t caller = g->head, head = g->head = g->heads.items[function].value, label = 0;
    bool has_ended = false;
    for (uint32_t step = head; step < g->variant->steps.count; step++) {
        const lfx_known_unit *unit = unit_at(g, step);
        uint32_t number = g->variant->steps.items[step].part;
        if (step > head && unit->cut.kind == LFX_HEAD_UNIT)
            break;
        weigh_unit(g, unit);
        if (has_ended)
            continue;
        if (number >= unit->cut.parts.count) {
            note_lack(g, unit->key);
            break;
        }
        uint32_t part = unit->cut.parts.items[number];
        if (g->store->nodes.items[part].is_incomplete)
            part = completed(g, part, label);
        const lfx_node *node = &g->store->nodes.items[part];
        label = node->exit_label ? node->exit_label : label;
        has_ended = node->ends_function;
        g->parts.items[step] = part;
        /* The head names the function itself, which is no recursion. */
        g->visited.items[function].value = step > head;
        visit(g, part);
    }
    g->visited.items[function].value = false;
    g->head = caller;
}

static void visit_root(gathering *g, uint32_t node) {
    if (g->visited.items[node].stamp != g->stamp)
        visit(g, node);
}

static void visit_struct(gathering *g, uint32_t node) {
    const uint32_t range = g->store->nodes.items[node].range;
    const uint32_t first = g->structs.items[range].value;
    uint32_t end = first;
    if (g->structs.items[range].stamp != g->stamp) {
        g->obstacle = "a struct is missing";
        return;
    }
    for (; unit_at(g, end)->cut.owner == range; end++) {
        const lfx_words parts = unit_at(g, end)->cut.parts;
        if (!parts.count) {
            note_lack(g, unit_at(g, end)->key);
            return;
        }
        visit_root(g, g->store->nodes.items[parts.items[0]].member->type);
    }
    LFX_PUSH(g->scratch, g->fields, node);
    for (uint32_t step = first; step < end; step++)
        LFX_PUSH(g->scratch, g->fields, unit_at(g, step)->cut.parts.items[0]);
}

static void visit(gathering *g, uint32_t node) {
    g->visited.items[node] = (visit_state){g->stamp, false};
    const lfx_node_kind kind = g->store->nodes.items[node].kind;
    const lfx_words needs = g->store->nodes.items[node].needs;
    if (kind == LFX_FUNCTION_NODE)
        visit_function(g, node);
    if (kind == LFX_STRUCT_NODE)
        visit_struct(g, node);
    if (kind == LFX_FIELD_NODE && g->indices.items[node].stamp != g->stamp)
        g->obstacle = "one member came out differently in two compilations";
    if (kind == LFX_LOCAL_NODE)
        LFX_PUSH(g->scratch, g->locals, (local_use){g->head, node});
    if (kind >= LFX_MEMBER_NODE) {
        visit_state *claim = &g->claims.items[g->store->nodes.items[node].range];
        if (claim->stamp == g->stamp)
            g->obstacle = "one variable came out differently in two compilations";
        claim->stamp = g->stamp;
    }
    for (uint32_t i = 0; i < needs.count; i++) {
        const visit_state state = g->visited.items[needs.items[i]];
        if (state.stamp != g->stamp)
            visit(g, needs.items[i]);
        else if (state.value)
            g->obstacle = "a function calls itself";
    }
    LFX_PUSH(g->scratch, g->nodes, node);
    const lfx_node *it = &g->store->nodes.items[node];
    if ((kind >= LFX_BLOCK_NODE && kind != LFX_LOCAL_NODE) || it->resource || it->is_unusual ||
        it->workgroup[0])
        LFX_PUSH(g->scratch, g->landmarks, node);
}

static void add_fragment(gathering *g, uint32_t index, lfx_section section) {
    const lfx_node *node = &g->store->nodes.items[index];
    for (uint32_t i = node->first_fragment; i < node->first_fragment + node->fragment_count; i++)
        if (g->store->fragments.items[i].section == section)
            LFX_PUSH(g->scratch, g->code, i);
}

/* A function's variables all come first, in its first block. */
static void list_code(gathering *g) {
    const uint32_t count = g->variant->steps.count, *parts = g->parts.items;
    for (uint32_t head = 0, end; head < count; head = end) {
        for (end = head + 1; end < count && unit_at(g, end)->cut.kind != LFX_HEAD_UNIT;)
            end++;
        if (!parts[head])
            continue;
        add_fragment(g, parts[head], LFX_CODE);
        LFX_EACH (const local_use, use, g->locals) {
            if (use->head == head)
                add_fragment(g, use->node, LFX_LOCALS);
        }
        for (uint32_t step = head + 1; step < end; step++)
            add_fragment(g, parts[step], LFX_LOCALS);
        for (uint32_t step = head + 1; step < end; step++)
            add_fragment(g, parts[step], LFX_CODE);
    }
}

static void survey_steps(gathering *g) {
    const uint32_t count = g->variant->steps.count;
    LFX_RESERVE(g->scratch, g->parts, count);
    for (uint32_t step = 0; step < count; step++) {
        g->parts.items[step] = 0;
        const lfx_known_unit *unit = unit_at(g, step);
        if (!unit->has_compiled)
            note_lack(g, unit->key);
        visit_state *owner = &g->structs.items[unit->cut.owner];
        if (unit->cut.owner && owner->stamp != g->stamp)
            *owner = (visit_state){g->stamp, step};
        if (unit->cut.owner && unit->cut.parts.count)
            g->indices.items[unit->cut.parts.items[0]] =
                (visit_state){g->stamp, step - owner->value};
        if (unit->cut.kind == LFX_HEAD_UNIT && unit->cut.function)
            g->heads.items[unit->cut.function] = (visit_state){g->stamp, step};
        else if (unit->cut.kind == LFX_HEAD_UNIT && !g->lacks)
            g->lack = lfx_hash_join(g->lack, unit->key);
        /* Code that is reached is weighed again: glslang also compiles what dead code calls. */
        weigh_unit(g, unit);
    }
}

/* A compiled variant teaches the header of all those that reach the same notable units. */
static void find_header(gathering *g) {
    const lfx_hash key = lfx_hash_join(g->variant->context, g->notable);
    if (!g->may_add && !lfx_table_get(&g->program->unit_numbers, key)) {
        note_lack(g, key);
        return;
    }
    const uint32_t number = g->may_add ? lfx_unit_number(g->program, key, LFX_DECLARATION_UNIT)
                                       : lfx_table_get(&g->program->unit_numbers, key) - 1;
    lfx_known_unit *unit = &g->program->units.items[number];
    uint32_t own = g->variant->is_compiled ? g->variant->header : 0;
    if (own && !unit->cut.parts.count)
        LFX_PUSH(&g->program->arena, unit->cut.parts, own);
    if (own && own != unit->cut.parts.items[0] && !unit->is_unreliable)
        unit->is_unreliable = g->program->lost_trust = true;
    weigh_unit(g, unit);
    if (!unit->cut.parts.count) {
        note_lack(g, unit->key);
        return;
    }
    g->variant->header = own ? own : unit->cut.parts.items[0];
    visit_root(g, g->variant->header);
}

static void make_room(void *context) {
    const gathering *g = context;
    LFX_RESERVE(&g->program->arena, g->variant->nodes, g->nodes.count);
    LFX_RESERVE(&g->program->arena, g->variant->landmarks, g->landmarks.count);
    LFX_RESERVE(&g->program->arena, g->variant->fields, g->fields.count);
    LFX_RESERVE(&g->program->arena, g->variant->code, g->code.count);
}

static void keep_lists(gathering *g) {
    lfx_program_variant *variant = g->variant;
    const lfx_words found[] = {g->nodes, g->landmarks, g->fields, g->code};
    lfx_words *kept[] = {&variant->nodes, &variant->landmarks, &variant->fields, &variant->code};
    lfx_locked(make_room, g);
    for (size_t i = 0; i < LFX_COUNT(found); i++) {
        kept[i]->count = 0;
        lfx_words_append(NULL, kept[i], found[i].items, found[i].count);
    }
}

static void gather(gathering *g, lfx_program_variant *variant, uint32_t entry) {
    g->variant = variant;
    g->stamp++;
    g->nodes.count = g->landmarks.count = g->fields.count = g->code.count = g->locals.count = 0;
    g->notable = g->lack = (lfx_hash){0};
    g->lacks = g->is_put_off = false;
    g->obstacle = NULL;
    survey_steps(g);
    if (variant->direct_reason)
        visit_root(g, variant->header);
    for (uint32_t step = 0; step < variant->steps.count && !g->lacks; step++)
        if (unit_at(g, step)->cut.kind == LFX_OUTPUT_UNIT)
            visit_root(g, unit_at(g, step)->cut.parts.items[0]);
    if (!g->lacks)
        visit_root(g, entry);
    if (!g->lacks && !g->obstacle && !variant->direct_reason)
        find_header(g);

    if (variant->direct_reason && (g->obstacle || g->lacks))
        lfx_give_up("a compiled shader cannot be put together again: %s",
                    g->obstacle ? g->obstacle : "a function is missing");
    if (g->obstacle || (g->lacks && variant->is_compiled)) {
        lfx_go_direct(variant, g->obstacle ? g->obstacle : "some of its code has no piece");
    } else if (g->lacks) {
        variant->lack = g->lack;
    } else {
        list_code(g);
        variant->progress = LFX_GATHERED;
        keep_lists(g);
    }
}

static visit_states new_states(lfx_arena *arena, uint32_t count) {
    return (visit_states){.items = LFX_NEW(arena, visit_state, count), .capacity = count};
}

static gathering new_gathering(lfx_shader_program *program, bool may_add, lfx_arena *scratch) {
    const lfx_store *store = &program->store;
    return (gathering){.program = program,
                       .store = &program->store,
                       .scratch = scratch,
                       .may_add = may_add,
                       .visited = new_states(scratch, store->nodes.count),
                       .heads = new_states(scratch, store->nodes.count),
                       .indices = new_states(scratch, store->nodes.count),
                       .structs = new_states(scratch, store->ranges.count + 1),
                       .claims = new_states(scratch, store->ranges.count + 1)};
}

typedef struct wave {
    lfx_shader_program *program;
    uint32_t entry;
    lfx_words variants;
    bool *is_put_off; /* by variant */
} wave;

static void gather_task(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    const wave *w = context;
    gathering g = new_gathering(w->program, false, scratch);
    for (uint32_t i = first; i < end; i++) {
        gather(&g, &w->program->variants[w->variants.items[i]], w->entry);
        w->is_put_off[w->variants.items[i]] = g.is_put_off && !g.obstacle;
    }
}

void lfx_gather_variants(lfx_shader_program *program, lfx_arena *scratch) {
    wave w = {program, lfx_function_node(&program->store, "main", 0),
              .is_put_off = LFX_NEW(scratch, bool, program->count)};
    gathering g = new_gathering(program, true, scratch);
    /* Compiled variants go first, since the others learn their headers from them. */
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        if (variant->progress == LFX_NEEDS_UNITS && variant->is_compiled)
            gather(&g, variant, w.entry);
        else if (variant->progress == LFX_NEEDS_UNITS)
            LFX_PUSH(scratch, w.variants, v);
    }
    while (w.variants.count) {
        lfx_run_ranges(w.variants.count, program->threads, &w, gather_task, scratch);
        /* One variant for each reason adds what the others with that reason need. */
        lfx_table reasons = {0};
        uint32_t left = 0;
        LFX_EACH (const uint32_t, v, w.variants) {
            if (!w.is_put_off[*v])
                continue;
            if (lfx_table_add(scratch, &reasons, program->variants[*v].lack, *v + 1) == *v + 1)
                gather(&g, &program->variants[*v], w.entry);
            else
                w.variants.items[left++] = *v;
        }
        w.variants.count = left;
    }
}

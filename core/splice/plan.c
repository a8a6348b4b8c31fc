#include "splice/plan.h"

#include "base/bits.h"

typedef struct planner {
    lfx_text_plan plan;
    lfx_arena *arena;
    const lfx_shader_program *program;
    const lfx_text_facts *facts;
    uint32_t set_words;
    uint64_t *slots;  /* by trait: a resource's slot, or whether a field is packed */
    lfx_hash context; /* the variant's sweeping traits */
    uint64_t targets, outputs, members;
} planner;

/* A statement whose blocks are being planned. */
typedef struct opened {
    uint32_t first; /* step */
    lfx_hash key, nest, inner_nest;
    bool is_loop;
} opened;

lfx_text_function *lfx_planned_function(const lfx_text_plan *plan, uint32_t node) {
    return &plan->functions.items[lfx_table_get(&plan->function_numbers, (lfx_hash){node, 0}) - 1];
}

static const lfx_cut_unit *unit_at(const planner *p, uint32_t source_step) {
    return &p->program->units.items[p->plan.variant->steps.items[source_step].unit].cut;
}

static uint32_t node_at(const planner *p, uint32_t source_step) {
    return unit_at(p, source_step)->parts.items[p->plan.variant->steps.items[source_step].part];
}

/* What follows a function's last statement in the source has no code. */
static uint32_t source_end(const planner *p, uint32_t source_step) {
    while (!p->program->store.nodes.items[node_at(p, source_step)].ends_function)
        source_step++;
    return source_step + 1;
}

/* Of the traits in the set that have one of these roles. */
static uint64_t digest(const planner *p, const uint64_t *set, uint32_t roles) {
    uint64_t sum = 0;
    for (uint32_t word = 0; word < p->set_words; word++)
        for (uint64_t bits = set[word]; bits; bits &= bits - 1) {
            uint32_t trait = word * 64 + lfx_lowest_bit(bits);
            if (p->facts->traits.items[trait].roles & roles)
                sum += lfx_mix(trait, p->slots[trait]);
        }
    return sum;
}

static void add_traits(lfx_trait_set set, lfx_words traits) {
    LFX_EACH (const uint32_t, trait, traits)
        set[*trait / 64] |= UINT64_C(1) << *trait % 64;
}

static void add_new(lfx_arena *arena, lfx_words *list, lfx_words more) {
    LFX_EACH (const uint32_t, item, more) {
        uint32_t at = 0;
        while (at < list->count && list->items[at] != *item)
            at++;
        if (at == list->count)
            LFX_PUSH(arena, *list, *item);
    }
}

static void reach(planner *p, lfx_text_function *f) {
    const uint32_t end = source_end(p, f->source_step);
    f->traits = LFX_NEW(p->arena, uint64_t, p->set_words);
    /* A divided function is made impure, so that its callers do not depend on its statements. */
    f->is_impure = f->is_divided = end - f->source_step > 2 || f->node == p->facts->entry;
    for (uint32_t step = f->source_step; step < end; step++) {
        const lfx_node_facts *facts = &p->facts->nodes[node_at(p, step)];
        add_traits(f->traits, facts->traits);
        add_new(p->arena, &f->callees, facts->callees);
        add_new(p->arena, &f->written, facts->written);
        f->is_impure |= facts->is_impure;
        f->effects += facts->effects;
    }
    LFX_EACH (const uint32_t, node, f->callees) {
        lfx_text_function *callee = lfx_planned_function(&p->plan, *node);
        if (!callee->traits)
            reach(p, callee);
        for (uint32_t word = 0; word < p->set_words; word++)
            f->traits[word] |= callee->traits[word];
        f->is_impure |= callee->is_impure;
        f->effects += callee->effects;
    }
}

static uint64_t written_of(const lfx_text_function *f) {
    uint64_t sum = 0;
    LFX_EACH (const uint32_t, parameter, f->written)
        sum += lfx_mix(*parameter, 0);
    return sum;
}

static uint64_t outlook_of(const planner *p, const lfx_text_function *f) {
    uint64_t outlook = f->is_impure ? 0 : lfx_mix(f->effects, digest(p, f->traits, LFX_IS_MUTABLE));
    outlook += written_of(f);
    if (p->plan.splicer->dialect->language != LFX_MSL)
        return outlook;
    outlook = lfx_mix(outlook, digest(p, f->traits, LFX_IS_PASSED));
    return lfx_mix(outlook, digest(p, f->traits, LFX_IS_MEMBER) ? p->members : 0);
}

/* A node, with all else that its text depends on wherever it stands. */
static uint64_t in_variant(const planner *p, const lfx_text_function *f, uint32_t node) {
    const lfx_node_facts *facts = &p->facts->nodes[node];
    uint64_t hash = facts->returns && f == p->plan.entry ? p->outputs : 0;
    LFX_EACH (const uint32_t, trait, facts->traits) {
        bool is_target = p->facts->traits.items[*trait].roles & LFX_IS_TARGET;
        if (p->slots[*trait])
            hash += lfx_mix(*trait, p->slots[*trait] + (is_target ? p->targets : 0));
    }
    LFX_EACH (const uint32_t, callee, facts->callees)
        hash = lfx_mix(hash, lfx_planned_function(&p->plan, *callee)->outlook);
    return lfx_mix(hash, node);
}

static void add_step(planner *p, lfx_text_step step) {
    const uint32_t number = p->plan.steps.count;
    LFX_PUSH(p->arena, p->plan.steps, step);
    p->plan.steps.items[step.group].last = number;
}

/* Makes the steps from `first` on one group, with keys that depend on them all. */
static void weld(planner *p, uint32_t first) {
    lfx_text_step *steps = p->plan.steps.items;
    lfx_hash all = {0};
    for (uint32_t i = first; i < p->plan.steps.count; i++)
        all = lfx_hash_join(all, steps[i].key);
    for (uint32_t i = first; i < p->plan.steps.count; i++) {
        steps[i].key = lfx_hash_add(all, i - first);
        steps[i].group = first;
    }
    steps[first].last = p->plan.steps.count - 1;
}

static opened open_statement(const planner *p, const lfx_text_function *f, lfx_words parts,
                             lfx_hash nest) {
    opened it = {.first = p->plan.steps.count, .key = nest, .nest = nest};
    uint64_t shape = 0;
    LFX_EACH (const uint32_t, part, parts) {
        it.key = lfx_hash_add(it.key, in_variant(p, f, *part));
        it.is_loop |= p->facts->nodes[*part].has_loop;
        shape = lfx_mix(shape, p->facts->nodes[*part].shape);
    }
    /* A loop's step may be written at each `continue`. Other statements only indent. */
    if (parts.count > 1)
        it.nest = it.is_loop ? it.key : lfx_hash_add(nest, shape);
    return it;
}

static void plan_body(planner *p, const lfx_text_function *f) {
    /* In WGSL, a parameter that is written is a pointer wherever it is named. */
    const uint64_t pointers = p->plan.splicer->dialect->language == LFX_WGSL ? written_of(f) : 0;
    const lfx_hash outermost = lfx_hash_add(p->context, pointers + (f == p->plan.entry));
    const uint32_t function = (uint32_t)(f - p->plan.functions.items);
    const uint32_t end = source_end(p, f->source_step);
    LFX_VEC(opened) stack = {0};
    uint32_t welded = 0; /* the first step of a loop that is to be one group */
    for (uint32_t at = f->source_step + 1; at < end; at++) {
        const lfx_words parts = unit_at(p, at)->parts;
        const uint32_t part = p->plan.variant->steps.items[at].part;
        lfx_text_step step = {.kind = stack.count ? LFX_INNER_STEP : LFX_OUTER_STEP,
                              .node = parts.items[part],
                              function};
        if (part == 0 || !stack.count) {
            step.parent = stack.count ? LFX_LAST(stack).first : f->head;
            opened it =
                open_statement(p, f, parts, stack.count ? LFX_LAST(stack).inner_nest : outermost);
            LFX_PUSH(p->arena, stack, it);
        }
        opened *own = &LFX_LAST(stack);
        step.group = own->first;
        step.key = part ? lfx_hash_add(own->key, part) : own->key;
        add_step(p, step);
        for (uint32_t i = 0; p->facts->nodes[step.node].welds && !welded && i < stack.count; i++)
            welded = stack.items[i].is_loop ? stack.items[i].first : 0;
        if (part + 1 < parts.count) {
            own->inner_nest = lfx_hash_add(own->nest, part);
            continue;
        }
        stack.count--;
        if (welded == own->first) {
            weld(p, welded);
            welded = 0;
        }
    }
}

static uint64_t frame_of(const planner *p, uint32_t order) {
    const lfx_program_variant *variant = p->plan.variant;
    const uint32_t entry_point = LFX_LAST(variant->late_nodes);
    uint64_t hash = lfx_mix(p->plan.splicer->shapes[order], variant->header);
    hash = lfx_mix(hash, in_variant(p, p->plan.entry, entry_point));
    return lfx_mix(hash, digest(p, p->plan.entry->traits, LFX_IN_FRAME | LFX_IS_FEATURE));
}

static void plan_function(planner *p, lfx_text_function *f, uint32_t order) {
    if (f->is_planned)
        return;
    f->is_planned = true;
    LFX_EACH (const uint32_t, callee, f->callees)
        plan_function(p, lfx_planned_function(&p->plan, *callee), order);
    const uint32_t head = node_at(p, f->source_step);
    const bool is_entry = f == p->plan.entry;
    f->outlook = is_entry ? frame_of(p, order) : outlook_of(p, f);
    f->head = p->plan.steps.count;
    add_step(p, (lfx_text_step){lfx_hash_add(p->context, lfx_mix(f->outlook, head)),
                                is_entry ? LFX_FRAME_STEP : LFX_HEAD_STEP, head,
                                (uint32_t)(f - p->plan.functions.items), .group = f->head,
                                .parent = f->head});
    plan_body(p, f);
    f->end = p->plan.steps.count;
    if (!f->is_divided)
        weld(p, f->head);
}

static void note_slots(planner *p, const lfx_link_order *order) {
    const lfx_interface *interface = &p->program->interfaces.items[p->plan.variant->interface];
    p->slots = LFX_NEW(p->arena, uint64_t, p->facts->traits.count + 1) + 1;
    LFX_EACH (const uint32_t, resource, interface->resources) {
        const lfx_slot slot = order->slots[*resource];
        const uint32_t trait = p->facts->nodes[p->program->resources.items[*resource].node].trait;
        (p->slots - 1)[trait] = ((uint64_t)slot.set << 32 | slot.slot) + 1;
    }
    LFX_EACH (const uint32_t, late, p->plan.variant->late_nodes) {
        const lfx_node *node = &p->program->store.nodes.items[*late];
        if (node->is_packed)
            (p->slots - 1)[p->facts->nodes[node->defines].trait] = 1;
    }
}

/* Outputs that nothing writes are in the frame too, by way of the entry point. */
static void note_context(planner *p) {
    const uint64_t *reached = p->plan.entry->traits;
    lfx_trait_set declared = lfx_copy(p->arena, reached, p->set_words * sizeof *reached);
    add_traits(declared, p->facts->nodes[LFX_LAST(p->plan.variant->late_nodes)].traits);
    p->context = (lfx_hash){digest(p, reached, LFX_IS_SWEEPING), 0};
    p->members = digest(p, reached, LFX_IS_MEMBER);
    p->targets = digest(p, declared, LFX_IS_TARGET);
    p->outputs = lfx_mix(digest(p, reached, LFX_IS_OUTPUT), digest(p, declared, LFX_IS_OUTPUT));
}

/* Which forms of a struct the text has depends on all that holds or names such structs. */
static void plan_versions(planner *p) {
    const lfx_node *nodes = p->program->store.nodes.items;
    const lfx_words late_nodes = p->plan.variant->late_nodes;
    uint64_t present = digest(p, p->plan.entry->traits, LFX_IS_VERSIONED);
    LFX_EACH (const uint32_t, late, late_nodes) {
        const uint32_t defined = nodes[*late].defines;
        if (nodes[defined].kind == LFX_VARIABLE_NODE)
            present += lfx_mix(defined, p->slots[p->facts->nodes[defined].trait - 1]);
        else if (nodes[*late].name || nodes[defined].kind == LFX_ARRAY_NODE)
            present += lfx_mix(defined, 0);
    }
    LFX_EACH (const uint32_t, late, late_nodes) {
        if (nodes[*late].name && nodes[*late].defines)
            add_step(p, (lfx_text_step){lfx_hash_add(p->context, lfx_mix(*late, present)),
                                        LFX_VERSION_STEP, *late, .group = p->plan.steps.count});
    }
}

lfx_text_plan lfx_plan_text(const lfx_splicer *splicer, uint32_t order, lfx_arena *arena) {
    const lfx_program_variant *variant =
        &splicer->program->variants[splicer->orders[order].variant];
    planner p = {{splicer, .variant = variant},
                 arena,
                 splicer->program,
                 splicer->facts,
                 .set_words = splicer->facts->traits.count / 64 + 1};
    lfx_text_plan *plan = &p.plan;
    LFX_RESERVE(arena, plan->steps, variant->steps.count);
    for (uint32_t step = 0; step < variant->steps.count; step++) {
        const uint32_t node = unit_at(&p, step)->function;
        if (!node)
            continue;
        LFX_PUSH(arena, plan->functions, (lfx_text_function){node, .source_step = step});
        lfx_table_add(arena, &plan->function_numbers, (lfx_hash){node, 0}, plan->functions.count);
    }
    lfx_text_function *entry = lfx_planned_function(plan, p.facts->entry);
    plan->entry = entry;
    note_slots(&p, &splicer->orders[order]);
    reach(&p, entry);
    note_context(&p);
    LFX_EACH (lfx_text_function, f, plan->functions) {
        if (f->traits)
            plan_function(&p, f, order);
    }
    plan_versions(&p);
    return p.plan;
}

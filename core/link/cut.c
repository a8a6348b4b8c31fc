/* cut.c: turns the code of each unit into a node. An id inside a function must belong to one unit,
 * unless it has a name that holds in every variant: a parameter, a probed local, or a loop's label.
 */
#include "link/cutter.h"

#include <string.h>

#include "compile/libraries.h"

typedef struct code_cutter {
    lfx_cutter c;
    uint32_t *owner, *own_number; /* by id; the owner is a unit's number plus one */
    lfx_words own_counts;         /* by unit */
    uint32_t unit;
    lfx_words introduced;       /* the ids that the current part was first to name */
    lfx_table extracted;        /* the fields that each unit has taken out of values */
    bool takes_apart, compares; /* the current part */
} code_cutter;

static void write_id(void *context, lfx_sketch *sketch, lfx_section section, uint32_t id) {
    code_cutter *k = context;
    if (k->c.node_of[id] || !lfx_is_in_function(k->c.module, id)) {
        lfx_sketch_word(sketch, section, LFX_NODE_ID, lfx_global_node(&k->c, id));
        return;
    }
    if (!k->owner[id]) {
        k->owner[id] = k->unit + 1;
        k->own_number[id] = k->own_counts.items[k->unit]++;
        LFX_PUSH(k->c.scratch, k->introduced, id);
    }
    k->c.failed |= k->owner[id] != k->unit + 1;
    lfx_sketch_word(sketch, section, LFX_OWN_ID, k->own_number[id]);
}

/* Copying a struct out of a block takes out each of its fields, and so does comparing two. */
static void note_extraction(code_cutter *k, uint32_t type, uint32_t index) {
    const lfx_flexible *flexible = lfx_flexible_of(&k->c, type);
    const uint64_t owner = (uint64_t)k->unit << 32 | type;
    uint32_t taken = 0;
    lfx_table_add(k->c.scratch, &k->extracted, (lfx_hash){owner, index}, 1);
    while (lfx_table_get(&k->extracted, (lfx_hash){owner, taken}))
        taken++;
    k->takes_apart |= taken == flexible->count;
    k->c.cut->units.items[k->unit].is_strict |= taken == flexible->count && flexible->is_stored;
}

/* Writes a path of indices into `type`. Those that the linker chooses become their members. */
static void copy_path(code_cutter *k, lfx_sketch *sketch, lfx_instruction it, uint32_t first,
                      uint32_t type) {
    lfx_cutter *c = &k->c;
    const bool is_chain = lfx_opcode(it) == SpvOpAccessChain;
    for (uint32_t i = first; i < lfx_length(it); i++) {
        lfx_instruction whole = lfx_definition(c->module, type);
        const bool is_struct = lfx_opcode(whole) == SpvOpTypeStruct;
        const uint32_t index = is_chain && is_struct ? lfx_definition(c->module, it[i])[3] : it[i];
        const bool is_loose = is_chain && i == first && it[3] == c->gathered_block;
        if (is_loose || lfx_flexible_of(c, type)) {
            lfx_sketch_word(sketch, LFX_CODE, is_chain ? LFX_NODE_ID : LFX_FIELD_INDEX,
                            lfx_member_node(c, type, index));
            sketch->node.is_incomplete |= !is_chain;
            if (!is_chain)
                note_extraction(k, type, index);
        } else if (is_chain) {
            write_id(k, sketch, LFX_CODE, it[i]);
        } else {
            lfx_sketch_word(sketch, LFX_CODE, LFX_LITERAL, index);
        }
        type = whole[is_struct ? 2 + index : 2];
    }
}

/* Whether the id is a value that lists the fields of a flexible struct. */
static bool lists_fields(const lfx_cutter *c, uint32_t id) {
    lfx_instruction it = lfx_definition(c->module, id);
    const SpvOp opcode = lfx_opcode(it);
    const bool is_constant =
        opcode == SpvOpConstantComposite || opcode == SpvOpSpecConstantComposite;
    if (!is_constant && opcode != SpvOpCompositeConstruct)
        return false;
    for (uint32_t i = 3; is_constant && i < lfx_length(it); i++)
        if (lists_fields(c, it[i]))
            return true;
    return lfx_flexible_of(c, it[1]);
}

static void copy_code(code_cutter *k, lfx_sketch *sketch, lfx_instruction it,
                      uint32_t entry_label) {
    lfx_cutter *c = &k->c;
    const SpvOp opcode = lfx_opcode(it);
    const bool has_path = opcode == SpvOpAccessChain || opcode == SpvOpCompositeExtract ||
                          opcode == SpvOpCompositeInsert;
    const uint32_t end = has_path ? 4u + (opcode == SpvOpCompositeInsert) : lfx_length(it);
    for (uint32_t i = 0; i < end; i++) {
        if (!lfx_is_id(c->module, it, i)) {
            lfx_sketch_word(sketch, LFX_CODE, LFX_LITERAL, it[i]);
        } else if (opcode == SpvOpPhi && it[i] == entry_label) {
            lfx_sketch_word(sketch, LFX_CODE, LFX_ENTRY_LABEL, 0);
            sketch->node.is_incomplete = true;
        } else {
            write_id(k, sketch, LFX_CODE, it[i]);
            c->cut->units.items[k->unit].is_strict |= lists_fields(c, it[i]);
        }
    }
    if (has_path) {
        const uint32_t type = lfx_definition(c->module, it[end - 1])[1];
        copy_path(k, sketch, it, end,
                  opcode == SpvOpAccessChain ? lfx_definition(c->module, type)[3] : type);
    }
    /* From SPIR-V 1.4 this copies a struct out of a block, but only if no member is a bool. */
    c->cut->units.items[k->unit].is_strict |= opcode == SpvOpCopyLogical;
    k->compares |= opcode == SpvOpLogicalEqual || opcode == SpvOpLogicalNotEqual ||
                   opcode == SpvOpIEqual || opcode == SpvOpINotEqual ||
                   (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordNotEqual);
    uint32_t capability = lfx_capability_node(c, it);
    if (capability)
        LFX_PUSH(c->scratch, sketch->node.needs, capability);
}

static void name_function(lfx_cutter *c, lfx_sketch *sketch, uint32_t id) {
    const char *name = lfx_function_name(c, id);
    lfx_sketch_word(sketch, LFX_NAMES, LFX_LITERAL,
                    lfx_first_word(SpvOpName, 2 + lfx_string_words(name)));
    lfx_sketch_word(sketch, LFX_NAMES, LFX_NODE_ID, lfx_global_node(c, id));
    lfx_sketch_string(sketch, LFX_NAMES, name);
}

static void cut_part(code_cutter *k, lfx_stretch part, uint32_t range) {
    lfx_cutter *c = &k->c;
    const lfx_module *module = c->module;
    lfx_sketch sketch = {.arena = c->scratch, .node = {.range = range}};
    lfx_cut_unit *unit = &c->cut->units.items[part.unit];
    uint32_t label = 0;
    k->unit = part.unit;
    k->introduced.count = 0;
    k->takes_apart = k->compares = false;
    LFX_EACH_INSTRUCTION (it, module, part.first, part.end) {
        SpvOp opcode = lfx_opcode(it);
        if (opcode == SpvOpVariable || (opcode == SpvOpStore && k->c.is_default[it[1]]))
            continue;
        copy_code(k, &sketch, it, part.entry_label);
        if (opcode == SpvOpFunction)
            name_function(c, &sketch, it[2]);
        if (opcode == SpvOpFunction || opcode == SpvOpFunctionParameter)
            lfx_copy_notes(c, &sketch, it[2], write_id, k);
        label = opcode == SpvOpLabel ? it[1] : label;
        sketch.node.ends_function = opcode == SpvOpFunctionEnd;
    }
    for (uint32_t i = 0; i < k->introduced.count; i++) {
        uint32_t id = k->introduced.items[i];
        lfx_copy_notes(c, &sketch, id, write_id, k);
        if (lfx_opcode(lfx_definition(module, id)) == SpvOpVariable)
            lfx_copy_instruction(c, &sketch, LFX_LOCALS, lfx_definition(module, id), write_id, k);
    }
    unit->is_strict |= k->takes_apart && k->compares;
    sketch.node.own_count = k->own_counts.items[part.unit];
    if (label && !sketch.node.ends_function)
        sketch.node.exit_label =
            c->node_of[label] ? c->node_of[label]
                              : lfx_id_node(c->store, LFX_PLAIN_NODE, range, k->own_number[label]);
    sketch.salt = (lfx_hash){unit->parts.count, 0};
    uint32_t node = lfx_store_add(c->store, &sketch);
    LFX_PUSH(c->scratch, unit->parts, node);
}

static uint32_t add_unit(code_cutter *k, lfx_unit_kind kind) {
    LFX_PUSH(k->c.scratch, k->c.cut->units, (lfx_cut_unit){.kind = kind});
    LFX_PUSH(k->c.scratch, k->own_counts, 0);
    return k->c.cut->units.count - 1;
}

/* By their names and types, so that they keep their ids when another one comes or goes. */
static void name_parameters(lfx_cutter *c, lfx_stretch head, lfx_hash function) {
    uint32_t nameless = 0;
    LFX_EACH_INSTRUCTION (it, c->module, head.first, head.end) {
        if (lfx_opcode(it) != SpvOpFunctionParameter)
            continue;
        const char *name = lfx_name_of(c->module, it[2]);
        const lfx_hash own = *name ? lfx_hash_string(name) : (lfx_hash){nameless++, 0};
        lfx_sketch sketch = {.node.own_count = 1, .salt = {lfx_global_node(c, it[1]), 0}};
        sketch.node.range = lfx_range_named(c->store, "parameter", lfx_hash_join(function, own));
        c->node_of[it[2]] = lfx_store_add(c->store, &sketch);
    }
}

/* Returns the word after the function. */
static uint32_t cut_function(code_cutter *k, uint32_t first) {
    lfx_cutter *c = &k->c;
    const lfx_module *module = c->module;
    const uint32_t id = module->words[first + 2];
    lfx_hash name = lfx_hash_string(lfx_name_of(module, id));
    lfx_stretch head = {.first = first}, body = {0};
    LFX_EACH_INSTRUCTION (it, module, first, module->count) {
        SpvOp opcode = lfx_opcode(it);
        body.end = (uint32_t)(it - module->words) + lfx_length(it);
        if (opcode == SpvOpLabel && !body.entry_label)
            body.entry_label = it[1];
        if (opcode == SpvOpVariable || (opcode == SpvOpLabel && it[1] == body.entry_label))
            body.first = head.end = body.end;
        if (opcode == SpvOpFunctionEnd)
            break;
    }

    lfx_stretches parts = {0};
    if (c->outline) {
        head.unit = lfx_divide_body(c, body, &parts);
    } else {
        head.unit = add_unit(k, LFX_HEAD_UNIT);
        body.unit = add_unit(k, LFX_STATEMENT_UNIT);
        LFX_PUSH(c->scratch, parts, body);
    }
    if (c->failed)
        return module->count;
    c->cut->units.items[head.unit].function = lfx_global_node(c, id);
    if (c->outline)
        name = c->outline->units.items[head.unit].position;
    name_parameters(c, head, name);
    cut_part(k, head, lfx_range_named(c->store, "head", name));
    LFX_EACH (const lfx_stretch, part, parts) {
        lfx_hash position = c->outline ? c->outline->units.items[part->unit].position : name;
        cut_part(k, *part, lfx_range_named(c->store, "code", position));
    }
    return body.end;
}

/* Finds the variables that luafx itself put in the source. */
static void find_scaffolding(code_cutter *k) {
    lfx_cutter *c = &k->c;
    const lfx_module *module = c->module;
    bool has_defaults = false;
    c->gathered_block = lfx_find_block(module, LFX_GATHERED_BLOCK);
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) != SpvOpVariable)
            continue;
        const char *name = lfx_name_of(module, it[2]);
        c->marker = strcmp(name, LFX_MARKER) == 0 ? it[2] : c->marker;
        has_defaults |= k->c.is_default[it[2]] = lfx_starts_with(name, LFX_DEFAULT_PREFIX);
    }
    LFX_EACH_INSTRUCTION (it, module, module->functions_at, has_defaults ? module->count : 0) {
        if (lfx_opcode(it) == SpvOpStore && k->c.is_default[it[1]]) {
            const char *name = lfx_name_of(module, it[1]) + strlen(LFX_DEFAULT_PREFIX);
            lfx_table_add(c->scratch, &c->initial_values, lfx_hash_string(name), it[2]);
        }
    }
}

static void add_outputs(code_cutter *k, const lfx_declaration *declaration) {
    uint32_t node = lfx_outputs_node(&k->c, declaration);
    LFX_PUSH(k->c.scratch, LFX_LAST(k->c.cut->units).parts, node);
}

/* A member gets a part only if the module has its struct in that form. */
static void add_members(code_cutter *k) {
    lfx_cutter *c = &k->c;
    LFX_EACH (const lfx_flexible, flexible, c->outline->flexibles) {
        for (uint32_t i = 0; i < flexible->count; i++)
            c->cut->units.items[flexible->first_unit + i].owner =
                lfx_range_named(c->store, "struct", flexible->identity);
    }
    LFX_EACH_INSTRUCTION (it, c->module, LFX_SPIRV_HEADER_WORDS, c->module->functions_at) {
        const lfx_flexible *flexible =
            lfx_opcode(it) == SpvOpTypeStruct ? lfx_flexible_of(c, it[1]) : NULL;
        lfx_blame_globals(c, flexible && flexible->count != lfx_length(it) - 2);
        for (uint32_t i = 0; flexible && !c->failed && i < flexible->count; i++) {
            lfx_words *parts = &c->cut->units.items[flexible->first_unit + i].parts;
            const uint32_t node = lfx_member_node(c, it[1], i);
            if (!parts->count)
                LFX_PUSH(c->scratch, *parts, node);
            lfx_blame_globals(c, parts->items[0] != node);
        }
    }
}

static void cut_all(void *context) {
    code_cutter *k = context;
    lfx_cutter *c = &k->c;
    find_scaffolding(k);
    c->cut->header = lfx_header_node(c);
    if (!c->outline) {
        add_unit(k, LFX_OUTPUT_UNIT);
        add_outputs(k, NULL);
    }
    for (uint32_t i = 0; c->outline && i < c->outline->units.count; i++) {
        const lfx_unit *unit = &c->outline->units.items[i];
        add_unit(k, unit->kind);
        if (unit->kind == LFX_OUTPUT_UNIT)
            add_outputs(k, unit->declaration);
    }
    if (c->outline)
        add_members(k);
    for (uint32_t at = c->module->functions_at; at < c->module->count && !c->failed;) {
        lfx_instruction it = c->module->words + at;
        at = lfx_opcode(it) == SpvOpFunction ? cut_function(k, at) : at + lfx_length(it);
    }
}

bool lfx_cut_module(lfx_store *store, const lfx_draft *draft, const lfx_module *module,
                    const lfx_outline *outline, lfx_cut *cut) {
    lfx_arena *scratch = draft->arena;
    *cut = (lfx_cut){0};
    store->spirv_version = module->words[1];
    store->generator = module->words[2];
    code_cutter k = {.c = {.store = store,
                           .scratch = scratch,
                           .draft = draft,
                           .module = module,
                           .outline = outline,
                           .cut = cut,
                           .reflector = {store->arena, draft,
                                         .module = draft->reflected ? draft->reflected : module},
                           .node_of = LFX_NEW(scratch, uint32_t, module->bound),
                           .is_default = LFX_NEW(scratch, bool, module->bound)},
                     .owner = LFX_NEW(scratch, uint32_t, module->bound),
                     .own_number = LFX_NEW(scratch, uint32_t, module->bound)};
    lfx_failure failure;
    bool finished = lfx_guard(cut_all, &k, &failure);
    lfx_reflector_close(&k.c.reflector);
    if (!finished)
        lfx_give_up("%s", failure.message);
    return !k.c.failed;
}

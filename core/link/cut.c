/* cut.c: cuts functions at their markers. An id inside a function must belong to one unit, unless
 * it has a name that holds in every variant: a parameter, a probed local, or a loop's label. */
#include "link/cutter.h"

#include <string.h>

#include "compile/libraries.h"

/* The instructions of one part. */
typedef struct stretch {
    uint32_t unit;
    uint32_t first, end;
    uint32_t entry_label;
} stretch;

typedef LFX_VEC(stretch) stretches;

typedef struct code_cutter {
    lfx_cutter c;
    uint32_t *owner, *own_number; /* by id; the owner is a unit's number plus one */
    lfx_words own_counts;         /* by unit */
    bool *is_default;             /* by id: it only carries a uniform's initialiser */
    uint32_t unit;
    lfx_words introduced; /* the ids that the current part was first to name */
} code_cutter;

static bool is_in_function(const lfx_module *module, uint32_t id) {
    return module->defined_at[id] >= module->functions_at &&
           lfx_opcode(lfx_definition(module, id)) != SpvOpFunction;
}

static void write_id(void *context, lfx_sketch *sketch, lfx_section section, uint32_t id) {
    code_cutter *k = context;
    if (k->c.node_of[id] || !is_in_function(k->c.module, id)) {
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

static void copy_code(code_cutter *k, lfx_sketch *sketch, lfx_instruction it,
                      uint32_t entry_label) {
    lfx_cutter *c = &k->c;
    SpvOp opcode = lfx_opcode(it);
    bool indexes_block = opcode == SpvOpAccessChain && it[3] == c->gathered_block;
    for (uint32_t i = 0; i < lfx_length(it); i++) {
        if (!lfx_is_id(c->module, it, i)) {
            lfx_sketch_word(sketch, LFX_CODE, LFX_LITERAL, it[i]);
        } else if (indexes_block && i == 4) {
            uint32_t member = lfx_member_node(c, lfx_definition(c->module, it[i])[3]);
            lfx_sketch_word(sketch, LFX_CODE, LFX_NODE_ID, member);
        } else if (opcode == SpvOpPhi && it[i] == entry_label) {
            lfx_sketch_word(sketch, LFX_CODE, LFX_ENTRY_LABEL, 0);
            sketch->node.has_entry_label = true;
        } else {
            write_id(k, sketch, LFX_CODE, it[i]);
        }
    }
    uint32_t capability = lfx_capability_node(c, it);
    if (capability)
        LFX_PUSH(c->scratch, sketch->node.needs, capability);
}

static void cut_part(code_cutter *k, stretch part, uint32_t range) {
    lfx_cutter *c = &k->c;
    const lfx_module *module = c->module;
    lfx_sketch sketch = {.arena = c->scratch, .node = {.range = range}};
    lfx_cut_unit *unit = &c->cut->units.items[part.unit];
    uint32_t label = 0;
    k->unit = part.unit;
    k->introduced.count = 0;
    LFX_EACH_INSTRUCTION (it, module, part.first, part.end) {
        SpvOp opcode = lfx_opcode(it);
        if (opcode == SpvOpVariable || (opcode == SpvOpStore && k->is_default[it[1]]))
            continue;
        copy_code(k, &sketch, it, part.entry_label);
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
    sketch.node.own_count = k->own_counts.items[part.unit];
    if (label && !sketch.node.ends_function)
        sketch.node.exit_label =
            c->node_of[label] ? c->node_of[label]
                              : lfx_id_node(c->store, LFX_PLAIN_NODE, range, k->own_number[label]);
    sketch.salt = (lfx_hash){unit->parts.count, 0};
    uint32_t node = lfx_store_add(c->store, &sketch);
    LFX_PUSH(c->scratch, unit->parts, node);
}

static uint32_t named_id(lfx_cutter *c, const char *kind, lfx_hash name, uint32_t offset) {
    return lfx_id_node(c->store, LFX_PLAIN_NODE, lfx_range_named(c->store, kind, name), offset);
}

static void name_probed_local(lfx_cutter *c, const lfx_mark *probe, stretch code) {
    LFX_EACH_INSTRUCTION (it, c->module, code.first, code.end) {
        c->failed |= lfx_opcode(it) == SpvOpLabel;
        if (lfx_opcode(it) == SpvOpLoad && is_in_function(c->module, it[3]) &&
            lfx_opcode(lfx_definition(c->module, it[3])) == SpvOpVariable) {
            c->node_of[it[3]] = lfx_local_node(c, it[3], probe);
            return;
        }
    }
}

static void name_loop_labels(lfx_cutter *c, lfx_hash loop, stretch code) {
    LFX_EACH_INSTRUCTION (it, c->module, code.first, code.end) {
        for (uint32_t i = 0; i < 2 && lfx_opcode(it) == SpvOpLoopMerge; i++)
            c->node_of[it[1 + i]] = named_id(c, "loop", loop, i);
    }
}

enum { STORE_WORDS = 3, MARKER_WORDS = 2 * STORE_WORDS };

/* The digit that an instruction stores in the marker, or LFX_NONE. */
static uint32_t marker_digit(const lfx_cutter *c, lfx_instruction it) {
    if (it[0] != lfx_first_word(SpvOpStore, STORE_WORDS) || it[1] != c->marker)
        return LFX_NONE;
    lfx_instruction constant = lfx_definition(c->module, it[2]);
    return lfx_opcode(constant) == SpvOpConstant ? constant[3] : LFX_NONE;
}

/* The number of the marker that starts at an instruction, or LFX_NONE. */
static uint32_t marker_number(const lfx_cutter *c, lfx_instruction it) {
    uint32_t high = marker_digit(c, it);
    uint32_t low = high == LFX_NONE ? LFX_NONE : marker_digit(c, it + STORE_WORDS);
    uint64_t number = (uint64_t)high * LFX_MARKER_BASE + low;
    return low != LFX_NONE && number < c->outline->marks.count ? (uint32_t)number : LFX_NONE;
}

static void close_stretch(lfx_cutter *c, stretches *parts, uint32_t number, stretch code) {
    const lfx_mark *mark = &c->outline->marks.items[number];
    const lfx_unit *unit = &c->outline->units.items[mark->unit];
    if (mark->local) {
        name_probed_local(c, mark, code);
        return;
    }
    if (mark->part == 0 && !lfx_hash_equal(unit->loop, (lfx_hash){0}))
        name_loop_labels(c, unit->loop, code);
    code.unit = mark->unit;
    LFX_PUSH(c->scratch, *parts, code);
}

/* Divides a body at its markers, which must all be there up to the statement that ends it.
 * Returns the unit of the function's head. */
static uint32_t divide(lfx_cutter *c, stretch body, stretches *parts) {
    const lfx_module *module = c->module;
    const lfx_mark *marks = c->outline->marks.items;
    uint32_t number = LFX_NONE, head = 0, label = body.entry_label;
    stretch code = body;
    LFX_EACH_INSTRUCTION (it, module, body.first, body.end) {
        uint32_t next = it < module->words + code.first ? LFX_NONE : marker_number(c, it);
        label = lfx_opcode(it) == SpvOpLabel ? it[1] : label;
        if (next == LFX_NONE)
            continue;
        code.end = (uint32_t)(it - module->words);
        if (number == LFX_NONE) {
            if (next == 0 || marks[next - 1].after != LFX_NONE)
                break;
            bool has_prologue =
                c->outline->units.items[marks[next - 1].unit].kind == LFX_PROLOGUE_UNIT;
            head = marks[next - 1 - has_prologue].unit;
            if (has_prologue)
                close_stretch(c, parts, next - 1, code);
            c->failed |= !has_prologue && code.first != code.end;
        } else {
            c->failed |= next != number + 1;
            close_stretch(c, parts, number, code);
        }
        number = next;
        code = (stretch){.first = code.end + MARKER_WORDS, .entry_label = label};
    }
    c->failed |= number == LFX_NONE || marks[number].local ||
                 c->outline->units.items[marks[number].unit].is_nested;
    if (c->failed)
        return 0;
    code.end = body.end;
    close_stretch(c, parts, number, code);
    return head;
}

static uint32_t add_unit(code_cutter *k, lfx_unit_kind kind) {
    LFX_PUSH(k->c.scratch, k->c.cut->units, (lfx_cut_unit){.kind = kind});
    LFX_PUSH(k->c.scratch, k->own_counts, 0);
    return k->c.cut->units.count - 1;
}

/* Returns the word after the function. */
static uint32_t cut_function(code_cutter *k, uint32_t first) {
    lfx_cutter *c = &k->c;
    const lfx_module *module = c->module;
    uint32_t id = module->words[first + 2], parameters = 0;
    lfx_hash name = lfx_hash_string(lfx_name_of(module, id));
    stretch head = {.first = first}, body = {0};
    LFX_EACH_INSTRUCTION (it, module, first, module->count) {
        SpvOp opcode = lfx_opcode(it);
        body.end = (uint32_t)(it - module->words) + lfx_length(it);
        if (opcode == SpvOpFunctionParameter)
            c->node_of[it[2]] = named_id(c, "parameters", name, parameters++);
        if (opcode == SpvOpLabel && !body.entry_label)
            body.entry_label = it[1];
        if (opcode == SpvOpVariable || (opcode == SpvOpLabel && it[1] == body.entry_label))
            body.first = head.end = body.end;
        if (opcode == SpvOpFunctionEnd)
            break;
    }

    stretches parts = {0};
    if (c->outline) {
        head.unit = divide(c, body, &parts);
    } else {
        head.unit = add_unit(k, LFX_HEAD_UNIT);
        body.unit = add_unit(k, LFX_STATEMENT_UNIT);
        LFX_PUSH(c->scratch, parts, body);
    }
    if (c->failed)
        return module->count;
    c->cut->units.items[head.unit].function = lfx_global_node(c, id);
    cut_part(k, head, lfx_range_named(c->store, "head", name));
    LFX_EACH (const stretch, part, parts) {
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
        has_defaults |= k->is_default[it[2]] = lfx_starts_with(name, LFX_DEFAULT_PREFIX);
    }
    LFX_EACH_INSTRUCTION (it, module, module->functions_at, has_defaults ? module->count : 0) {
        if (lfx_opcode(it) == SpvOpStore && k->is_default[it[1]]) {
            const char *name = lfx_name_of(module, it[1]) + strlen(LFX_DEFAULT_PREFIX);
            lfx_table_add(c->scratch, &c->initial_values, lfx_hash_string(name), it[2]);
        }
    }
}

static void add_outputs(code_cutter *k, const lfx_declaration *declaration) {
    uint32_t node = lfx_outputs_node(&k->c, declaration);
    LFX_PUSH(k->c.scratch, LFX_LAST(k->c.cut->units).parts, node);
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
    for (uint32_t at = c->module->functions_at; at < c->module->count;) {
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
                           .reflector = {.arena = store->arena, .draft = draft, .module = module},
                           .node_of = LFX_NEW(scratch, uint32_t, module->bound)},
                     .owner = LFX_NEW(scratch, uint32_t, module->bound),
                     .own_number = LFX_NEW(scratch, uint32_t, module->bound),
                     .is_default = LFX_NEW(scratch, bool, module->bound)};
    lfx_failure failure;
    bool finished = lfx_guard(cut_all, &k, &failure);
    lfx_reflector_close(&k.c.reflector);
    if (!finished)
        lfx_give_up("%s", failure.message);
    return !k.c.failed;
}

/* divide.c: finds where each unit's code starts and ends in a function. */
#include <string.h>

#include "link/cutter.h"

static uint32_t named_id(lfx_cutter *c, const char *kind, lfx_hash name, uint32_t offset) {
    return lfx_id_node(c->store, LFX_PLAIN_NODE, lfx_range_named(c->store, kind, name), offset);
}

static void name_probed_local(lfx_cutter *c, const lfx_mark *probe, lfx_stretch code) {
    LFX_EACH_INSTRUCTION (it, c->module, code.first, code.end) {
        c->failed |= lfx_opcode(it) == SpvOpLabel;
        if (lfx_opcode(it) == SpvOpLoad && lfx_is_in_function(c->module, it[3]) &&
            lfx_opcode(lfx_definition(c->module, it[3])) == SpvOpVariable) {
            c->node_of[it[3]] = lfx_local_node(c, it[3], probe);
            return;
        }
    }
}

static void name_loop_labels(lfx_cutter *c, lfx_hash loop, lfx_stretch code) {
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

static bool declares(const lfx_cutter *c, const lfx_unit *unit, uint32_t variable) {
    const char *name = lfx_source_name(lfx_name_of(c->module, variable));
    const lfx_token *tokens = c->draft->shader->scan.tokens.items;
    LFX_EACH (const uint32_t, token, unit->declaration->names) {
        if (strcmp(lfx_spelling(c->draft->symbols, tokens[*token].text), name) == 0)
            return true;
    }
    return false;
}

/* The global that an instruction writes, or 0. A write to a part of one is a failure. */
static uint32_t initialised_global(lfx_cutter *c, lfx_instruction it) {
    if (lfx_opcode(it) != SpvOpStore || c->is_default[it[1]])
        return 0;
    lfx_instruction pointer = lfx_definition(c->module, it[1]);
    if (lfx_definition(c->module, pointer[1])[2] == SpvStorageClassFunction)
        return 0;
    lfx_blame_globals(c, lfx_opcode(pointer) != SpvOpVariable);
    return it[1];
}

/* No marker can stand between globals, but each one's code ends with the only store to it. Leaves
 * in `code` what follows the last. */
static void divide_prologue(lfx_cutter *c, lfx_stretches *parts, lfx_stretch *code) {
    const lfx_module *module = c->module;
    lfx_table written = {0};
    LFX_EACH (const uint32_t, unit, c->outline->initialisers) {
        lfx_stretch own = {*unit, code->first, code->first, code->entry_label};
        uint32_t label = code->entry_label;
        LFX_EACH_INSTRUCTION (it, module, code->first, code->end) {
            const uint32_t global = initialised_global(c, it), fresh = written.count + 1;
            label = lfx_opcode(it) == SpvOpLabel ? it[1] : label;
            if (!global)
                continue;
            if (!declares(c, &c->outline->units.items[*unit], global))
                break;
            lfx_blame_globals(
                c, lfx_table_add(c->scratch, &written, (lfx_hash){global, 0}, fresh) != fresh);
            own.end = code->first = (uint32_t)(it - module->words) + lfx_length(it);
            code->entry_label = label;
        }
        LFX_PUSH(c->scratch, *parts, own);
    }
    LFX_EACH_INSTRUCTION (it, module, code->first, code->end)
        lfx_blame_globals(c, lfx_opcode(it) != SpvOpStore || !c->is_default[it[1]]);
}

static void close_stretch(lfx_cutter *c, lfx_stretches *parts, uint32_t number, lfx_stretch code) {
    const lfx_mark *mark = &c->outline->marks.items[number];
    const lfx_unit *unit = &c->outline->units.items[mark->unit];
    if (mark->local) {
        name_probed_local(c, mark, code);
        return;
    }
    if (mark->part == 0 && !lfx_hash_equal(unit->loop, (lfx_hash){0}))
        name_loop_labels(c, unit->loop, code);
    if (unit->kind == LFX_PROLOGUE_UNIT && c->outline->initialisers.count)
        divide_prologue(c, parts, &code);
    code.unit = mark->unit;
    LFX_PUSH(c->scratch, *parts, code);
}

/* The markers must all be there, up to the statement that ends the function. */
uint32_t lfx_divide_body(lfx_cutter *c, lfx_stretch body, lfx_stretches *parts) {
    const lfx_module *module = c->module;
    const lfx_mark *marks = c->outline->marks.items;
    uint32_t number = LFX_NONE, head = 0, label = body.entry_label;
    lfx_stretch code = body;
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
        code = (lfx_stretch){.first = code.end + MARKER_WORDS, .entry_label = label};
    }
    c->failed |= number == LFX_NONE || marks[number].local ||
                 c->outline->units.items[marks[number].unit].is_nested;
    if (c->failed)
        return 0;
    code.end = body.end;
    close_stretch(c, parts, number, code);
    return head;
}

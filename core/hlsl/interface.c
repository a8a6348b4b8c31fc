/* interface.c: glslang has no globals that are inputs or outputs. So each port is compiled as a
 * static one, and gets its storage class and its decorations afterwards. */
#include <string.h>

#include "hlsl/mending.h"
#include "hlsl/ports.h"

static bool is_distance(const lfx_port *port) {
    return port->system && (port->system->built_in == SpvBuiltInClipDistance ||
                            port->system->built_in == SpvBuiltInCullDistance);
}

/* A stage may read fewer components than the last one wrote, which only Direct3D allows. */
static bool is_widened(const lfx_port *port) {
    return port->is_varying && port->type.scalar && !port->type.is_matrix && !port->is_array;
}

static const char *vector_name(lfx_arena *arena, const char *scalar, uint32_t size) {
    return size == 1 ? scalar : lfx_format(arena, "%s%u", scalar, size);
}

static const char *carried_scalar(const lfx_port *port) {
    return strcmp(port->type.scalar, "bool") == 0 ? "uint" : port->type.scalar;
}

static const char *declaration_of(const lfx_draft *draft, lfx_ports ports, const lfx_port *port) {
    const char *name = lfx_spelling(draft->symbols, port->variable);
    uint32_t length = port->system && port->system->built_in == SpvBuiltInSampleMask;
    LFX_EACH (const lfx_port, other, ports)
        length += is_distance(port) && other->variable == port->variable ? other->type.columns : 0;
    if (length)
        return lfx_format(draft->arena, "%s %s[%u]", port->system->type, name, length);
    if (port->system)
        return lfx_format(draft->arena, "%s %s", port->system->type, name);
    if (is_widened(port))
        return lfx_format(draft->arena, "%s4 %s", carried_scalar(port), name);
    if (port->is_transposed)
        return lfx_format(draft->arena, "float%ux%u %s", port->type.columns, port->type.rows, name);
    if (port->type.scalar && !port->type.is_matrix && !port->is_array)
        return lfx_format(draft->arena, "%s %s",
                          vector_name(draft->arena, carried_scalar(port), port->type.columns),
                          name);
    const uint32_t type = port->named_at - (port->source.type_end - port->source.type);
    return lfx_draft_words(draft, type, lfx_draft_skip_sizes(draft, port->named_at + 1));
}

/* The port as an expression. */
static const char *value_of(const lfx_draft *draft, const lfx_port *port) {
    const char *name = lfx_spelling(draft->symbols, port->variable);
    lfx_text text = {0};
    const char *form = port->system && port->system->value ? port->system->value : "@";
    for (form = port->is_transposed ? "transpose(@)" : form; *form; form++)
        lfx_append(draft->arena, &text, *form == '@' ? lfx_span_of(name) : (lfx_span){form, 1});
    return text.items;
}

static const char *distances_copied(const lfx_draft *draft, const lfx_port *port,
                                    const char *path) {
    const char *all = "";
    for (uint32_t i = 0; i < port->type.columns; i++) {
        const char *sides[] = {
            lfx_format(draft->arena, "%s.%c", path, "xyzw"[i]),
            lfx_format(draft->arena, "%s[%u]", value_of(draft, port), port->element + i)};
        all = lfx_format(draft->arena, "%s%s%s = %s", all, i ? "; " : "", sides[port->is_output],
                         sides[!port->is_output]);
    }
    return all;
}

static const char *copy_of(const lfx_draft *draft, const lfx_port *port) {
    static const char *const paddings[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    lfx_arena *arena = draft->arena;
    const uint32_t first = port->copied_at + (port->is_output ? 2 : 0);
    const char *path = lfx_draft_words(draft, first, first + port->path.count);
    const char *value = value_of(draft, port);
    const bool is_vector = port->type.scalar && !port->type.is_matrix && !port->is_array;
    if (is_distance(port))
        return distances_copied(draft, port, path);
    if (port->is_output && is_widened(port))
        return lfx_format(arena, "%s = %s4(%s%s)", value, carried_scalar(port), path,
                          paddings[port->type.columns]);
    if (port->is_output)
        return lfx_format(arena, "%s = %s", value, path);
    if (!is_vector)
        return lfx_format(arena, "%s = %s", path, value);
    if (port->system && port->system->built_in == SpvBuiltInFragCoord && port->type.columns < 4)
        value = port->system->variable;
    return lfx_format(arena, "%s = (%s)%s", path,
                      vector_name(arena, port->type.scalar, port->type.columns), value);
}

/* The tokens up to the semicolon are there for the keys, and this text takes their place. */
static void replace_statement(lfx_draft *draft, uint32_t first, const char *text) {
    for (uint32_t at = first; lfx_text_at(draft, at) != ';'; at++)
        draft->edits[at].text = at == first ? text : "";
}

void lfx_spell_ports(lfx_draft *draft, lfx_ports ports) {
    LFX_EACH (const lfx_port, port, ports) {
        if (!port->is_repeated)
            replace_statement(
                draft, port->declared_at,
                lfx_format(draft->arena, "static %s", declaration_of(draft, ports, port)));
        replace_statement(draft, port->copied_at, copy_of(draft, port));
        if (is_widened(port))
            LFX_PUSH(draft->arena, draft->notes,
                     (lfx_note){lfx_spelling(draft->symbols, port->variable),
                                vector_name(draft->arena, port->type.scalar, port->type.columns)});
    }
}

static void add_once(lfx_ir *ir, lfx_op *before, SpvOp code, uint32_t count, const uint32_t *args) {
    LFX_EACH_OP(op, ir->preamble)
    if (op->code == code && op->count == count && memcmp(op->args, args, count * sizeof *args) == 0)
        return;
    lfx_ir_insert(ir, before, code, 0, count, args);
}

static void require(lfx_ir *ir, SpvCapability capability, const char *extension) {
    lfx_op *after = ir->preamble.next;
    while (after->code == SpvOpCapability)
        after = after->next;
    add_once(ir, after, SpvOpCapability, LFX_ARGS(capability));
    if (!extension)
        return;
    const uint32_t count = (uint32_t)strlen(extension) / 4 + 1;
    uint32_t *words = LFX_NEW(ir->arena, uint32_t, count);
    memcpy(words, extension, strlen(extension) + 1);
    add_once(ir, after, SpvOpExtension, count, words);
}

static void add_mode(lfx_ir *ir, SpvExecutionMode mode) {
    add_once(ir, ir->entry_point->next, SpvOpExecutionMode,
             LFX_ARGS(ir->entry_point->args[1], mode));
}

static void make_built_in(lfx_ir *ir, uint32_t id, const lfx_system_value *system) {
    lfx_ir_decorate(ir, id, LFX_WHOLE, SpvDecorationBuiltIn, LFX_ARGS(system->built_in));
    ir->ids.items[id].name = lfx_source_name(system->variable);
    if (system->capability)
        require(ir, system->capability, system->extension);
    if (system->mode)
        add_mode(ir, system->mode);
    if (system->built_in == SpvBuiltInFragDepth)
        add_mode(ir, SpvExecutionModeDepthReplacing);
}

static void add_qualifiers(lfx_ir *ir, uint32_t id, const lfx_port *port) {
    static const struct {
        lfx_symbol word;
        SpvDecoration decoration;
    } rows[] = {{LFX_SYM_NOPERSPECTIVE, SpvDecorationNoPerspective},
                {LFX_SYM_CENTROID, SpvDecorationCentroid},
                {LFX_SYM_SAMPLE, SpvDecorationSample}};
    const char scalar = lfx_ir_scalar_letter(ir, lfx_ir_pointee(ir, id));
    const bool is_interpolated =
        port->is_varying || (lfx_ir_stage(ir) == SpvExecutionModelFragment && !port->is_output);
    const bool is_flat =
        is_interpolated &&
        (scalar == 'i' || scalar == 'u' ||
         (port->is_varying && lfx_words_have(port->qualifiers, LFX_SYM_NOINTERPOLATION)));
    lfx_ir_mark(ir, id, LFX_WHOLE, SpvDecorationFlat, is_flat);
    lfx_ir_mark(ir, id, LFX_WHOLE, SpvDecorationInvariant,
                port->is_output && lfx_ir_stage(ir) == SpvExecutionModelVertex &&
                    lfx_words_have(port->qualifiers, LFX_SYM_PRECISE));
    for (size_t i = 0; port->is_varying && !is_flat && i < LFX_COUNT(rows); i++)
        lfx_ir_mark(ir, id, LFX_WHOLE, rows[i].decoration,
                    lfx_words_have(port->qualifiers, rows[i].word));
    if (lfx_ir_has(ir, id, SpvDecorationSample))
        require(ir, SpvCapabilitySampleRateShading, NULL);
}

static void change_storage(lfx_ir *ir, lfx_op *pointer, SpvStorageClass storage) {
    const uint32_t pointee = lfx_ir_pointee(ir, pointer->id);
    pointer->type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(storage, pointee));
}

void lfx_connect_ports(const lfx_draft *draft, lfx_ports ports, lfx_ir *ir) {
    LFX_EACH (const lfx_port, port, ports) {
        lfx_op *variable = lfx_global_named(ir, lfx_spelling(draft->symbols, port->variable));
        if (!variable || port->is_repeated)
            continue;
        variable->args[0] = port->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
        change_storage(ir, variable, variable->args[0]);
        lfx_ir_move(variable, &ir->globals);
        lfx_ir_list_in_interface(ir, variable->id, true);
        add_qualifiers(ir, variable->id, port);
        if (port->system)
            make_built_in(ir, variable->id, port->system);
        if (!port->system && port->location != LFX_NONE)
            lfx_ir_decorate(ir, variable->id, LFX_WHOLE, SpvDecorationLocation, 1, &port->location);
        if (!port->system && port->index != LFX_NONE)
            lfx_ir_decorate(ir, variable->id, LFX_WHOLE, SpvDecorationIndex, 1, &port->index);
    }
    LFX_EACH_OP(op, ir->code) {
        if (lfx_ir_is_chain(op))
            change_storage(ir, op, lfx_ir_op(ir, lfx_ir_op(ir, op->args[0])->type)->args[0]);
    }
}

/* varyings.c: makes a module's interface agree with the other stage's. */
#include <stdlib.h>

#include "cross/passes.h"

/* In the order of LFX_FLAT and the bits after it. */
static const SpvDecoration QUALIFIERS[] = {SpvDecorationFlat, SpvDecorationNoPerspective,
                                           SpvDecorationCentroid, SpvDecorationSample,
                                           SpvDecorationInvariant};

uint32_t lfx_qualifiers_of(const lfx_ir *ir, uint32_t id, uint32_t member) {
    uint32_t qualifiers = 0;
    for (uint32_t bit = 0; bit < LFX_COUNT(QUALIFIERS); bit++)
        if (lfx_ir_find(ir, id, member, QUALIFIERS[bit]))
            qualifiers |= 1u << bit;
    return qualifiers;
}

static void set_qualifiers(lfx_ir *ir, uint32_t id, uint32_t member, uint32_t qualifiers) {
    for (uint32_t bit = 0; bit < LFX_COUNT(QUALIFIERS); bit++)
        lfx_ir_mark(ir, id, member, QUALIFIERS[bit], qualifiers >> bit & 1);
}

static void link_part(lfx_ir *ir, lfx_varyings all, uint32_t id, uint32_t member,
                      uint32_t location) {
    if (location >= all.count)
        return;
    if (all.items[location].is_highp)
        lfx_ir_mark(ir, id, member, SpvDecorationRelaxedPrecision, false);
    if (all.items[location].has_qualifiers)
        set_qualifiers(ir, id, member, all.items[location].qualifiers);
}

static void link_varying(lfx_ir *ir, lfx_varyings all, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    const uint32_t location = lfx_ir_location(ir, variable);
    if (!block)
        link_part(ir, all, variable->id, LFX_WHOLE, location);
    bool is_one_block = block && block->id == lfx_ir_vertex_type(ir, variable);
    for (uint32_t member = 0; is_one_block && member < block->count; member++)
        link_part(ir, all, block->id, member, lfx_ir_member_location(ir, variable, member));
    if (location >= all.count || !all.items[location].name)
        return;
    ir->ids.items[block ? block->id : variable->id].name = all.items[location].name;
    for (uint32_t member = 0; block && member < block->count; member++)
        lfx_ir_name_member(ir, block->id, member, lfx_format(ir->arena, "member%u", member));
}

static void link_resource(lfx_ir *ir, const lfx_linkage *linkage, const lfx_op *variable) {
    const char *name = lfx_ir_resource_name(ir, variable);
    const char *binding = lfx_dictionary_get(&linkage->bindings, name);
    if (binding) {
        if (!lfx_ir_has(ir, variable->id, SpvDecorationDescriptorSet))
            lfx_ir_decorate(ir, variable->id, LFX_WHOLE, SpvDecorationDescriptorSet, LFX_ARGS(0));
        lfx_ir_decorate(ir, variable->id, LFX_WHOLE, SpvDecorationBinding,
                        LFX_ARGS(strtoul(binding, NULL, 10)));
    } else if (linkage->states_bindings) {
        lfx_ir_mark(ir, variable->id, LFX_WHOLE, SpvDecorationBinding, false);
    }
    const char *uses = lfx_dictionary_get(&linkage->uses, name);
    ir->ids.items[variable->id].uses = uses ? (uint8_t)strtoul(uses, NULL, 10) : 0;
    if (lfx_dictionary_get(&linkage->highp, name))
        lfx_ir_mark(ir, variable->id, LFX_WHOLE, SpvDecorationRelaxedPrecision, false);
}

void lfx_apply_linkage(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    const lfx_linkage *linkage = crossing->linkage;
    LFX_EACH_OP(op, ir->globals) {
        if (op->code == SpvOpTypeStruct && linkage->highp.values.count) {
            for (uint32_t member = 0; member < op->count; member++)
                if (lfx_dictionary_get(&linkage->highp, lfx_ir_member_path(ir, op->id, member)))
                    lfx_ir_mark(ir, op->id, member, SpvDecorationRelaxedPrecision, false);
        } else if (lfx_ir_is_varying(ir, op)) {
            link_varying(
                ir, op->args[0] == SpvStorageClassInput ? linkage->inputs : linkage->outputs, op);
        } else if (op->code == SpvOpVariable) {
            link_resource(ir, linkage, op);
        }
    }
}

/* Widening turns the source's variables into private ones. A new entry point copies between them
 * and one variable of four components for each slot. */
typedef struct widening {
    lfx_ir *ir;
    SpvStorageClass storage;
    const lfx_op *variable;
    lfx_words path;     /* to the part of `variable` at hand */
    uint32_t location;  /* of that part */
    lfx_words is_taken; /* by location */
    lfx_op *before;
} widening;

static uint32_t add_slot(widening *job, char scalar, uint32_t qualifiers) {
    lfx_ir *ir = job->ir;
    uint32_t component = lfx_ir_scalar_type(ir, scalar);
    uint32_t type = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(component, 4));
    const char *name = lfx_format(ir->arena, "lfx_slot%u", job->location);
    uint32_t id = lfx_ir_add_variable(ir, job->storage, type, name)->id;
    lfx_ir_decorate(ir, id, LFX_WHOLE, SpvDecorationLocation, 1, &job->location);
    set_qualifiers(ir, id, LFX_WHOLE, qualifiers);
    lfx_ir_list_in_interface(ir, id, true);
    while (job->is_taken.count <= job->location)
        LFX_PUSH(ir->arena, job->is_taken, false);
    job->is_taken.items[job->location] = true;
    return id;
}

/* Stores `value`, which has `width` components, and zeros after it. */
static void write_slot(widening *job, uint32_t slot, uint32_t value, uint32_t width) {
    lfx_ir *ir = job->ir;
    uint32_t type = lfx_ir_pointee(ir, slot);
    uint32_t zero = lfx_ir_global(ir, SpvOpConstant, lfx_ir_part(ir, type, 0), LFX_ARGS(0));
    uint32_t parts[] = {width ? value : zero, zero, zero, zero};
    if (width < 4)
        value = lfx_ir_emit(ir, job->before, SpvOpCompositeConstruct, type, width ? 5 - width : 4,
                            parts);
    lfx_ir_emit(ir, job->before, SpvOpStore, 0, LFX_ARGS(slot, value));
}

static void copy_slot(widening *job, uint32_t type, uint32_t qualifiers) {
    lfx_ir *ir = job->ir;
    lfx_op *at = job->before;
    uint32_t slot = add_slot(job, lfx_ir_scalar_letter(ir, type), qualifiers);
    uint32_t part = lfx_ir_emit_chain(ir, at, job->variable->id, job->path.count, job->path.items);
    uint32_t width = lfx_ir_length(ir, type) ? lfx_ir_length(ir, type) : 1;
    lfx_ir_copy_precision(ir, slot, job->variable->id);
    if (job->storage == SpvStorageClassOutput) {
        write_slot(job, slot, lfx_ir_emit(ir, at, SpvOpLoad, type, 1, &part), width);
        return;
    }
    uint32_t value = lfx_ir_emit(ir, at, SpvOpLoad, lfx_ir_pointee(ir, slot), 1, &slot);
    if (width == 1)
        value = lfx_ir_emit(ir, at, SpvOpCompositeExtract, type, LFX_ARGS(value, 0));
    else if (width < 4)
        value = lfx_ir_emit(ir, at, SpvOpVectorShuffle, type, 2 + width,
                            (uint32_t[]){value, value, 0, 1, 2});
    lfx_ir_emit(ir, at, SpvOpStore, 0, LFX_ARGS(part, value));
}

static void copy_slots(widening *job, uint32_t type, uint32_t qualifiers) {
    lfx_ir *ir = job->ir;
    uint32_t length = lfx_ir_length(ir, type);
    if (length == 0 || lfx_ir_op(ir, type)->code == SpvOpTypeVector) {
        copy_slot(job, type, qualifiers);
        job->location++;
        return;
    }
    for (uint32_t i = 0; i < length; i++) {
        if (lfx_ir_find(ir, type, i, SpvDecorationLocation))
            job->location = lfx_ir_value(ir, type, i, SpvDecorationLocation);
        LFX_PUSH(ir->arena, job->path, lfx_ir_int(ir, i));
        copy_slots(job, lfx_ir_part(ir, type, i), qualifiers | lfx_qualifiers_of(ir, type, i));
        job->path.count--;
    }
}

static void widen_variable(widening *job, lfx_op *variable) {
    lfx_ir *ir = job->ir;
    uint32_t id = variable->id, type = lfx_ir_pointee(ir, id);
    uint32_t qualifiers = lfx_qualifiers_of(ir, id, LFX_WHOLE);
    job->variable = variable;
    job->location = lfx_ir_location(ir, variable);

    variable->args[0] = SpvStorageClassPrivate;
    variable->type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(variable->args[0], type));
    lfx_ir_move(variable, &ir->globals);
    lfx_ir_list_in_interface(ir, id, ir->version >= 0x10400);
    lfx_ir_mark(ir, id, LFX_WHOLE, SpvDecorationLocation, false);
    set_qualifiers(ir, id, LFX_WHOLE, 0);
    lfx_ir_begin_edit(ir, id);
    copy_slots(job, type, qualifiers);

    const lfx_op *element = lfx_ir_element(ir, type);
    lfx_ir_mark(ir, element->id, LFX_WHOLE, SpvDecorationBlock, false);
    for (uint32_t member = 0; element->code == SpvOpTypeStruct && member < element->count; member++)
        set_qualifiers(ir, element->id, member, 0);
}

static bool is_no_vec4(const lfx_ir *ir, uint32_t type) {
    return lfx_ir_op(ir, type)->code != SpvOpTypeVector || lfx_ir_length(ir, type) != 4;
}

/* SPIRV-Cross takes such a varying apart for ESSL, and loses its qualifiers. */
static bool holds_struct(const lfx_ir *ir, uint32_t id) {
    const lfx_op *type = lfx_ir_element(ir, id);
    if (!lfx_ir_has(ir, type->id, SpvDecorationBlock))
        return type->code == SpvOpTypeStruct;
    for (uint32_t i = 0; i < type->count; i++)
        if (holds_struct(ir, type->args[i]))
            return true;
    return false;
}

/* With no test, it widens all the variables. */
static widening widen(lfx_ir *ir, SpvStorageClass storage,
                      bool (*test)(const lfx_ir *, uint32_t type)) {
    widening job = {.ir = ir, .storage = storage};
    LFX_VEC(lfx_op *) variables = {0};
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && op->args[0] == storage && !lfx_ir_is_builtin(ir, op) &&
        (!test || test(ir, lfx_ir_pointee(ir, op->id))))
        LFX_PUSH(ir->arena, variables, op);
    if (variables.count || !test) {
        lfx_op *call = lfx_ir_wrap_main(ir);
        job.before = storage == SpvStorageClassInput ? call : call->next;
    }
    LFX_EACH (lfx_op *, variable, variables)
        widen_variable(&job, *variable);
    return job;
}

void lfx_widen_interface(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    const lfx_linkage *linkage = crossing->linkage;
    bool is_vertex = lfx_ir_stage(ir) == SpvExecutionModelVertex;
    SpvStorageClass between = is_vertex ? SpvStorageClassOutput : SpvStorageClassInput;
    if (crossing->dialect->vec4_outputs)
        widen(ir, SpvStorageClassOutput, is_no_vec4);
    if (!is_vertex && lfx_ir_stage(ir) != SpvExecutionModelFragment) {
        LFX_EACH_OP(op, ir->globals)
        if (crossing->dialect->language == LFX_ESSL && lfx_ir_is_varying(ir, op) &&
            holds_struct(ir, lfx_ir_pointee(ir, op->id)))
            lfx_cross_refuse(crossing, "Interface.struct", lfx_ir_resource_name(ir, op), 0);
        return;
    }
    if (crossing->dialect->language == LFX_ESSL && crossing->dialect->version > 100)
        widen(ir, between, holds_struct);
    const lfx_varyings varyings = is_vertex ? linkage->outputs : linkage->inputs;
    if (!linkage->pad_varyings || varyings.count == 0)
        return;
    widening job = widen(ir, between, NULL);
    for (job.location = 0; job.location < varyings.count; job.location++) {
        const lfx_varying *wanted = &varyings.items[job.location];
        if (job.location < job.is_taken.count && job.is_taken.items[job.location])
            continue;
        uint32_t slot = add_slot(&job, wanted->scalar, wanted->qualifiers);
        if (is_vertex)
            write_slot(&job, slot, 0, 0);
    }
}

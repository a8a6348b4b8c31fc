/* uses.c: finds what code does with each texture, sampler and image, through any calls.
 *
 * It reads the pieces of all a stage's variants at once. The versions of a statement share their
 * ids, so an id means what the instruction before has made it mean. */
#include "cross/passes.h"

/* An argument and its parameter, or a texture and the sampler that it is sampled with. */
typedef struct pair {
    uint32_t variable, other;
} pair;

typedef struct finder {
    lfx_ir ir;
    uint32_t *root, *sampler; /* by id: the variables or parameters that a value came from */
    lfx_table parameters;     /* from a function and a position to its first version's */
    bool discards, loops;
    LFX_VEC(pair) arguments, samplings;
} finder;

static uint8_t *uses_of(finder *f, uint32_t id) {
    return &f->ir.ids.items[id].uses;
}

static uint32_t root_of(const finder *f, uint32_t id) {
    return f->root[id] ? f->root[id] : id;
}

static void read_use(finder *f, const lfx_op *op) {
    const uint32_t texture = root_of(f, op->args[0]), sampler = f->sampler[op->args[0]];
    const bool is_compared =
        op->code == SpvOpImageDrefGather ||
        (op->code < SpvOpImageFetch && (op->code - SpvOpImageSampleImplicitLod) & 2);
    if (op->code == SpvOpImageRead || op->code == SpvOpImageWrite) {
        *uses_of(f, texture) |= op->code == SpvOpImageRead ? LFX_READ : LFX_WRITTEN;
    } else if (is_compared) {
        *uses_of(f, texture) |= LFX_COMPARED;
        *uses_of(f, sampler) |= LFX_COMPARED;
    } else if (op->code != SpvOpImageFetch) {
        *uses_of(f, texture) |= LFX_FILTERED;
        LFX_PUSH(f->ir.arena, f->samplings, (pair){texture, sampler});
    }
}

/* The first version of a head hands its arguments on to the others. */
static void read_head(finder *f, const lfx_op *function) {
    uint32_t position = 1;
    for (const lfx_op *op = function->next; op->code == SpvOpFunctionParameter; op = op->next) {
        const lfx_hash key = {function->id, position++};
        const uint32_t first = lfx_table_add(f->ir.arena, &f->parameters, key, op->id);
        LFX_PUSH(f->ir.arena, f->arguments, (pair){first, op->id});
    }
}

static void read_instruction(finder *f, const lfx_op *op) {
    const bool leads_on = op->code == SpvOpLoad || op->code == SpvOpSampledImage ||
                          op->code == SpvOpImage || op->code == SpvOpCopyObject ||
                          lfx_ir_is_chain(op);
    if (op->code >= SpvOpImageSampleImplicitLod && op->code <= SpvOpImageWrite)
        read_use(f, op);
    for (uint32_t i = 1; op->code == SpvOpFunctionCall && i < op->count; i++) {
        const uint32_t parameter = lfx_table_get(&f->parameters, (lfx_hash){op->args[0], i});
        LFX_PUSH(f->ir.arena, f->arguments, (pair){root_of(f, op->args[i]), parameter});
    }
    f->discards |= op->code == SpvOpKill || op->code == SpvOpTerminateInvocation;
    f->loops |= op->code == SpvOpLoopMerge;
    f->root[op->id] = leads_on ? root_of(f, op->args[0]) : 0;
    f->sampler[op->id] = op->code == SpvOpSampledImage ? root_of(f, op->args[1]) : 0;
}

static bool add_uses(finder *f, uint32_t id, uint32_t more) {
    const bool is_new = (more & ~*uses_of(f, id)) != 0;
    *uses_of(f, id) |= (uint8_t)more;
    return is_new;
}

/* A parameter's uses are its arguments' too, and it holds depths if an argument does. */
static bool spread(finder *f, bool *holds_depths) {
    bool has_changed = false;
    LFX_EACH (const pair, it, f->arguments) {
        has_changed |= add_uses(f, it->variable, *uses_of(f, it->other));
        if (holds_depths[it->variable] || *uses_of(f, it->variable) & LFX_COMPARED) {
            has_changed |= !holds_depths[it->other];
            holds_depths[it->other] = true;
        }
    }
    LFX_EACH (const pair, it, f->samplings) {
        if (holds_depths[it->variable] || *uses_of(f, it->variable) & LFX_COMPARED)
            has_changed |= add_uses(f, it->other, LFX_SAMPLES_DEPTHS);
    }
    return has_changed;
}

lfx_span lfx_cross_uses(lfx_arena *arena, lfx_arena *scratch, lfx_span pieces) {
    finder f = {0};
    lfx_ir_read(&f.ir, scratch, pieces);
    f.root = LFX_NEW(scratch, uint32_t, f.ir.ids.count);
    f.sampler = LFX_NEW(scratch, uint32_t, f.ir.ids.count);
    /* Pieces come in any order, so each list may hold both declarations and code. */
    while (f.ir.globals.previous != &f.ir.globals)
        lfx_ir_move(f.ir.globals.previous, f.ir.code.next);
    LFX_EACH_OP(op, f.ir.code) {
        if (op->code == SpvOpFunction)
            read_head(&f, op);
    }
    LFX_EACH_OP(op, f.ir.code) {
        read_instruction(&f, op);
    }
    for (bool *holds_depths = LFX_NEW(scratch, bool, f.ir.ids.count); spread(&f, holds_depths);)
        ;
    lfx_text text = {0};
    lfx_append_string(arena, &text, f.discards && f.loops ? LFX_DISCARD " 1\n" : "");
    LFX_EACH_OP(op, f.ir.code) {
        if (op->code == SpvOpVariable && op->args[0] == SpvStorageClassUniformConstant)
            lfx_append_string(
                arena, &text,
                lfx_format(scratch, "%s %u\n", lfx_ir_name(&f.ir, op->id), *uses_of(&f, op->id)));
    }
    return lfx_text_span(&text);
}

/* write.c: writes the live ops as a module. */
#include "optimize/ssa.h"

/* See choose_numbers. With few ids to choose from, too many ops would miss their first choice. */
enum { DEPTH = 3, MIN_BOUND = 8192 };

typedef struct writer {
    const lfx_ssa *ssa;
    uint32_t *wishes, *numbers; /* by op: a hash, and the id in the module that comes of it */
    uint32_t bound;
    bool *is_taken; /* by id in the module */
    lfx_words preamble, names, decorations, body;
} writer;

static uint32_t mix(uint32_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B1;
    return hash ^ hash >> 15;
}

/* An op's id comes from its name, or else from what it does and what its operands do. Code that
 * variants have in common then has the same words in each, and their bundle compresses. */
static void choose_numbers(writer *w) {
    const lfx_ssa *ssa = w->ssa;
    lfx_words unnamed = {0};
    uint32_t count = 0, *next = LFX_NEW(ssa->arena, uint32_t, ssa->ops.count);
    for (uint32_t id = 1; id < ssa->ops.count; id++) {
        const lfx_ssa_op *op = ssa->ops.items[id];
        if (!op->is_live || !op->has_result)
            continue;
        const char *name = lfx_name_of(ssa->source, op->origin);
        w->wishes[id] = *name ? (uint32_t)lfx_hash_string(name).low : op->code;
        if (!*name)
            LFX_PUSH(ssa->arena, unnamed, id);
        count++;
    }
    for (int depth = 0; depth < DEPTH; depth++) {
        LFX_EACH (const uint32_t, id, unnamed) {
            const lfx_ssa_op *op = ssa->ops.items[*id];
            next[*id] = mix(op->code, w->wishes[op->type]);
            for (uint32_t i = 0; i < op->count; i++) {
                uint32_t word = op->args[i];
                if (lfx_ssa_is_id(op, i))
                    word = w->wishes[lfx_ssa_get(ssa, word)->id];
                next[*id] = mix(next[*id], word);
            }
        }
        LFX_EACH (const uint32_t, id, unnamed)
            w->wishes[*id] = next[*id];
    }
    for (w->bound = MIN_BOUND; w->bound < 2 * count;)
        w->bound *= 2;
    w->is_taken = LFX_NEW(ssa->arena, bool, w->bound);
    w->is_taken[0] = true;
}

static uint32_t number_of(writer *w, uint32_t id) {
    id = lfx_ssa_get(w->ssa, id)->id;
    for (uint32_t wish = w->wishes[id], tries = 0; !w->numbers[id]; wish = mix(wish, ++tries)) {
        if (!w->is_taken[wish % w->bound])
            w->numbers[id] = wish % w->bound;
        w->is_taken[wish % w->bound] = true;
    }
    return w->numbers[id];
}

static void put(const writer *w, lfx_words *out, uint32_t word) {
    LFX_PUSH(w->ssa->arena, *out, word);
}

static void decorate(writer *w, const lfx_ssa_op *op, SpvDecoration kind) {
    const uint32_t words[] = {lfx_first_word(SpvOpDecorate, 3), number_of(w, op->id), kind};
    lfx_words_append(w->ssa->arena, &w->decorations, words, LFX_COUNT(words));
}

static void write_notes(writer *w, const lfx_ssa_op *op) {
    const lfx_module *source = w->ssa->source;
    if (op->is_relaxed)
        decorate(w, op, SpvDecorationRelaxedPrecision);
    if (op->is_precise)
        decorate(w, op, SpvDecorationNoContraction);
    LFX_EACH (const uint32_t, at, source->notes[op->origin]) {
        lfx_instruction note = source->words + *at;
        SpvOp code = lfx_opcode(note);
        if (code == SpvOpDecorate &&
            (note[2] == SpvDecorationRelaxedPrecision || note[2] == SpvDecorationNoContraction))
            continue;
        lfx_words *out = code == SpvOpName || code == SpvOpMemberName ? &w->names : &w->decorations;
        put(w, out, note[0]);
        put(w, out, number_of(w, op->id));
        for (uint32_t i = 2; i < lfx_length(note); i++)
            put(w, out,
                lfx_is_id(source, note, i) ? number_of(w, w->ssa->id_of[note[i]]) : note[i]);
    }
}

static void write_op(writer *w, lfx_words *out, const lfx_ssa_op *op) {
    uint32_t start = out->count;
    put(w, out, 0);
    if (op->type)
        put(w, out, number_of(w, op->type));
    if (op->has_result) {
        put(w, out, number_of(w, op->id));
        write_notes(w, op);
    }
    for (uint32_t i = 0; i < op->count; i++) {
        if (!lfx_ssa_is_id(op, i))
            put(w, out, op->args[i]);
        else if (lfx_ssa_get(w->ssa, op->args[i])->is_live) /* an entry point may list dead ones */
            put(w, out, number_of(w, op->args[i]));
    }
    out->items[start] = lfx_first_word(op->code, out->count - start);
}

static void write_live(writer *w, lfx_words ids) {
    LFX_EACH (const uint32_t, id, ids) {
        const lfx_ssa_op *op = w->ssa->ops.items[*id];
        bool is_preamble = op->code <= SpvOpCapability
                               ? op->code != SpvOpUndef && op->code != SpvOpExtInst
                               : op->code == SpvOpExecutionModeId;
        if (op->is_live)
            write_op(w, is_preamble ? &w->preamble : &w->body, op);
    }
}

/* The block that only tests whether a loop goes on, if it follows the header. The two are written
 * as one, since SPIRV-Cross would otherwise lose the values that the test passes out of the loop.
 */
static const lfx_ssa_block *test_of_loop(const lfx_ssa *ssa, const lfx_ssa_block *header) {
    if (!header->merge || !header->merge->is_live || header->exit->code != SpvOpBranch)
        return NULL;
    const lfx_ssa_block *next = ssa->ops.items[header->exit->args[0]]->block;
    bool is_test = next->exit->code == SpvOpBranchConditional && !next->merge;
    return is_test && !next->is_required ? next : NULL;
}

static void write_block(writer *w, const lfx_ssa_block *block) {
    const lfx_ssa_block *test = test_of_loop(w->ssa, block);
    write_op(w, &w->body, lfx_ssa_get(w->ssa, block->label));
    if (block == w->ssa->blocks.items[0])
        write_live(w, w->ssa->locals);
    write_live(w, block->ops);
    if (test)
        write_live(w, test->ops);
    if (block->merge && !block->merge->is_live) {
        write_op(w, &w->body, &(lfx_ssa_op){SpvOpBranch, 0, LFX_SSA_IDS(block->merge->args[0])});
        return;
    }
    if (block->merge)
        write_op(w, &w->body, block->merge);
    write_op(w, &w->body, test ? test->exit : block->exit);
}

lfx_words lfx_ssa_write(lfx_ssa *ssa) {
    writer w = {.ssa = ssa,
                .numbers = LFX_NEW(ssa->arena, uint32_t, ssa->ops.count),
                .wishes = LFX_NEW(ssa->arena, uint32_t, ssa->ops.count)};
    choose_numbers(&w);
    write_live(&w, ssa->globals);
    write_op(&w, &w.body, ssa->function);
    for (uint32_t i = 0; i < ssa->blocks.count; i++) {
        const lfx_ssa_block *block = ssa->blocks.items[i], *test = test_of_loop(ssa, block);
        if (test)
            ssa->ops.items[test->label]->same_as = block->label;
    }
    for (uint32_t i = 0; i < ssa->blocks.count; i++) {
        const lfx_ssa_op *label = ssa->ops.items[ssa->blocks.items[i]->label];
        if (label->is_live && !label->same_as)
            write_block(&w, label->block);
    }
    put(&w, &w.body, lfx_first_word(SpvOpFunctionEnd, 1));

    const uint32_t *source = ssa->source->words;
    const uint32_t header[] = {SpvMagicNumber, source[1], source[2], w.bound, 0};
    lfx_words out = {0};
    lfx_words_append(ssa->arena, &out, header, LFX_COUNT(header));
    const lfx_words sections[] = {w.preamble, w.names, w.decorations, w.body};
    for (size_t i = 0; i < LFX_COUNT(sections); i++)
        if (sections[i].count)
            lfx_words_append(ssa->arena, &out, sections[i].items, sections[i].count);
    return out;
}

/* spirv.c: reads pieces of SPIR-V for their digests. An id from outside the functions is known by
 * its name or, if it has none, by what it is. */
#include "digest/digest.h"
#include "spirv/ir.h"
#include "spirv/module.h"

typedef struct instruction {
    const uint32_t *words;
    const char *marks;
} instruction;

typedef struct global {
    instruction definition; /* none for a local */
    uint64_t name, decorations;
    bool is_settled;
} global;

typedef struct reader {
    lfx_digests all;
    LFX_VEC(global) ids;
} reader;

static bool is_declaration(SpvOp code) {
    if (code == SpvOpExtInst || code == SpvOpLine)
        return false;
    bool has_id, has_type;
    lfx_ir_shape(code, &has_id, &has_type);
    return code < SpvOpFunction || code == SpvOpVariable || code == SpvOpDecorate ||
           code == SpvOpMemberDecorate || code == SpvOpExecutionModeId || code == SpvOpDecorateId ||
           (has_id && !has_type && code != SpvOpLabel);
}

static global *about(reader *r, uint32_t id) {
    while (r->ids.count <= id)
        LFX_PUSH(r->all.arena, r->ids, (global){0});
    return &r->ids.items[id];
}

static uint64_t hash_literals(instruction it) {
    return lfx_hash_bytes(it.words + 2, (lfx_length(it.words) - 2) * sizeof *it.words).low;
}

static void survey(reader *r, instruction it) {
    SpvOp code = lfx_opcode(it.words);
    bool has_id, has_type;
    lfx_ir_shape(code, &has_id, &has_type);
    bool is_local = code == SpvOpVariable && it.words[3] == SpvStorageClassFunction;
    if (has_id && !is_local && (code == SpvOpFunction || is_declaration(code)))
        about(r, it.words[1 + has_type])->definition = it;
    else if (code == SpvOpName && (char)it.words[2])
        about(r, it.words[1])->name = hash_literals(it);
    else if (code == SpvOpDecorate && it.words[2] == SpvDecorationSpecId)
        about(r, it.words[1])->decorations = hash_literals(it);
}

static uint64_t hash_instruction(reader *r, instruction it, uint32_t except);

static uint64_t name_of(reader *r, uint32_t id) {
    global *it = about(r, id);
    if (!it->is_settled && !it->name) {
        it->is_settled = true; /* a pointer to a buffer may lead back to itself */
        uint64_t name = lfx_digest_mix(it->decorations, hash_instruction(r, it->definition, id));
        about(r, id)->name = name;
    }
    return about(r, id)->name;
}

static bool is_local(reader *r, instruction it, uint32_t word) {
    return it.marks[word] && !about(r, it.words[word])->definition.words;
}

/* The entry point's variables may come in any order. */
static uint64_t hash_instruction(reader *r, instruction it, uint32_t except) {
    bool is_entry = lfx_opcode(it.words) == SpvOpEntryPoint;
    uint64_t hash = 0, unordered = 0;
    for (uint32_t i = 0; i < lfx_length(it.words); i++) {
        if (!it.marks[i])
            hash = lfx_digest_mix(hash, it.words[i]);
        else if (is_entry)
            unordered += lfx_digest_mix(name_of(r, it.words[i]), 0);
        else if (it.words[i] != except && !is_local(r, it, i))
            hash = lfx_digest_mix(hash, name_of(r, it.words[i]));
    }
    return hash + unordered;
}

static void digest(reader *r, instruction it) {
    const uint32_t length = lfx_length(it.words);
    if (is_declaration(lfx_opcode(it.words))) {
        uint64_t hash = hash_instruction(r, it, 0);
        lfx_digest_declaration(&r->all, hash);
        for (uint32_t i = 1; i < length; i++)
            if (is_local(r, it, i))
                lfx_digest_remark(&r->all, it.words[i], hash);
        return;
    }
    for (uint32_t i = 0; i < length; i++) {
        if (is_local(r, it, i))
            lfx_digest_local(&r->all, it.words[i]);
        else
            lfx_digest_word(&r->all, it.marks[i] ? name_of(r, it.words[i]) : it.words[i]);
    }
}

static void read_piece(reader *r, lfx_span piece, lfx_span marks,
                       void (*visit)(reader *, instruction)) {
    const uint32_t *words = (const uint32_t *)piece.data;
    uint32_t at = 0;
    if (marks.size && words[0] == SpvMagicNumber) {
        if (visit == digest) /* the version; the bound is that of all the variants */
            lfx_digest_declaration(&r->all, words[1]);
        at = LFX_SPIRV_HEADER_WORDS;
    }
    for (; at < marks.size; at += lfx_length(words + at))
        visit(r, (instruction){words + at, marks.data + at});
}

lfx_digests lfx_digest_spirv(lfx_arena *arena, const lfx_span *pieces, const lfx_span *marks,
                             uint32_t count) {
    reader r = {.all.arena = arena};
    for (uint32_t i = 0; i < count; i++)
        read_piece(&r, pieces[i], marks[i], survey);
    for (uint32_t i = 0; i < count; i++) {
        lfx_digest_begin(&r.all);
        read_piece(&r, pieces[i], marks[i], digest);
    }
    lfx_digest_end(&r.all);
    return r.all;
}

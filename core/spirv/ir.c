/* ir.c: reads a module into lists, and writes it back. */
#define SPV_ENABLE_UTILITY_CODE
#include "spirv/ir.h"

#include <string.h>

#include "spirv/names.h"

/* spirv.h has only the inline definition. */
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5 };

void lfx_ir_shape(SpvOp code, bool *has_id, bool *has_type) {
    SpvHasResultAndType(code, has_id, has_type);
}

/* As reflection has it: a sampler that was lifted out of a struct goes by its path. */
static const char *source_name(const lfx_ir *ir, uint32_t *words) {
    static const char joint[] = LFX_PATH_JOINT;
    char *name = (char *)words;
    if (ir->is_verbatim)
        return name;
    name += lfx_starts_with(name, LFX_PREFIX) ? strlen(LFX_PREFIX) : 0;
    for (char *at; (at = strstr(name, joint));) {
        const char *rest = at + strlen(joint);
        *at = '.';
        memmove(at + 1, rest, strlen(rest) + 1);
    }
    return name;
}

static void read_decoration(lfx_ir *ir, SpvOp code, uint32_t *args, uint32_t count) {
    bool is_member = code == SpvOpMemberDecorate || code == SpvOpMemberDecorateString;
    uint32_t used = is_member ? 3 : 2;
    lfx_decoration **list = &ir->ids.items[args[0]].decorations;
    lfx_decoration decoration = {.next = *list,
                                 .code = code,
                                 .member = is_member ? args[1] : LFX_WHOLE,
                                 .kind = (SpvDecoration)args[used - 1],
                                 .count = count - used,
                                 .values = args + used};
    *list = lfx_copy(ir->arena, &decoration, sizeof decoration);
}

/* Returns false for an instruction that belongs in a list. */
static bool read_annotation(lfx_ir *ir, SpvOp code, uint32_t *args, uint32_t count) {
    switch (code) {
    case SpvOpName:
        ir->ids.items[args[0]].name = source_name(ir, args + 1);
        return true;
    case SpvOpMemberName:
        lfx_ir_name_member(ir, args[0], args[1], source_name(ir, args + 2));
        return true;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        read_decoration(ir, code, args, count);
        return true;
    default:
        return code == SpvOpNoLine || code == SpvOpModuleProcessed;
    }
}

static bool is_preamble(SpvOp code) {
    return code <= SpvOpCapability ? code != SpvOpUndef && code != SpvOpExtInst
                                   : code == SpvOpExecutionModeId;
}

static lfx_op *read_op(lfx_ir *ir, SpvOp code, uint32_t *args, uint32_t count) {
    bool has_id, has_type;
    lfx_ir_shape(code, &has_id, &has_type);
    lfx_op *op = LFX_NEW(ir->arena, lfx_op, 1);
    op->code = code;
    op->type = has_type ? *args++ : 0;
    op->id = has_id ? *args++ : 0;
    op->args = args;
    op->count = count - has_type - has_id;
    op->is_removed = true;
    if (op->id)
        ir->ids.items[op->id].op = op;
    if (code == SpvOpEntryPoint)
        ir->entry_point = op;
    if (code == SpvOpExtInstImport && strcmp((const char *)args, "GLSL.std.450") == 0)
        ir->glsl_import = op->id;
    return op;
}

static void read_module(lfx_ir *ir, lfx_arena *arena, lfx_span spirv, bool is_verbatim) {
    uint32_t *words = lfx_copy(arena, spirv.data, spirv.size);
    size_t size = spirv.size / sizeof *words;
    if (size < HEADER_WORDS || words[0] != SpvMagicNumber)
        lfx_give_up("this is not a SPIR-V module");
    *ir = (lfx_ir){.arena = arena, .version = words[1], .generator = words[2]};
    ir->is_verbatim = is_verbatim;
    lfx_op *lists[] = {&ir->preamble, &ir->globals, &ir->code};
    for (size_t i = 0; i < LFX_COUNT(lists); i++)
        lists[i]->next = lists[i]->previous = lists[i];
    ir->ids.count = ir->first_new_id = words[3];
    ir->ids.capacity = words[3] + 256;
    ir->ids.items = LFX_NEW(arena, lfx_ir_id, ir->ids.capacity);

    lfx_op *list = &ir->globals;
    uint32_t line = 0;
    for (size_t at = HEADER_WORDS, length; at < size; at += length) {
        SpvOp code = (SpvOp)(words[at] & SpvOpCodeMask);
        length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > size - at)
            lfx_give_up("the SPIR-V module is cut short");
        if (code == SpvOpLine) {
            ir->line_file = words[at + 1];
            line = words[at + 2];
        } else if (!read_annotation(ir, code, words + at + 1, length - 1)) {
            lfx_op *op = read_op(ir, code, words + at + 1, length - 1);
            list = code == SpvOpFunction ? &ir->code : list;
            op->line = list == &ir->code ? line : 0;
            lfx_ir_move(op, is_preamble(code) ? &ir->preamble : list);
        }
    }
    if (!ir->entry_point)
        lfx_give_up("the SPIR-V module has no entry point");
}

void lfx_ir_read(lfx_ir *ir, lfx_arena *arena, lfx_span spirv) {
    read_module(ir, arena, spirv, false);
}

void lfx_ir_read_verbatim(lfx_ir *ir, lfx_arena *arena, lfx_span spirv) {
    read_module(ir, arena, spirv, true);
}

static void write_op(lfx_arena *arena, lfx_words *out, SpvOp code, uint32_t head_count,
                     const uint32_t *head, uint32_t count, const uint32_t *args) {
    LFX_PUSH(arena, *out, (1 + head_count + count) << SpvWordCountShift | code);
    if (head_count)
        lfx_words_append(arena, out, head, head_count);
    if (count)
        lfx_words_append(arena, out, args, count);
}

static bool may_have_line(const lfx_op *op) {
    const SpvOp before = op->previous->code;
    return op->line && before != SpvOpSelectionMerge && before != SpvOpLoopMerge &&
           op->code != SpvOpLabel && op->code != SpvOpVariable &&
           (op->code < SpvOpFunction || op->code > SpvOpFunctionEnd);
}

static void write_list(const lfx_ir *ir, lfx_words *out, const lfx_op *list) {
    lfx_arena *arena = ir->arena;
    LFX_EACH_OP(op, *list) {
        if (ir->is_verbatim && may_have_line(op))
            write_op(arena, out, SpvOpLine, LFX_ARGS(ir->line_file, op->line, 0), 0, NULL);
        uint32_t head[] = {op->type ? op->type : op->id, op->id};
        write_op(arena, out, op->code, !!op->type + !!op->id, head, op->count, op->args);
    }
}

static void write_name(lfx_arena *arena, lfx_words *out, uint32_t id, uint32_t member,
                       const char *name) {
    if (!name)
        return;
    size_t length = strlen(name);
    uint32_t *words = LFX_NEW(arena, uint32_t, length / 4 + 1);
    memcpy(words, name, length + 1);
    bool is_member = member != LFX_WHOLE;
    write_op(arena, out, is_member ? SpvOpMemberName : SpvOpName, 1 + is_member,
             (uint32_t[]){id, member}, length / 4 + 1, words);
}

static void write_decoration(lfx_arena *arena, lfx_words *out, uint32_t id,
                             const lfx_decoration *it) {
    if (it->member == LFX_WHOLE)
        write_op(arena, out, it->code, LFX_ARGS(id, it->kind), it->count, it->values);
    else
        write_op(arena, out, it->code, LFX_ARGS(id, it->member, it->kind), it->count, it->values);
}

lfx_words lfx_ir_write(const lfx_ir *ir) {
    lfx_arena *arena = ir->arena;
    lfx_words out = {0}, decorations = {0};
    uint32_t header[] = {SpvMagicNumber, ir->version, ir->generator, ir->ids.count, 0};
    lfx_words_append(arena, &out, header, HEADER_WORDS);
    write_list(ir, &out, &ir->preamble);
    for (uint32_t id = 1; id < ir->ids.count; id++) {
        const lfx_ir_id *about = &ir->ids.items[id];
        if (!about->op || about->op->is_removed)
            continue;
        write_name(arena, &out, id, LFX_WHOLE, about->name);
        for (uint32_t member = 0; member < about->member_names.count; member++)
            write_name(arena, &out, id, member, about->member_names.items[member]);
        for (const lfx_decoration *it = about->decorations; it; it = it->next)
            write_decoration(arena, &decorations, id, it);
    }
    if (decorations.count)
        lfx_words_append(arena, &out, decorations.items, decorations.count);
    write_list(ir, &out, &ir->globals);
    write_list(ir, &out, &ir->code);
    return out;
}

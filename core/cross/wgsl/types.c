/* types.c: names and types. A struct in a block keeps the offsets that the module gives it:
 *
 *     a gap after a member         @size(16) a: f32
 *     float b[3], 16 bytes apart   b: array<lfx_padded16_f32, 3>
 *     a mat2 with columns of 16    c: mat2x4f
 *     a row_major mat2x3           d: mat3x2f
 */
#include <string.h>

#include "cross/wgsl/writer.h"

enum { WORD = 4, REGISTER = 16 };

static const char *without_marks(const char *name) {
    while (lfx_starts_with(name, LFX_VERBATIM))
        name += strlen(LFX_VERBATIM);
    return name;
}

const char *lfx_wgsl_name(lfx_wgsl *w, uint32_t id) {
    const char *name = without_marks(lfx_ir_name(w->ir, id));
    return *name ? name : LFX_SPELL(w, "_%u", id);
}

const char *lfx_wgsl_member_name(lfx_wgsl *w, uint32_t type, uint32_t member) {
    const char *name = without_marks(lfx_ir_member_name(w->ir, type, member));
    return *name ? name : LFX_SPELL(w, "lfx_member%u", member);
}

const char *lfx_wgsl_vector(lfx_wgsl *w, char scalar, uint32_t width) {
    if (scalar == 'b')
        return width < 2 ? "bool" : LFX_SPELL(w, "vec%u<bool>", width);
    return width < 2 ? LFX_SPELL(w, "%c32", scalar) : LFX_SPELL(w, "vec%u%c", width, scalar);
}

lfx_wgsl_stored lfx_wgsl_stored_as(const lfx_wgsl *w, uint32_t id, uint32_t member) {
    return (lfx_wgsl_stored){lfx_ir_value(w->ir, id, member, SpvDecorationMatrixStride),
                             lfx_ir_find(w->ir, id, member, SpvDecorationRowMajor) != NULL,
                             lfx_table_get(&w->atomics, (lfx_hash){id, member}) != 0};
}

typedef struct grid {
    uint32_t columns, rows;
} grid;

static grid stored_grid(const lfx_wgsl *w, const lfx_op *matrix, lfx_wgsl_stored stored) {
    const uint32_t columns = matrix->args[1], rows = lfx_ir_length(w->ir, matrix->args[0]);
    grid it = stored.by_rows ? (grid){rows, columns} : (grid){columns, rows};
    it.rows = it.rows == 2 && stored.matrix_stride == REGISTER ? 4 : it.rows;
    return it;
}

bool lfx_wgsl_is_converted(const lfx_wgsl *w, uint32_t type, lfx_wgsl_stored stored) {
    const lfx_op *element = lfx_ir_element(w->ir, type);
    if (element->code != SpvOpTypeMatrix)
        return stored.is_atomic;
    return stored.by_rows ||
           stored_grid(w, element, stored).rows != lfx_ir_length(w->ir, element->args[0]);
}

typedef struct extent {
    uint32_t size, alignment;
} extent;

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static uint32_t offset_of(const lfx_wgsl *w, uint32_t type, uint32_t member) {
    return lfx_ir_value(w->ir, type, member, SpvDecorationOffset);
}

static uint32_t stride_of(const lfx_wgsl *w, uint32_t array) {
    return lfx_ir_value(w->ir, array, LFX_WHOLE, SpvDecorationArrayStride);
}

/* As WGSL lays out the text of a type that a block holds. */
static extent measure(const lfx_wgsl *w, uint32_t id, lfx_wgsl_stored stored) {
    const lfx_op *type = lfx_ir_op(w->ir, id);
    const uint32_t length = lfx_ir_length(w->ir, id);
    extent it = {WORD, WORD};
    if (type->code == SpvOpTypeVector) {
        it = (extent){length * WORD, length == 2 ? 2 * WORD : REGISTER};
    } else if (type->code == SpvOpTypeMatrix) {
        const grid shape = stored_grid(w, type, stored);
        it.alignment = shape.rows == 2 ? 2 * WORD : REGISTER;
        it.size = shape.columns * it.alignment;
    } else if (type->code == SpvOpTypeArray || type->code == SpvOpTypeRuntimeArray) {
        it = (extent){length * stride_of(w, id), measure(w, type->args[0], stored).alignment};
    } else if (type->code == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < length; i++) {
            const extent member = measure(w, type->args[i], lfx_wgsl_stored_as(w, id, i));
            it.size = offset_of(w, id, i) + member.size;
            it.alignment = member.alignment > it.alignment ? member.alignment : it.alignment;
        }
        it.size = round_up(it.size, it.alignment);
        it.size = w->values[id].room > it.size ? w->values[id].room : it.size;
    }
    return it;
}

/* A struct in an array is padded to the stride, unless some other place has less room for it. */
void lfx_wgsl_find_rooms(lfx_wgsl *w) {
    LFX_EACH_OP(op, w->ir->globals) {
        const uint32_t stride = op->id ? stride_of(w, op->id) : 0;
        if (!stride || lfx_ir_op(w->ir, op->args[0])->code != SpvOpTypeStruct)
            continue;
        uint32_t *room = &w->values[op->args[0]].room;
        w->crossing->result.has_clash |= *room && *room != stride;
        *room = *room && *room < stride ? *room : stride;
    }
    LFX_EACH_OP(op, w->ir->globals) {
        for (uint32_t i = 0; op->code == SpvOpTypeStruct && i + 1 < op->count; i++) {
            uint32_t *room = &w->values[op->args[i]].room;
            if (*room > offset_of(w, op->id, i + 1) - offset_of(w, op->id, i)) {
                w->crossing->result.has_clash = true;
                *room = 0;
            }
        }
    }
}

static bool is_new(lfx_wgsl *w, const char *name) {
    const uint32_t fresh = w->declared.count + 1;
    return lfx_table_add(w->arena, &w->declared, lfx_hash_string(name), fresh) == fresh;
}

const char *lfx_wgsl_padding(lfx_wgsl *w, uint32_t array, lfx_wgsl_stored stored) {
    const uint32_t stride = stride_of(w, array), element = lfx_ir_part(w->ir, array, 0);
    const extent own = stride ? measure(w, element, stored) : (extent){0, 1};
    if (stride == round_up(own.size, own.alignment))
        return NULL;
    const char *type = lfx_wgsl_stored_type(w, element, stored);
    char *name = LFX_SPELL(w, "lfx_padded%u_%s", stride, type);
    for (char *at = name; (at = strpbrk(at, "<>, "));)
        *at = 'x';
    if (is_new(w, name))
        lfx_append_string(
            w->arena, &w->declarations,
            LFX_SPELL(w, "struct %s {\n    @size(%u) item: %s,\n};\n", name, stride, type));
    return name;
}

/* Whether WGSL can give a member the offset and the strides that it has. */
static bool fits(const lfx_wgsl *w, uint32_t id, lfx_wgsl_stored stored, uint32_t offset) {
    const lfx_op *type = lfx_ir_op(w->ir, id);
    const extent own = measure(w, id, stored);
    if (offset % own.alignment)
        return false;
    if (type->code == SpvOpTypeMatrix)
        return stored.matrix_stride == own.alignment;
    return !stride_of(w, id) || (stride_of(w, id) >= measure(w, type->args[0], stored).size &&
                                 fits(w, type->args[0], stored, stride_of(w, id)));
}

/* The bytes that a member must be said to take, or 0 if WGSL puts the next in its place anyway. */
static uint32_t stated_size(lfx_wgsl *w, const lfx_op *type, uint32_t member) {
    const lfx_wgsl_stored stored = lfx_wgsl_stored_as(w, type->id, member);
    const uint32_t offset = offset_of(w, type->id, member);
    const uint32_t end = offset + measure(w, type->args[member], stored).size;
    extent next = measure(w, type->id, stored);
    if (member + 1 < type->count)
        next =
            (extent){offset_of(w, type->id, member + 1),
                     measure(w, type->args[member + 1], lfx_wgsl_stored_as(w, type->id, member + 1))
                         .alignment};
    if (next.size < end || !fits(w, type->args[member], stored, offset))
        lfx_cross_refuse(w->crossing, "Block.layout", lfx_wgsl_member_name(w, type->id, member), 0);
    const bool is_endless = lfx_ir_op(w->ir, type->args[member])->code == SpvOpTypeRuntimeArray;
    return is_endless || round_up(end, next.alignment) == next.size ? 0 : next.size - offset;
}

static void declare_struct(lfx_wgsl *w, const lfx_op *type, const char *name) {
    const bool has_offsets = lfx_ir_find(w->ir, type->id, 0, SpvDecorationOffset);
    lfx_text text = {0};
    lfx_append_string(w->arena, &text, LFX_SPELL(w, "struct %s {\n", name));
    if (offset_of(w, type->id, 0) || !type->count)
        lfx_append_string(w->arena, &text,
                          LFX_SPELL(w, "    @size(%u) lfx_gap: u32,\n",
                                    type->count ? offset_of(w, type->id, 0) : WORD));
    for (uint32_t i = 0; i < type->count; i++) {
        const uint32_t size = has_offsets ? stated_size(w, type, i) : 0;
        lfx_append_string(
            w->arena, &text,
            LFX_SPELL(w, "    %s%s: %s,\n", size ? LFX_SPELL(w, "@size(%u) ", size) : "",
                      lfx_wgsl_member_name(w, type->id, i),
                      lfx_wgsl_stored_type(w, type->args[i], lfx_wgsl_stored_as(w, type->id, i))));
    }
    lfx_append_string(w->arena, &w->declarations, LFX_SPELL(w, "%s};\n", text.items));
}

static const char *array_type(lfx_wgsl *w, const lfx_op *type, lfx_wgsl_stored stored) {
    const char *element = lfx_wgsl_padding(w, type->id, stored);
    element = element ? element : lfx_wgsl_stored_type(w, type->args[0], stored);
    if (type->code == SpvOpTypeRuntimeArray)
        return LFX_SPELL(w, "array<%s>", element);
    if (lfx_ir_op(w->ir, type->args[1])->code == SpvOpConstant)
        return LFX_SPELL(w, "array<%s, %u>", element, lfx_ir_length(w->ir, type->id));
    return LFX_SPELL(w, "array<%s, %s>", element, lfx_wgsl_term(w, type->args[1]));
}

const char *lfx_wgsl_stored_type(lfx_wgsl *w, uint32_t id, lfx_wgsl_stored stored) {
    const lfx_op *type = lfx_ir_op(w->ir, id);
    const char scalar = lfx_ir_scalar_letter(w->ir, id);
    switch (type->code) {
    case SpvOpTypeStruct:
        if (!w->values[id].text)
            declare_struct(w, type, w->values[id].text = lfx_wgsl_name(w, id));
        return w->values[id].text;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return array_type(w, type, stored);
    case SpvOpTypeMatrix: {
        const grid shape = stored_grid(w, type, stored);
        return LFX_SPELL(w, "mat%ux%uf", shape.columns, shape.rows);
    }
    default:
        if (!scalar) {
            lfx_wgsl_refuse(w, "Texture.variable", NULL);
            return "";
        }
        if (stored.is_atomic)
            return LFX_SPELL(w, "atomic<%c32>", scalar);
        return lfx_wgsl_vector(w, scalar, lfx_ir_length(w->ir, id));
    }
}

const char *lfx_wgsl_type(lfx_wgsl *w, uint32_t type) {
    return lfx_wgsl_stored_type(w, type, (lfx_wgsl_stored){0});
}

/* packing.c: between plain lists of numbers and the bytes of a block, by its reflection. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "engine_format.h"

bool lfx_complain(lfx_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* The analyser loses va_start in every file of a run but the first. */
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool lfx_check_fresh(const lfx_program *program, lfx_error *error) {
    return !lfx_is_stale(&program->effect) ||
           lfx_complain(error, "the program is of a bundle that has been replaced");
}

lfx_value lfx_numbers_value(const float *numbers, uint32_t count) {
    lfx_value value = {LFX_NUMBERS_VALUE, count, numbers, 0, NULL, NULL, NULL, 0, LFX_AS_FLOATS};
    return value;
}

lfx_value lfx_stored_value(const lfx_bundle *bundle, uint32_t first, uint32_t count) {
    lfx_value value = {LFX_NUMBERS_VALUE, count, NULL, 0, NULL, NULL, bundle, first, LFX_AS_STORED};
    return value;
}

double lfx_value_double(const lfx_value *value, uint32_t index) {
    if (value->kind != LFX_NUMBERS_VALUE || index >= value->count)
        return 0;
    const void *source = value->source ? value->source : &value->first;
    if (value->numbers)
        return value->numbers[index];
    switch (value->storage) {
    case LFX_AS_STORED:
        return lfx_double_at(
            lfx_record_at((const lfx_bundle *)source, LFX_NUMBERS, value->first + index), 0);
    case LFX_AS_INTS:
        return ((const int32_t *)source)[index];
    case LFX_AS_UINTS:
        return ((const uint32_t *)source)[index];
    case LFX_AS_BOOLS:
        return ((const bool *)source)[index];
    default:
        return value->number;
    }
}

/* The element type of an array of arrays. */
static bool inner_array(const lfx_field *field, lfx_field *inner) {
    return field->member_count == 1 && lfx_member_at(field, 0, inner) && inner->name[0] == 0;
}

bool lfx_element_at(const lfx_field *array, uint32_t index, lfx_field *element) {
    const lfx_field whole = *array;
    uint64_t offset = whole.offset + (uint64_t)index * whole.array_stride;
    if (index >= whole.array_length || (index > 0 && whole.array_stride == 0) || offset >= LFX_NONE)
        return false;
    if (!inner_array(&whole, element)) {
        *element = whole;
        element->array_length = 0;
    }
    element->offset = (uint32_t)offset;
    return true;
}

uint32_t lfx_field_numbers(const lfx_field *field) {
    lfx_field inner;
    uint32_t each = field->rows * field->columns;
    if (field->member_count > 0)
        each = inner_array(field, &inner) ? lfx_field_numbers(&inner) : 0;
    return field->array_length ? each * field->array_length : each;
}

static size_t component_offset(const lfx_field *field, uint32_t column, uint32_t row) {
    bool is_transposed = field->row_major && field->columns > 1;
    size_t major = is_transposed ? row : column, minor = is_transposed ? column : row;
    return field->offset + major * field->matrix_stride + minor * (field->bits / 8);
}

/* The nearest integer of some width, as its bits. */
static uint64_t integer_bits(double number, bool is_signed, uint32_t bits) {
    uint64_t most = (is_signed ? UINT64_MAX >> 1 : UINT64_MAX) >> (64 - bits);
    if (number >= (double)most)
        return most;
    if (number >= 0)
        return (uint64_t)(number + 0.5);
    if (is_signed && number <= -(double)most - 1)
        return ~most;
    return is_signed && number < 0 ? 0 - (uint64_t)(0.5 - number) : 0;
}

static uint64_t half_bits(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint32_t sign = bits >> 16 & 0x8000, size = bits & 0x7FFFFFFF;
    if (size >= 0x47800000)
        return sign | (size > 0x7F800000 ? 0x7E00 : 0x7C00);
    if (size < 0x38800000)
        return sign | integer_bits((sign ? -number : number) * 16777216.0, false, 16);
    return sign | (size - 0x38000000 + 0x1000) >> 13;
}

static double half_number(uint32_t bits) {
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024.0 + fraction) * (1u << (exponent - 1)) : fraction;
    return (bits & 0x8000 ? -size : size) / 16777216.0;
}

typedef union component {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} component;

static bool has_known_width(const lfx_field *field) {
    return field->bits == 32 || field->bits == 64 || field->bits == 16 || field->bits == 8;
}

static void write_component(const lfx_field *field, double number, unsigned char *out) {
    component c = {0};
    bool is_float = field->scalar == LFX_FLOAT;
    if (is_float && field->bits == 32) {
        float single = (float)number;
        memcpy(out, &single, sizeof single);
        return;
    }
    uint64_t bits = is_float ? half_bits((float)number)
                    : field->scalar == LFX_BOOL
                        ? number != 0
                        : integer_bits(number, field->scalar == LFX_INT, field->bits);
    if (field->bits == 8)
        c.u8 = (uint8_t)bits;
    else if (field->bits == 16)
        c.u16 = (uint16_t)bits;
    else if (field->bits == 32)
        c.u32 = (uint32_t)bits;
    else if (is_float)
        c.f64 = number;
    else
        c.u64 = bits;
    memcpy(out, &c, field->bits / 8);
}

static double read_component(const lfx_field *field, const unsigned char *in) {
    component c;
    memset(&c, 0, sizeof c);
    memcpy(&c, in, field->bits / 8);
    if (field->scalar == LFX_FLOAT)
        return field->bits == 32 ? c.f32 : field->bits == 64 ? c.f64 : half_number(c.u16);
    uint64_t bits = field->bits == 32   ? c.u32
                    : field->bits == 64 ? c.u64
                    : field->bits == 16 ? c.u16
                                        : c.u8;
    if (field->scalar != LFX_INT || bits >> (field->bits - 1) == 0)
        return (double)bits;
    return -(double)((0 - bits) & UINT64_MAX >> (64 - field->bits));
}

/* Returns the position in the value after the numbers that it took. */
static uint32_t pack_from(const lfx_packer *packer, const lfx_field *field, size_t at,
                          const lfx_value *value, uint32_t next) {
    lfx_field part;
    if (field->array_length) {
        for (uint32_t i = 0; next < value->count && lfx_element_at(field, i, &part) &&
                             at + part.offset < packer->size;
             i++)
            next = pack_from(packer, &part, at, value, next);
        return next;
    }
    for (uint32_t i = 0; next < value->count && lfx_member_at(field, i, &part); i++)
        next = pack_from(packer, &part, at + field->offset, value, next);
    if (field->member_count > 0 || field->rows == 0 || !has_known_width(field))
        return next;
    bool is_copy = value->numbers && field->scalar == LFX_FLOAT && field->bits == 32;
    for (uint32_t column = 0; column < field->columns && next < value->count; column++) {
        for (uint32_t row = 0; row < field->rows && next < value->count; row++, next++) {
            size_t offset = at + component_offset(field, column, row);
            if (offset >= packer->size || field->bits / 8 > packer->size - offset)
                continue;
            if (is_copy)
                memcpy(packer->bytes + offset, value->numbers + next, sizeof(float));
            else
                write_component(field, lfx_value_double(value, next), packer->bytes + offset);
        }
    }
    return next;
}

void lfx_pack(const lfx_packer *packer, const lfx_field *field, size_t at, const lfx_value *value) {
    pack_from(packer, field, at, value, 0);
}

void lfx_unpack_field(const lfx_field *field, const void *bytes, float *numbers) {
    lfx_field element;
    for (uint32_t i = 0; lfx_element_at(field, i, &element); i++)
        lfx_unpack_field(&element, bytes, numbers + (size_t)i * lfx_field_numbers(&element));
    if (field->array_length || field->member_count || !has_known_width(field))
        return;
    for (uint32_t column = 0; column < field->columns; column++)
        for (uint32_t row = 0; row < field->rows; row++)
            *numbers++ = (float)read_component(field, (const unsigned char *)bytes +
                                                          component_offset(field, column, row));
}

bool lfx_start_block(lfx_binder *binder, const lfx_resource *block, lfx_packer *packer) {
    packer->bytes = (unsigned char *)binder->scratch;
    packer->size = block->field.size;
    if (!packer->bytes || packer->size > binder->scratch_size)
        return lfx_complain(&binder->error, "the block '%s' takes %lu bytes; the scratch has %lu",
                            block->name, (unsigned long)packer->size,
                            (unsigned long)binder->scratch_size);
    memset(packer->bytes, 0, packer->size);
    if (strcmp(block->name, LFX_LOOSE_BLOCK) != 0)
        return true; /* only loose uniforms have initialisers */
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(&block->field, i, &member); i++) {
        if (member.default_count == 0)
            continue;
        lfx_record record = lfx_record_at(member.bundle, LFX_FIELDS, member.index);
        lfx_value value = lfx_stored_value(member.bundle, lfx_word(record, LFX_FIELD_DEFAULTS),
                                           member.default_count);
        lfx_pack(packer, &member, 0, &value);
    }
    return true;
}

bool lfx_upload(lfx_binder *binder, const lfx_program *program, lfx_stage stage,
                const lfx_resource *block) {
    const lfx_backend *backend = &binder->backend;
    if (backend->upload_block &&
        backend->upload_block(backend->user, program, stage, block, binder->scratch))
        return true;
    return lfx_complain(&binder->error, "the backend did not take the block '%s' of '%s'",
                        block->name, program->effect.name);
}

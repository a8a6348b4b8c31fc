#include "compile/reflect.h"

#include <spirv_cross_c.h>
#include <string.h>

#include "glsl/samplers.h"
#include "hlsl/hlsl.h"
#include "spirv/stages.h"

static spvc_compiler compiler_of(lfx_reflector *r) {
    spvc_parsed_ir ir;
    /* Declarations are all it needs, and a small part of the module. */
    if (!r->compiler &&
        (spvc_context_create(&r->context) ||
         spvc_context_parse_spirv(r->context, r->module->words, r->module->functions_at, &ir) ||
         spvc_context_create_compiler(r->context, SPVC_BACKEND_NONE, ir,
                                      SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &r->compiler)))
        lfx_give_up("SPIRV-Cross cannot read a compiled shader: %s",
                    r->context ? spvc_context_get_last_error_string(r->context) : "out of memory");
    return r->compiler;
}

void lfx_reflector_close(lfx_reflector *reflector) {
    spvc_context_destroy(reflector->context);
    reflector->context = NULL;
    reflector->compiler = NULL;
}

static spvc_type type_of(lfx_reflector *r, uint32_t id) {
    return spvc_compiler_get_type_handle(compiler_of(r), id);
}

static const char *own_copy(lfx_reflector *r, const char *name) {
    return lfx_string(r->arena, lfx_span_of(name));
}

static lfx_scalar scalar_of(spvc_basetype base) {
    if (base == SPVC_BASETYPE_BOOLEAN)
        return LFX_BOOL;
    if (base >= SPVC_BASETYPE_INT8 && base <= SPVC_BASETYPE_UINT64)
        return (base - SPVC_BASETYPE_INT8) % 2 ? LFX_UINT : LFX_INT;
    if (base >= SPVC_BASETYPE_FP16 && base <= SPVC_BASETYPE_FP64)
        return LFX_FLOAT;
    return base == SPVC_BASETYPE_STRUCT ? LFX_STRUCT : LFX_OPAQUE;
}

static const char *numeric_name(lfx_arena *arena, const lfx_field_info *f) {
    static const char *const scalars[] = {
        [LFX_BOOL] = "bool", [LFX_INT] = "int", [LFX_UINT] = "uint", [LFX_FLOAT] = "float"};
    const char *scalar = scalars[f->scalar], *prefix;
    if (f->scalar == LFX_FLOAT && f->bits == 64) {
        scalar = "double";
        prefix = "d";
    } else if (f->bits == 32) {
        prefix = lfx_format(arena, "%.*s", f->scalar != LFX_FLOAT, scalar);
    } else {
        prefix = lfx_format(arena, "%c%u", scalar[0], f->bits);
        scalar = lfx_format(arena, "%s%u_t", scalar, f->bits);
    }
    if (f->columns == 1)
        return f->rows == 1 ? scalar : lfx_format(arena, "%svec%u", prefix, f->rows);
    if (f->columns == f->rows)
        return lfx_format(arena, "%smat%u", prefix, f->rows);
    return lfx_format(arena, "%smat%ux%u", prefix, f->columns, f->rows);
}

static lfx_resource_kind opaque_kind(spvc_type type) {
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_SAMPLED_IMAGE:
        return LFX_SAMPLER;
    case SPVC_BASETYPE_SAMPLER:
        return LFX_SAMPLER_STATE;
    case SPVC_BASETYPE_IMAGE:
        if (spvc_type_get_image_dimension(type) == SpvDimSubpassData)
            return LFX_SUBPASS_INPUT;
        return spvc_type_get_image_is_storage(type) ? LFX_IMAGE : LFX_TEXTURE;
    default:
        return LFX_ACCELERATION_STRUCTURE;
    }
}

static const char *opaque_name(lfx_reflector *r, spvc_type type) {
    static const char *const dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
    static const char *const nouns[] = {[LFX_SAMPLER] = "sampler",
                                        [LFX_TEXTURE] = "texture",
                                        [LFX_IMAGE] = "image",
                                        [LFX_SUBPASS_INPUT] = "subpassInput"};
    lfx_resource_kind kind = opaque_kind(type);
    if (kind == LFX_SAMPLER_STATE || kind == LFX_ACCELERATION_STRUCTURE)
        return kind == LFX_SAMPLER_STATE ? "sampler" : "accelerationStructureEXT";
    lfx_scalar texel =
        scalar_of(spvc_type_get_basetype(type_of(r, spvc_type_get_image_sampled_type(type))));
    const char *prefix = texel == LFX_INT ? "i" : "u";
    return lfx_format(r->arena, "%s%s%s%s%s%s", texel == LFX_FLOAT ? "" : prefix, nouns[kind],
                      dimensions[spvc_type_get_image_dimension(type)],
                      spvc_type_get_image_multisampled(type) ? "MS" : "",
                      spvc_type_get_image_arrayed(type) ? "Array" : "",
                      spvc_type_get_image_is_depth(type) ? "Shadow" : "");
}

static lfx_field_info describe_member(lfx_reflector *r, uint32_t parent, uint32_t member);

static void describe_element(lfx_reflector *r, uint32_t id, bool is_bool, lfx_field_info *f) {
    spvc_type type = type_of(r, id);
    /* A buffer reference is an address, and may lead back to its own struct. */
    bool is_address = lfx_opcode(lfx_definition(r->module, id)) == SpvOpTypePointer;
    f->scalar = is_address ? LFX_UINT : scalar_of(spvc_type_get_basetype(type));
    if (f->scalar == LFX_OPAQUE) {
        f->type = opaque_name(r, type);
    } else if (f->scalar == LFX_STRUCT) {
        f->type = own_copy(r, lfx_source_name(lfx_name_of(r->module, id)));
        for (uint32_t i = 0; i < spvc_type_get_num_member_types(type); i++) {
            lfx_field_info member = describe_member(r, id, i);
            LFX_PUSH(r->arena, f->members, member);
        }
    } else {
        f->scalar = is_bool ? LFX_BOOL : f->scalar;
        f->bits = f->scalar == LFX_BOOL ? 32 : spvc_type_get_bit_width(type);
        f->bits = is_address ? 64 : f->bits;
        f->rows = spvc_type_get_vector_size(type);
        f->columns = spvc_type_get_columns(type);
        f->type = numeric_name(r->arena, f);
    }
}

/* SPIRV-Cross gives only the id of a length that is a specialisation constant. */
static uint32_t array_length(const lfx_module *module, lfx_instruction array) {
    if (lfx_opcode(array) == SpvOpTypeRuntimeArray)
        return LFX_NONE;
    lfx_instruction length = lfx_definition(module, array[3]);
    return lfx_opcode(length) == SpvOpSpecConstantOp ? LFX_NONE : length[3];
}

static void describe(lfx_reflector *r, uint32_t id, bool is_bool, lfx_field_info *f) {
    uint32_t element = lfx_element_type(r->module, id);
    if (element == id) {
        describe_element(r, id, is_bool, f);
        return;
    }
    lfx_instruction array = lfx_definition(r->module, id);
    f->array_length = array_length(r->module, array);
    f->array_stride = spvc_compiler_get_decoration(compiler_of(r), id, SpvDecorationArrayStride);
    describe_element(r, element, is_bool, f);
    if (array[2] != element) {
        lfx_field_info inner = {.name = "",
                                .size = f->array_stride,
                                .matrix_stride = f->matrix_stride,
                                .row_major = f->row_major};
        describe(r, array[2], is_bool, &inner);
        f->members.count = 0;
        LFX_PUSH(r->arena, f->members, inner);
    }
}

static lfx_field_info describe_member(lfx_reflector *r, uint32_t parent, uint32_t member) {
    spvc_compiler compiler = compiler_of(r);
    spvc_type type = type_of(r, parent);
    const char *name = lfx_member_name_of(r->module, parent, member);
    lfx_field_info f = {.name = own_copy(r, lfx_source_name(name))};
    size_t size = 0;
    if (spvc_compiler_has_member_decoration(compiler, parent, member, SpvDecorationOffset))
        spvc_compiler_get_declared_struct_member_size(compiler, type, member, &size);
    f.size = (uint32_t)size;
    f.offset = spvc_compiler_get_member_decoration(compiler, parent, member, SpvDecorationOffset);
    /* Asked for as a decoration, the stride comes back as 1, for "present". */
    if (spvc_compiler_has_member_decoration(compiler, parent, member, SpvDecorationMatrixStride))
        spvc_compiler_type_struct_member_matrix_stride(compiler, type, member, &f.matrix_stride);
    f.row_major =
        spvc_compiler_has_member_decoration(compiler, parent, member, SpvDecorationRowMajor);
    describe(r, spvc_type_get_member_type(type, member),
             lfx_has_hint(r->draft, LFX_HINT_BOOL, lfx_name_of(r->module, parent), name), &f);
    return f;
}

static void add_numbers(lfx_reflector *r, uint32_t constant, lfx_field_info *f) {
    lfx_instruction it = lfx_definition(r->module, constant);
    /* HLSL's rows are the constant's columns. */
    if (r->draft->shader->language == &lfx_hlsl && lfx_opcode(it) == SpvOpConstantComposite &&
        lfx_opcode(lfx_definition(r->module, it[1])) == SpvOpTypeMatrix) {
        for (uint32_t column = 3; column < lfx_length(lfx_definition(r->module, it[3])); column++)
            for (uint32_t row = 3; row < lfx_length(it); row++)
                add_numbers(r, lfx_definition(r->module, it[row])[column], f);
        return;
    }
    if (lfx_opcode(it) == SpvOpConstantComposite) {
        for (uint32_t i = 3; i < lfx_length(it); i++)
            add_numbers(r, it[i], f);
        return;
    }
    double number = lfx_opcode(it) == SpvOpConstantTrue || lfx_opcode(it) == SpvOpSpecConstantTrue;
    if (lfx_opcode(it) == SpvOpConstant || lfx_opcode(it) == SpvOpSpecConstant) {
        spvc_basetype base = spvc_type_get_basetype(type_of(r, it[1]));
        float single;
        memcpy(&single, it + 3, sizeof single);
        if (base == SPVC_BASETYPE_FP64)
            memcpy(&number, it + 3, sizeof number);
        else if (base == SPVC_BASETYPE_FP32)
            number = single;
        else
            number = scalar_of(base) == LFX_INT ? (double)(int32_t)it[3] : (double)it[3];
    }
    LFX_PUSH(r->arena, f->defaults, number);
}

lfx_field_info *lfx_reflect_member(lfx_reflector *reflector, uint32_t block, uint32_t member,
                                   uint32_t initial) {
    lfx_field_info field = describe_member(reflector, block, member);
    if (initial)
        add_numbers(reflector, initial, &field);
    return lfx_copy(reflector->arena, &field, sizeof field);
}

static uint32_t block_type(const lfx_module *module, uint32_t variable) {
    uint32_t type = lfx_element_type(module, lfx_variable_type(module, variable));
    bool is_block = lfx_decoration_of(module, type, SpvDecorationBlock) ||
                    lfx_decoration_of(module, type, SpvDecorationBufferBlock);
    return is_block ? type : 0;
}

bool lfx_is_resource(const lfx_module *module, uint32_t variable) {
    SpvStorageClass storage = (SpvStorageClass)lfx_definition(module, variable)[3];
    return (storage <= SpvStorageClassOutput || storage == SpvStorageClassPushConstant ||
            storage == SpvStorageClassStorageBuffer ||
            storage == SpvStorageClassTaskPayloadWorkgroupEXT) &&
           !lfx_is_built_in(module, variable);
}

const char *lfx_resource_name(const lfx_module *module, uint32_t variable) {
    uint32_t block = block_type(module, variable);
    return lfx_name_of(module, block ? block : variable);
}

const char *lfx_note_of(const lfx_draft *draft, const lfx_module *module, uint32_t variable) {
    LFX_EACH (const lfx_note, note, draft->notes) {
        if (strcmp(note->name, lfx_name_of(module, variable)) == 0)
            return note->text;
    }
    return NULL;
}

/* A sampler that was lifted out of a struct goes by its path. */
static const char *name_in_source(lfx_reflector *r, const char *name) {
    name += lfx_starts_with(name, LFX_VARYING_PREFIX) ? strlen(LFX_VARYING_PREFIX) : 0;
    char *path = lfx_string(r->arena, lfx_span_of(lfx_source_name(name)));
    for (char *joint; (joint = strstr(path, LFX_PATH_JOINT));) {
        const char *rest = joint + strlen(LFX_PATH_JOINT);
        *joint = '.';
        memmove(joint + 1, rest, strlen(rest) + 1);
    }
    return path;
}

uint32_t lfx_source_slot(const lfx_draft *draft, const lfx_module *module, uint32_t variable,
                         SpvDecoration decoration) {
    const uint32_t *slot = lfx_decoration_of(module, variable, decoration);
    lfx_hint hint = decoration == SpvDecorationBinding ? LFX_HINT_BINDING : LFX_HINT_SET;
    bool is_given = slot && (decoration == SpvDecorationLocation ||
                             lfx_has_hint(draft, hint, "", lfx_resource_name(module, variable)));
    return is_given ? *slot : LFX_NONE;
}

static uint32_t elements_of(const lfx_field_info *f) {
    return f->array_length && f->array_length != LFX_NONE ? f->array_length : 1;
}

static uint32_t locations_of(const lfx_field_info *f) {
    uint32_t each = f->members.count ? 0 : f->columns * (f->bits == 64 && f->rows > 2 ? 2 : 1);
    LFX_EACH (const lfx_field_info, member, f->members)
        each += locations_of(member);
    return each * elements_of(f);
}

static lfx_resource_kind kind_of(lfx_reflector *r, uint32_t variable) {
    uint32_t type = lfx_element_type(r->module, lfx_variable_type(r->module, variable));
    switch (lfx_definition(r->module, variable)[3]) {
    case SpvStorageClassInput:
        return LFX_INPUT;
    case SpvStorageClassOutput:
        return LFX_OUTPUT;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return r->draft->shader->stage == LFX_TASK ? LFX_OUTPUT : LFX_INPUT;
    case SpvStorageClassPushConstant:
        return LFX_PUSH_CONSTANTS;
    case SpvStorageClassUniformConstant:
        return opaque_kind(type_of(r, type));
    case SpvStorageClassUniform:
        return lfx_decoration_of(r->module, type, SpvDecorationBlock) ? LFX_UNIFORM_BLOCK
                                                                      : LFX_STORAGE_BLOCK;
    default:
        return LFX_STORAGE_BLOCK;
    }
}

/* A block whose members have locations of their own takes all those from the first to the last. */
static void find_locations(lfx_reflector *r, uint32_t variable, lfx_resource_info *info) {
    spvc_compiler compiler = compiler_of(r);
    uint32_t block = block_type(r->module, variable), end = 0;
    info->slot = lfx_source_slot(r->draft, r->module, variable, SpvDecorationLocation);
    info->slot_count = locations_of(&info->field);
    info->has_member_slots =
        block && info->slot == LFX_NONE &&
        spvc_compiler_has_member_decoration(compiler, block, 0, SpvDecorationLocation);
    for (uint32_t i = 0; info->has_member_slots && i < info->field.members.count; i++) {
        uint32_t slot =
            spvc_compiler_get_member_decoration(compiler, block, i, SpvDecorationLocation);
        uint32_t past = slot + locations_of(&info->field.members.items[i]);
        info->slot = slot < info->slot ? slot : info->slot;
        end = past > end ? past : end;
        info->slot_count = end - info->slot;
    }
}

/* glslang puts a block's readonly or writeonly on each of its members. */
static bool is_qualified(lfx_reflector *r, uint32_t variable, SpvDecoration decoration) {
    uint32_t block = block_type(r->module, variable);
    uint32_t members = block ? lfx_length(lfx_definition(r->module, block)) - 2 : 0, having = 0;
    for (uint32_t i = 0; i < members; i++)
        having += spvc_compiler_has_member_decoration(compiler_of(r), block, i, decoration);
    return lfx_decoration_of(r->module, variable, decoration) || (block && having == members);
}

static const char *image_format(lfx_reflector *r, uint32_t variable) {
    /* In the order of SpvImageFormat. */
    static const char *const names[] = {NULL,        "rgba32f",      "rgba16f",
                                        "r32f",      "rgba8",        "rgba8_snorm",
                                        "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                        "r16f",      "rgba16",       "rgb10_a2",
                                        "rg16",      "rg8",          "r16",
                                        "r8",        "rgba16_snorm", "rg16_snorm",
                                        "rg8_snorm", "r16_snorm",    "r8_snorm",
                                        "rgba32i",   "rgba16i",      "rgba8i",
                                        "r32i",      "rg32i",        "rg16i",
                                        "rg8i",      "r16i",         "r8i",
                                        "rgba32ui",  "rgba16ui",     "rgba8ui",
                                        "r32ui",     "rgb10_a2ui",   "rg32ui",
                                        "rg16ui",    "rg8ui",        "r16ui",
                                        "r8ui",      "r64ui",        "r64i"};
    uint32_t type = lfx_element_type(r->module, lfx_variable_type(r->module, variable));
    SpvImageFormat format = spvc_type_get_image_storage_format(type_of(r, type));
    return format < LFX_COUNT(names) ? names[format] : NULL;
}

static void add_qualifiers(lfx_reflector *r, uint32_t variable, lfx_resource_info *info) {
    const uint32_t *index = lfx_decoration_of(r->module, variable, SpvDecorationIndex);
    info->blend_index = index ? *index : 0;
    info->image_format = info->kind == LFX_IMAGE ? image_format(r, variable) : NULL;
    if (info->kind == LFX_IMAGE || info->kind == LFX_STORAGE_BLOCK)
        info->forbidden = is_qualified(r, variable, SpvDecorationNonReadable) * LFX_ACCESS_READ |
                          is_qualified(r, variable, SpvDecorationNonWritable) * LFX_ACCESS_WRITE;
}

/* Describes one vertex's value, which is what neighbouring stages must agree on. */
static void describe_input_or_output(lfx_reflector *r, uint32_t variable, lfx_resource_info *info) {
    const SpvStorageClass storage = lfx_definition(r->module, variable)[3];
    const bool is_patch = is_qualified(r, variable, SpvDecorationPatch);
    const bool is_arrayed =
        is_qualified(r, variable, SpvDecorationPerVertexKHR) ||
        (!is_patch && lfx_has_arrayed(LFX_STAGE_ROWS[r->draft->shader->stage].model, storage));
    lfx_instruction type = lfx_definition(r->module, lfx_variable_type(r->module, variable));
    describe(r, type[is_arrayed && lfx_opcode(type) == SpvOpTypeArray ? 2 : 1], false,
             &info->field);
    info->set = LFX_NONE;
    find_locations(r, variable, info);
    if (is_patch)
        info->note = "patch";
    if (is_qualified(r, variable, SpvDecorationPerPrimitiveEXT))
        info->note = "per_primitive";
    if (storage == SpvStorageClassTaskPayloadWorkgroupEXT) {
        info->note = "task_payload";
        info->slot_count = 0;
    }
}

lfx_resource_info *lfx_reflect_constant(lfx_reflector *reflector, uint32_t id) {
    const lfx_module *module = reflector->module;
    const uint32_t *constant_id =
        id < module->bound ? lfx_decoration_of(module, id, SpvDecorationSpecId) : NULL;
    if (!constant_id)
        return NULL;
    lfx_resource_info *info = LFX_NEW(reflector->arena, lfx_resource_info, 1);
    info->kind = LFX_SPECIALIZATION_CONSTANT;
    info->code_name = own_copy(reflector, lfx_name_of(module, id));
    info->name = info->field.name = name_in_source(reflector, info->code_name);
    info->set = LFX_NONE;
    info->slot = *constant_id;
    info->slot_count = 1;
    describe(reflector, lfx_definition(module, id)[1], false, &info->field);
    add_numbers(reflector, id, &info->field);
    return info;
}

lfx_resource_info *lfx_reflect_variable(lfx_reflector *reflector, uint32_t variable) {
    const lfx_module *module = reflector->module;
    lfx_resource_info *info = LFX_NEW(reflector->arena, lfx_resource_info, 1);
    info->kind = kind_of(reflector, variable);
    info->code_name = own_copy(reflector, lfx_resource_name(module, variable));
    info->name = info->field.name = name_in_source(reflector, info->code_name);
    info->is_hlsl = reflector->draft->shader->language == &lfx_hlsl;
    const char *note = lfx_note_of(reflector->draft, module, variable);
    info->note = note ? own_copy(reflector, note) : NULL;
    info->is_flat = lfx_decoration_of(module, variable, SpvDecorationFlat) != NULL;
    info->is_relaxed = lfx_decoration_of(module, variable, SpvDecorationRelaxedPrecision) != NULL;
    info->shares_slot = lfx_decoration_of(module, variable, SpvDecorationComponent) ||
                        lfx_decoration_of(module, variable, SpvDecorationIndex);
    add_qualifiers(reflector, variable, info);
    if (info->kind == LFX_INPUT || info->kind == LFX_OUTPUT) {
        describe_input_or_output(reflector, variable, info);
        return info;
    }
    describe(reflector, lfx_variable_type(module, variable), false, &info->field);
    info->set = lfx_source_slot(reflector->draft, module, variable, SpvDecorationDescriptorSet);
    info->slot = lfx_source_slot(reflector->draft, module, variable, SpvDecorationBinding);
    info->slot_count = elements_of(&info->field);
    size_t size = 0;
    uint32_t block = block_type(module, variable);
    if (block)
        spvc_compiler_get_declared_struct_size(compiler_of(reflector), type_of(reflector, block),
                                               &size);
    info->field.size = (uint32_t)size;
    return info;
}

void lfx_reflect_workgroup(const lfx_module *module, uint32_t size[3]) {
    memset(size, 0, 3 * sizeof *size);
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) == SpvOpExecutionMode && it[2] == SpvExecutionModeLocalSize)
            memcpy(size, it + 3, 3 * sizeof *size);
        if (lfx_opcode(it) == SpvOpExecutionModeId && it[2] == SpvExecutionModeLocalSizeId)
            for (int i = 0; i < 3; i++)
                size[i] = lfx_definition(module, it[3 + i])[3];
    }
}

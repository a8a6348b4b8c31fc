/* luafx_gl.c: GL programs with their uniforms' locations, and the calls that bind a draw. */
#include "luafx_gl.h"

#include <stdio.h>
#include <string.h>

#include "gl_functions.h"

#define GL(name) ((gl_##name)gl->functions[AT_##name])

typedef char functions_have_room
    [sizeof((lfx_gl *)0)->functions >= FUNCTION_COUNT * sizeof(lfx_gl_function) ? 1 : -1];

enum { UNIFORM_BUFFER_BYTES = 1 << 20, LONGEST_NAME = 512 };

/* A vector, a matrix or an array of them, of a block that is plain uniforms in the code. */
typedef struct uniform {
    int location;
    uint32_t stage, block; /* its slot */
    uint32_t offset, count, array_stride, column_step, row_step;
    uint32_t rows, columns;
    lfx_scalar scalar;
} uniform;

/* Its uniforms follow it. */
typedef struct program_object {
    unsigned name;
    uint32_t uniform_count;
    uint32_t block_count, block_bytes; /* of the real blocks */
} program_object;

static bool is_block(const lfx_resource *resource) {
    return resource->kind == LFX_UNIFORM_BLOCK || resource->kind == LFX_PUSH_CONSTANTS;
}

static uint32_t round_up(uint32_t size, uint32_t step) {
    return (size + step - 1) / step * step;
}

/* Goes through the plain uniforms. With no `gl`, it only counts them. */
typedef struct listing {
    const lfx_gl *gl;
    program_object *object;
    uint32_t stage, block;
    char name[LONGEST_NAME];
} listing;

static void list_leaf(listing *l, const lfx_field *field, uint32_t offset) {
    const lfx_gl *gl = l->gl;
    bool is_transposed = field->row_major && field->columns > 1;
    uniform one = {gl ? GL(GetUniformLocation)(l->object->name, l->name) : 0,
                   l->stage,
                   l->block,
                   offset,
                   field->array_length ? field->array_length : 1,
                   field->array_stride,
                   is_transposed ? 4 : field->matrix_stride,
                   is_transposed ? field->matrix_stride : 4,
                   field->rows,
                   field->columns,
                   field->scalar};
    if (gl && one.location >= 0)
        ((uniform *)(void *)(l->object + 1))[l->object->uniform_count] = one;
    l->object->uniform_count += one.location >= 0;
}

static void list_field(listing *l, const lfx_field *field, uint32_t offset, size_t length) {
    if (field->member_count == 0 && field->bits == 32 && field->rows - 1 < 4 &&
        field->columns - 1 < 4)
        list_leaf(l, field, offset);
    lfx_field member;
    uint32_t elements = field->array_length ? field->array_length : 1;
    for (uint32_t e = 0; field->member_count > 0 && e < elements; e++) {
        char index[16] = "";
        if (field->array_length)
            (void)snprintf(index, sizeof index, "[%lu]", (unsigned long)e);
        for (uint32_t i = 0; lfx_member_at(field, i, &member); i++) {
            size_t more = (size_t)snprintf(l->name + length, sizeof l->name - length, "%s%s%s",
                                           index, *member.name ? "." : "", member.api_name);
            if (length + more < sizeof l->name)
                list_field(l, &member, offset + e * field->array_stride + member.offset,
                           length + more);
        }
    }
}

static void list_uniforms(const lfx_gl *gl, const lfx_program *program, program_object *object) {
    listing l = {gl, object, 0, 0, ""};
    lfx_resource block;
    lfx_field member;
    for (l.stage = 0; l.stage < LFX_STAGE_COUNT; l.stage++) {
        const lfx_variant *variant = &program->stages[l.stage];
        for (uint32_t i = 0; lfx_resource_at(variant, i, &block); i++) {
            bool is_flattened = is_block(&block) && !*block.api_name;
            bool is_loose = strcmp(block.name, "Globals") == 0;
            l.block = block.slot;
            /* The other stage may read a uniform that this one only lists, and leaves zero. */
            for (uint32_t m = 0; is_flattened && lfx_member_at(&block.field, m, &member); m++) {
                size_t length = (size_t)snprintf(l.name, sizeof l.name, "%s", member.api_name);
                if (length < sizeof l.name && (!is_loose || lfx_reads_loose(variant, m)))
                    list_field(&l, &member, member.offset, length);
            }
        }
    }
}

static size_t object_size(const lfx_program *program) {
    program_object counted = {0, 0, 0, 0};
    list_uniforms(NULL, program, &counted);
    return sizeof counted + counted.uniform_count * sizeof(uniform);
}

static bool attach(lfx_gl *gl, unsigned name, const lfx_program *program, int stage) {
    static const unsigned kinds[LFX_STAGE_COUNT] = {VERTEX_SHADER,          FRAGMENT_SHADER,
                                                    COMPUTE_SHADER,         TESS_CONTROL_SHADER,
                                                    TESS_EVALUATION_SHADER, GEOMETRY_SHADER};
    const char *text = (const char *)lfx_scratch_code(&gl->renderer, &program->stages[stage]);
    if (!text)
        return false;
    char log[sizeof gl->renderer.error.message] = "";
    int is_compiled = 0;
    unsigned shader = GL(CreateShader)(kinds[stage]);
    GL(ShaderSource)(shader, 1, &text, NULL);
    GL(CompileShader)(shader);
    GL(GetShaderiv)(shader, COMPILE_STATUS, &is_compiled);
    GL(GetShaderInfoLog)(shader, sizeof log, NULL, log);
    GL(AttachShader)(name, shader);
    GL(DeleteShader)(shader);
    return is_compiled || lfx_refuse(&gl->renderer, "the driver refuses the %s shader of '%s': %s",
                                     lfx_stage_name((lfx_stage)stage), program->effect.name, log);
}

static bool link_program(lfx_gl *gl, unsigned name, const lfx_program *program) {
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (program->stages[stage].index != LFX_NONE && !attach(gl, name, program, stage))
            return false;
    lfx_resource input;
    for (uint32_t i = 0; lfx_resource_at(&program->stages[LFX_VERTEX], i, &input); i++)
        if (input.kind == LFX_INPUT) /* ESSL 100 has no locations of its own */
            GL(BindAttribLocation)(name, input.slot, input.api_name);
    char log[sizeof gl->renderer.error.message] = "";
    int is_linked = 0;
    GL(LinkProgram)(name);
    GL(GetProgramiv)(name, LINK_STATUS, &is_linked);
    GL(GetProgramInfoLog)(name, sizeof log, NULL, log);
    return is_linked || lfx_refuse(&gl->renderer, "the driver cannot link the shaders of '%s': %s",
                                   program->effect.name, log);
}

/* The code has no bindings before GLSL 420, so the program is told them once. */
static void give_slots(const lfx_gl *gl, program_object *object, const lfx_resource *resource) {
    bool is_texture = resource->kind == LFX_SAMPLER || resource->kind == LFX_TEXTURE;
    bool is_real_block = resource->kind == LFX_UNIFORM_BLOCK && *resource->api_name;
    for (uint32_t i = 0; (is_texture || is_real_block) && i < resource->slot_count; i++) {
        char name[LONGEST_NAME];
        int slot = (int)(resource->slot + i);
        if (resource->field.array_length)
            (void)snprintf(name, sizeof name, "%s[%lu]", resource->api_name, (unsigned long)i);
        else
            (void)snprintf(name, sizeof name, "%s", resource->api_name);
        if (is_texture)
            GL(Uniform1iv)(GL(GetUniformLocation)(object->name, name), 1, &slot);
        else if (GL(GetUniformBlockIndex)(object->name, name) != LFX_NONE)
            GL(UniformBlockBinding)
        (object->name, GL(GetUniformBlockIndex)(object->name, name), (unsigned)slot);
    }
    if (is_real_block) {
        object->block_count++;
        object->block_bytes += round_up(resource->field.size, gl->alignment);
    }
}

static bool create(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_gl *gl = (lfx_gl *)renderer;
    program_object *object = (program_object *)memory;
    object->name = GL(CreateProgram)();
    if (!link_program(gl, object->name, program)) {
        GL(DeleteProgram)(object->name);
        return false;
    }
    GL(UseProgram)(object->name);
    lfx_resource resource;
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        for (uint32_t i = 0; lfx_resource_at(&program->stages[stage], i, &resource); i++)
            give_slots(gl, object, &resource);
    list_uniforms(gl, program, object);
    return true;
}

static void destroy(lfx_renderer *renderer, void *object) {
    const lfx_gl *gl = (lfx_gl *)renderer;
    GL(DeleteProgram)(((program_object *)object)->name);
}

static void enable(const lfx_gl *gl, unsigned feature, bool on) {
    (on ? GL(Enable) : GL(Disable))(feature);
}

static void set_stencil(const lfx_gl *gl, unsigned side, const lfx_stencil_face *face,
                        const lfx_states *states) {
    GL(StencilFuncSeparate)
    (side, NEVER + (unsigned)face->compare, states->stencil_reference, states->stencil_read_mask);
    GL(StencilOpSeparate)
    (side, stencil_ops[face->fail], stencil_ops[face->depth_fail], stencil_ops[face->pass]);
}

static void set_states(const lfx_gl *gl, const lfx_states *states) {
    const lfx_blend *color = &states->color_blend, *alpha = &states->alpha_blend;
    uint8_t mask = states->color_mask;
    enable(gl, BLEND, states->blend);
    if (states->blend) {
        GL(BlendFuncSeparate)
        (blend_factors[color->source], blend_factors[color->destination],
         blend_factors[alpha->source], blend_factors[alpha->destination]);
        GL(BlendEquationSeparate)(blend_ops[color->op], blend_ops[alpha->op]);
    }
    GL(ColorMask)((mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0, (mask & 8) != 0);
    enable(gl, CULL_FACE, states->cull != LFX_CULL_NONE);
    GL(CullFace)(states->cull == LFX_CULL_FRONT ? FRONT : BACK);
    enable(gl, DEPTH_TEST, states->depth_test);
    GL(DepthMask)(states->depth_write);
    GL(DepthFunc)(NEVER + (unsigned)states->depth_compare); /* they are in Vulkan's order */
    enable(gl, STENCIL_TEST, states->stencil);
    if (states->stencil) {
        GL(StencilMask)(states->stencil_write_mask);
        set_stencil(gl, FRONT, &states->stencil_front, states);
        set_stencil(gl, BACK, &states->stencil_back, states);
    }
}

static void point_at(const lfx_gl *gl, unsigned location, const lfx_attribute *attribute) {
    const lfx_vertex_layout *layout = gl->renderer.layout;
    lfx_component component = attribute->format.component;
    int count = (int)attribute->format.count, stride = (int)layout->strides[attribute->buffer];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer */
    const void *offset = (const void *)(uintptr_t)attribute->offset;
    bool is_normalised = component >= LFX_INT16_NORM && component != LFX_FLOAT64;
    GL(BindBuffer)(ARRAY_BUFFER, gl->vertex_buffers[attribute->buffer]);
    GL(EnableVertexAttribArray)(location);
    if (lfx_is_integer_format(attribute->format))
        GL(VertexAttribIPointer)(location, count, component_types[component], stride, offset);
    else
        GL(VertexAttribPointer)
    (location, count, component_types[component], is_normalised, stride, offset);
    if (gl->vertex_array)
        GL(VertexAttribDivisor)(location, layout->per_instance >> attribute->buffer & 1);
}

static bool set_vertices(lfx_gl *gl, const lfx_program *program) {
    lfx_vertex_input input;
    lfx_error error;
    if (!lfx_match_layout(program, gl->renderer.layout, &input, &error))
        return lfx_refuse(&gl->renderer, "%s", error.message);
    if (gl->vertex_array)
        GL(BindVertexArray)(gl->vertex_array);
    else if (gl->renderer.layout->per_instance & input.buffers)
        return lfx_refuse(&gl->renderer, "OpenGL ES 2 has no attributes for each instance");
    uint32_t unused = gl->enabled;
    gl->enabled = 0;
    for (uint32_t i = 0; i < input.count; i++) {
        point_at(gl, input.locations[i].location, &input.locations[i].attribute);
        gl->enabled |= 1u << input.locations[i].location % LFX_MAX_ATTRIBUTES;
    }
    for (unsigned location = 0; location < LFX_MAX_ATTRIBUTES; location++)
        if ((unused & ~gl->enabled) >> location & 1)
            GL(DisableVertexAttribArray)(location);
    GL(BindBuffer)(ELEMENT_ARRAY_BUFFER, gl->index_buffer);
    return true;
}

static bool begin(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_gl *gl = (lfx_gl *)renderer;
    const program_object *object = (const program_object *)memory;
    gl->object = object;
    GL(UseProgram)(object->name);
    /* New storage would empty the ranges that this draw has bound, so it comes before them all.
     * There is room to bind each block twice. */
    if (object->block_count > 0 &&
        gl->uniforms_used + 2 * (uint64_t)object->block_bytes > UNIFORM_BUFFER_BYTES) {
        GL(BindBuffer)(UNIFORM_BUFFER, gl->uniform_buffer);
        GL(BufferData)(UNIFORM_BUFFER, UNIFORM_BUFFER_BYTES, NULL, STREAM_DRAW);
        gl->uniforms_used = 0;
    }
    if (program->stages[LFX_COMPUTE].index != LFX_NONE)
        return true;
    set_states(gl, &program->states);
    if (program->stages[LFX_TESS_EVALUATION].index != LFX_NONE && GL(PatchParameteri))
        GL(PatchParameteri)(PATCH_VERTICES, (int)lfx_patch_size(renderer->layout));
    return !renderer->layout || set_vertices(gl, program);
}

static bool set_uniform(lfx_gl *gl, const uniform *u, const unsigned char *bytes) {
    static const unsigned char matrices[3][3] = {
        {AT_UniformMatrix2fv, AT_UniformMatrix2x3fv, AT_UniformMatrix2x4fv},
        {AT_UniformMatrix3x2fv, AT_UniformMatrix3fv, AT_UniformMatrix3x4fv},
        {AT_UniformMatrix4x2fv, AT_UniformMatrix4x3fv, AT_UniformMatrix4fv}};
    void *tight = lfx_scratch(&gl->renderer, (size_t)4 * u->count * u->rows * u->columns);
    unsigned char *to = (unsigned char *)tight;
    if (!tight)
        return false;
    for (size_t e = 0; e < u->count; e++)
        for (size_t column = 0; column < u->columns; column++)
            for (size_t row = 0; row < u->rows; row++, to += 4)
                memcpy(to,
                       bytes + e * u->array_stride + column * u->column_step + row * u->row_step,
                       4);
    const lfx_gl_function *sized = gl->functions + u->rows - 1;
    int count = (int)u->count;
    if (u->columns > 1 && u->rows > 1)
        ((gl_UniformMatrix4fv)gl->functions[matrices[u->columns - 2][u->rows - 2]])(
            u->location, count, 0, (const float *)tight);
    else if (u->scalar == LFX_FLOAT)
        ((gl_Uniform1fv)sized[AT_Uniform1fv])(u->location, count, (const float *)tight);
    else if (u->scalar == LFX_UINT)
        ((gl_Uniform1uiv)sized[AT_Uniform1uiv])(u->location, count, (const unsigned *)tight);
    else
        ((gl_Uniform1iv)sized[AT_Uniform1iv])(u->location, count, (const int *)tight);
    return true;
}

static bool upload(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *block,
                   const void *bytes) {
    lfx_gl *gl = (lfx_gl *)renderer;
    const program_object *object = (const program_object *)gl->object;
    if (!*block->api_name) {
        const uniform *first = (const uniform *)(const void *)(object + 1);
        for (const uniform *u = first; u < first + object->uniform_count; u++)
            if (u->stage == (uint32_t)stage && u->block == block->slot &&
                !set_uniform(gl, u, (const unsigned char *)bytes + u->offset))
                return false;
        return true;
    }
    ptrdiff_t offset = (ptrdiff_t)gl->uniforms_used;
    uint32_t room = round_up(block->field.size, gl->alignment);
    if (room > UNIFORM_BUFFER_BYTES - gl->uniforms_used)
        return lfx_refuse(renderer, "one draw has too many uniforms, with '%s'", block->name);
    gl->uniforms_used += room;
    GL(BindBuffer)(UNIFORM_BUFFER, gl->uniform_buffer);
    GL(BufferSubData)(UNIFORM_BUFFER, offset, (ptrdiff_t)block->field.size, bytes);
    for (uint32_t i = 0; i < block->slot_count; i++) /* GL rounds a block's size up to a vec4's */
        GL(BindBufferRange)
    (UNIFORM_BUFFER, block->slot + i, gl->uniform_buffer, offset,
     (ptrdiff_t)round_up(block->field.size, 16));
    return true;
}

static unsigned target_of(lfx_texture_type type) {
    switch (type.dimension) {
    case LFX_1D:
        return type.is_array ? TEXTURE_1D_ARRAY : TEXTURE_1D;
    case LFX_3D:
        return TEXTURE_3D;
    case LFX_CUBE:
        return type.is_array ? TEXTURE_CUBE_MAP_ARRAY : TEXTURE_CUBE_MAP;
    case LFX_RECTANGLE:
        return TEXTURE_RECTANGLE;
    case LFX_TEXEL_BUFFER:
        return TEXTURE_BUFFER;
    default:
        if (type.is_multisampled)
            return type.is_array ? TEXTURE_2D_MULTISAMPLE_ARRAY : TEXTURE_2D_MULTISAMPLE;
        return type.is_array ? TEXTURE_2D_ARRAY : TEXTURE_2D;
    }
}

static bool bind_image(lfx_gl *gl, const lfx_resource *image, unsigned slot, unsigned name) {
    unsigned access = READ_ONLY + (image->access ? image->access - 1 : 0);
    for (size_t i = 0; i < sizeof image_formats / sizeof *image_formats; i++)
        if (GL(BindImageTexture) && strcmp(image_formats[i].name, image->image_format) == 0) {
            GL(BindImageTexture)(slot, name, 0, 1, 0, access, image_formats[i].number);
            return true;
        }
    return lfx_refuse(&gl->renderer, "the image '%s' needs a format in its layout", image->name);
}

static bool bind(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *resource,
                 uint32_t element, void *handle) {
    lfx_gl *gl = (lfx_gl *)renderer;
    unsigned name = (unsigned)(uintptr_t)handle, slot = resource->slot + element;
    (void)stage;
    if (resource->kind == LFX_SAMPLER_STATE) /* it has been joined to its textures */
        return true;
    if (resource->kind == LFX_SAMPLER || resource->kind == LFX_TEXTURE) {
        GL(ActiveTexture)(TEXTURE0 + slot);
        GL(BindTexture)(target_of(lfx_texture_type_of(resource)), name);
        return true;
    }
    if (!handle)
        return lfx_refuse_unset(renderer, resource);
    if (resource->kind == LFX_IMAGE)
        return bind_image(gl, resource, slot, name);
    if (!*resource->api_name)
        return lfx_refuse(renderer, "'%s' is plain uniforms here, so it takes no buffer",
                          resource->name);
    GL(BindBufferBase)
    (resource->kind == LFX_STORAGE_BLOCK ? SHADER_STORAGE_BUFFER : UNIFORM_BUFFER, slot, name);
    return true;
}

static bool end(lfx_renderer *renderer) {
    (void)renderer;
    return true;
}

static void close_gl(lfx_renderer *renderer) {
    const lfx_gl *gl = (lfx_gl *)renderer;
    if (!gl->vertex_array)
        return;
    GL(DeleteVertexArrays)(1, &gl->vertex_array);
    GL(DeleteBuffers)(1, &gl->uniform_buffer);
}

static bool load_functions(lfx_gl *gl, lfx_gl_loader load, int first, int past) {
#define NAME(result, name, parameters) "gl" #name,
    static const char names[][28] = {LFX_GL_ALL(NAME)};
    for (int i = first; i < past; i++)
        if ((gl->functions[i] = load(names[i])) == NULL && i < AT_PatchParameteri)
            return lfx_refuse(&gl->renderer, "the loader has no %s", names[i]);
    return true;
}

static bool start(lfx_gl *gl, lfx_gl_loader load) {
    if (!load_functions(gl, load, 0, AT_BindBufferBase))
        return false;
    const char *version = (const char *)GL(GetString)(VERSION_TEXT);
    if (!version)
        return lfx_refuse(&gl->renderer, "no OpenGL context is current");
    if (version[strcspn(version, "0123456789")] < '3')
        return true;
    if (!load_functions(gl, load, AT_BindBufferBase, FUNCTION_COUNT))
        return false;
    int alignment = 0;
    GL(GetIntegerv)(UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    gl->alignment = alignment > 16 ? (uint32_t)alignment : 16;
    gl->uniforms_used = UNIFORM_BUFFER_BYTES; /* so that its first use gives it storage */
    GL(GenVertexArrays)(1, &gl->vertex_array);
    GL(GenBuffers)(1, &gl->uniform_buffer);
    return true;
}

bool lfx_gl_open(lfx_gl *gl, lfx_gl_loader load, const lfx_renderer_desc *desc) {
    const lfx_driver driver = {" glsl essl ", false,  object_size, create, destroy,
                               begin,         upload, bind,        end,    close_gl};
    memset(gl, 0, sizeof *gl);
    if (!lfx_open_renderer(&gl->renderer, desc, &driver) || !start(gl, load))
        lfx_close(&gl->renderer);
    return gl->renderer.is_open;
}

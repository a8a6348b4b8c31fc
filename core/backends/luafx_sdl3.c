/* luafx_sdl3.c: SDL's shaders and pipelines from reflection, and the calls that bind a draw.
 *
 * Most of SDL's enumerations are in the runtime's order, after an INVALID. */
#include "luafx_sdl3.h"

#include <string.h>

#define ZEROED(type, name)                                                                         \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name))

/* SDL counts each of these from 0. The bundle has the API's slots, where one follows another. */
typedef enum series {
    SAMPLERS,
    STATES, /* SDL has none: each is bound with the separate texture in its slot */
    READ_TEXTURES,
    READ_BUFFERS,
    WRITTEN_TEXTURES,
    WRITTEN_BUFFERS,
    UNIFORMS,
    SERIES_COUNT
} series;

enum { LONGEST_SERIES = 16 };

typedef struct stage_slots {
    uint32_t first[SERIES_COUNT], count[SERIES_COUNT];
} stage_slots;

typedef struct pipeline_object {
    lfx_sdl_pipeline handles;
    stage_slots stages[LFX_SDL_STAGES];
    uint8_t stencil_reference;
} pipeline_object;

static series series_of(const lfx_resource *resource, const stage_slots *slots) {
    switch (resource->kind) {
    case LFX_SAMPLER:
        return SAMPLERS;
    case LFX_SAMPLER_STATE:
        return STATES;
    case LFX_TEXTURE:
        return slots->count[STATES] ? SAMPLERS : READ_TEXTURES;
    case LFX_IMAGE:
        return WRITTEN_TEXTURES;
    case LFX_STORAGE_BLOCK:
        return resource->access == LFX_ACCESS_READ ? READ_BUFFERS : WRITTEN_BUFFERS;
    case LFX_UNIFORM_BLOCK:
        return UNIFORMS;
    default:
        return SERIES_COUNT;
    }
}

/* How many of SDL's texture-sampler bindings a stage has. */
static uint32_t pair_count(const stage_slots *slots) {
    uint32_t past_states = slots->first[STATES] + slots->count[STATES];
    return past_states > slots->count[SAMPLERS] ? past_states : slots->count[SAMPLERS];
}

/* Where SDL wants each series to start: see SDL_CreateGPUShader. */
static void place_series(stage_slots *slots, bool is_metal) {
    uint32_t *first = slots->first;
    const uint32_t *count = slots->count;
    first[STATES] = count[SAMPLERS];
    if (count[STATES]) {
        slots->count[SAMPLERS] += count[READ_TEXTURES];
        slots->count[READ_TEXTURES] = 0;
    }
    uint32_t past_textures = pair_count(slots) + count[READ_TEXTURES];
    first[READ_TEXTURES] = count[SAMPLERS];
    first[READ_BUFFERS] = is_metal ? count[UNIFORMS] : past_textures;
    first[WRITTEN_TEXTURES] = is_metal ? past_textures : 0;
    first[WRITTEN_BUFFERS] =
        is_metal ? count[UNIFORMS] + count[READ_BUFFERS] : count[WRITTEN_TEXTURES];
}

static uint32_t set_of(int stage, series kind) {
    if (stage == LFX_COMPUTE)
        return kind == UNIFORMS ? 2 : kind >= WRITTEN_TEXTURES;
    return 2 * (uint32_t)stage + (kind == UNIFORMS);
}

static bool count_slots(lfx_sdl *sdl, const lfx_variant *variant, int stage, stage_slots *slots) {
    bool is_metal = strcmp(lfx_bundle_language(variant->bundle), "msl") == 0;
    lfx_resource resource;
    ZEROED(stage_slots, uncounted);
    for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++)
        if (series_of(&resource, &uncounted) != SERIES_COUNT)
            slots->count[series_of(&resource, &uncounted)] += resource.slot_count;
    place_series(slots, is_metal);
    for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++) {
        series kind = series_of(&resource, slots);
        if (resource.kind == LFX_INPUT || resource.kind == LFX_OUTPUT)
            continue;
        if (kind == SERIES_COUNT || slots->count[kind] > LONGEST_SERIES ||
            resource.slot - slots->first[kind] > slots->count[kind] - resource.slot_count ||
            (!is_metal && resource.set != set_of(stage, kind)))
            return lfx_refuse(&sdl->renderer,
                              "'%s' does not have the slot that SDL wants; build for sdl3_vulkan, "
                              "sdl3_d3d12 or sdl3_metal, not %s",
                              resource.name, lfx_bundle_platform(variant->bundle));
    }
    return true;
}

typedef struct code {
    const Uint8 *bytes;
    size_t size;
    SDL_GPUShaderFormat format;
    const char *entry;
} code;

/* FXC and DXC write one kind of container: a header, the offsets of its parts, and the parts. */
static bool has_dxil_part(const code *c) {
    uint32_t count = 0, offset;
    if (c->size >= 32)
        memcpy(&count, c->bytes + 28, sizeof count);
    for (size_t i = 0; i < count && 36 + 4 * i <= c->size; i++) {
        memcpy(&offset, c->bytes + 32 + 4 * i, sizeof offset);
        if (offset <= c->size - 4 && memcmp(c->bytes + offset, "DXIL", 4) == 0)
            return true;
    }
    return false;
}

static bool read_code(lfx_sdl *sdl, const lfx_variant *variant, code *c) {
    const char *language = lfx_bundle_language(variant->bundle);
    const char *text = (const char *)lfx_scratch_code(&sdl->renderer, variant);
    if (!text)
        return false;
    c->bytes = (const Uint8 *)text;
    c->size = variant->size;
    c->entry = strcmp(language, "msl") == 0 ? "main0" : "main";
    if (strcmp(language, "spirv") == 0)
        c->format = SDL_GPU_SHADERFORMAT_SPIRV;
    else if (strcmp(language, "msl") == 0)
        c->format = strncmp(text, "MTLB", 4) == 0 ? SDL_GPU_SHADERFORMAT_METALLIB
                                                  : SDL_GPU_SHADERFORMAT_MSL;
    else if (strncmp(text, "DXBC", 4) == 0)
        c->format = has_dxil_part(c) ? SDL_GPU_SHADERFORMAT_DXIL : SDL_GPU_SHADERFORMAT_DXBC;
    else
        return lfx_refuse(&sdl->renderer, "SDL takes no HLSL text; give the recipe a finish");
    return (SDL_GetGPUShaderFormats(sdl->device) & c->format) != 0 ||
           lfx_refuse(&sdl->renderer, "this device does not take the code of %s",
                      lfx_bundle_platform(variant->bundle));
}

static bool is_made(lfx_sdl *sdl, const void *handle, const lfx_program *program) {
    return handle || lfx_refuse(&sdl->renderer, "SDL cannot make the pipeline of '%s': %s",
                                program->effect.name, SDL_GetError());
}

static SDL_GPUShader *create_shader(lfx_sdl *sdl, const lfx_program *program, int stage,
                                    const stage_slots *slots) {
    ZEROED(code, c);
    if (!read_code(sdl, &program->stages[stage], &c))
        return NULL;
    ZEROED(SDL_GPUShaderCreateInfo, info);
    info.code_size = c.size;
    info.code = c.bytes;
    info.entrypoint = c.entry;
    info.format = c.format;
    info.stage = stage == LFX_VERTEX ? SDL_GPU_SHADERSTAGE_VERTEX : SDL_GPU_SHADERSTAGE_FRAGMENT;
    info.num_samplers = pair_count(slots);
    info.num_storage_textures = slots->count[READ_TEXTURES];
    info.num_storage_buffers = slots->count[READ_BUFFERS];
    info.num_uniform_buffers = slots->count[UNIFORMS];
    SDL_GPUShader *shader = SDL_CreateGPUShader(sdl->device, &info);
    return is_made(sdl, shader, program) ? shader : NULL;
}

static bool create_compute(lfx_sdl *sdl, const lfx_program *program, pipeline_object *object) {
    const uint32_t *count = object->stages[LFX_COMPUTE].count;
    uint32_t group[3];
    ZEROED(code, c);
    if (!read_code(sdl, &program->stages[LFX_COMPUTE], &c))
        return false;
    lfx_workgroup_size(&program->stages[LFX_COMPUTE], group);
    SDL_GPUComputePipelineCreateInfo info = {c.size,
                                             c.bytes,
                                             c.entry,
                                             c.format,
                                             pair_count(&object->stages[LFX_COMPUTE]),
                                             count[READ_TEXTURES],
                                             count[READ_BUFFERS],
                                             count[WRITTEN_TEXTURES],
                                             count[WRITTEN_BUFFERS],
                                             count[UNIFORMS],
                                             group[0],
                                             group[1],
                                             group[2],
                                             0};
    object->handles.compute = SDL_CreateGPUComputePipeline(sdl->device, &info);
    return is_made(sdl, object->handles.compute, program);
}

static SDL_GPUVertexElementFormat format_of(lfx_vertex_format format) {
    /* clang-format off */
#define FORMAT(name) SDL_GPU_VERTEXELEMENTFORMAT_##name
#define ANY(type) {FORMAT(type), FORMAT(type##2), FORMAT(type##3), FORMAT(type##4)}
#define EVEN(type, end) {FORMAT(INVALID), FORMAT(type##2##end), FORMAT(INVALID), FORMAT(type##4##end)}
    static const SDL_GPUVertexElementFormat formats[LFX_FLOAT64 + 1][4] = {
        ANY(FLOAT), ANY(INT), ANY(UINT), EVEN(HALF, ), EVEN(SHORT, ), EVEN(USHORT, ),
        EVEN(SHORT, _NORM), EVEN(USHORT, _NORM), EVEN(BYTE, ), EVEN(UBYTE, ), EVEN(BYTE, _NORM),
        EVEN(UBYTE, _NORM)};
    /* clang-format on */
    return formats[format.component][format.count - 1];
}

static bool describe_vertices(lfx_sdl *sdl, const lfx_program *program,
                              SDL_GPUVertexBufferDescription *buffers,
                              SDL_GPUVertexAttribute *attributes, SDL_GPUVertexInputState *state) {
    const lfx_vertex_layout *layout = sdl->renderer.layout;
    lfx_vertex_input input;
    lfx_error error;
    if (!lfx_match_layout(program, layout, &input, &error))
        return lfx_refuse(&sdl->renderer, "%s", error.message);
    /* Some of SDL's drivers look a buffer up by its position, so the unread ones are listed too. */
    for (uint32_t buffer = 0; layout && input.buffers >> buffer; buffer++) {
        SDL_GPUVertexBufferDescription one = {
            buffer, layout->strides[buffer],
            (SDL_GPUVertexInputRate)(layout->per_instance >> buffer & 1), 0};
        buffers[state->num_vertex_buffers++] = one;
    }
    for (uint32_t i = 0; i < input.count; i++) {
        const lfx_attribute *from = &input.locations[i].attribute;
        SDL_GPUVertexAttribute one = {input.locations[i].location, from->buffer,
                                      format_of(from->format), from->offset};
        if (one.format == SDL_GPU_VERTEXELEMENTFORMAT_INVALID)
            return lfx_refuse(&sdl->renderer, "SDL lacks the vertex format of '%s'", from->name);
        attributes[i] = one;
    }
    state->vertex_buffer_descriptions = buffers;
    state->vertex_attributes = attributes;
    state->num_vertex_attributes = input.count;
    return true;
}

static SDL_GPUStencilOpState stencil_of(const lfx_stencil_face *face) {
    SDL_GPUStencilOpState state = {
        (SDL_GPUStencilOp)(face->fail + 1), (SDL_GPUStencilOp)(face->pass + 1),
        (SDL_GPUStencilOp)(face->depth_fail + 1), (SDL_GPUCompareOp)(face->compare + 1)};
    return state;
}

static SDL_GPUDepthStencilState depth_stencil_of(const lfx_states *states, bool has_depth) {
    ZEROED(SDL_GPUDepthStencilState, state);
    state.compare_op = (SDL_GPUCompareOp)(states->depth_compare + 1);
    state.front_stencil_state = stencil_of(&states->stencil_front);
    state.back_stencil_state = stencil_of(&states->stencil_back);
    state.compare_mask = states->stencil_read_mask;
    state.write_mask = states->stencil_write_mask;
    state.enable_depth_test = has_depth && states->depth_test;
    state.enable_depth_write = has_depth && states->depth_write;
    state.enable_stencil_test = has_depth && states->stencil;
    return state;
}

static SDL_GPUColorTargetBlendState blending_of(const lfx_states *states) {
    ZEROED(SDL_GPUColorTargetBlendState, state);
    state.src_color_blendfactor = (SDL_GPUBlendFactor)(states->color_blend.source + 1);
    state.dst_color_blendfactor = (SDL_GPUBlendFactor)(states->color_blend.destination + 1);
    state.color_blend_op = (SDL_GPUBlendOp)(states->color_blend.op + 1);
    state.src_alpha_blendfactor = (SDL_GPUBlendFactor)(states->alpha_blend.source + 1);
    state.dst_alpha_blendfactor = (SDL_GPUBlendFactor)(states->alpha_blend.destination + 1);
    state.alpha_blend_op = (SDL_GPUBlendOp)(states->alpha_blend.op + 1);
    state.color_write_mask = states->color_mask;
    state.enable_blend = states->blend;
    state.enable_color_write_mask = true;
    return state;
}

static bool create_graphics(lfx_sdl *sdl, const lfx_program *program, pipeline_object *object) {
    const lfx_sdl_target *target = &sdl->target;
    const lfx_vertex_layout *layout = sdl->renderer.layout;
    SDL_GPUVertexBufferDescription buffers[LFX_MAX_VERTEX_BUFFERS];
    SDL_GPUVertexAttribute attributes[LFX_MAX_ATTRIBUTES];
    SDL_GPUColorTargetDescription colors[LFX_SDL_MAX_TARGETS];
    ZEROED(SDL_GPUGraphicsPipelineCreateInfo, info);
    if (!target->color_formats[0] && !target->depth_format)
        return lfx_refuse(&sdl->renderer, "there is no target: give one to lfx_sdl_use");
    if (program->stages[LFX_VERTEX].index == LFX_NONE ||
        program->stages[LFX_FRAGMENT].index == LFX_NONE)
        return lfx_refuse(&sdl->renderer, "SDL needs both a vertex and a fragment shader in '%s'",
                          program->effect.name);
    if (!describe_vertices(sdl, program, buffers, attributes, &info.vertex_input_state))
        return false;
    for (uint32_t i = 0; i < LFX_SDL_MAX_TARGETS && target->color_formats[i]; i++) {
        colors[i].format = target->color_formats[i];
        colors[i].blend_state = blending_of(&program->states);
        info.target_info.num_color_targets++;
    }
    info.target_info.color_target_descriptions = colors;
    info.target_info.depth_stencil_format = target->depth_format;
    info.target_info.has_depth_stencil_target = target->depth_format != 0;
    info.primitive_type = (SDL_GPUPrimitiveType)(layout ? layout->topology : LFX_TRIANGLES);
    info.rasterizer_state.cull_mode = (SDL_GPUCullMode)program->states.cull;
    info.rasterizer_state.front_face = target->front_face;
    info.rasterizer_state.enable_depth_clip = true;
    info.multisample_state.sample_count = target->samples;
    info.depth_stencil_state = depth_stencil_of(&program->states, target->depth_format != 0);
    object->stencil_reference = program->states.stencil_reference;

    info.vertex_shader = create_shader(sdl, program, LFX_VERTEX, &object->stages[LFX_VERTEX]);
    if (!info.vertex_shader)
        return false;
    info.fragment_shader = create_shader(sdl, program, LFX_FRAGMENT, &object->stages[LFX_FRAGMENT]);
    if (info.fragment_shader) {
        object->handles.graphics = SDL_CreateGPUGraphicsPipeline(sdl->device, &info);
        SDL_ReleaseGPUShader(sdl->device, info.fragment_shader);
    }
    SDL_ReleaseGPUShader(sdl->device, info.vertex_shader);
    return info.fragment_shader && is_made(sdl, object->handles.graphics, program);
}

static size_t object_size(const lfx_program *program) {
    (void)program;
    return sizeof(pipeline_object);
}

static bool create(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_sdl *sdl = (lfx_sdl *)renderer;
    pipeline_object *object = (pipeline_object *)memory;
    for (int stage = LFX_SDL_STAGES; stage < LFX_STAGE_COUNT; stage++)
        if (program->stages[stage].index != LFX_NONE)
            return lfx_refuse(renderer, "SDL has no %s shaders, which '%s' needs",
                              lfx_stage_name((lfx_stage)stage), program->effect.name);
    for (int stage = 0; stage < LFX_SDL_STAGES; stage++)
        if (!count_slots(sdl, &program->stages[stage], stage, &object->stages[stage]))
            return false;
    return program->stages[LFX_COMPUTE].index != LFX_NONE ? create_compute(sdl, program, object)
                                                          : create_graphics(sdl, program, object);
}

/* SDL keeps a released pipeline until the frames that use it are done. */
static void destroy(lfx_renderer *renderer, void *object) {
    const lfx_sdl_pipeline *handles = (const lfx_sdl_pipeline *)object;
    if (handles->graphics)
        SDL_ReleaseGPUGraphicsPipeline(((lfx_sdl *)renderer)->device, handles->graphics);
    else
        SDL_ReleaseGPUComputePipeline(((lfx_sdl *)renderer)->device, handles->compute);
}

static bool begin(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_sdl *sdl = (lfx_sdl *)renderer;
    const pipeline_object *object = (const pipeline_object *)memory;
    if (!sdl->commands || !sdl->pass != !object->handles.graphics)
        return lfx_refuse(renderer,
                          "'%s' needs a command buffer %s a render pass, from lfx_sdl_use",
                          program->effect.name, object->handles.graphics ? "with" : "without");
    sdl->object = object;
    memset(sdl->handles, 0, sizeof sdl->handles);
    if (object->handles.graphics) {
        SDL_BindGPUGraphicsPipeline(sdl->pass, object->handles.graphics);
        SDL_SetGPUStencilReference(sdl->pass, object->stencil_reference);
    }
    return true;
}

static bool upload(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *block,
                   const void *bytes) {
    SDL_GPUCommandBuffer *commands = ((lfx_sdl *)renderer)->commands;
    for (uint32_t slot = block->slot; slot < block->slot + block->slot_count; slot++)
        (stage == LFX_VERTEX ? SDL_PushGPUVertexUniformData
         : stage == LFX_FRAGMENT
             ? SDL_PushGPUFragmentUniformData
             : SDL_PushGPUComputeUniformData)(commands, slot, bytes, block->field.size);
    return true;
}

static bool bind(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *resource,
                 uint32_t element, void *handle) {
    lfx_sdl *sdl = (lfx_sdl *)renderer;
    const stage_slots *slots = &((const pipeline_object *)sdl->object)->stages[stage];
    series kind = series_of(resource, slots);
    if (!handle)
        return lfx_refuse_unset(renderer, resource);
    if (kind >= UNIFORMS || resource->slot + element - slots->first[kind] >= slots->count[kind])
        return lfx_refuse(renderer, "SDL has no place for a handle for '%s'", resource->name);
    sdl->handles[stage][kind][resource->slot + element - slots->first[kind]] = handle;
    return true;
}

static SDL_GPUTexture *texture_of(const void *handle) {
    return ((const SDL_GPUTextureSamplerBinding *)handle)->texture;
}

static void begin_compute_pass(lfx_sdl *sdl, const pipeline_object *object) {
    const uint32_t *count = object->stages[LFX_COMPUTE].count;
    SDL_GPUStorageTextureReadWriteBinding textures[LONGEST_SERIES];
    SDL_GPUStorageBufferReadWriteBinding buffers[LONGEST_SERIES];
    memset(textures, 0, sizeof textures);
    memset(buffers, 0, sizeof buffers);
    for (uint32_t i = 0; i < count[WRITTEN_TEXTURES]; i++)
        textures[i].texture = texture_of(sdl->handles[LFX_COMPUTE][WRITTEN_TEXTURES][i]);
    for (uint32_t i = 0; i < count[WRITTEN_BUFFERS]; i++)
        buffers[i].buffer = (SDL_GPUBuffer *)sdl->handles[LFX_COMPUTE][WRITTEN_BUFFERS][i];
    sdl->compute_pass = SDL_BeginGPUComputePass(sdl->commands, textures, count[WRITTEN_TEXTURES],
                                                buffers, count[WRITTEN_BUFFERS]);
    SDL_BindGPUComputePipeline(sdl->compute_pass, object->handles.compute);
}

#define BIND(what, list)                                                                           \
    (stage == LFX_VERTEX     ? SDL_BindGPUVertex##what(sdl->pass, slot, list, 1)                   \
     : stage == LFX_FRAGMENT ? SDL_BindGPUFragment##what(sdl->pass, slot, list, 1)                 \
                             : SDL_BindGPUCompute##what(sdl->compute_pass, slot, list, 1))

static SDL_GPUSampler *sampler_of(const void *handle) {
    return ((const SDL_GPUTextureSamplerBinding *)handle)->sampler;
}

static void bind_stage(const lfx_sdl *sdl, int stage, const stage_slots *slots) {
    void *const(*handles)[LONGEST_SERIES] = sdl->handles[stage];
    const uint32_t *count = slots->count, first_state = slots->first[STATES];
    /* Where textures or states run out, the last one fills the half that the code does not read. */
    SDL_GPUTextureSamplerBinding pair = {NULL, NULL};
    for (uint32_t slot = 0; slot < pair_count(slots); slot++) {
        if (slot < count[SAMPLERS])
            pair.texture = texture_of(handles[SAMPLERS][slot]);
        if (slot < first_state)
            pair.sampler = sampler_of(handles[SAMPLERS][slot]);
        else if (slot - first_state < count[STATES])
            pair.sampler = sampler_of(handles[STATES][slot - first_state]);
        BIND(Samplers, &pair);
    }
    for (uint32_t slot = 0; slot < count[READ_TEXTURES]; slot++) {
        SDL_GPUTexture *texture = texture_of(handles[READ_TEXTURES][slot]);
        BIND(StorageTextures, &texture);
    }
    for (uint32_t slot = 0; slot < count[READ_BUFFERS]; slot++) {
        SDL_GPUBuffer *buffer = (SDL_GPUBuffer *)handles[READ_BUFFERS][slot];
        BIND(StorageBuffers, &buffer);
    }
}

static bool end(lfx_renderer *renderer) {
    lfx_sdl *sdl = (lfx_sdl *)renderer;
    const pipeline_object *object = (const pipeline_object *)sdl->object;
    for (int stage = 0; stage < LFX_SDL_STAGES; stage++)
        for (int kind = 0; kind < UNIFORMS; kind++)
            for (uint32_t i = 0; i < object->stages[stage].count[kind]; i++)
                if (!sdl->handles[stage][kind][i])
                    return lfx_refuse(renderer, "a texture or a buffer has not been bound");
    if (object->handles.compute)
        begin_compute_pass(sdl, object);
    for (int stage = 0; stage < LFX_SDL_STAGES; stage++)
        bind_stage(sdl, stage, &object->stages[stage]);
    return true;
}

static void close_sdl(lfx_renderer *renderer) {
    (void)renderer;
}

void lfx_sdl_use(lfx_sdl *sdl, SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass,
                 const lfx_sdl_target *target) {
    sdl->commands = commands;
    sdl->pass = pass;
    sdl->target = *target;
    lfx_use_target(&sdl->renderer, lfx_hash_more(0, target, sizeof *target));
}

bool lfx_sdl_open(lfx_sdl *sdl, SDL_GPUDevice *device, const lfx_renderer_desc *desc) {
    const lfx_driver driver = {
        " spirv msl hlsl ", true, object_size, create, destroy, begin, upload, bind, end,
        close_sdl};
    memset(sdl, 0, sizeof *sdl);
    sdl->device = device;
    if (lfx_open_renderer(&sdl->renderer, desc, &driver) && !device) {
        lfx_refuse(&sdl->renderer, "there is no SDL device");
        lfx_close(&sdl->renderer);
    }
    return sdl->renderer.is_open;
}

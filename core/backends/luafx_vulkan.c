/* luafx_vulkan.c: pipelines and their layouts from reflection alone, and a frame's descriptors.
 *
 * The runtime's enumerations have Vulkan's numbers, so casts convert them. */
#include "luafx_vulkan.h"

#include <string.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceMemoryProperties) X(GetDeviceProcAddr) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) X(CmdPushConstants) X(CreateBuffer) X(CreateComputePipelines) \
    X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateGraphicsPipelines) \
    X(CreatePipelineLayout) X(CreateShaderModule) X(DestroyBuffer) X(DestroyDescriptorPool) \
    X(DestroyDescriptorSetLayout) X(DestroyPipeline) X(DestroyPipelineLayout) \
    X(DestroyShaderModule) X(DeviceWaitIdle) X(FreeMemory) X(GetBufferMemoryRequirements) \
    X(MapMemory) X(ResetDescriptorPool) X(UpdateDescriptorSets)
/* clang-format on */
#define INDEX(name) AT_##name,
enum { FUNCTIONS(INDEX) FUNCTION_COUNT };

#define VK(name) ((PFN_vk##name)vk->functions[AT_##name])
#define TRY(name, ...) succeeds(vk, VK(name)(vk->desc.device, __VA_ARGS__), "vk" #name)
#define DESTROY(name, handle) VK(Destroy##name)(vk->desc.device, handle, vk->desc.allocator)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Declares a zeroed struct, in a way that both C and C++ take. */
#define ZEROED(type, name)                                                                         \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name))
#define INFO(type, name, tag)                                                                      \
    ZEROED(type, name);                                                                            \
    (name).sType = VK_STRUCTURE_TYPE_##tag

enum { MAX_SETS = 8, DESCRIPTORS_A_DRAW = 8, SETS_A_DRAW = 4 };

typedef struct binding {
    uint32_t set;
    uint32_t first; /* of the draw's descriptors */
    VkDescriptorSetLayoutBinding layout;
} binding;

/* Its bindings follow it. */
typedef struct pipeline_object {
    lfx_vk_pipeline handles;
    VkDescriptorSetLayout sets[MAX_SETS];
    uint32_t set_count, binding_count, descriptor_count;
    VkPushConstantRange push; /* one range for all the stages, since theirs may overlap */
    VkPipelineBindPoint point;
} pipeline_object;

static bool succeeds(lfx_vk *vk, VkResult result, const char *call) {
    return result >= 0 ||
           lfx_refuse(&vk->renderer, "%s failed with the code %d", call, (int)result);
}

static const binding *bindings_of(const pipeline_object *object) {
    return (const binding *)(const void *)(object + 1);
}

/* `binding_count` if there is none. */
static uint32_t find_binding(const pipeline_object *object, const lfx_resource *resource) {
    uint32_t at = 0;
    while (at < object->binding_count && (bindings_of(object)[at].set != resource->set ||
                                          bindings_of(object)[at].layout.binding != resource->slot))
        at++;
    return at;
}

static VkShaderStageFlags stage_flags(uint32_t stages) {
    /* The bits of task and mesh are Vulkan's own, which older headers do not name. */
    static const VkShaderStageFlags bits[LFX_TASK] = {VK_SHADER_STAGE_VERTEX_BIT,
                                                      VK_SHADER_STAGE_FRAGMENT_BIT,
                                                      VK_SHADER_STAGE_COMPUTE_BIT,
                                                      VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                                      VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                                      VK_SHADER_STAGE_GEOMETRY_BIT};
    VkShaderStageFlags flags = 0;
    for (int stage = 0; stage <= LFX_MESH; stage++)
        flags |= (stages >> stage & 1) * (stage < LFX_TASK ? bits[stage] : 1u << stage);
    return flags;
}

static size_t object_size(const lfx_program *program) {
    return sizeof(pipeline_object) + lfx_program_resources(program, NULL, 0) * sizeof(binding);
}

static void add_push_range(VkPushConstantRange *push, const lfx_linked_resource *block) {
    uint32_t past = block->range_offset + block->range_size, old_past = push->offset + push->size;
    if (push->size == 0 || block->range_offset < push->offset)
        push->offset = block->range_offset;
    push->size = (past > old_past ? past : old_past) - push->offset;
    push->stageFlags |= stage_flags(block->stages);
}

static bool add_binding(lfx_vk *vk, pipeline_object *object, const lfx_linked_resource *linked) {
    const lfx_resource *resource = &linked->resource;
    if (resource->set >= MAX_SETS || resource->field.array_length == LFX_NONE ||
        linked->descriptor == LFX_DESCRIBES_ACCELERATION_STRUCTURE ||
        resource->slot_count > COUNT(vk->descriptors) - object->descriptor_count)
        return lfx_refuse(&vk->renderer,
                          "this backend cannot bind '%s': it has %d sets, %d descriptors a draw, "
                          "no unsized arrays and no acceleration structures",
                          resource->name, MAX_SETS, (int)COUNT(vk->descriptors));
    uint32_t at = find_binding(object, resource); /* two names may share one */
    binding *own = (binding *)(void *)(object + 1) + at;
    own->layout.stageFlags |= stage_flags(linked->stages);
    if (at < object->binding_count) {
        /* A texture and a sampler state in one slot, as SDL has them, read one pair. */
        if (own->layout.descriptorType != (VkDescriptorType)linked->descriptor &&
            (resource->kind == LFX_TEXTURE || resource->kind == LFX_SAMPLER_STATE))
            own->layout.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        return true;
    }
    own->set = resource->set;
    own->first = object->descriptor_count;
    own->layout.binding = resource->slot;
    own->layout.descriptorType = (VkDescriptorType)linked->descriptor;
    own->layout.descriptorCount = resource->slot_count;
    object->binding_count++;
    object->descriptor_count += resource->slot_count;
    object->set_count = own->set < object->set_count ? object->set_count : own->set + 1;
    return true;
}

static bool create_layout(lfx_vk *vk, const lfx_program *program, pipeline_object *object) {
    uint32_t count;
    const lfx_linked_resource *list = lfx_scratch_resources(&vk->renderer, program, &count);
    VkDescriptorSetLayoutBinding *entries =
        list ? (VkDescriptorSetLayoutBinding *)lfx_scratch(&vk->renderer, count * sizeof *entries)
             : NULL;
    if (!entries)
        return false;
    for (const lfx_linked_resource *each = list; each < list + count; each++) {
        if (each->resource.kind == LFX_PUSH_CONSTANTS)
            add_push_range(&object->push, each);
        if (each->descriptor != LFX_DESCRIBES_NOTHING && !add_binding(vk, object, each))
            return false;
    }
    for (uint32_t set = 0; set < object->set_count; set++) {
        INFO(VkDescriptorSetLayoutCreateInfo, info, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
        info.pBindings = entries;
        for (uint32_t i = 0; i < object->binding_count; i++)
            if (bindings_of(object)[i].set == set)
                entries[info.bindingCount++] = bindings_of(object)[i].layout;
        if (!TRY(CreateDescriptorSetLayout, &info, vk->desc.allocator, &object->sets[set]))
            return false;
    }
    INFO(VkPipelineLayoutCreateInfo, info, PIPELINE_LAYOUT_CREATE_INFO);
    info.setLayoutCount = object->set_count;
    info.pSetLayouts = object->sets;
    info.pushConstantRangeCount = object->push.size > 0;
    info.pPushConstantRanges = &object->push;
    return TRY(CreatePipelineLayout, &info, vk->desc.allocator, &object->handles.layout);
}

static bool create_stage(lfx_vk *vk, const lfx_variant *variant, int stage,
                         VkPipelineShaderStageCreateInfo *made) {
    INFO(VkShaderModuleCreateInfo, info, SHADER_MODULE_CREATE_INFO);
    info.codeSize = variant->size;
    info.pCode = (const uint32_t *)lfx_scratch_code(&vk->renderer, variant);
    made->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    made->stage = (VkShaderStageFlagBits)stage_flags(1u << stage);
    made->pName = "main";
    made->pSpecializationInfo = vk->target.specialization;
    return info.pCode && TRY(CreateShaderModule, &info, vk->desc.allocator, &made->module);
}

static VkFormat format_of(lfx_vertex_format format) {
    /* clang-format off */
#define SIZED(n, type) {VK_FORMAT_R##n##_##type, VK_FORMAT_R##n##G##n##_##type, \
    VK_FORMAT_R##n##G##n##B##n##_##type, VK_FORMAT_R##n##G##n##B##n##A##n##_##type}
    static const VkFormat formats[][4] = {
        SIZED(32, SFLOAT), SIZED(32, SINT), SIZED(32, UINT), SIZED(16, SFLOAT), SIZED(16, SINT),
        SIZED(16, UINT), SIZED(16, SNORM), SIZED(16, UNORM), SIZED(8, SINT), SIZED(8, UINT),
        SIZED(8, SNORM), SIZED(8, UNORM), SIZED(64, SFLOAT)};
    /* clang-format on */
    return formats[format.component][format.count - 1];
}

typedef struct vertex_state {
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkVertexInputBindingDescription buffers[LFX_MAX_VERTEX_BUFFERS];
    VkVertexInputAttributeDescription attributes[LFX_MAX_ATTRIBUTES];
} vertex_state;

static bool describe_vertices(lfx_vk *vk, const lfx_program *program, vertex_state *state) {
    static const VkPrimitiveTopology topologies[] = {
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
        VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    const lfx_vertex_layout *layout = vk->renderer.layout;
    lfx_vertex_input input;
    lfx_error error;
    if (!lfx_match_layout(program, layout, &input, &error))
        return lfx_refuse(&vk->renderer, "%s", error.message);
    for (uint32_t buffer = 0; layout && buffer < LFX_MAX_VERTEX_BUFFERS; buffer++) {
        VkVertexInputBindingDescription one = {
            buffer, layout->strides[buffer],
            (VkVertexInputRate)(layout->per_instance >> buffer & 1)};
        if (input.buffers >> buffer & 1)
            state->buffers[state->input.vertexBindingDescriptionCount++] = one;
    }
    for (uint32_t i = 0; i < input.count; i++) {
        const lfx_attribute *from = &input.locations[i].attribute;
        VkVertexInputAttributeDescription one = {input.locations[i].location, from->buffer,
                                                 format_of(from->format), from->offset};
        state->attributes[i] = one;
    }
    state->input.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO;
    state->input.pVertexBindingDescriptions = state->buffers;
    state->input.vertexAttributeDescriptionCount = input.count;
    state->input.pVertexAttributeDescriptions = state->attributes;
    state->assembly.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO;
    state->assembly.topology = topologies[layout ? layout->topology : LFX_TRIANGLES];
    return true;
}

static VkStencilOpState stencil_of(const lfx_stencil_face *face, const lfx_states *states) {
    VkStencilOpState state = {(VkStencilOp)face->fail,       (VkStencilOp)face->pass,
                              (VkStencilOp)face->depth_fail, (VkCompareOp)face->compare,
                              states->stencil_read_mask,     states->stencil_write_mask,
                              states->stencil_reference};
    return state;
}

static VkPipelineDepthStencilStateCreateInfo depth_stencil_of(const lfx_states *states) {
    INFO(VkPipelineDepthStencilStateCreateInfo, info, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
    info.depthTestEnable = states->depth_test;
    info.depthWriteEnable = states->depth_write;
    info.depthCompareOp = (VkCompareOp)states->depth_compare;
    info.stencilTestEnable = states->stencil;
    info.front = stencil_of(&states->stencil_front, states);
    info.back = stencil_of(&states->stencil_back, states);
    return info;
}

static VkPipelineColorBlendAttachmentState blending_of(const lfx_states *states) {
    const lfx_blend *color = &states->color_blend, *alpha = &states->alpha_blend;
    VkPipelineColorBlendAttachmentState state = {states->blend,
                                                 (VkBlendFactor)color->source,
                                                 (VkBlendFactor)color->destination,
                                                 (VkBlendOp)color->op,
                                                 (VkBlendFactor)alpha->source,
                                                 (VkBlendFactor)alpha->destination,
                                                 (VkBlendOp)alpha->op,
                                                 states->color_mask};
    return state;
}

static bool create_graphics(lfx_vk *vk, const lfx_program *program, pipeline_object *object,
                            const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count) {
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const lfx_vk_target *target = &vk->target;
    ZEROED(vertex_state, vertices);
    if (target->color_count > LFX_VK_MAX_TARGETS)
        return lfx_refuse(&vk->renderer, "a target has at most %u colours", LFX_VK_MAX_TARGETS);
    if (!target->render_pass && !target->color_formats[0] && !target->depth_format)
        return lfx_refuse(&vk->renderer, "there is no target: give one to lfx_vk_use");
    if (!describe_vertices(vk, program, &vertices))
        return false;
    INFO(VkPipelineViewportStateCreateInfo, viewport, PIPELINE_VIEWPORT_STATE_CREATE_INFO);
    viewport.viewportCount = viewport.scissorCount = 1;
    INFO(VkPipelineRasterizationStateCreateInfo, raster, PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.cullMode = (VkCullModeFlags)program->states.cull;
    raster.frontFace = target->front_face;
    raster.lineWidth = 1;
    INFO(VkPipelineMultisampleStateCreateInfo, samples, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    samples.rasterizationSamples = target->samples ? target->samples : VK_SAMPLE_COUNT_1_BIT;
    VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_of(&program->states);
    VkPipelineColorBlendAttachmentState blendings[LFX_VK_MAX_TARGETS];
    for (uint32_t i = 0; i < target->color_count; i++)
        blendings[i] = blending_of(&program->states);
    INFO(VkPipelineColorBlendStateCreateInfo, color, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
    color.attachmentCount = target->color_count;
    color.pAttachments = blendings;
    INFO(VkPipelineDynamicStateCreateInfo, dynamic, PIPELINE_DYNAMIC_STATE_CREATE_INFO);
    dynamic.dynamicStateCount = COUNT(changing);
    dynamic.pDynamicStates = changing;
    INFO(VkPipelineRenderingCreateInfo, rendering, PIPELINE_RENDERING_CREATE_INFO);
    rendering.colorAttachmentCount = target->color_count;
    rendering.pColorAttachmentFormats = target->color_formats;
    rendering.depthAttachmentFormat = target->depth_format;
    rendering.stencilAttachmentFormat = target->stencil_format;

    INFO(VkPipelineTessellationStateCreateInfo, patches, PIPELINE_TESSELLATION_STATE_CREATE_INFO);
    patches.patchControlPoints = lfx_patch_size(vk->renderer.layout);

    INFO(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO);
    if (program->stages[LFX_TESS_EVALUATION].index != LFX_NONE) {
        vertices.assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        info.pTessellationState = &patches;
    }
    info.pNext = target->render_pass ? NULL : &rendering;
    info.stageCount = stage_count;
    info.pStages = stages;
    info.pVertexInputState = &vertices.input;
    info.pInputAssemblyState = &vertices.assembly;
    info.pViewportState = &viewport;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &depth_stencil;
    info.pColorBlendState = &color;
    info.pDynamicState = &dynamic;
    info.layout = object->handles.layout;
    info.renderPass = target->render_pass;
    info.subpass = target->subpass;
    object->point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    return TRY(CreateGraphicsPipelines, vk->desc.pipeline_cache, 1, &info, vk->desc.allocator,
               &object->handles.pipeline);
}

static bool create_compute(lfx_vk *vk, pipeline_object *object,
                           const VkPipelineShaderStageCreateInfo *stage) {
    INFO(VkComputePipelineCreateInfo, info, COMPUTE_PIPELINE_CREATE_INFO);
    info.stage = *stage;
    info.layout = object->handles.layout;
    object->point = VK_PIPELINE_BIND_POINT_COMPUTE;
    return TRY(CreateComputePipelines, vk->desc.pipeline_cache, 1, &info, vk->desc.allocator,
               &object->handles.pipeline);
}

static void destroy(lfx_renderer *renderer, void *memory) {
    const lfx_vk *vk = (lfx_vk *)renderer;
    const pipeline_object *object = (const pipeline_object *)memory;
    if (object->handles.pipeline)
        VK(DeviceWaitIdle)(vk->desc.device);
    DESTROY(Pipeline, object->handles.pipeline);
    DESTROY(PipelineLayout, object->handles.layout);
    for (uint32_t set = 0; set < object->set_count; set++)
        DESTROY(DescriptorSetLayout, object->sets[set]);
}

static bool create(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_vk *vk = (lfx_vk *)renderer;
    pipeline_object *object = (pipeline_object *)memory;
    VkPipelineShaderStageCreateInfo stages[LFX_STAGE_COUNT];
    uint32_t count = 0;
    memset(stages, 0, sizeof stages);
    if (program->stages[LFX_COMPUTE].index == LFX_NONE &&
        program->stages[LFX_VERTEX].index == LFX_NONE &&
        program->stages[LFX_MESH].index == LFX_NONE)
        return lfx_refuse(renderer, "'%s' has no vertex shader, and no mesh or compute shader",
                          program->effect.name);
    bool is_made = create_layout(vk, program, object);
    for (int stage = 0; is_made && stage < LFX_STAGE_COUNT; stage++)
        if (program->stages[stage].index != LFX_NONE)
            is_made = create_stage(vk, &program->stages[stage], stage, &stages[count++]);
    if (is_made && program->stages[LFX_COMPUTE].index != LFX_NONE)
        is_made = create_compute(vk, object, stages);
    else if (is_made)
        is_made = create_graphics(vk, program, object, stages, count);
    while (count > 0)
        DESTROY(ShaderModule, stages[--count].module);
    if (!is_made)
        destroy(renderer, object);
    return is_made;
}

static bool begin(lfx_renderer *renderer, const lfx_program *program, void *memory) {
    lfx_vk *vk = (lfx_vk *)renderer;
    const pipeline_object *object = (const pipeline_object *)memory;
    (void)program;
    if (!vk->commands)
        return lfx_refuse(renderer, "there is no command buffer: give one to lfx_vk_use");
    vk->object = object;
    memset(vk->descriptors, 0, object->descriptor_count * sizeof *vk->descriptors);
    VK(CmdBindPipeline)(vk->commands, object->point, object->handles.pipeline);
    return true;
}

/* The stages may use different parts, so each leaves alone what comes before its own. */
static void push(const lfx_vk *vk, const lfx_resource *block, const void *bytes) {
    const pipeline_object *object = (const pipeline_object *)vk->object;
    uint32_t first = block->field.size;
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(&block->field, i, &member); i++)
        first = member.offset < first ? member.offset / 4 * 4 : first;
    VK(CmdPushConstants)
    (vk->commands, object->handles.layout, object->push.stageFlags, first,
     (block->field.size + 3) / 4 * 4 - first, (const char *)bytes + first);
}

static bool upload(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *block,
                   const void *bytes) {
    lfx_vk *vk = (lfx_vk *)renderer;
    const pipeline_object *object = (const pipeline_object *)vk->object;
    if (block->kind == LFX_PUSH_CONSTANTS) {
        push(vk, block, bytes);
        return true;
    }
    uint32_t at = find_binding(object, block), writer = (uint32_t)stage + 1;
    if (at == object->binding_count)
        return lfx_refuse(renderer, "'%s' is not of the program that is being bound", block->name);
    const binding *own = &bindings_of(object)[at];
    uint32_t room = (block->field.size + vk->alignment - 1) / vk->alignment * vk->alignment;
    if (vk->descriptors[own->first].writer == writer - 1 && writer > 1 &&
        vk->descriptors[own->first].as.buffer.range == room)
        return true; /* the stage before this one has just had the same bytes */
    if (room > vk->desc.uniform_bytes - vk->uniforms_used)
        return lfx_refuse(renderer, "this frame's uniforms are full: raise uniform_bytes, or call "
                                    "lfx_vk_next_frame");
    VkDescriptorBufferInfo place = {
        vk->uniforms, (VkDeviceSize)vk->frame * vk->desc.uniform_bytes + vk->uniforms_used, room};
    vk->uniforms_used += room;
    memcpy(vk->mapped + place.offset, bytes, block->field.size);
    for (uint32_t i = own->first; i < own->first + own->layout.descriptorCount; i++) {
        vk->descriptors[i].writer = writer;
        vk->descriptors[i].as.buffer = place;
    }
    return true;
}

static bool bind(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *resource,
                 uint32_t element, void *handle) {
    lfx_vk *vk = (lfx_vk *)renderer;
    const pipeline_object *object = (const pipeline_object *)vk->object;
    uint32_t at = find_binding(object, resource);
    if (!handle)
        return lfx_refuse_unset(renderer, resource);
    if (at == object->binding_count || element >= bindings_of(object)[at].layout.descriptorCount)
        return lfx_refuse(renderer, "the pipeline has no place for '%s'", resource->name);
    VkDescriptorType type = bindings_of(object)[at].layout.descriptorType;
    size_t size = sizeof(VkDescriptorImageInfo);
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        size = sizeof(VkDescriptorBufferInfo);
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
        type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        size = sizeof(uint64_t);
    at = bindings_of(object)[at].first + element;
    vk->descriptors[at].writer = (uint32_t)stage + 1;
    VkDescriptorImageInfo *pair = &vk->descriptors[at].as.image;
    const bool is_pair = type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (is_pair && resource->kind == LFX_SAMPLER_STATE) {
        pair->sampler = ((const VkDescriptorImageInfo *)handle)->sampler;
    } else if (is_pair && resource->kind == LFX_TEXTURE) {
        pair->imageView = ((const VkDescriptorImageInfo *)handle)->imageView;
        pair->imageLayout = ((const VkDescriptorImageInfo *)handle)->imageLayout;
    } else {
        memcpy(&vk->descriptors[at].as, handle, size);
    }
    return true;
}

static bool end(lfx_renderer *renderer) {
    lfx_vk *vk = (lfx_vk *)renderer;
    const pipeline_object *object = (const pipeline_object *)vk->object;
    if (object->set_count == 0)
        return true;
    VkWriteDescriptorSet *writes =
        (VkWriteDescriptorSet *)lfx_scratch(renderer, object->descriptor_count * sizeof *writes);
    VkDescriptorSet sets[MAX_SETS];
    INFO(VkDescriptorSetAllocateInfo, info, DESCRIPTOR_SET_ALLOCATE_INFO);
    info.descriptorPool = vk->pools[vk->frame];
    info.descriptorSetCount = object->set_count;
    info.pSetLayouts = object->sets;
    if (!writes)
        return false;
    if (VK(AllocateDescriptorSets)(vk->desc.device, &info, sets) != VK_SUCCESS)
        return lfx_refuse(renderer, "this frame's descriptors are full: raise draws, or call "
                                    "lfx_vk_next_frame");
    for (uint32_t b = 0; b < object->binding_count; b++) {
        const binding *own = &bindings_of(object)[b];
        for (uint32_t i = 0, at = own->first; i < own->layout.descriptorCount; i++, at++) {
            if (!vk->descriptors[at].writer)
                return lfx_refuse(renderer, "nothing has been bound to set %u, binding %u",
                                  (unsigned)own->set, (unsigned)own->layout.binding);
            INFO(VkWriteDescriptorSet, write, WRITE_DESCRIPTOR_SET);
            write.dstSet = sets[own->set];
            write.dstBinding = own->layout.binding;
            write.dstArrayElement = i;
            write.descriptorCount = 1;
            write.descriptorType = own->layout.descriptorType;
            write.pImageInfo = &vk->descriptors[at].as.image;
            write.pBufferInfo = &vk->descriptors[at].as.buffer;
            write.pTexelBufferView = &vk->descriptors[at].as.view;
            writes[at] = write;
        }
    }
    VK(UpdateDescriptorSets)(vk->desc.device, object->descriptor_count, writes, 0, NULL);
    VK(CmdBindDescriptorSets)
    (vk->commands, object->point, object->handles.layout, 0, object->set_count, sets, 0, NULL);
    return true;
}

void lfx_vk_next_frame(lfx_vk *vk) {
    if (!vk->renderer.is_open)
        return;
    vk->frame = (vk->frame + 1) % vk->desc.frames;
    vk->uniforms_used = 0;
    VK(ResetDescriptorPool)(vk->desc.device, vk->pools[vk->frame], 0);
}

void lfx_vk_use(lfx_vk *vk, VkCommandBuffer commands, const lfx_vk_target *target) {
    const uint32_t numbers[] = {target->subpass,
                                target->color_count,
                                (uint32_t)target->samples,
                                (uint32_t)target->front_face,
                                (uint32_t)target->depth_format,
                                (uint32_t)target->stencil_format};
    const VkSpecializationInfo *constants = target->specialization;
    uint64_t hash = lfx_hash_more(0, &target->render_pass, sizeof(uint64_t));
    hash = lfx_hash_more(hash, numbers, sizeof numbers);
    hash = lfx_hash_more(hash, target->color_formats, sizeof target->color_formats);
    if (constants) {
        hash = lfx_hash_more(hash, constants->pMapEntries,
                             constants->mapEntryCount * sizeof *constants->pMapEntries);
        hash = lfx_hash_more(hash, constants->pData, constants->dataSize);
    }
    vk->commands = commands;
    vk->target = *target;
    lfx_use_target(&vk->renderer, hash);
}

static void close_vulkan(lfx_renderer *renderer) {
    const lfx_vk *vk = (lfx_vk *)renderer;
    if (!vk->uniforms)
        return;
    VK(DeviceWaitIdle)(vk->desc.device);
    for (uint32_t frame = 0; frame < LFX_VK_MAX_FRAMES; frame++)
        DESTROY(DescriptorPool, vk->pools[frame]);
    DESTROY(Buffer, vk->uniforms);
    VK(FreeMemory)(vk->desc.device, vk->memory, vk->desc.allocator);
}

static bool load_functions(lfx_vk *vk) {
#define NAME(name) "vk" #name,
    static const char names[][40] = {FUNCTIONS(NAME)};
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        vk->functions[i] = i <= AT_GetDeviceProcAddr
                               ? vk->desc.load(vk->desc.instance, names[i])
                               : VK(GetDeviceProcAddr)(vk->desc.device, names[i]);
        if (!vk->functions[i])
            return lfx_refuse(&vk->renderer, "the loader has no %s", names[i]);
    }
    return true;
}

static bool create_uniforms(lfx_vk *vk) {
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties kinds;
    VK(GetPhysicalDeviceProperties)(vk->desc.physical_device, &properties);
    VK(GetPhysicalDeviceMemoryProperties)(vk->desc.physical_device, &kinds);
    vk->alignment = (uint32_t)properties.limits.minUniformBufferOffsetAlignment;
    vk->alignment = vk->alignment > 16 ? vk->alignment : 16;
    vk->desc.uniform_bytes += (0 - vk->desc.uniform_bytes) % vk->alignment;

    INFO(VkBufferCreateInfo, buffer, BUFFER_CREATE_INFO);
    buffer.size = (VkDeviceSize)vk->desc.frames * vk->desc.uniform_bytes;
    buffer.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (!TRY(CreateBuffer, &buffer, vk->desc.allocator, &vk->uniforms))
        return false;
    VkMemoryRequirements needs;
    VK(GetBufferMemoryRequirements)(vk->desc.device, vk->uniforms, &needs);
    INFO(VkMemoryAllocateInfo, memory, MEMORY_ALLOCATE_INFO);
    memory.allocationSize = needs.size;
    /* Vulkan promises such a type for every buffer. */
    while (memory.memoryTypeIndex + 1 < kinds.memoryTypeCount &&
           (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
            (kinds.memoryTypes[memory.memoryTypeIndex].propertyFlags & wanted) != wanted))
        memory.memoryTypeIndex++;
    void *mapped = NULL;
    bool is_made = TRY(AllocateMemory, &memory, vk->desc.allocator, &vk->memory) &&
                   TRY(BindBufferMemory, vk->uniforms, vk->memory, 0) &&
                   TRY(MapMemory, vk->memory, 0, buffer.size, 0, &mapped);
    vk->mapped = (unsigned char *)mapped;
    return is_made;
}

static bool create_pools(lfx_vk *vk) {
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 2];
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        sizes[i].type =
            i + 1 < COUNT(sizes) ? (VkDescriptorType)i : VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        sizes[i].descriptorCount = vk->desc.draws * DESCRIPTORS_A_DRAW;
    }
    INFO(VkDescriptorPoolCreateInfo, info, DESCRIPTOR_POOL_CREATE_INFO);
    info.maxSets = vk->desc.draws * SETS_A_DRAW;
    info.poolSizeCount = COUNT(sizes);
    info.pPoolSizes = sizes;
    for (uint32_t frame = 0; frame < vk->desc.frames; frame++)
        if (!TRY(CreateDescriptorPool, &info, vk->desc.allocator, &vk->pools[frame]))
            return false;
    return true;
}

static bool start(lfx_vk *vk) {
    const lfx_vk_desc *api = &vk->desc;
    if (!api->load || !api->instance || !api->physical_device || !api->device)
        return lfx_refuse(&vk->renderer, "Vulkan needs a loader, an instance and both devices");
    if (api->frames > LFX_VK_MAX_FRAMES)
        return lfx_refuse(&vk->renderer, "at most %u frames can be in flight", LFX_VK_MAX_FRAMES);
    return load_functions(vk) && create_uniforms(vk) && create_pools(vk);
}

bool lfx_vk_open(lfx_vk *vk, const lfx_vk_desc *api, const lfx_renderer_desc *desc) {
    const lfx_driver driver = {" spirv ", true,   object_size, create, destroy,
                               begin,     upload, bind,        end,    close_vulkan};
    memset(vk, 0, sizeof *vk);
    vk->desc = *api;
    vk->desc.frames = api->frames ? api->frames : 2;
    vk->desc.draws = api->draws ? api->draws : 4096;
    vk->desc.uniform_bytes = api->uniform_bytes ? api->uniform_bytes : 16u << 20;
    if (!lfx_open_renderer(&vk->renderer, desc, &driver) || !start(vk))
        lfx_close(&vk->renderer);
    return vk->renderer.is_open;
}

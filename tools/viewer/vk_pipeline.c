/* vk_pipeline.c: Vulkan pipelines, laid out by the variants' reflection alone. */
#include <string.h>

#include "vk.h"

VkDescriptorType vw_vk_descriptor_type(const lfx_resource *resource) {
    switch (resource->kind) {
    case LFX_UNIFORM_BLOCK:
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case LFX_STORAGE_BLOCK:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case LFX_SAMPLER:
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case LFX_TEXTURE:
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case LFX_SAMPLER_STATE:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case LFX_IMAGE:
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default:
        vw_fail("the viewer cannot bind '%s', which is a %s", resource->name, resource->field.type);
    }
}

static VkDescriptorSetLayout create_set_layout(vw_vk *vk, const vw_draw *draw, uint32_t set) {
    static const VkShaderStageFlags stages[] = {
        VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayoutBinding entries[VW_MAX_BINDINGS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < draw->binding_count; i++) {
        const lfx_resource *resource = &draw->bindings[i].resource;
        if (resource->kind == LFX_PUSH_CONSTANTS || resource->set != set)
            continue;
        uint32_t at = 0; /* the stages may share it */
        while (at < count && entries[at].binding != resource->slot)
            at++;
        count += at == count;
        entries[at].binding = resource->slot;
        entries[at].descriptorType = vw_vk_descriptor_type(resource);
        entries[at].descriptorCount = resource->slot_count;
        entries[at].stageFlags |= stages[draw->bindings[i].stage];
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count,
                                            .pBindings = entries};
    VkDescriptorSetLayout layout;
    VW_TRY(vkCreateDescriptorSetLayout(vk->device, &info, NULL, &layout));
    VW_OWN(vk, DESCRIPTOR_SET_LAYOUT, layout);
    return layout;
}

static void create_layout(vw_vk *vk, const vw_draw *draw, vw_vk_pipeline *pipeline) {
    for (uint32_t set = 0; set < VW_MAX_SETS; set++)
        pipeline->sets[set] = create_set_layout(vk, draw, set);
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = VW_MAX_SETS,
        .pSetLayouts = pipeline->sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, VW_PUSH_BYTES}};
    VW_TRY(vkCreatePipelineLayout(vk->device, &info, NULL, &pipeline->layout));
    VW_OWN(vk, PIPELINE_LAYOUT, pipeline->layout);
}

static VkPipelineShaderStageCreateInfo stage_of(vw_vk *vk, const lfx_variant *variant,
                                                VkShaderStageFlagBits bit) {
    uint32_t *code = vw_allocate(variant->size, 1);
    lfx_result result = lfx_variant_code(variant, code, variant->size);
    if (result != LFX_OK)
        vw_fail("%s", lfx_result_text(result));
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = variant->size,
                                     .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = bit,
        .pName = "main"};
    VW_TRY(vkCreateShaderModule(vk->device, &info, NULL, &stage.module));
    VW_OWN(vk, SHADER_MODULE, stage.module);
    return stage;
}

static VkPipelineVertexInputStateCreateInfo vertex_input(const vw_draw *draw) {
    uint32_t count = draw->attribute_count;
    VkVertexInputBindingDescription *streams = VW_NEW(VkVertexInputBindingDescription, count);
    VkVertexInputAttributeDescription *inputs = VW_NEW(VkVertexInputAttributeDescription, count);
    for (uint32_t i = 0; i < count; i++) {
        lfx_scalar scalar = draw->attributes[i].scalar;
        streams[i].binding = inputs[i].binding = i;
        streams[i].stride = 16;
        inputs[i].location = draw->attributes[i].slot;
        inputs[i].format = scalar == LFX_INT    ? VK_FORMAT_R32G32B32A32_SINT
                           : scalar == LFX_UINT ? VK_FORMAT_R32G32B32A32_UINT
                                                : VK_FORMAT_R32G32B32A32_SFLOAT;
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = streams,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = inputs};
}

/* The runtime's enumerations have Vulkan's numbers, so casts do from here on. */
static VkStencilOpState stencil_of(const lfx_stencil_face *face, const lfx_states *states) {
    return (VkStencilOpState){.failOp = (VkStencilOp)face->fail,
                              .passOp = (VkStencilOp)face->pass,
                              .depthFailOp = (VkStencilOp)face->depth_fail,
                              .compareOp = (VkCompareOp)face->compare,
                              .compareMask = states->stencil_read_mask,
                              .writeMask = states->stencil_write_mask,
                              .reference = states->stencil_reference};
}

static VkPipelineDepthStencilStateCreateInfo depth_stencil_of(const lfx_states *states) {
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = states->depth_test,
        .depthWriteEnable = states->depth_write,
        .depthCompareOp = (VkCompareOp)states->depth_compare,
        .stencilTestEnable = states->stencil,
        .front = stencil_of(&states->stencil_front, states),
        .back = stencil_of(&states->stencil_back, states)};
}

static VkPipelineColorBlendAttachmentState blending_of(const lfx_states *states) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = states->blend,
        .srcColorBlendFactor = (VkBlendFactor)states->color_blend.source,
        .dstColorBlendFactor = (VkBlendFactor)states->color_blend.destination,
        .colorBlendOp = (VkBlendOp)states->color_blend.op,
        .srcAlphaBlendFactor = (VkBlendFactor)states->alpha_blend.source,
        .dstAlphaBlendFactor = (VkBlendFactor)states->alpha_blend.destination,
        .alphaBlendOp = (VkBlendOp)states->alpha_blend.op,
        .colorWriteMask = states->color_mask};
}

static void create_graphics(vw_vk *vk, const vw_draw *draw, vw_vk_pipeline *pipeline) {
    VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(vk, &draw->variants[LFX_VERTEX], VK_SHADER_STAGE_VERTEX_BIT),
        stage_of(vk, &draw->variants[LFX_FRAGMENT], VK_SHADER_STAGE_FRAGMENT_BIT)};
    VkPipelineVertexInputStateCreateInfo input = vertex_input(draw);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = draw->is_strip ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                   : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = (VkCullModeFlags)draw->states.cull,
        .frontFace = VK_FRONT_FACE_CLOCKWISE, /* Vulkan sees the picture upside down */
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisampling = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_of(&draw->states);
    VkPipelineColorBlendAttachmentState blending = blending_of(&draw->states);
    VkPipelineColorBlendStateCreateInfo color = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &blending};
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &multisampling,
                                         .pDepthStencilState = &depth_stencil,
                                         .pColorBlendState = &color,
                                         .pDynamicState = &dynamic,
                                         .layout = pipeline->layout,
                                         .renderPass = vk->render_pass};
    VW_TRY(
        vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->pipeline));
}

static void create_compute(vw_vk *vk, const vw_draw *draw, vw_vk_pipeline *pipeline) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage_of(vk, &draw->variants[LFX_COMPUTE], VK_SHADER_STAGE_COMPUTE_BIT),
        .layout = pipeline->layout};
    VW_TRY(
        vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->pipeline));
}

static bool same_states(const lfx_states *a, const lfx_states *b) {
    VkPipelineColorBlendAttachmentState blendings[] = {blending_of(a), blending_of(b)};
    VkStencilOpState a_faces[] = {stencil_of(&a->stencil_front, a),
                                  stencil_of(&a->stencil_back, a)};
    VkStencilOpState b_faces[] = {stencil_of(&b->stencil_front, b),
                                  stencil_of(&b->stencil_back, b)};
    return a->cull == b->cull && a->depth_test == b->depth_test &&
           a->depth_write == b->depth_write && a->depth_compare == b->depth_compare &&
           a->stencil == b->stencil && memcmp(a_faces, b_faces, sizeof a_faces) == 0 &&
           memcmp(&blendings[0], &blendings[1], sizeof *blendings) == 0;
}

const vw_vk_pipeline *vw_vk_pipeline_of(vw_vk *vk, const vw_draw *draw) {
    vw_vk_pipeline wanted = {
        .next = vk->pipelines, .states = draw->states, .is_strip = draw->is_strip};
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        wanted.variants[stage] =
            draw->variants[stage].bundle ? draw->variants[stage].index : LFX_NONE;
    for (const vw_vk_pipeline *known = vk->pipelines; known; known = known->next)
        if (memcmp(known->variants, wanted.variants, sizeof wanted.variants) == 0 &&
            known->is_strip == wanted.is_strip && same_states(&known->states, &wanted.states))
            return known;
    create_layout(vk, draw, &wanted);
    if (draw->variants[LFX_COMPUTE].bundle)
        create_compute(vk, draw, &wanted);
    else
        create_graphics(vk, draw, &wanted);
    VW_OWN(vk, PIPELINE, wanted.pipeline);
    return vk->pipelines = vw_copy(&wanted, sizeof wanted);
}

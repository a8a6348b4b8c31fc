/* textures.c: textures, samplers and storage images. WGSL has no combined samplers and no arrays
 * of any of them, so one variable or parameter may become several:
 *
 *     sampler2D maps[2]    gives    lfx_item0_maps, lfx_sampler_lfx_item0_maps, lfx_item1_maps, ...
 */
#include "cross/wgsl/writer.h"

enum { SAMPLED_TYPE, DIMENSION, IS_DEPTH, IS_ARRAY, IS_MULTISAMPLED, USAGE, FORMAT };
enum { TYPED_USES = LFX_COMPARED | LFX_READ | LFX_WRITTEN };

static const char *const FORMATS[] = {
    [SpvImageFormatRgba32f] = "rgba32float", [SpvImageFormatRgba16f] = "rgba16float",
    [SpvImageFormatR32f] = "r32float",       [SpvImageFormatRgba8] = "rgba8unorm",
    [SpvImageFormatRg32f] = "rg32float",     [SpvImageFormatRgba8Snorm] = "rgba8snorm",
    [SpvImageFormatRgba32i] = "rgba32sint",  [SpvImageFormatRgba16i] = "rgba16sint",
    [SpvImageFormatRgba8i] = "rgba8sint",    [SpvImageFormatR32i] = "r32sint",
    [SpvImageFormatRg32i] = "rg32sint",      [SpvImageFormatRgba32ui] = "rgba32uint",
    [SpvImageFormatRgba16ui] = "rgba16uint", [SpvImageFormatRgba8ui] = "rgba8uint",
    [SpvImageFormatR32ui] = "r32uint",       [SpvImageFormatRg32ui] = "rg32uint"};

bool lfx_wgsl_is_opaque(const lfx_wgsl *w, uint32_t type) {
    const lfx_op *op = lfx_ir_op(w->ir, type);
    const SpvOp code =
        lfx_ir_element(w->ir, op->code == SpvOpTypePointer ? op->args[1] : type)->code;
    return code >= SpvOpTypeImage && code <= SpvOpTypeSampledImage;
}

static const lfx_op *held_type(const lfx_wgsl *w, uint32_t id) {
    const lfx_op *type = lfx_wgsl_type_of(w, id);
    return type->code == SpvOpTypePointer ? lfx_ir_op(w->ir, type->args[1]) : type;
}

static const lfx_op *image_in(const lfx_wgsl *w, const lfx_op *type) {
    return type->code == SpvOpTypeSampledImage ? lfx_ir_op(w->ir, type->args[0]) : type;
}

/* Those that show in its type. A combined sampler's own type says whether it compares. */
static uint32_t uses_of(const lfx_wgsl *w, uint32_t id) {
    const lfx_op *root = lfx_wgsl_root(w, id);
    const lfx_op *type = lfx_ir_element(w->ir, held_type(w, root->id)->id);
    if (type->code == SpvOpTypeSampledImage)
        return image_in(w, type)->args[IS_DEPTH] == 1 ? LFX_COMPARED : 0;
    return w->ir->ids.items[root->id].uses & TYPED_USES;
}

static const char *storage_type(lfx_wgsl *w, const lfx_op *image, const char *shape, uint32_t uses,
                                const char *name) {
    const uint32_t number = image->args[FORMAT];
    const char *format = number < LFX_COUNT(FORMATS) ? FORMATS[number] : NULL;
    const bool is_both = uses & LFX_READ && uses & LFX_WRITTEN;
    if (!format)
        lfx_cross_refuse(w->crossing, "Image.format", name, 0);
    else if (is_both && format[1] != '3')
        lfx_cross_refuse(w->crossing, "Image.read_write", name, 0);
    else if (uses & LFX_WRITTEN && lfx_ir_stage(w->ir) == SpvExecutionModelVertex)
        lfx_cross_refuse(w->crossing, "Vertex.writable", name, 0);
    return LFX_SPELL(w, "texture_storage_%s<%s, %s>", shape, format ? format : "",
                     is_both              ? "read_write"
                     : uses & LFX_WRITTEN ? "write"
                                          : "read");
}

static const char *texture_type(lfx_wgsl *w, const lfx_op *image, uint32_t uses, const char *name) {
    static const char *const dimensions[] = {"1d", "2d", "3d", "cube"};
    const char *shape =
        LFX_SPELL(w, "%s%s%s", image->args[IS_MULTISAMPLED] ? "multisampled_" : "",
                  dimensions[image->args[DIMENSION] % 4], image->args[IS_ARRAY] ? "_array" : "");
    if (image->args[DIMENSION] == SpvDim1D && image->args[IS_ARRAY])
        lfx_cross_refuse(w->crossing, "Image.1D_array", name, 0);
    if (image->args[USAGE] == 2)
        return storage_type(w, image, shape, uses, name);
    if (uses & LFX_COMPARED)
        return LFX_SPELL(w, "texture_depth_%s", shape);
    return LFX_SPELL(w, "texture_%s<%s>", shape, lfx_wgsl_type(w, image->args[SAMPLED_TYPE]));
}

typedef struct expansion {
    lfx_wgsl_handles handles;
    const char *source_name;
    uint32_t uses, binding;
} expansion;

static void expand(lfx_wgsl *w, expansion *all, const lfx_op *type, const char *name) {
    if (type->code == SpvOpTypeArray) {
        for (uint32_t i = 0; i < lfx_ir_length(w->ir, type->id); i++)
            expand(w, all, lfx_ir_op(w->ir, type->args[0]), lfx_wgsl_element(w, name, i));
        return;
    }
    const char *sampler = all->uses & LFX_COMPARED ? "sampler_comparison" : "sampler";
    const lfx_op *image = image_in(w, type);
    const char *own = type->code == SpvOpTypeSampler
                          ? sampler
                          : texture_type(w, image, all->uses, all->source_name);
    LFX_PUSH(w->arena, all->handles, (lfx_wgsl_handle){name, own, all->binding});
    if (image != type && !image->args[IS_MULTISAMPLED] &&
        lfx_ir_scalar_letter(w->ir, image->args[SAMPLED_TYPE]) == 'f')
        LFX_PUSH(w->arena, all->handles,
                 (lfx_wgsl_handle){LFX_SPELL(w, "lfx_sampler_%s", name), sampler,
                                   all->binding + w->crossing->dialect->sampler_offset});
    all->binding++;
}

static const char *path_name(lfx_wgsl *w, const lfx_op *op) {
    if (!lfx_wgsl_is_path(w, op)) {
        if (op->code != SpvOpFunctionParameter &&
            (op->code != SpvOpVariable || op->args[0] != SpvStorageClassUniformConstant))
            lfx_wgsl_refuse(w, "Texture.variable", NULL);
        return lfx_wgsl_name(w, op->id);
    }
    const char *name = path_name(w, lfx_ir_op(w->ir, op->args[0]));
    for (uint32_t i = 1; lfx_ir_is_chain(op) && i < op->count; i++) {
        if (lfx_ir_op(w->ir, op->args[i])->code != SpvOpConstant)
            lfx_wgsl_refuse(w, "Index.passed", NULL);
        name = lfx_wgsl_element(w, name, lfx_ir_number(w->ir, op->args[i]));
    }
    return name;
}

lfx_wgsl_handles lfx_wgsl_handles_of(lfx_wgsl *w, uint32_t id) {
    const lfx_op *op = lfx_ir_op(w->ir, id), *root = lfx_wgsl_root(w, id);
    if (op->code == SpvOpSampledImage) {
        lfx_wgsl_handles both = lfx_wgsl_handles_of(w, op->args[0]);
        const lfx_wgsl_handle sampler = {path_name(w, lfx_ir_op(w->ir, op->args[1])), "sampler", 0};
        LFX_PUSH(w->arena, both, sampler);
        return both;
    }
    expansion all = {.source_name = lfx_wgsl_name(w, root->id), .uses = uses_of(w, id)};
    expand(w, &all, held_type(w, id), path_name(w, op));
    return all.handles;
}

void lfx_wgsl_pass_uses(lfx_wgsl *w) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        LFX_EACH_OP(op, w->ir->code) {
            if (op->code != SpvOpFunctionCall)
                continue;
            const lfx_op *parameter = lfx_ir_op(w->ir, op->args[0])->next;
            for (uint32_t i = 1; i < op->count; i++, parameter = parameter->next) {
                if (!lfx_wgsl_is_opaque(w, parameter->type))
                    continue;
                uint8_t *own = &w->ir->ids.items[parameter->id].uses;
                const uint32_t given = uses_of(w, op->args[i]);
                has_changed |= (given & ~*own) != 0;
                *own |= (uint8_t)given;
            }
        }
    }
}

/* The arguments of one of WGSL's texture functions, as they are put together. */
typedef struct call {
    lfx_wgsl *w;
    const lfx_op *op, *image;
    lfx_text arguments;
    uint32_t operands[8]; /* by the bits of the mask: the first id of each, or 0 */
    uint32_t second_gradient;
    uint32_t width; /* of a position, without the layer */
    bool is_depth;
} call;

enum { BIAS, LEVEL, GRADIENT, OFFSET, VARIABLE_OFFSET, OFFSETS, SAMPLE };

static void add(call *it, const char *text) {
    lfx_wgsl_list(it->w, &it->arguments, text);
}

static void add_operand(call *it, uint32_t id) {
    if (id)
        add(it, lfx_wgsl_value_of(it->w, id));
}

static call start_call(lfx_wgsl *w, const lfx_op *op) {
    call it = {w, op, image_in(w, lfx_wgsl_type_of(w, op->args[0])),
               .is_depth = uses_of(w, op->args[0]) & LFX_COMPARED};
    it.width = it.image->args[DIMENSION] == SpvDimCube ? 3 : it.image->args[DIMENSION] + 1;
    uint32_t at = 0;
    while (at < op->count && lfx_wgsl_is_id(op, at))
        at++;
    for (uint32_t bit = 0, next = at + 1; at < op->count && bit <= SAMPLE; bit++) {
        it.operands[bit] = op->args[at] >> bit & 1 ? op->args[next++] : 0;
        it.second_gradient =
            bit == GRADIENT && it.operands[bit] ? op->args[next++] : it.second_gradient;
    }
    return it;
}

/* Some components of the coordinate, which may have more. */
static const char *components(call *it, const char *coordinate, uint32_t first, uint32_t count) {
    const uint32_t length = lfx_ir_length(it->w->ir, lfx_ir_op(it->w->ir, it->op->args[1])->type);
    if (count >= length)
        return coordinate;
    return LFX_SPELL(it->w, "%s.%.*s", coordinate, (int)count, &"xyzw"[first]);
}

static const char *take_coordinate(call *it, bool is_repeated) {
    const uint32_t id = it->op->args[1];
    if (is_repeated)
        lfx_wgsl_bind(it->w, id);
    return lfx_ir_length(it->w->ir, lfx_ir_op(it->w->ir, id)->type) > it->width
               ? lfx_wgsl_term(it->w, id)
               : lfx_wgsl_value_of(it->w, id);
}

/* WGSL gives a depth as one number, and HLSL's instructions may want fewer than four. */
static void define_texel(call *it, const char *function, bool is_scalar) {
    lfx_wgsl *w = it->w;
    const uint32_t width = lfx_ir_length(w->ir, it->op->type);
    const char *text = LFX_SPELL(w, "texture%s(%s)", function, it->arguments.items);
    if (is_scalar && width)
        text = LFX_SPELL(w, "vec4f(%s, 0.0, 0.0, 1.0)", text);
    if (width < 4 && (width || !is_scalar))
        text = LFX_SPELL(w, "%s.%.*s", text, width ? (int)width : 1, "xyz");
    lfx_wgsl_define(w, text, false);
}

static void check_sampling(call *it, bool is_compared) {
    lfx_wgsl *w = it->w;
    const lfx_op *pair = lfx_ir_op(w->ir, it->op->args[0]);
    const uint32_t sampler = pair->code == SpvOpSampledImage ? pair->args[1] : pair->id;
    if (is_compared != ((uses_of(w, sampler) & LFX_COMPARED) != 0) || is_compared > it->is_depth)
        lfx_wgsl_refuse(w, "Sample.mixed", NULL);
    if (it->is_depth && (it->operands[BIAS] || it->operands[GRADIENT]))
        lfx_wgsl_refuse(w, "Sample.compared_level", NULL);
    const lfx_op *offset = it->operands[OFFSET] ? lfx_ir_op(w->ir, it->operands[OFFSET]) : NULL;
    for (uint32_t i = 0; offset && offset->code == SpvOpConstantComposite && i < offset->count; i++)
        if (lfx_ir_number(w->ir, offset->args[i]) + 8 > 15)
            lfx_wgsl_refuse(w, "Sample.far_offset", NULL);
}

static void write_sample(call *it) {
    lfx_wgsl *w = it->w;
    const lfx_op *op = it->op;
    const bool is_gather = op->code == SpvOpImageGather || op->code == SpvOpImageDrefGather;
    const bool is_projected = !is_gather && op->code >= SpvOpImageSampleProjImplicitLod;
    const bool is_compared =
        is_gather ? op->code == SpvOpImageDrefGather : (op->code - SpvOpImageSampleImplicitLod) & 2;
    check_sampling(it, is_compared);
    if (is_gather && !it->is_depth)
        add_operand(it, op->args[2]);
    const lfx_wgsl_handles handles = lfx_wgsl_handles_of(w, op->args[0]);
    LFX_EACH (const lfx_wgsl_handle, handle, handles)
        add(it, handle->name);
    const char *coordinate = take_coordinate(it, is_projected || it->image->args[IS_ARRAY]);
    const char *last = components(it, coordinate, it->width, 1);
    const char *divisor = is_projected ? LFX_SPELL(w, " / %s", last) : "";
    add(it, LFX_SPELL(w, "%s%s", components(it, coordinate, 0, it->width), divisor));
    if (it->image->args[IS_ARRAY])
        add(it, LFX_SPELL(w, "i32(round(%s))", last));
    if (is_compared)
        add(it, LFX_SPELL(w, "%s%s", lfx_wgsl_term(w, op->args[2]), divisor));
    if (it->operands[LEVEL] && it->is_depth && !is_compared)
        add(it, LFX_SPELL(w, "i32(%s)", lfx_wgsl_value_of(w, it->operands[LEVEL])));
    else if (!is_compared)
        add_operand(it, it->operands[LEVEL]);
    add_operand(it, it->operands[BIAS]);
    add_operand(it, it->operands[GRADIENT]);
    add_operand(it, it->second_gradient);
    add_operand(it, it->operands[OFFSET]);
    const char *level = it->operands[BIAS]       ? "Bias"
                        : it->operands[LEVEL]    ? "Level"
                        : it->operands[GRADIENT] ? "Grad"
                                                 : "";
    define_texel(it,
                 LFX_SPELL(w, "%s%s%s", is_gather ? "Gather" : "Sample",
                           is_compared ? "Compare" : "", level),
                 it->is_depth && !is_gather);
}

static void write_texel_access(call *it) {
    lfx_wgsl *w = it->w;
    const lfx_op *op = it->op;
    add(it, path_name(w, lfx_ir_op(w->ir, op->args[0])));
    const char *coordinate = take_coordinate(it, it->image->args[IS_ARRAY]);
    const char *position = components(it, coordinate, 0, it->width);
    if (it->operands[OFFSET])
        position = LFX_SPELL(w, "%s(%s) + %s", lfx_wgsl_vector(w, 'i', it->width), position,
                             lfx_wgsl_term(w, it->operands[OFFSET]));
    add(it, position);
    if (it->image->args[IS_ARRAY])
        add(it, components(it, coordinate, it->width, 1));
    add_operand(it, it->operands[LEVEL]);
    add_operand(it, it->operands[SAMPLE]);
    if (op->code == SpvOpImageFetch && !it->operands[LEVEL] && !it->operands[SAMPLE])
        add(it, "0");
    if (op->code != SpvOpImageWrite) {
        w->is_volatile |= op->code == SpvOpImageRead;
        define_texel(it, "Load", it->is_depth);
        return;
    }
    static const char *const zeros[] = {", 0, 0, 0", "", ", 0, 0", ", 0", ""};
    const uint32_t type = lfx_ir_op(w->ir, op->args[2])->type, width = lfx_ir_length(w->ir, type);
    const char *texel = lfx_wgsl_value_of(w, op->args[2]);
    add(it, width == 4 ? texel
                       : LFX_SPELL(w, "vec4%c(%s%s)", lfx_ir_scalar_letter(w->ir, type), texel,
                                   zeros[width]));
    lfx_wgsl_flush(w, false);
    lfx_wgsl_line(w, "textureStore(%s);", it->arguments.items);
}

static void write_query(call *it) {
    lfx_wgsl *w = it->w;
    const lfx_op *op = it->op;
    const char *name = path_name(w, lfx_ir_op(w->ir, op->args[0]));
    const bool is_size = op->code <= SpvOpImageQuerySize;
    add(it, name);
    add_operand(it, op->count > 1 ? op->args[1] : 0);
    const char *function = is_size                             ? "Dimensions"
                           : op->code == SpvOpImageQueryLevels ? "NumLevels"
                                                               : "NumSamples";
    const char *text = LFX_SPELL(w, "texture%s(%s)", function, it->arguments.items);
    if (is_size && it->image->args[IS_ARRAY])
        text = LFX_SPELL(w, "vec3u(%s, textureNumLayers(%s))", text, name);
    lfx_wgsl_define(w, LFX_SPELL(w, "%s(%s)", lfx_wgsl_type(w, op->type), text), false);
}

bool lfx_wgsl_write_texture_use(lfx_wgsl *w) {
    const SpvOp code = w->op->code;
    if (code < SpvOpImageSampleImplicitLod || code > SpvOpImageQuerySamples)
        return false;
    call it = start_call(w, w->op);
    if (code > SpvOpImageWrite)
        write_query(&it);
    else if (code == SpvOpImageFetch || code >= SpvOpImageRead)
        write_texel_access(&it);
    else
        write_sample(&it);
    return true;
}

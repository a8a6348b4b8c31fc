/* polish.c: the changes to SPIRV-Cross's text that cannot be made in the module. */
#include <string.h>

#include "cross/passes.h"
#include "spirv/module.h"

static lfx_span between(const char *start, const char *end) {
    return (lfx_span){start, (size_t)(end - start)};
}

static const char *splice(lfx_arena *arena, const char *text, const char *start, const char *end,
                          const char *middle) {
    return lfx_format(arena, "%.*s%s%s", (int)(start - text), text, middle, end);
}

static const char *replace_all(lfx_arena *arena, const char *text, const char *find,
                               const char *replacement) {
    lfx_text out = {0};
    const char *found = strstr(text, find);
    if (!found)
        return text;
    for (; found; found = strstr(text, find)) {
        lfx_append(arena, &out, between(text, found));
        lfx_append_string(arena, &out, replacement);
        text = found + strlen(find);
    }
    lfx_append_string(arena, &out, text);
    return out.items;
}

/* A nameless block's stand-in is followed by "." or "_" and a member, or ends its declaration. */
static const char *remove_instance_names(lfx_arena *arena, const char *text) {
    lfx_text out = {0};
    for (const char *found; (found = strstr(text, LFX_NAMELESS));) {
        const char *after = found + strlen(LFX_NAMELESS);
        after += strspn(after, "0123456789x");
        bool has_member = *after == '.' || *after == '_';
        lfx_append(arena, &out, between(text, has_member || found == text ? found : found - 1));
        text = after + has_member;
    }
    lfx_append_string(arena, &out, text);
    return out.items;
}

/* SPIRV-Cross declares a texture once for its sampler, and once more for the calls that take none.
 * One declaration serves both, unless it is a shadow map's. */
static const char *merge_twins(lfx_crossing *crossing, const char *text) {
    lfx_arena *arena = crossing->ir.arena;
    for (const char *found; (found = strstr(text, " " LFX_TWIN));) {
        const char *start = found, *end = strchr(found, '\n') + 1;
        while (start[-1] != '\n')
            start--;
        if (*start == ' ' || end[-2] != ';')
            break;
        const char *line = lfx_string(arena, between(start - 1, end));
        if (!strstr(text, replace_all(arena, line, LFX_TWIN, "")))
            lfx_cross_refuse(crossing, "Sample.two_samplers", NULL, 0);
        text = splice(arena, text, start, end, "");
        crossing->result.has_clash = true;
    }
    return replace_all(arena, text, LFX_TWIN, "");
}

static const char *fill_helper(const lfx_crossing *crossing, const lfx_helper *helper,
                               const char *text) {
    lfx_arena *arena = crossing->ir.arena;
    const char *name = strstr(text, lfx_format(arena, " %s(", helper->name));
    const char *start = name ? strstr(name, "\n{\n") : NULL;
    const char *end = start ? strstr(start, "\n}\n") : NULL;
    if (!end)
        return text;
    const char *precision = helper->is_mediump ? "mediump " : "highp ";
    const char *body = lfx_format(arena, "\n{\n%s", helper->body);
    body = replace_all(arena, body, "$", crossing->dialect->language == LFX_ESSL ? precision : "");
    return splice(arena, text, start, end, body);
}

static const char *add_texture_units(const lfx_ir *ir, const char *text) {
    LFX_EACH_OP(op, ir->globals) {
        if (op->code != SpvOpVariable || !lfx_ir_has(ir, op->id, SpvDecorationBinding))
            continue;
        bool is_array = lfx_ir_op(ir, lfx_ir_pointee(ir, op->id))->code == SpvOpTypeArray;
        const char *name = lfx_ir_name(ir, op->id);
        const char *found = strstr(text, lfx_format(ir->arena, " %s%c", name, ";["[is_array]));
        const char *end = found ? strchr(found, ';') : NULL;
        uint32_t unit = lfx_ir_value(ir, op->id, LFX_WHOLE, SpvDecorationBinding);
        if (end)
            text = splice(ir->arena, text, end, end, lfx_format(ir->arena, " : TEXUNIT%u", unit));
    }
    return text;
}

/* SPIRV-Cross never redeclares gl_FragCoord. Directives must stay before the declaration. */
static const char *declare_origin(lfx_crossing *crossing, const char *text) {
    const lfx_ir *ir = &crossing->ir;
    LFX_EACH_OP(op, ir->globals) {
        if (op->code != SpvOpVariable || strcmp(lfx_ir_name(ir, op->id), LFX_UPPER_LEFT) != 0 ||
            !lfx_ir_is_builtin(ir, op))
            continue;
        const char *gap = strstr(text, "\n\n") + 1;
        crossing->result.has_clash = true;
        return splice(ir->arena, text, gap, gap,
                      "layout(origin_upper_left) in vec4 gl_FragCoord;\n");
    }
    return text;
}

/* SPIRV-Cross shortens "v = v * m" to "v *= m". With a matrix on the right, that is a call in MSL,
 * which cannot take a swizzle by reference. The text has no types, so every product is restored. */
static const char *spell_out_products(lfx_arena *arena, const char *text) {
    static const char shortened[] = " *= ";
    lfx_text out = {0};
    for (const char *found; (found = strstr(text, shortened)); text = found + strlen(shortened)) {
        const char *start = found;
        for (int depth = 0; start > text && (depth || !strchr(" (", start[-1])); start--)
            depth += (strchr(")]", start[-1]) != NULL) - (strchr("([", start[-1]) != NULL);
        lfx_append(arena, &out, between(text, found));
        lfx_append_string(arena, &out, " = ");
        lfx_append(arena, &out, between(start, found));
        lfx_append_string(arena, &out, " * ");
    }
    lfx_append_string(arena, &out, text);
    return out.items;
}

static void check_extensions(lfx_crossing *crossing, const char *text) {
    static const char directive[] = "\n#extension ";
    for (const char *at = text; (at = strstr(at, directive));) {
        at += strlen(directive);
        const char *name = lfx_string(crossing->ir.arena, (lfx_span){at, strcspn(at, " ")});
        if (!lfx_dictionary_get(&crossing->dialect->extensions, name))
            lfx_cross_refuse(crossing, "Extension", name, 0);
    }
}

const char *lfx_polish_text(lfx_crossing *crossing, const char *text) {
    lfx_arena *arena = crossing->ir.arena;
    LFX_EACH (lfx_helper, helper, crossing->helpers)
        text = fill_helper(crossing, helper, text);
    text = merge_twins(crossing, text);
    if (crossing->dialect->language == LFX_CG)
        text = add_texture_units(&crossing->ir, text);
    if (crossing->dialect->language == LFX_HLSL)
        text = lfx_polish_hlsl(crossing, text);
    if (crossing->dialect->language == LFX_MSL)
        text = spell_out_products(arena, text);
    if (crossing->dialect->declares_origin)
        text = declare_origin(crossing, text);
    text = replace_all(arena, remove_instance_names(arena, text), LFX_VERBATIM, "");
    LFX_EACH (const lfx_text_rule, rule, crossing->dialect->text_rules) {
        if (rule->when && !strstr(text, rule->when))
            continue;
        if (rule->replace)
            text = replace_all(arena, text, rule->find, rule->replace);
        else if (strstr(text, rule->find))
            lfx_cross_refuse(crossing, rule->feature, NULL, 0);
    }
    if (!crossing->linkage->marks_lines) /* which asks for one, in a text that is not shipped */
        check_extensions(crossing, text);
    return text;
}

#include "hlsl/ports.h"

#include <string.h>

#include "hlsl/hlsl.h"

#define LAYERS SpvCapabilityShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"
#define VIEWS SpvCapabilityMultiView, "SPV_KHR_multiview"

/* clang-format off */
static const lfx_system_value system_values[] = {
    {" SV_VERTEXID ", LFX_VERTEX, false, LFX_PREFIX "gl_VertexID", "int", .built_in = SpvBuiltInVertexIndex},
    {" SV_INSTANCEID ", LFX_VERTEX, false, LFX_PREFIX "gl_InstanceID", "int", .built_in = SpvBuiltInInstanceIndex},
    {" SV_VIEWID ", LFX_VERTEX, false, LFX_PREFIX "gl_ViewIndex", "int", SpvBuiltInViewIndex, .capability = VIEWS},
    {" SV_POSITION ", LFX_VERTEX, true, "gl_Position", "float4", .built_in = SpvBuiltInPosition},
    {" PSIZE ", LFX_VERTEX, true, LFX_PREFIX "gl_PointSize", "float", .built_in = SpvBuiltInPointSize},
    {" SV_CLIPDISTANCE ", LFX_VERTEX, true, LFX_PREFIX "gl_ClipDistance", "float", SpvBuiltInClipDistance, .capability = SpvCapabilityClipDistance},
    {" SV_CULLDISTANCE ", LFX_VERTEX, true, LFX_PREFIX "gl_CullDistance", "float", SpvBuiltInCullDistance, .capability = SpvCapabilityCullDistance},
    {" SV_RENDERTARGETARRAYINDEX ", LFX_VERTEX, true, LFX_PREFIX "gl_Layer", "int", SpvBuiltInLayer, .capability = LAYERS},
    {" SV_VIEWPORTARRAYINDEX ", LFX_VERTEX, true, LFX_PREFIX "gl_ViewportIndex", "int", SpvBuiltInViewportIndex, .capability = LAYERS},
    /* Direct3D has w where the others have 1 / w. */
    {" SV_POSITION VPOS WPOS ", LFX_FRAGMENT, false, LFX_PREFIX "gl_FragCoord", "float4", SpvBuiltInFragCoord, .value = "float4(@.xyz, 1.0 / @.w)"},
    {" SV_ISFRONTFACE ", LFX_FRAGMENT, false, LFX_PREFIX "gl_FrontFacing", "bool", .built_in = SpvBuiltInFrontFacing},
    {" VFACE FACE ", LFX_FRAGMENT, false, LFX_PREFIX "gl_FrontFacing", "bool", SpvBuiltInFrontFacing, .value = "(@ ? 1.0 : -1.0)"},
    {" SV_CLIPDISTANCE ", LFX_FRAGMENT, false, LFX_PREFIX "gl_ClipDistance", "float", SpvBuiltInClipDistance, .capability = SpvCapabilityClipDistance},
    {" SV_CULLDISTANCE ", LFX_FRAGMENT, false, LFX_PREFIX "gl_CullDistance", "float", SpvBuiltInCullDistance, .capability = SpvCapabilityCullDistance},
    {" SV_SAMPLEINDEX ", LFX_FRAGMENT, false, LFX_PREFIX "gl_SampleID", "int", SpvBuiltInSampleId, .capability = SpvCapabilitySampleRateShading},
    {" SV_PRIMITIVEID ", LFX_FRAGMENT, false, LFX_PREFIX "gl_PrimitiveID", "int", SpvBuiltInPrimitiveId, .capability = SpvCapabilityGeometry},
    {" SV_RENDERTARGETARRAYINDEX ", LFX_FRAGMENT, false, LFX_PREFIX "gl_Layer", "int", SpvBuiltInLayer, .capability = SpvCapabilityGeometry},
    {" SV_VIEWPORTARRAYINDEX ", LFX_FRAGMENT, false, LFX_PREFIX "gl_ViewportIndex", "int", SpvBuiltInViewportIndex, .capability = SpvCapabilityMultiViewport},
    {" SV_VIEWID ", LFX_FRAGMENT, false, LFX_PREFIX "gl_ViewIndex", "int", SpvBuiltInViewIndex, .capability = VIEWS},
    {" SV_COVERAGE ", LFX_FRAGMENT, false, LFX_PREFIX "gl_SampleMaskIn", "int", SpvBuiltInSampleMask, .value = "@[0]"},
    {" SV_COVERAGE ", LFX_FRAGMENT, true, LFX_PREFIX "gl_SampleMask", "int", SpvBuiltInSampleMask, .value = "@[0]"},
    {" SV_DEPTH DEPTH ", LFX_FRAGMENT, true, LFX_PREFIX "gl_FragDepth", "float", .built_in = SpvBuiltInFragDepth},
    {" SV_DEPTHGREATEREQUAL ", LFX_FRAGMENT, true, LFX_PREFIX "gl_FragDepth", "float", SpvBuiltInFragDepth, .mode = SpvExecutionModeDepthGreater},
    {" SV_DEPTHLESSEQUAL ", LFX_FRAGMENT, true, LFX_PREFIX "gl_FragDepth", "float", SpvBuiltInFragDepth, .mode = SpvExecutionModeDepthLess},
    {" SV_DISPATCHTHREADID ", LFX_COMPUTE, false, LFX_PREFIX "gl_GlobalInvocationID", "uint3", .built_in = SpvBuiltInGlobalInvocationId},
    {" SV_GROUPTHREADID ", LFX_COMPUTE, false, LFX_PREFIX "gl_LocalInvocationID", "uint3", .built_in = SpvBuiltInLocalInvocationId},
    {" SV_GROUPID ", LFX_COMPUTE, false, LFX_PREFIX "gl_WorkGroupID", "uint3", .built_in = SpvBuiltInWorkgroupId},
    {" SV_GROUPINDEX ", LFX_COMPUTE, false, LFX_PREFIX "gl_LocalInvocationIndex", "uint", .built_in = SpvBuiltInLocalInvocationIndex},
};
/* clang-format on */

enum { TARGETS = 8, MOST_INHERITED = 32 };

static void intern(lfx_shader *shader, const char *name) {
    lfx_intern(&shader->sources->symbols, lfx_span_of(name));
}

const char *lfx_port_name(lfx_arena *arena, bool is_varying, lfx_semantic semantic) {
    return lfx_format(arena, "%s%s%u", is_varying ? LFX_VARYING_PREFIX : LFX_PREFIX, semantic.name,
                      semantic.index);
}

/* The members of a struct count on from a semantic that the struct is given. */
static void intern_semantic(lfx_shader *shader, lfx_arena *scratch, const char *type,
                            const char *word) {
    lfx_semantic semantic = lfx_read_semantic(scratch, word);
    for (int i = lfx_numeric_named(type).scalar ? 1 : MOST_INHERITED; i-- > 0; semantic.index++) {
        intern(shader, lfx_port_name(scratch, true, semantic));
        intern(shader, lfx_port_name(scratch, false, semantic));
    }
}

void lfx_intern_ports(lfx_shader *shader, lfx_arena *scratch) {
    const lfx_symbols *symbols = &shader->sources->symbols;
    const lfx_tokens tokens = shader->scan.tokens;
    intern(shader, LFX_HLSL_ENTRY);
    intern(shader, LFX_RESULT);
    for (size_t i = 0; i < LFX_COUNT(system_values); i++)
        intern(shader, system_values[i].variable);
    for (uint32_t i = 0; i < TARGETS; i++)
        intern(shader, lfx_port_name(scratch, false, (lfx_semantic){"SV_Target", .index = i}));
    bool is_in_entry = false;
    for (uint32_t at = 3; at < tokens.count; at++) {
        const lfx_token *token = &tokens.items[at];
        const char *word = lfx_spelling(symbols, token->text);
        is_in_entry |= token[-2].text == shader->entry && token[-1].text == '(';
        is_in_entry &= token->text != '{';
        if (token->kind == LFX_NAME && is_in_entry)
            intern(shader, lfx_format(scratch, LFX_OWN_PREFIX "%s", word));
        if (token->kind == LFX_NAME && token[-1].text == ':' && token[-3].text != '?' &&
            token->text != LFX_SYM_REGISTER && token->text != LFX_SYM_PACKOFFSET)
            intern_semantic(shader, scratch, lfx_spelling(symbols, token[-3].text), word);
    }
}

lfx_token lfx_made_name(const lfx_draft *draft, const char *prefix, const char *name, uint32_t at) {
    const char *whole = lfx_format(draft->arena, "%s%s", prefix, name);
    return (lfx_token){lfx_symbol_find(draft->symbols, lfx_span_of(whole)), LFX_NAME,
                       .place = lfx_draft_token(draft, at)->place};
}

typedef struct finder {
    lfx_draft *draft;
    const lfx_entry *entry;
    lfx_ports ports;
    lfx_words semantics;    /* by port: its token */
    lfx_semantic inherited; /* for the next member, if it has a name */
    uint32_t inherited_at;
    lfx_words read; /* the members of the parameter at hand that the code names */
    bool is_all_read;
} finder;

static void refuse(const finder *f, uint32_t at, const char *format, const char *help) {
    const size_t before = strcspn(format, "@");
    lfx_draft_fault(f->draft, at,
                    lfx_format(f->draft->arena, "%.*s'%s'%s", (int)before, format,
                               lfx_draft_spelling(f->draft, at), format + before + 1),
                    help);
}

static const lfx_system_value *system_value(const finder *f, const char *name, bool is_output) {
    const char *word = lfx_format(f->draft->arena, " %s ", name);
    for (size_t i = 0; i < LFX_COUNT(system_values); i++) {
        const lfx_system_value *row = &system_values[i];
        if (row->stage == f->draft->shader->stage && row->is_output == is_output &&
            strstr(row->semantics, word))
            return row;
    }
    return NULL;
}

/* Gives the port its variable. Returns false if the stage has no use for the semantic. */
static bool name_port(const finder *f, lfx_port *port, lfx_semantic semantic) {
    const lfx_stage stage = f->draft->shader->stage;
    port->system = system_value(f, semantic.name, port->is_output);
    port->is_varying = !port->system && stage == (port->is_output ? LFX_VERTEX : LFX_FRAGMENT);
    if (!port->system && stage == LFX_FRAGMENT && port->is_output) {
        if (strcmp(semantic.name, "SV_TARGET") != 0 && strcmp(semantic.name, "COLOR") != 0)
            return false;
        semantic.name = "SV_Target";
        port->location = port->location == LFX_NONE ? semantic.index : port->location;
    } else if (!port->system && (stage == LFX_COMPUTE ||
                                 (port->is_varying && lfx_starts_with(semantic.name, "SV_")))) {
        return false;
    }
    const char *name = port->system ? port->system->variable
                                    : lfx_port_name(f->draft->arena, port->is_varying, semantic);
    port->variable = lfx_symbol_find(f->draft->symbols, lfx_span_of(name));
    return port->variable != 0;
}

static void add_port(finder *f, lfx_port port) {
    lfx_draft *draft = f->draft;
    const lfx_declarator *it = &port.source;
    const uint32_t at = f->inherited.name ? f->inherited_at : it->semantic;
    if (!at && !lfx_numeric_at(draft, it->type).scalar &&
        !lfx_draft_declaration(draft, lfx_draft_spelling(draft, it->type))) {
        refuse(f, it->type, "@ is no type that can pass between stages", NULL);
        return;
    }
    if (!at) {
        refuse(f, it->name, "@ has no semantic", "give it one, as in ': TEXCOORD0'");
        return;
    }
    if (lfx_draft_token(draft, at)->kind != LFX_NAME) {
        refuse(f, at, "@ is no semantic", "a key or a macro may have the semantic's name");
        return;
    }
    lfx_semantic semantic = f->inherited;
    if (!semantic.name)
        semantic = lfx_read_semantic(draft->arena, lfx_draft_spelling(draft, at));
    port.type = lfx_numeric_at(draft, it->type);
    port.is_array = it->sizes_end > it->name + 1;
    port.location = lfx_attribute_number(draft, it->first, "location");
    port.index = lfx_attribute_number(draft, it->first, "index");
    port.place = lfx_draft_token(draft, at)->place;
    port.is_transposed = port.type.is_matrix && !port.is_array && !port.is_output &&
                         draft->shader->stage == LFX_VERTEX && port.type.order != LFX_SYM_ROW_MAJOR;
    f->inherited.index += port.type.is_matrix ? port.type.rows : 1;
    if (semantic.is_centroid)
        LFX_PUSH(draft->arena, port.qualifiers, LFX_SYM_CENTROID);
    if (!name_port(f, &port, semantic)) {
        refuse(f, at, port.is_output ? "this stage has no output @" : "this stage has no input @",
               NULL);
        return;
    }
    LFX_PUSH(draft->arena, f->ports, port);
    LFX_PUSH(draft->arena, f->semantics, at);
}

static lfx_port with_qualifiers(const finder *f, lfx_port port, const lfx_declarator *it) {
    static const lfx_symbol words[] = {LFX_SYM_NOINTERPOLATION, LFX_SYM_NOPERSPECTIVE,
                                       LFX_SYM_CENTROID, LFX_SYM_SAMPLE, LFX_SYM_PRECISE};
    port.source = *it;
    const lfx_words outer = port.qualifiers;
    port.qualifiers = (lfx_words){0};
    lfx_words_append(f->draft->arena, &port.qualifiers, outer.items, outer.count);
    for (size_t i = 0; i < LFX_COUNT(words); i++)
        if (lfx_has_qualifier(f->draft, it, words[i]))
            LFX_PUSH(f->draft->arena, port.qualifiers, words[i]);
    return port;
}

static lfx_tokens extended(lfx_arena *arena, lfx_tokens path, lfx_token name) {
    lfx_tokens longer = {0};
    LFX_EACH (const lfx_token, token, path)
        LFX_PUSH(arena, longer, *token);
    if (path.count)
        LFX_PUSH(arena, longer, (lfx_token){'.', .place = name.place});
    LFX_PUSH(arena, longer, name);
    return longer;
}

static void add_ports(finder *f, lfx_port outer, const lfx_declarator *it, lfx_token name) {
    lfx_draft *draft = f->draft;
    lfx_port port = with_qualifiers(f, outer, it);
    port.path = extended(draft->arena, outer.path, name);
    const lfx_listed *type = lfx_struct_named(draft, it->type);
    if (!type) {
        add_port(f, port);
        return;
    }
    if (it->sizes_end > it->name + 1) {
        refuse(f, it->name, "@ is an array of structs, which cannot pass between stages",
               "give each element a name and semantics of its own");
        return;
    }
    const bool passes_on = it->semantic && !f->inherited.name;
    if (passes_on) {
        f->inherited = lfx_read_semantic(draft->arena, lfx_draft_spelling(draft, it->semantic));
        f->inherited_at = it->semantic;
    }
    const lfx_declarators members = lfx_members_of(draft, type);
    LFX_EACH (const lfx_declarator, member, members) {
        const lfx_token *own = lfx_draft_token(draft, member->name);
        if (outer.path.count || f->is_all_read || passes_on || lfx_words_have(f->read, own->text))
            add_ports(f, port, member, *own);
    }
    f->inherited.name = passes_on ? NULL : f->inherited.name;
}

/* Returns false if the code never names the parameter. */
static bool find_reads(finder *f, lfx_symbol parameter) {
    const lfx_draft *draft = f->draft;
    f->read.count = 0;
    f->is_all_read = false;
    for (uint32_t at = f->entry->body; at < f->entry->listed->end; at++) {
        if (lfx_text_at(draft, at) != parameter || lfx_text_at(draft, at - 1) == '.')
            continue;
        if (lfx_text_at(draft, at + 1) == '.' && lfx_text_at(draft, at + 3) != '(')
            LFX_PUSH(draft->arena, f->read, lfx_text_at(draft, at + 2));
        else
            f->is_all_read = true;
    }
    return f->is_all_read || f->read.count;
}

bool lfx_is_uniform_parameter(const lfx_draft *draft, const lfx_declarator *parameter) {
    return lfx_has_qualifier(draft, parameter, LFX_SYM_UNIFORM) ||
           lfx_starts_with(lfx_draft_spelling(draft, parameter->type), "sampler");
}

static void add_parameter(finder *f, const lfx_declarator *it) {
    const lfx_draft *draft = f->draft;
    const lfx_token name =
        lfx_made_name(draft, LFX_OWN_PREFIX, lfx_draft_spelling(draft, it->name), it->name);
    const bool is_both = lfx_has_qualifier(draft, it, LFX_SYM_INOUT);
    const bool is_output = is_both || lfx_has_qualifier(draft, it, LFX_SYM_OUT);
    const bool is_input = is_both || !is_output || lfx_has_qualifier(draft, it, LFX_SYM_IN);
    const bool is_read = find_reads(f, lfx_text_at(draft, it->name));
    f->is_all_read |= is_output;
    if (is_input && (is_read || is_output))
        add_ports(f, (lfx_port){0}, it, name);
    if (is_output)
        add_ports(f, (lfx_port){.is_output = true}, it, name);
}

/* In Direct3D 9 the position was POSITION, which is now an ordinary semantic. */
static void find_old_position(finder *f) {
    const lfx_system_value *position = system_value(f, "SV_POSITION", true);
    const lfx_symbol old =
        lfx_symbol_find(f->draft->symbols, lfx_span_of(LFX_VARYING_PREFIX "POSITION0"));
    LFX_EACH (const lfx_port, port, f->ports) {
        if (port->system == position)
            return;
    }
    LFX_EACH (lfx_port, port, f->ports) {
        if (position && port->variable == old) {
            port->system = position;
            port->is_varying = false;
            port->variable = lfx_symbol_find(f->draft->symbols, lfx_span_of(position->variable));
        }
    }
}

/* Distances with several semantics are one array. */
static void find_repeats(finder *f) {
    for (uint32_t i = 0; i < f->ports.count; i++) {
        lfx_port *port = &f->ports.items[i];
        const bool is_distance = port->system && strstr(port->system->variable, "Distance");
        for (const lfx_port *earlier = f->ports.items; earlier < port; earlier++) {
            port->is_repeated |= earlier->variable == port->variable;
            port->element += earlier->variable == port->variable ? earlier->type.columns : 0;
        }
        if (port->is_repeated && port->is_output && !is_distance)
            refuse(f, f->semantics.items[i], "another output has the semantic @", NULL);
        if (is_distance && (port->is_array || !port->type.scalar))
            refuse(f, f->semantics.items[i], "@ must be a float or a vector", NULL);
    }
}

lfx_ports lfx_find_ports(lfx_draft *draft, const lfx_entry *entry) {
    finder f = {draft, .entry = entry};
    LFX_EACH (const lfx_declarator, it, entry->parameters) {
        if (!lfx_is_uniform_parameter(draft, it))
            add_parameter(&f, it);
    }
    f.is_all_read = true;
    if (lfx_text_at(draft, entry->result.type) != LFX_SYM_VOID)
        add_ports(&f, (lfx_port){.is_output = true}, &entry->result,
                  lfx_made_name(draft, LFX_RESULT, "", entry->result.name));
    find_old_position(&f);
    find_repeats(&f);
    return f.ports;
}

#include "glsl/fixed_function.h"

#include <string.h>

#include "spirv/names.h"

enum { VERTEX = 1 << LFX_VERTEX, FRAGMENT = 1 << LFX_FRAGMENT, EVERY = 0xFFFF };

typedef struct built_in {
    unsigned stages;
    const char *name;
    const char *text;  /* its declaration, in which @ is its name; it may use earlier rows */
    const char *alias; /* the name that it has in the other stage, or NULL */
} built_in;

#define ATTRIBUTE(type, name)                                                                      \
    { VERTEX, name, "in highp " type " @;", NULL }
#define VARYING(type, name, in_fragment, size)                                                     \
    {VERTEX, name, "out highp " type " @" size ";", NULL}, {                                       \
        FRAGMENT, in_fragment, "in highp " type " @" size ";", name                                \
    }
#define UNIFORM(type, name, size)                                                                  \
    { EVERY, name, "uniform " type " @" size ";", NULL }
#define MATRICES(name, size)                                                                       \
    UNIFORM("highp mat4", name, size), UNIFORM("highp mat4", name "Inverse", size),                \
        UNIFORM("highp mat4", name "Transpose", size),                                             \
        UNIFORM("highp mat4", name "InverseTranspose", size)
#define PLANES(name)                                                                               \
    UNIFORM("highp vec4", name "S", "[8]"), UNIFORM("highp vec4", name "T", "[8]"),                \
        UNIFORM("highp vec4", name "R", "[8]"), UNIFORM("highp vec4", name "Q", "[8]")
#define STRUCT(name, members)                                                                      \
    { EVERY, name, "struct @ { " members " };", NULL }
#define UNUSED_OUTPUT(name)                                                                        \
    { EVERY & ~FRAGMENT, name, "highp vec4 @;", NULL }
#define COUNT(name)                                                                                \
    { EVERY, name, "const int @ = 8;", NULL }

/* Chapter 7 of GLSL 1.20. */
static const built_in built_ins[] = {
    COUNT("gl_MaxLights"),
    COUNT("gl_MaxClipPlanes"),
    COUNT("gl_MaxTextureUnits"),
    COUNT("gl_MaxTextureCoords"),
    ATTRIBUTE("vec4", "gl_Vertex"),
    ATTRIBUTE("vec3", "gl_Normal"),
    ATTRIBUTE("vec4", "gl_Color"),
    ATTRIBUTE("vec4", "gl_SecondaryColor"),
    ATTRIBUTE("float", "gl_FogCoord"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord0"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord1"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord2"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord3"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord4"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord5"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord6"),
    ATTRIBUTE("vec4", "gl_MultiTexCoord7"),
    VARYING("vec4", "gl_FrontColor", "gl_Color", ""),
    VARYING("vec4", "gl_FrontSecondaryColor", "gl_SecondaryColor", ""),
    VARYING("vec4", "gl_TexCoord", "gl_TexCoord", "[8]"),
    VARYING("float", "gl_FogFragCoord", "gl_FogFragCoord", ""),
    /* OpenGL reads these only with two-sided colour or clip planes, which start turned off. */
    UNUSED_OUTPUT("gl_BackColor"),
    UNUSED_OUTPUT("gl_BackSecondaryColor"),
    UNUSED_OUTPUT("gl_ClipVertex"),
    MATRICES("gl_ModelViewMatrix", ""),
    MATRICES("gl_ProjectionMatrix", ""),
    MATRICES("gl_ModelViewProjectionMatrix", ""),
    MATRICES("gl_TextureMatrix", "[8]"),
    UNIFORM("highp mat3", "gl_NormalMatrix", ""),
    UNIFORM("highp float", "gl_NormalScale", ""),
    UNIFORM("highp vec4", "gl_ClipPlane", "[8]"),
    UNIFORM("highp vec4", "gl_TextureEnvColor", "[8]"),
    PLANES("gl_EyePlane"),
    PLANES("gl_ObjectPlane"),
    STRUCT("gl_DepthRangeParameters", "highp float near, far, diff;"),
    UNIFORM("gl_DepthRangeParameters", "gl_DepthRange", ""),
    STRUCT("gl_PointParameters",
           "highp float size, sizeMin, sizeMax, fadeThresholdSize, distanceConstantAttenuation, "
           "distanceLinearAttenuation, distanceQuadraticAttenuation;"),
    UNIFORM("gl_PointParameters", "gl_Point", ""),
    STRUCT("gl_MaterialParameters",
           "highp vec4 emission, ambient, diffuse, specular; highp float shininess;"),
    UNIFORM("gl_MaterialParameters", "gl_FrontMaterial", ""),
    UNIFORM("gl_MaterialParameters", "gl_BackMaterial", ""),
    STRUCT("gl_LightSourceParameters",
           "highp vec4 ambient, diffuse, specular, position, halfVector; highp vec3 spotDirection; "
           "highp float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, "
           "linearAttenuation, quadraticAttenuation;"),
    UNIFORM("gl_LightSourceParameters", "gl_LightSource", "[8]"),
    STRUCT("gl_LightModelParameters", "highp vec4 ambient;"),
    UNIFORM("gl_LightModelParameters", "gl_LightModel", ""),
    STRUCT("gl_LightModelProducts", "highp vec4 sceneColor;"),
    UNIFORM("gl_LightModelProducts", "gl_FrontLightModelProduct", ""),
    UNIFORM("gl_LightModelProducts", "gl_BackLightModelProduct", ""),
    STRUCT("gl_LightProducts", "highp vec4 ambient, diffuse, specular;"),
    UNIFORM("gl_LightProducts", "gl_FrontLightProduct", "[8]"),
    UNIFORM("gl_LightProducts", "gl_BackLightProduct", "[8]"),
    STRUCT("gl_FogParameters", "highp vec4 color; highp float density, start, end, scale;"),
    UNIFORM("gl_FogParameters", "gl_Fog", ""),
    {VERTEX, "ftransform", "highp vec4 @() { return gl_ModelViewProjectionMatrix * gl_Vertex; }",
     NULL},
};

enum { ROWS = LFX_COUNT(built_ins) };

typedef struct mention {
    lfx_symbol name;   /* the new one */
    lfx_set used, own; /* where the source mentions it, and where it declares it itself */
    lfx_place place;
} mention;

typedef struct supply {
    lfx_shader *shader;
    lfx_arena *scratch;
    lfx_symbols *symbols;
    lfx_words row_of; /* by symbol, counted from 1 */
    mention mentions[ROWS];
    lfx_tokens tokens;
    lfx_runs runs;
} supply;

static lfx_symbol prefixed(supply *s, const char *name) {
    return lfx_intern(s->symbols, lfx_span_of(lfx_format(s->scratch, LFX_PREFIX "%s", name)));
}

static bool is_type(const supply *s, const lfx_token *token) {
    const char *word = lfx_spelling(s->symbols, token->text);
    return strcmp(word, "vec4") == 0 || strcmp(word, "float") == 0;
}

/* Gives the built-ins among some tokens their new names, and notes where they are. */
static void rename_in(supply *s, lfx_token *tokens, uint32_t count, lfx_set set) {
    for (uint32_t at = 0; at < count; at++) {
        const lfx_symbol text = tokens[at].text;
        const uint32_t row = text < s->row_of.count ? s->row_of.items[text] : 0;
        if (!row || (at && tokens[at - 1].text == '.'))
            continue;
        const built_in *it = &built_ins[row - 1];
        const bool is_call = at + 1 < count && tokens[at + 1].text == '(';
        if (!lfx_starts_with(it->name, "gl_") && !is_call)
            continue;
        mention *m = &s->mentions[row - 1];
        if (!m->name) {
            m->name = prefixed(s, it->alias ? it->alias : it->name);
            m->place = tokens[at].place;
        }
        tokens[at].text = m->name;
        m->used = lfx_set_or(s->shader->space, m->used, set);
        if (at && is_type(s, &tokens[at - 1]))
            m->own = lfx_set_or(s->shader->space, m->own, set);
    }
}

static lfx_tokens tokens_of(supply *s, const char *text, lfx_symbol name, lfx_place place) {
    const lfx_line line = lfx_lex(s->scratch, s->symbols, lfx_span_of(text));
    lfx_tokens tokens = {0};
    LFX_EACH (const lfx_token, token, line) {
        const bool is_name = token->kind == LFX_STRAY;
        LFX_PUSH(s->scratch, tokens,
                 (lfx_token){.text = is_name ? name : token->text,
                             .kind = is_name ? LFX_NAME : token->kind,
                             .flags = token->flags,
                             .place = place});
    }
    return tokens;
}

static void add_run(supply *s, const lfx_token *tokens, uint32_t count, lfx_set set) {
    lfx_arena *arena = s->shader->sources->arena;
    if (set == LFX_EMPTY)
        return;
    LFX_PUSH(arena, s->runs, (lfx_token_run){s->tokens.count, count, set});
    for (uint32_t at = 0; at < count; at++)
        LFX_PUSH(arena, s->tokens, tokens[at]);
}

static void add_text(supply *s, const char *text, lfx_symbol name, lfx_place place, lfx_set set) {
    const lfx_tokens tokens = tokens_of(s, text, name, place);
    add_run(s, tokens.items, tokens.count, set);
}

/* OpenGL clamps the colours before it interpolates them, so a new entry point calls the source's
 * and then does so. */
static void clamp_colors(supply *s) {
    const lfx_symbol entry = s->shader->entry;
    const mention *first = NULL;
    for (uint32_t row = 0; row < ROWS; row++) {
        const mention *m = &s->mentions[row];
        if (!m->name || !lfx_starts_with(built_ins[row].name, "gl_Front") ||
            !lfx_starts_with(built_ins[row].text, "out "))
            continue;
        if (!first) {
            first = m;
            const lfx_symbol inner = prefixed(s, "unclamped");
            for (uint32_t at = 0; at + 1 < s->tokens.count; at++)
                if (s->tokens.items[at].text == entry && s->tokens.items[at + 1].text == '(')
                    s->tokens.items[at].text = inner;
            add_text(s, "void @() { " LFX_PREFIX "unclamped();", entry, m->place, LFX_ALL);
        }
        add_text(s, "@ = clamp(@, 0.0, 1.0);", m->name, m->place, m->used);
    }
    if (first)
        add_text(s, "}", 0, first->place, LFX_ALL);
}

/* Returns whether the sources spell any built-in of the stage. */
static bool index_rows(supply *s) {
    bool is_spelled = false;
    for (uint32_t row = 0; row < ROWS && !is_spelled; row++)
        is_spelled = lfx_symbol_find(s->symbols, lfx_span_of(built_ins[row].name)) != 0;
    for (uint32_t row = 0; is_spelled && row < ROWS; row++) {
        if (!(built_ins[row].stages & 1U << s->shader->stage))
            continue;
        const lfx_symbol symbol = lfx_intern(s->symbols, lfx_span_of(built_ins[row].name));
        while (s->row_of.count <= symbol)
            LFX_PUSH(s->scratch, s->row_of, 0);
        s->row_of.items[symbol] = row + 1;
    }
    return is_spelled;
}

void lfx_declare_fixed_function(lfx_shader *shader, lfx_arena *scratch) {
    supply s = {.shader = shader, .scratch = scratch, .symbols = &shader->sources->symbols};
    lfx_scan *scan = &shader->scan;
    if (!index_rows(&s))
        return;
    LFX_EACH (const lfx_token_run, run, scan->runs)
        rename_in(&s, scan->tokens.items + run->first, run->count, run->set);

    /* Backwards, since a declaration may mention earlier rows. */
    lfx_tokens declarations[ROWS] = {0};
    for (uint32_t row = ROWS; row-- > 0;) {
        const mention *m = &s.mentions[row];
        if (!m->name)
            continue;
        declarations[row] = tokens_of(&s, built_ins[row].text, m->name, m->place);
        rename_in(&s, declarations[row].items, declarations[row].count,
                  lfx_set_minus(shader->space, m->used, m->own));
    }
    for (uint32_t row = 0; row < ROWS; row++) {
        const mention *m = &s.mentions[row];
        add_run(&s, declarations[row].items, declarations[row].count,
                lfx_set_minus(shader->space, m->used, m->own));
    }
    LFX_EACH (const lfx_token_run, run, scan->runs)
        add_run(&s, scan->tokens.items + run->first, run->count, run->set);
    clamp_colors(&s);
    scan->tokens = s.tokens;
    scan->runs = s.runs;
}

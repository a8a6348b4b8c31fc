#include "glsl/dialect.h"

#include <stdlib.h>
#include <string.h>

enum { NEVER = 999, DRAW_BUFFERS = 8 };

/* Words, each with a space either side, and the versions in which GLSL takes them for itself. */
typedef struct vocabulary {
    uint16_t desktop, es;
    const char *words;
} vocabulary;

static const vocabulary keywords[] = {
    {130, 300,
     " flat smooth noperspective centroid uint uvec2 uvec3 uvec4 filter active common "
     "partition "},
    {120, 300, " mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "},
    {140, 300, " layout "},
    {400, 300, " patch subroutine precise "},
    {420, 300, " coherent restrict readonly writeonly resource "},
    {430, 310, " buffer shared "},
    {NEVER, NEVER, " sample "}, /* a common name, and easy to tell from the qualifier */
    /* Only Vulkan has the first four, and no version has a use for the rest. */
    {NEVER, NEVER,
     " sampler samplerShadow subpassInput textureBuffer input output half fixed long short "
     "class union enum template this goto inline public static extern external interface "
     "unsigned superp cast namespace using packed "},
};

static const vocabulary functions[] = {
    {130, 300, " transpose outerProduct "}, /* 120 has them, but lets a shader have its own */
    {130, 300,
     " texture textureProj textureLod textureGrad textureOffset textureSize texelFetch round "
     "roundEven trunc modf sinh cosh tanh asinh acosh atanh isnan isinf "},
    {140, 300, " inverse "},
    {150, 300, " determinant "},
    {330, 300, " floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat "},
    {400, 300, " packUnorm2x16 unpackUnorm2x16 "},
    {420, 300, " packSnorm2x16 unpackSnorm2x16 packHalf2x16 unpackHalf2x16 "},
    {400, 310,
     " fma frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse "
     "packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 textureGather barrier "},
    /* glslang declares these of an Intel extension even while it is off. */
    {NEVER, NEVER,
     " average averageRounded absoluteDifference addSaturate subtractSaturate multiply32x16 "
     "countLeadingZeros countTrailingZeros "},
};

static bool lists(const char *words, lfx_span word) {
    for (const char *at = words; word.size && (at = strchr(at + 1, word.data[0]));)
        if (at[-1] == ' ' && strncmp(at, word.data, word.size) == 0 && at[word.size] == ' ')
            return true;
    return false;
}

static bool arrives_later(const vocabulary *table, size_t count, const char *word,
                          lfx_version version) {
    for (size_t i = 0; i < count; i++)
        if (version.number < (version.es ? table[i].es : table[i].desktop) &&
            lists(table[i].words, lfx_span_of(word)))
            return true;
    return false;
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool found = lfx_starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

/* What follows "texture" in today's name for an old sampling function; `data` is NULL if none. */
static lfx_span sampling_mode(const char *name) {
    if ((!skip_prefix(&name, "texture") && !skip_prefix(&name, "shadow")) ||
        !(skip_prefix(&name, "1D") || skip_prefix(&name, "2D") || skip_prefix(&name, "3D") ||
          skip_prefix(&name, "Cube")))
        return (lfx_span){0};
    if (!skip_prefix(&name, "Rect"))
        skip_prefix(&name, "Array");
    const char *mode = name;
    skip_prefix(&name, "Proj");
    if (!skip_prefix(&name, "Lod"))
        skip_prefix(&name, "Grad");
    bool is_whole = !*name || strcmp(name, "EXT") == 0 || strcmp(name, "ARB") == 0;
    return (lfx_span){is_whole ? mode : NULL, (size_t)(name - mode)};
}

bool lfx_is_old_sampling(const char *name) {
    return sampling_mode(name).data != NULL;
}

static void rewrite_sampling(lfx_draft *draft, uint32_t at, const char *name) {
    lfx_span mode = sampling_mode(name);
    uint32_t closer = lfx_draft_closer(draft, at + 1);
    /* Desktop's shadow2D gives its result as a luminance; the ES extension's gives a float. */
    bool widens = name[0] == 's' && !strstr(name, "EXT") && closer < draft->listing.tokens.count;
    draft->edits[at].text = lfx_format(draft->arena, "%stexture%.*s", widens ? "vec4(vec3(" : "",
                                       (int)mode.size, mode.data);
    if (widens)
        draft->edits[closer].text = ")), 1.0)";
}

static void declare_output(lfx_draft *draft, const char *name, long location, const char *size) {
    const char *declaration =
        lfx_format(draft->arena, "layout(location = %ld) out %svec4 %s%s; ", location,
                   draft->listing.version.es ? "mediump " : "", name, size);
    lfx_draft_declare(draft, declaration);
}

static bool has_numeral_index(const lfx_draft *draft, uint32_t at) {
    return lfx_draft_token(draft, at + 1)->text == '[' &&
           lfx_draft_token(draft, at + 2)->kind == LFX_NUMERAL &&
           lfx_draft_token(draft, at + 3)->text == ']';
}

/* Each draw buffer becomes an output of its own, unless some index is not a plain number. */
static void rewrite_draw_buffers(lfx_draft *draft) {
    lfx_symbol buffers = lfx_symbol_find(draft->symbols, lfx_span_of("gl_FragData"));
    const lfx_tokens tokens = draft->listing.tokens;
    bool separate = true;
    for (uint32_t at = 0; buffers && at < tokens.count; at++)
        separate &= tokens.items[at].text != buffers || has_numeral_index(draft, at);
    for (uint32_t at = 0; buffers && at < tokens.count; at++) {
        if (tokens.items[at].text != buffers)
            continue;
        long index = separate ? strtol(lfx_draft_spelling(draft, at + 2), NULL, 0) : 0;
        const char *name = LFX_PREFIX "gl_FragData";
        if (separate)
            name = lfx_format(draft->arena, "%s%ld", name, index);
        declare_output(draft, name, index,
                       separate ? "" : lfx_format(draft->arena, "[%d]", DRAW_BUFFERS));
        draft->edits[at].text = name;
        for (uint32_t i = 1; separate && i <= 3; i++)
            draft->edits[at + i].text = "";
    }
}

static bool is_declared_by(const lfx_draft *draft, const char *name, uint32_t at) {
    const lfx_listed *listed = lfx_draft_declaration(draft, name);
    return listed && listed->first <= at;
}

/* Whether a word that the raised version claims is, here, one of the source's own names. */
static bool needs_new_name(const lfx_draft *draft, uint32_t at, const char *name) {
    const lfx_version version = draft->listing.version;
    const lfx_token *next = lfx_draft_token(draft, at + 1);
    if (!arrives_later(keywords, LFX_COUNT(keywords), name, version) &&
        !arrives_later(functions, LFX_COUNT(functions), name, version) &&
        !lfx_is_old_sampling(name))
        return false;
    /* Extensions bring these words early, so their usual uses stay as they are. */
    if (next->text == '(')
        return is_declared_by(draft, name, at);
    if (next->kind == LFX_NAME) {
        const lfx_listed *listed = lfx_draft_declaration(draft, name);
        return listed && listed->declaration->defines_struct;
    }
    return next->text != ';' || lfx_draft_token(draft, at - 1)->text != ')';
}

static void rewrite_name(lfx_draft *draft, uint32_t at) {
    const char *name = lfx_draft_spelling(draft, at), **text = &draft->edits[at].text;
    lfx_symbol symbol = lfx_draft_token(draft, at)->text, entry = draft->shader->entry;
    bool is_call = lfx_draft_token(draft, at + 1)->text == '(';
    bool is_fragment = draft->shader->stage == LFX_FRAGMENT;
    if (symbol == entry && is_call) {
        *text = "main";
    } else if (symbol == LFX_SYM_ATTRIBUTE || symbol == LFX_SYM_VARYING) {
        *text = (symbol == LFX_SYM_VARYING) == is_fragment ? "in" : "out";
    } else if (is_fragment && strcmp(name, "gl_FragColor") == 0) {
        *text = LFX_PREFIX "gl_FragColor";
        declare_output(draft, *text, 0, "");
    } else if (strcmp(name, "gl_FragDepthEXT") == 0) {
        *text = "gl_FragDepth";
    } else if ((symbol == LFX_SYM_MAIN && is_call) || needs_new_name(draft, at, name)) {
        *text = lfx_format(draft->arena, LFX_PREFIX "%s", name);
    } else if (is_call && lfx_is_old_sampling(name)) {
        rewrite_sampling(draft, at, name);
    }
}

/* Returns the layout's closing parenthesis. Its words are not names, so they are never renamed. */
static uint32_t rewrite_layout(lfx_draft *draft, uint32_t at) {
    uint32_t closer = lfx_draft_closer(draft, at + 1);
    for (; at < closer; at++) {
        lfx_symbol symbol = lfx_draft_token(draft, at)->text;
        if (symbol == LFX_SYM_SHARED || symbol == LFX_SYM_PACKED)
            draft->edits[at].text = "std140";
    }
    return closer;
}

/* ES 100 repeats `invariant` in the fragment shader, where later versions forbid it. */
static void drop_invariant_input(lfx_draft *draft, const lfx_listed *listed) {
    if (draft->listing.tokens.items[listed->first].text != LFX_SYM_INVARIANT)
        return;
    bool is_statement = listed->declaration->kind == LFX_UNCLASSIFIED;
    for (uint32_t at = listed->first; at < (is_statement ? listed->end : listed->first + 1); at++)
        draft->edits[at].text = "";
}

/* Vulkan has no pixel_center_integer, so the half pixel comes off wherever gl_FragCoord is read. */
static void move_pixel_centers(lfx_draft *draft) {
    static const char name[] = "gl_FragCoord", qualifier[] = "pixel_center_integer";
    if (!lfx_draft_qualifies(draft, name, qualifier))
        return;
    const lfx_listed *declared = lfx_draft_declaration(draft, name);
    for (uint32_t at = declared->first; at < draft->listing.tokens.count; at++) {
        const char *word = lfx_draft_spelling(draft, at);
        if (strcmp(word, qualifier) == 0 && at < declared->end)
            draft->edits[at].text = "origin_upper_left"; /* which changes nothing for glslang */
        else if (strcmp(word, name) == 0 && strcmp(lfx_draft_spelling(draft, at - 1), "vec4") != 0)
            draft->edits[at].text = "(gl_FragCoord - vec4(0.5, 0.5, 0.0, 0.0))";
    }
}

void lfx_modernize(lfx_draft *draft) {
    const lfx_tokens tokens = draft->listing.tokens;
    bool is_fragment = draft->shader->stage == LFX_FRAGMENT;
    for (uint32_t at = 0; at < tokens.count; at++) {
        const lfx_token *token = &tokens.items[at];
        if (token->text == LFX_SYM_ATTRIBUTE && draft->shader->stage != LFX_VERTEX)
            lfx_draft_fault(draft, at, "only a vertex shader has attributes",
                            "pass the value on through a varying");
        else if (token->text == LFX_SYM_LAYOUT && lfx_draft_token(draft, at + 1)->text == '(' &&
                 !is_declared_by(draft, "layout", at))
            at = rewrite_layout(draft, at);
        else if (token->kind == LFX_NAME)
            rewrite_name(draft, at);
    }
    if (!is_fragment)
        return;
    rewrite_draw_buffers(draft);
    move_pixel_centers(draft);
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations)
        drop_invariant_input(draft, listed);
}

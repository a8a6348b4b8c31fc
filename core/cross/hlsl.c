/* hlsl.c: changes SPIRV-Cross's HLSL to what Direct3D and its older compiler, FXC, accept.
 * It goes by lines, since SPIRV-Cross gives each statement and each brace a line of its own. That
 * also suits optimised modules, whose switches a pass could not take apart. */
#include <string.h>

#include "cross/passes.h"

typedef enum scope_kind { PLAIN, LOOP, SWITCH, CASE, INPUTS } scope_kind;

typedef struct scope {
    scope_kind kind;
    uint32_t head;    /* the line before its brace */
    const char *flag; /* of a switch that a `continue` leaves */
} scope;

typedef struct editor {
    lfx_crossing *crossing;
    lfx_arena *arena;
    LFX_VEC(const char *) lines;
    LFX_VEC(scope) scopes;
    uint32_t flags;
} editor;

static int indent_of(const char *line) {
    return (int)strspn(line, " ");
}

static const char *words_of(const char *line) {
    return line + indent_of(line);
}

static const char *last_line(const editor *e) {
    return e->lines.count ? LFX_LAST(e->lines) : "";
}

static void add_line(editor *e, const char *line);

static void add_at(editor *e, int indent, const char *words) {
    add_line(e, lfx_format(e->arena, "%*s%s", indent, "", words));
}

static scope_kind kind_of(const editor *e, const char *head) {
    if (lfx_starts_with(head, "for (") || lfx_starts_with(head, "while (") ||
        strcmp(head, "do") == 0)
        return LOOP;
    if (lfx_starts_with(head, "switch ("))
        return SWITCH;
    if (lfx_starts_with(head, "case ") || strcmp(head, "default:") == 0)
        return CASE;
    bool is_pixel = lfx_ir_stage(&e->crossing->ir) == SpvExecutionModelFragment;
    return is_pixel && strcmp(head, "struct SPIRV_Cross_Input") == 0 ? INPUTS : PLAIN;
}

/* FXC has no `continue` in a switch (X3708). It becomes a flag, and a `break`. */
static bool leave_switch(editor *e, int indent) {
    uint32_t at = e->scopes.count;
    while (at && e->scopes.items[at - 1].kind != LOOP && e->scopes.items[at - 1].kind != SWITCH)
        at--;
    if (!at || e->scopes.items[at - 1].kind == LOOP)
        return false;
    scope *left = &e->scopes.items[at - 1];
    if (!left->flag) {
        const char **head = &e->lines.items[left->head];
        head -= *words_of(head[-1]) == '['; /* a hint stays with its switch */
        left->flag = lfx_format(e->arena, "lfx_continues%u", e->flags++);
        *head = lfx_format(e->arena, "%*sbool %s = false;\n%s", indent_of(*head), "", left->flag,
                           *head);
    }
    add_at(e, indent, lfx_format(e->arena, "%s = true;", left->flag));
    add_at(e, indent, "break;");
    e->crossing->result.has_clash = true;
    return true;
}

/* FXC wants every case to end in `break` or `return`, even after `discard` (X3533). */
static void end_case(editor *e, int indent) {
    const char *last = words_of(last_line(e));
    if (lfx_starts_with(last, "break;") || strcmp(last, "return;") == 0 ||
        lfx_starts_with(last, "return "))
        return;
    add_at(e, indent + 4, "break;");
    e->crossing->result.has_clash = true;
}

static int rank_of(const char *input) {
    if (!strstr(input, ": SV_"))
        return 0;
    return strstr(input, ": SV_Position") ? 1 : strstr(input, ": SV_ClipDistance") ? 2 : 3;
}

/* The stages link register by register. The vertex shader gives its varyings, its position and its
 * clip distances in that order, and what the rasteriser makes must come after them (X4576). */
static void order_inputs(editor *e, uint32_t first) {
    uint32_t count = e->lines.count - first, ranks = 0;
    const char **inputs = lfx_copy(e->arena, e->lines.items + first, count * sizeof *inputs);
    e->lines.count = first;
    for (uint32_t i = 0; i < count; i++)
        ranks |= 1u << rank_of(inputs[i]);
    for (int rank = 0; rank <= 3; rank++) {
        if (rank == 2 && (ranks & 6) == 4)
            LFX_PUSH(e->arena, e->lines, "    float4 lfx_position : SV_Position;");
        for (uint32_t i = 0; i < count; i++)
            if (rank_of(inputs[i]) == rank)
                LFX_PUSH(e->arena, e->lines, inputs[i]);
    }
}

static void close_scope(editor *e, const char *line) {
    scope closed = LFX_LAST(e->scopes);
    int indent = indent_of(line);
    if (closed.kind == CASE)
        end_case(e, indent);
    if (closed.kind == INPUTS)
        order_inputs(e, closed.head + 2);
    e->scopes.count--;
    LFX_PUSH(e->arena, e->lines, line);
    if (!closed.flag)
        return;
    add_at(e, indent, lfx_format(e->arena, "if (%s)", closed.flag));
    add_at(e, indent, "{");
    add_at(e, indent + 4, "continue;");
    add_at(e, indent, "}");
}

/* SPIRV-Cross gives the clamped level for both components of textureQueryLod. */
static const char *with_unclamped_level(editor *e, const char *line) {
    static const char method[] = ".CalculateLevelOfDetail";
    const char *query = last_line(e), *call = strstr(query, method);
    if (!call)
        return line;
    const char *image = strstr(query, " = ") + 3, *value = strstr(line, " = ") + 3;
    return lfx_format(e->arena, "%.*sfloat2(%.*s, %.*s%sUnclamped%.*s);", (int)(value - line), line,
                      (int)strcspn(value, "."), value, (int)(call - image), image, method,
                      (int)strlen(call + strlen(method)) - 1, call + strlen(method));
}

static void add_line(editor *e, const char *line) {
    const char *words = words_of(line);
    if (*words == '}' && e->scopes.count) {
        close_scope(e, line);
        return;
    }
    if (strcmp(words, "continue;") == 0 && leave_switch(e, indent_of(line)))
        return;
    /* SPIRV-Cross writes every loop's hint but this one's. */
    if (strcmp(words, "do") == 0 && e->crossing->dialect->marks_loops)
        add_at(e, indent_of(line), "[loop]");
    if (strcmp(words, "{") == 0) {
        scope opened = {kind_of(e, words_of(last_line(e))), .head = e->lines.count - 1};
        LFX_PUSH(e->arena, e->scopes, opened);
    } else if (lfx_starts_with(words, "float2 ") && strstr(words, "_tmp.xx;")) {
        line = with_unclamped_level(e, line);
    }
    LFX_PUSH(e->arena, e->lines, line);
}

const char *lfx_polish_hlsl(lfx_crossing *crossing, const char *text) {
    editor e = {crossing, .arena = crossing->ir.arena};
    char *rest = lfx_string(e.arena, lfx_span_of(text));
    for (char *end; (end = strchr(rest, '\n')); rest = end + 1) {
        *end = '\0';
        add_line(&e, rest);
    }
    lfx_text out = {0};
    LFX_EACH (const char *, line, e.lines) {
        lfx_append_string(e.arena, &out, *line);
        lfx_append_string(e.arena, &out, "\n");
    }
    lfx_append_string(e.arena, &out, rest);
    return out.items;
}

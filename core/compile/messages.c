#include "compile/messages.h"

#include <stdlib.h>
#include <string.h>

/* One line of the log: `ERROR: 0:LINE: 'SUBJECT' : TEXT`. */
typedef struct entry {
    bool is_warning;
    uint32_t line;
    const char *subject, *text;
} entry;

/* These tell of luafx's own edits, or only count the other messages. */
static bool is_noise(const char *line) {
    static const char *const noises[] = {"compilation errors",
                                         "compilation terminated",
                                         "all default precisions are highp",
                                         "ignoring layout qualifier for uniform",
                                         "not allowed in this version, non-constant global",
                                         "deprecated in version",
                                         "AST will form illegal SPIR-V"};
    for (size_t i = 0; i < LFX_COUNT(noises); i++)
        if (strstr(line, noises[i]))
            return true;
    return false;
}

static char *tidy(char *text) {
    static const size_t prefix_length = sizeof LFX_PREFIX - 1;
    char *to = text;
    for (const char *from = text; *from;) {
        if (lfx_starts_with(from, LFX_OWN_PREFIX))
            from += strlen(LFX_OWN_PREFIX);
        else if (lfx_starts_with(from, LFX_PREFIX))
            from += prefix_length;
        else if (*from == ' ' && (to == text || to[-1] == ' ' || to[-1] == '\'') &&
                 from[1] != '\'' && (to - text < 2 || to[-1] == ' ' || to[-2] == ' '))
            from++;
        else
            *to++ = *from++;
    }
    while (to > text && (to[-1] == ' ' || to[-1] == ':'))
        to--;
    *to = '\0';
    return text;
}

static bool parse_entry(char *line, entry *e) {
    *e = (entry){.is_warning = lfx_starts_with(line, "WARNING: "), .subject = ""};
    if ((!e->is_warning && !lfx_starts_with(line, "ERROR: ")) || is_noise(line))
        return false;
    line = strchr(line, ' ') + 1;
    if (lfx_starts_with(line, "0:")) {
        e->line = (uint32_t)strtoul(line + 2, &line, 10);
        line += strspn(line, ": ");
    } else if (lfx_starts_with(line, "Linking ") && strchr(line, ':')) {
        line = strchr(line, ':') + 1;
    }
    char *subject_end = line[0] == '\'' ? strstr(line, "' : ") : NULL;
    if (subject_end) {
        *subject_end = '\0';
        e->subject = tidy(line + 1);
        line = subject_end + 4;
    }
    e->text = tidy(line);
    return true;
}

/* Says so if a name that is missing here is declared in a branch that this variant leaves out. */
static const char *declared_elsewhere(const lfx_draft *draft, const lfx_token *use) {
    const lfx_scan *scan = &draft->shader->scan;
    for (uint32_t at = 0; at < scan->tokens.count; at++) {
        const lfx_place place = scan->tokens.items[at].place;
        if (scan->tokens.items[at].text != use->text ||
            !lfx_is_declarator(scan->tokens.items, at, scan->tokens.count))
            continue;
        LFX_EACH (const lfx_branch, branch, scan->branches) {
            uint32_t first_line = branch->directive.items[0].place.line;
            bool same_file = use->place.inclusion == branch->inclusion;
            if (branch->inclusion != place.inclusion || place.line < first_line ||
                place.line > branch->last_line ||
                (same_file && use->place.line > first_line && use->place.line < branch->last_line))
                continue;
            return lfx_format(draft->arena,
                              "line %u%s%s declares it inside '%s'; guard this line the same way",
                              place.line, same_file ? "" : " of ",
                              same_file ? "" : lfx_place_path(draft->shader->sources, place),
                              lfx_line_text(draft->arena, draft->symbols, branch->directive));
        }
    }
    return NULL;
}

/* glslang often names a token shortly before the one at which it stands. */
static uint32_t token_named(const lfx_draft *draft, const entry *e) {
    uint32_t at = e->line - LFX_FIRST_TOKEN_LINE, count = draft->listing.tokens.count;
    at = at < count ? at : count - 1;
    for (uint32_t back = at + 1; back-- > 0 && *e->subject && strcmp(e->text, "Expected") != 0;) {
        lfx_symbol text = lfx_draft_token(draft, back)->text;
        if (strcmp(lfx_source_name(lfx_draft_word(draft, back)), e->subject) == 0)
            return back;
        if (back < at && (text == ';' || text == '{' || text == '}'))
            break;
    }
    return at;
}

static bool is_undeclared(const entry *e) {
    return lfx_starts_with(e->text, "undeclared identifier") ||
           lfx_starts_with(e->text, "unknown variable");
}

static void word_at_token(const lfx_draft *draft, const entry *e, uint32_t at, lfx_diag *diag) {
    const lfx_token *token = lfx_draft_token(draft, at);
    const char *name = lfx_draft_spelling(draft, at);
    name += lfx_starts_with(name, LFX_OWN_PREFIX) ? strlen(LFX_OWN_PREFIX) : 0;
    diag->place = token->place;
    if (is_undeclared(e)) {
        diag->message = lfx_format(draft->arena, "'%s' is not declared", name);
        diag->help = lfx_starts_with(name, "gl_") ? "this stage has no such built-in"
                                                  : declared_elsewhere(draft, token);
    } else if (lfx_starts_with(e->text, "no matching overloaded function")) {
        diag->message = lfx_format(draft->arena, "no function '%s' takes these arguments", name);
        diag->help = lfx_draft_declaration(draft, name) ? NULL : declared_elsewhere(draft, token);
    } else if (lfx_starts_with(e->text, "requires SPIR-V")) {
        diag->help = "a recipe's options.vulkan chooses a later version of Vulkan, such as \"1.1\"";
    } else if (strcmp(e->text, "Expected") == 0) {
        diag->message = lfx_format(draft->arena, "'%s' cannot come here", name);
        diag->help = strcmp(e->subject, ";") == 0 ? "a ';' may be missing before it" : NULL;
    } else if (lfx_starts_with(e->text, "syntax error")) {
        diag->message = lfx_format(draft->arena, "'%s' cannot come here", name);
        if (strstr(e->text, "SEMICOLON"))
            diag->help = "a ';' may be missing before it";
        else if (at && token->kind == LFX_NAME && token[-1].kind == LFX_NAME)
            diag->help = lfx_format(draft->arena, "'%s' may be a type that is not declared",
                                    lfx_draft_spelling(draft, at - 1));
    }
}

static lfx_diag word(const lfx_draft *draft, const entry *e, const char *next_line) {
    lfx_diag diag = {.is_warning = e->is_warning, .place = draft->shader->scan.file};
    diag.message =
        *e->subject ? lfx_format(draft->arena, "'%s': %s", e->subject, e->text) : e->text;
    if (e->line >= LFX_FIRST_TOKEN_LINE && draft->listing.tokens.count) {
        word_at_token(draft, e, token_named(draft, e), &diag);
    } else if (next_line[0] == ' ') {
        /* The linker puts the function that it speaks of on the next line. */
        next_line += strspn(next_line, " ");
        const char *name = lfx_source_name(
            lfx_string(draft->arena, (lfx_span){next_line, strcspn(next_line, "(\n")}));
        diag.place = lfx_draft_place_of(draft, name);
        diag.message = lfx_format(draft->arena, "'%s': %s", name, e->text);
    }
    return diag;
}

/* Tokens between two that end a statement count as one statement. */
static uint32_t statement_of(const lfx_draft *draft, uint32_t line) {
    uint32_t at = line < LFX_FIRST_TOKEN_LINE ? 0 : line - LFX_FIRST_TOKEN_LINE;
    for (; at < draft->listing.tokens.count; at++) {
        lfx_symbol text = draft->listing.tokens.items[at].text;
        if (text == ';' || text == '{')
            break;
    }
    return at;
}

void lfx_read_log(lfx_draft *draft, const char *log) {
    uint32_t faulty_statement = UINT32_MAX;
    lfx_table missing = {0};
    while (*log) {
        size_t length = strcspn(log, "\n");
        char *line = lfx_string(draft->arena, (lfx_span){log, length});
        log += length + (log[length] == '\n');
        entry e;
        if (!parse_entry(line, &e))
            continue;
        /* glslang carries on with a float in place of what it lacks, and more errors follow from
         * that: in the same statement, and wherever the name comes again. */
        uint32_t statement = statement_of(draft, e.line);
        bool is_missing = is_undeclared(&e);
        bool follows = !e.is_warning && e.line && statement == faulty_statement && !is_missing;
        for (uint32_t at = statement; missing.count && !is_missing && !follows && at-- > 0;) {
            lfx_symbol text = lfx_draft_token(draft, at)->text;
            if (text == ';' || text == '{' || text == '}')
                break;
            follows = lfx_table_get(&missing, lfx_hash_string(lfx_draft_spelling(draft, at))) != 0;
        }
        if (is_missing)
            lfx_table_add(draft->arena, &missing, lfx_hash_string(e.subject), 1);
        if (!e.is_warning)
            faulty_statement = statement;
        lfx_diag diag = word(draft, &e, log);
        if (!follows && !lfx_diag_find(&draft->diags, &diag))
            LFX_PUSH(draft->arena, draft->diags, diag);
        if (strcmp(e.text, "Expected") == 0)
            return; /* the parser of HLSL then fails at each level that it was in */
    }
}

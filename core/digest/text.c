/* text.c: reads pieces of text for their digests. A local is a name that ends in a number, such as
 * `x_35` or `_35`, unless it is a member, or is the source's name for something global. */
#include <ctype.h>
#include <string.h>

#include "digest/digest.h"

typedef struct reader {
    lfx_digests all;
    lfx_table globals, locals;
} reader;

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The next name that ends in a number. `*digits` is where that starts. */
static lfx_span next_numbered(const char *start, const char *at, const char *end,
                              const char **digits) {
    while ((at = memchr(at, '_', (size_t)(end - at)))) {
        const char *first = at;
        for (*digits = ++at; at < end && isdigit((unsigned char)*at);)
            at++;
        if (at == *digits || (at < end && is_in_name(*at)))
            continue;
        while (first > start && is_in_name(first[-1]))
            first--;
        if (first == start || first[-1] != '.')
            return (lfx_span){first, (size_t)(at - first)};
    }
    return (lfx_span){0};
}

/* 0 for a global. */
static uint32_t local_number(reader *r, lfx_span name) {
    lfx_hash key = lfx_hash_bytes(name.data, name.size);
    return lfx_table_get(&r->globals, key)
               ? 0
               : lfx_table_add(r->all.arena, &r->locals, key, r->locals.count + 1);
}

static void note_globals(reader *r, const char *start, const char *end, bool is_declaration) {
    const char *digits;
    for (lfx_span name = {start, 0};
         is_declaration && (name = next_numbered(start, name.data + name.size, end, &digits)).data;)
        if (digits > name.data + 1)
            lfx_table_add(r->all.arena, &r->globals, lfx_hash_bytes(name.data, name.size), 1);
}

static void digest(reader *r, const char *start, const char *end, bool is_declaration) {
    const char *rest = start, *digits;
    uint64_t hash = 0;
    for (lfx_span name = {start, 0};
         (name = next_numbered(start, name.data + name.size, end, &digits)).data;) {
        uint32_t local = local_number(r, name);
        if (!local)
            continue;
        uint64_t before = lfx_hash_bytes(rest, (size_t)(digits - rest)).low;
        rest = name.data + name.size;
        if (is_declaration) {
            hash = lfx_digest_mix(hash, before);
            size_t line = strcspn(rest, "\n");
            lfx_digest_remark(&r->all, local, lfx_digest_mix(hash, lfx_hash_bytes(rest, line).low));
        } else {
            lfx_digest_word(&r->all, before);
            lfx_digest_local(&r->all, local);
        }
    }
    uint64_t last = lfx_hash_bytes(rest, (size_t)(end - rest)).low;
    if (is_declaration)
        lfx_digest_declaration(&r->all, lfx_digest_mix(hash, last));
    else
        lfx_digest_word(&r->all, last);
}

static const char *after_line(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

/* Where the declaration that starts at `at` ends, or NULL if that is a line of something else. It
 * starts in the first column, and so does its last line, which ends in a semicolon. */
static const char *after_declaration(const char *at, const char *end) {
    if (strchr(" {}#/\n", *at))
        return NULL;
    for (const char *next; at < end; at = next) {
        next = after_line(at, end);
        if (*at != ' ' && next - at > 1 && next[-2] == ';')
            return next;
        const bool opens_struct = next - at > 7 && lfx_starts_with(at, "struct ");
        if (next < end && *at != '{' && *at != ' ' && !opens_struct &&
            (*next != '{' || next[-2] == ')') &&
            (*next != '{' || !memchr(at, ':', (size_t)(next - at))))
            return NULL;
    }
    return NULL;
}

static void read_piece(reader *r, lfx_span piece,
                       void (*visit)(reader *, const char *, const char *, bool)) {
    const char *end = piece.data + piece.size;
    for (const char *at = piece.data, *next; at < end; at = next) {
        const char *declared = after_declaration(at, end);
        next = declared ? declared : after_line(at, end);
        if (*at != '\n')
            visit(r, at, next, declared != NULL);
    }
}

lfx_digests lfx_digest_text(lfx_arena *arena, const lfx_span *pieces, uint32_t count) {
    reader r = {.all.arena = arena};
    for (uint32_t i = 0; i < count; i++)
        read_piece(&r, pieces[i], note_globals);
    for (uint32_t i = 0; i < count; i++) {
        lfx_digest_begin(&r.all);
        read_piece(&r, pieces[i], digest);
    }
    lfx_digest_end(&r.all);
    return r.all;
}

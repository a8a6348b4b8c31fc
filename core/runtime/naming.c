/* naming.c: writes a request as a line of a usage list. */
#include <string.h>

#include "format.h"

typedef struct line {
    char *buffer;
    size_t capacity, length;
} line;

static void put(line *out, char c) {
    if (out->length + 1 < out->capacity)
        out->buffer[out->length] = c;
    out->length++;
}

static void put_word(line *out, const char *word) {
    bool quoted = *word == 0 || strpbrk(word, " \t\"#") != NULL;
    if (quoted)
        put(out, '"');
    for (; *word; word++) {
        if (quoted && (*word == '"' || *word == '\\'))
            put(out, '\\');
        put(out, *word);
    }
    if (quoted)
        put(out, '"');
}

static void put_value(line *out, const lfx_request *request, uint32_t key) {
    char digits[LFX_NUMBER_TEXT_SIZE];
    const char *text = lfx_key_value(&request->effect, key, request->values[key]);
    if (!text)
        text = request->unlisted[key].text;
    if (!text) {
        lfx_print_number(request->unlisted[key].number, digits);
        text = digits;
    }
    put_word(out, text);
}

size_t lfx_request_name(const lfx_request *request, char *buffer, size_t capacity) {
    line out = {buffer, capacity, 0};
    lfx_key about;
    if (!lfx_is_stale(&request->effect))
        put_word(&out, request->effect.name);
    for (uint32_t key = 0; lfx_key_at(&request->effect, key, &about) == LFX_OK; key++) {
        if (request->values[key] == about.default_value)
            continue;
        put(&out, ' ');
        put_word(&out, about.name);
        put(&out, '=');
        put_value(&out, request, key);
    }
    if (capacity > 0)
        buffer[out.length < capacity ? out.length : capacity - 1] = 0;
    return out.length;
}

#include "base/text.h"

#include <stdio.h>
#include <string.h>

lfx_span lfx_span_of(const char *string) {
    return (lfx_span){string, strlen(string)};
}

bool lfx_span_is(lfx_span span, const char *string) {
    return strlen(string) == span.size && memcmp(span.data, string, span.size) == 0;
}

bool lfx_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

char *lfx_string(lfx_arena *arena, lfx_span span) {
    char *copy = lfx_alloc(arena, span.size + 1);
    return span.size ? memcpy(copy, span.data, span.size) : copy;
}

char *lfx_vformat(lfx_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *string = lfx_alloc(arena, size);
    vsnprintf(string, size, format, arguments);
    return string;
}

char *lfx_format(lfx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = lfx_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

void lfx_append(lfx_arena *arena, lfx_text *text, lfx_span more) {
    LFX_RESERVE(arena, *text, text->count + more.size + 1);
    if (more.size)
        memcpy(text->items + text->count, more.data, more.size);
    text->count += (uint32_t)more.size;
    text->items[text->count] = '\0';
}

void lfx_append_string(lfx_arena *arena, lfx_text *text, const char *more) {
    lfx_append(arena, text, lfx_span_of(more));
}

lfx_span lfx_text_span(const lfx_text *text) {
    return (lfx_span){text->items ? text->items : "", text->count};
}

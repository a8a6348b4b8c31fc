/* text.h: views of bytes, and text built up in an arena. */
#pragma once
#include <stdarg.h>

#include "base/arena.h"

typedef struct lfx_span {
    const char *data;
    size_t size;
} lfx_span;

/* Zero is empty. Once anything is appended, a NUL follows the last byte. */
typedef LFX_VEC(char) lfx_text;

lfx_span lfx_span_of(const char *string);
bool lfx_span_is(lfx_span span, const char *string);
bool lfx_starts_with(const char *string, const char *prefix);

/* These return NUL-terminated copies. */
char *lfx_string(lfx_arena *arena, lfx_span span);
char *lfx_format(lfx_arena *arena, const char *format, ...) LFX_PRINTF(2);
char *lfx_vformat(lfx_arena *arena, const char *format, va_list arguments);

void lfx_append(lfx_arena *arena, lfx_text *text, lfx_span more);
void lfx_append_string(lfx_arena *arena, lfx_text *text, const char *more);
lfx_span lfx_text_span(const lfx_text *text);

/* support.c: failing and allocating. */
#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every allocation is on one list, so that leak checkers see that it is kept on purpose. */
typedef union block {
    union block *previous;
    max_align_t alignment;
} block;

static block *last_block;

void vw_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    fflush(stdout);
    /* A driver's exit handlers may wait for work that will never be submitted. */
    _Exit(1);
}

void *vw_allocate(size_t size, size_t count) {
    bool fits = count == 0 || size <= (SIZE_MAX - sizeof(block)) / count;
    block *memory = fits ? calloc(1, sizeof(block) + size * count) : NULL;
    if (!memory)
        vw_fail("out of memory");
    memory->previous = last_block;
    last_block = memory;
    return memory + 1;
}

void *vw_copy(const void *bytes, size_t size) {
    void *copy = vw_allocate(size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *vw_format(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = VW_NEW(char, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

const void *vw_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0)
        vw_fail("cannot read '%s': %s", path, strerror(errno));
    *size = (size_t)length;
    void *bytes = vw_allocate(*size, 1);
    if (fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, *size, file) != *size)
        vw_fail("cannot read '%s': %s", path, strerror(errno));
    fclose(file);
    return bytes;
}

/* support.h: failing and allocating. The viewer draws one scene and ends, so a failure ends the
 * process, and memory lasts until then. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VW_COUNT(array) (sizeof(array) / sizeof *(array))
#define VW_NEW(type, count) ((type *)vw_allocate(sizeof(type), count))

/* Prints "error: " and the message to standard error, and exits with status 1. */
_Noreturn void vw_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed, and aligned for any type. */
void *vw_allocate(size_t size, size_t count);
void *vw_copy(const void *bytes, size_t size);
char *vw_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

const void *vw_read_file(const char *path, size_t *size);

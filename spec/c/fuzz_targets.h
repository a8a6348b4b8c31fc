/* fuzz_targets.h: what tools/fuzz feeds, and what the C tests replay. Each takes any bytes, and
 * aborts if a promise is broken. */
#pragma once
#include "runtime/luafx.h"

/* Form feeds divide the bytes into a shader, "a.h" and "b.h". */
void fuzz_scan(const unsigned char *data, size_t size);
/* Repairs the size and the checksum first. */
void fuzz_bundle(const unsigned char *data, size_t size);
void fuzz_descriptor(const unsigned char *data, size_t size);

lfx_result open_and_read(const unsigned char *bytes, size_t size);
void repair_checksum(unsigned char *bytes, size_t size);

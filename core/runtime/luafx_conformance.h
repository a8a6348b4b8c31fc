/* luafx_conformance.h: checks that a backend binds uniform blocks by the rules. */
#ifndef LUAFX_CONFORMANCE_H
#define LUAFX_CONFORMANCE_H

#include "luafx_blocks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lfx_verdict { LFX_PASSED, LFX_FAILED, LFX_SKIPPED } lfx_verdict;

typedef struct lfx_check {
    const char *name;
    lfx_verdict verdict;
    lfx_error why; /* it failed, or was skipped */
} lfx_check;

#define LFX_CHECK_COUNT 6u

typedef struct lfx_conformance {
    bool reflects; /* it answered LFX_ABSENT for a block that no shader has */
    uint32_t passed, failed, skipped;
    lfx_check checks[LFX_CHECK_COUNT];
} lfx_conformance;

/* `program` is any that has a uniform block, and the backend is ready to bind for it. `writes` says
 * how often the backend has touched its graphics API; only one with `bind_members` needs it, and
 * without it that check is skipped. Returns whether nothing failed. */
bool lfx_check_backend(lfx_binder *binder, const lfx_program *program,
                       uint64_t (*writes)(void *user), lfx_conformance *report);

#ifdef __cplusplus
}
#endif
#endif

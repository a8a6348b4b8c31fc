/* supplied.h: a variant that an outside compiler has compiled, in place of glslang. */
#pragma once
#include "draft/draft.h"

typedef struct lfx_supplied {
    lfx_span spirv;  /* empty after a failure */
    lfx_diags diags; /* that compiler's */
} lfx_supplied;

/* The place of a line and column of the text that lfx_listing_text gives. Column 0 is the start. */
lfx_place lfx_listing_place(lfx_arena *scratch, const lfx_shader *shader,
                            const lfx_value_index *values, uint32_t line, uint32_t column);

/* The module's words in the draft's arena, or NULL after a fault. The compiler's own diagnostics
 * replace the draft's. */
const uint32_t *lfx_accept_supplied(lfx_draft *draft, const lfx_supplied *supplied);

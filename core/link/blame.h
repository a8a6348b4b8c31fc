/* blame.h: finds the line that keeps a program's variants from sharing. */
#pragma once
#include "link/program.h"

/* The message is NULL unless the program shared poorly, and some line is the cause. It lives in
 * `arena`. */
lfx_diag lfx_find_blame(const lfx_shader_program *program, lfx_arena *arena);

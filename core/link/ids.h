/* ids.h: turns fragments into words. An id means the same in all of a program's variants. */
#pragma once
#include "link/program.h"

/* Gives ids to the ranges of these nodes, in their order. */
void lfx_assign_ids(lfx_shader_program *program, lfx_words nodes, lfx_arena *scratch);

uint32_t lfx_id_of(const lfx_shader_program *program, uint32_t node);

/* The five words that open each module. */
lfx_words lfx_opening_words(const lfx_shader_program *program, lfx_arena *arena);

/* `entry_label` is the id of the block in which the fragment's code starts, if it names that. */
void lfx_write_fragment(const lfx_shader_program *program, const lfx_fragment *fragment,
                        uint32_t entry_label, lfx_arena *arena, lfx_words *words);

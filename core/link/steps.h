/* steps.h: the steps that take a program from its variants' source to their nodes.
 * Private to this folder. Only one thread at a time may be in a step of one program. */
#pragma once
#include "link/program.h"

/* units.c */
uint32_t lfx_unit_number(lfx_shader_program *program, lfx_hash key, lfx_unit_kind kind);
void lfx_adopt_outline(lfx_shader_program *program, lfx_program_variant *variant,
                       const lfx_outline *outline);
/* `outline` is NULL for a direct compile. */
void lfx_adopt_cut(lfx_shader_program *program, lfx_program_variant *variant,
                   const lfx_outline *outline, const lfx_cut *cut);
void lfx_go_direct(lfx_program_variant *variant, const char *reason);

/* faults.c */
/* `outline` is the draft's, if it failed and the variant shares; otherwise NULL. */
void lfx_record_faults(lfx_shader_program *program, uint32_t variant, const lfx_draft *draft,
                       const lfx_outline *outline);
/* Gives up on the variants that still need units. Each has the faults found in its own units. */
void lfx_infer_faults(lfx_shader_program *program, lfx_arena *scratch);
void lfx_sort_faults(lfx_shader_program *program);

/* cover.c: picks the variants to compile next, among those that need units. */
void lfx_choose_cover(lfx_shader_program *program, lfx_arena *scratch);

/* gather.c: gathers each variant that needs units, if they are there. */
void lfx_gather_variants(lfx_shader_program *program, lfx_arena *scratch);

/* interface.c: gives the gathered variants their loose uniforms, entry points and interfaces. */
void lfx_finish_variants(lfx_shader_program *program, lfx_arena *scratch);

/* loose.c: the block of loose uniforms. It has those of all the variants, at fixed offsets. */
typedef struct lfx_loose_block lfx_loose_block;
lfx_loose_block *lfx_lay_out_loose(lfx_shader_program *program, lfx_arena *scratch);
/* Appends to `nodes` what a variant with these member nodes needs, the block's declaration last. */
void lfx_declare_loose(lfx_loose_block *block, lfx_words members, lfx_words *nodes);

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
/* Has the variant take its own version of each unit that has turned out to be strict. */
void lfx_use_strict_units(lfx_shader_program *program, lfx_program_variant *variant);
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

/* flexible.c: declares each variant's flexible structs, in its late nodes. */
void lfx_declare_structs(lfx_shader_program *program, lfx_arena *scratch);

/* std140.c: what loose.c and flexible.c share. */
uint32_t lfx_alignment_of(const lfx_field_info *field);
uint32_t lfx_aligned(uint32_t size, uint32_t alignment);
/* The bytes from a field's start to where the next may start. */
uint32_t lfx_room_of(const lfx_field_info *field);
/* Starts an instruction whose first operand is an id. */
void lfx_sketch_start(lfx_sketch *sketch, lfx_section section, SpvOp opcode, uint32_t length,
                      lfx_tag tag, uint32_t id);
/* Adds a member to the struct whose OpTypeStruct is being sketched. `offset` may be LFX_NONE. */
void lfx_sketch_member(lfx_sketch *sketch, lfx_tag tag, uint32_t type,
                       const lfx_member_info *member, uint32_t index, uint32_t offset);
/* The definition of a member's id: the constant that indexes it. */
uint32_t lfx_index_node(lfx_store *store, lfx_arena *scratch, uint32_t member, uint32_t index,
                        bool is_packed);

/* loose.c: the block of loose uniforms. It has those of all the variants, at fixed offsets. */
typedef struct lfx_loose_block lfx_loose_block;
lfx_loose_block *lfx_lay_out_loose(lfx_shader_program *program, lfx_arena *scratch);
/* Appends to `nodes` what a variant with these member nodes needs, the block's declaration last. */
void lfx_declare_loose(lfx_loose_block *block, lfx_words members, lfx_words *nodes);

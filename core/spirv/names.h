/* names.h: the names that luafx makes up, and that a compiled module therefore has. */
#pragma once

/* Starts each of them. Reflection and messages take it off again. */
#define LFX_PREFIX "lfx0_"
/* Starts the varying that has an HLSL semantic. An attribute may have the same semantic. */
#define LFX_VARYING_PREFIX LFX_PREFIX "varying_"
/* Starts the global that stands for a parameter of an HLSL entry point. */
#define LFX_OWN_PREFIX LFX_PREFIX "own_"
/* The function that copies an HLSL shader's inputs and outputs, and calls its entry point. */
#define LFX_HLSL_ENTRY LFX_PREFIX "start"
/* What glslang calls the block of loose uniforms. A source may have its own block "Globals". */
#define LFX_GATHERED_BLOCK LFX_PREFIX "Globals"
/* The unused variables that are there only to have their types made. */
#define LFX_STAND_IN LFX_PREFIX "stand_in"
/* Joins the names on the way to a sampler that was lifted out of a struct. Reflection shows a dot
 * in its place. */
#define LFX_PATH_JOINT "_" LFX_PREFIX

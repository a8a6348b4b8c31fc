/* gl.h: what the files of the GL device share. */
#pragma once
#include <epoxy/gl.h>

#include "device.h"

typedef struct vw_gl_program vw_gl_program;

/* Finds or links the program of a draw, and makes it current. `*cache` starts as NULL. */
GLuint vw_gl_use_program(vw_gl_program **cache, const vw_draw *draw);

/* Sets the plain uniforms that a block has become, from the block's bytes. */
void vw_gl_set_uniforms(GLuint program, const lfx_field *block, const unsigned char *bytes);

/* backend.h: the runtime's two kinds of backend. One fills a draw for a GL or Vulkan device. The
 * other is a software stage with no reflection, which lights vertices on the CPU. */
#pragma once
#include "device.h"
#include "runtime/luafx_tickets.h"

typedef struct vw_recorder {
    vw_draw draw;
    uint64_t writes;
    /* Asked for each texture that no variable gives. `name` is the effect's for it, or NULL. */
    vw_texture *(*find_texture)(void *user, const lfx_resource *resource, const char *name);
    void *user;
} vw_recorder;

/* Starts `recorder->draw` afresh. What the binder then binds goes into it. */
lfx_binder vw_record(vw_recorder *recorder, const lfx_program *program);
uint64_t vw_recorder_writes(void *recorder);
void vw_add_binding(vw_draw *draw, vw_binding binding);

typedef struct vw_software {
    struct vw_software_input {
        const char *block;
        lfx_member member;
    } inputs[64];
    uint32_t input_count;
    uint64_t writes;
} vw_software;

lfx_binder vw_software_binder(vw_software *software);
uint64_t vw_software_writes(void *software);

/* The light that the selected lights throw on each vertex. Each list has four floats a vertex. */
float *vw_light_vertices(const lfx_selection *selection, const lfx_stack *stack,
                         const float *positions, const float *normals, uint32_t count);

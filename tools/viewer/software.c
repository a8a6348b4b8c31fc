/* software.c: lights vertices on the CPU, by the rule of effects/setups/shaders/surface.frag.
 *
 * It has no reflection. It keeps whatever is bound, and looks its inputs up by name when it runs,
 * so it cannot tell an absent block from a present one and always answers LFX_BOUND. */
#include <math.h>
#include <string.h>

#include "backend.h"

static uint32_t position_of(const vw_software *software, const char *block, const char *name) {
    uint32_t at = 0;
    while (at < software->input_count && (strcmp(software->inputs[at].block, block) != 0 ||
                                          strcmp(software->inputs[at].member.name, name) != 0))
        at++;
    return at;
}

static lfx_binding bind_members(void *user, const lfx_program *program, const char *block,
                                const lfx_member *members, uint32_t count, lfx_error *error) {
    (void)program, (void)error;
    vw_software *software = user;
    software->writes++;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = position_of(software, block, members[i].name);
        if (at == VW_COUNT(software->inputs))
            vw_fail("the software stage has no room for the input '%s'", members[i].name);
        software->inputs[at].block = vw_format("%s", block);
        software->inputs[at].member = (lfx_member){
            vw_format("%s", members[i].name),
            vw_copy(members[i].numbers, members[i].count * sizeof(float)), members[i].count};
        software->input_count += at == software->input_count;
    }
    return LFX_BOUND;
}

lfx_binder vw_software_binder(vw_software *software) {
    return (lfx_binder){.backend = {.user = software, .bind_members = bind_members}};
}

uint64_t vw_software_writes(void *software) {
    return ((vw_software *)software)->writes;
}

static const float *input(const vw_software *software, const char *block, const char *name,
                          uint32_t count) {
    uint32_t at = position_of(software, block, name);
    if (at == software->input_count || software->inputs[at].member.count != count)
        vw_fail("the software stage needs '%s' in '%s', as %u numbers", name, block, count);
    return software->inputs[at].member.numbers;
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void transform(const float matrix[16], const float vector[3], float w, float out[3]) {
    for (int row = 0; row < 3; row++)
        out[row] = matrix[row] * vector[0] + matrix[4 + row] * vector[1] +
                   matrix[8 + row] * vector[2] + matrix[12 + row] * w;
}

static void add_light(const vw_software *software, const float *positions, const float *normals,
                      uint32_t count, float *sums) {
    const float *to_world = input(software, "Mesh", "object to world", 16);
    const float *place = input(software, "Light", "light position", 4);
    const float *color = input(software, "Light", "light color", 3);
    float range = *input(software, "Light", "light range", 1);
    for (size_t i = 0; i < count; i++) {
        float point[3], normal[3], towards[3];
        transform(to_world, positions + 4 * i, 1, point);
        transform(to_world, normals + 4 * i, 0, normal);
        for (int axis = 0; axis < 3; axis++)
            towards[axis] = place[axis] - point[axis] * place[3];
        float distance = sqrtf(dot(towards, towards));
        float facing = dot(normal, towards) / fmaxf(sqrtf(dot(normal, normal)) * distance, 1e-4f);
        float reach = 1 - place[3] * distance / fmaxf(range, 1e-4f);
        for (int channel = 0; channel < 3; channel++)
            sums[4 * i + channel] += color[channel] * fmaxf(facing, 0) * fmaxf(reach, 0);
    }
}

static void bind_variable(lfx_binder *binder, const lfx_scope *scope, const char *block,
                          const char *name, uint32_t light) {
    lfx_value value;
    float numbers[16];
    if (!lfx_scope_find(scope, name, light, &value) || value.count > VW_COUNT(numbers))
        vw_fail("software lighting needs the variable '%s'", name);
    for (uint32_t i = 0; i < value.count; i++)
        numbers[i] = lfx_value_number(&value, i);
    lfx_program no_code = {.effect = scope->effect};
    if (lfx_bind_block(binder, &no_code, block, &(lfx_member){name, numbers, value.count}, 1) !=
        LFX_BOUND)
        vw_fail("%s", binder->error.message);
}

float *vw_light_vertices(const lfx_selection *selection, const lfx_stack *stack,
                         const float *positions, const float *normals, uint32_t count) {
    static const char *const of_a_light[] = {"light position", "light color", "light range"};
    vw_software software = {0};
    lfx_binder binder = vw_software_binder(&software);
    lfx_scope scope = {.effect = selection->choice.effect,
                       .stack = stack,
                       .lights = selection->lights,
                       .light_count = selection->light_count,
                       .layer = selection->choice.layer};
    float *sums = VW_NEW(float, (size_t)count * 4);
    bind_variable(&binder, &scope, "Mesh", "object to world", LFX_NONE);
    for (uint32_t light = 0; light < selection->light_count; light++) {
        for (size_t i = 0; i < VW_COUNT(of_a_light); i++)
            bind_variable(&binder, &scope, "Light", of_a_light[i], light);
        add_light(&software, positions, normals, count, sums);
    }
    return sums;
}

/* software.c: lights vertices on the CPU, by the rule of effects/setups/shaders/surface.frag. */
#include <stddef.h>
#include <string.h>

#include "engine_format.h"
#include "luafx_scenes.h"

enum { INPUT_COUNT = 4, MOST_NUMBERS = 16 };

static const struct {
    char name[16];
    uint32_t offset, count;
} inputs[INPUT_COUNT] = {{"object to world", offsetof(lfx_software, object_to_world), 16},
                         {"light position", offsetof(lfx_software, light_position), 4},
                         {"light color", offsetof(lfx_software, light_color), 3},
                         {"light range", offsetof(lfx_software, light_range), 1}};

static lfx_binding bind_members(void *user, const lfx_program *program, const char *block,
                                const lfx_member *members, uint32_t count, lfx_error *error) {
    (void)program, (void)block, (void)error;
    ((lfx_software *)user)->writes++;
    for (uint32_t m = 0; m < count; m++)
        for (int i = 0; i < INPUT_COUNT; i++)
            if (lfx_same_name(members[m].name, inputs[i].name) &&
                members[m].count >= inputs[i].count)
                memcpy((char *)user + inputs[i].offset, members[m].numbers,
                       inputs[i].count * sizeof(float));
    return LFX_BOUND;
}

lfx_binder lfx_software_binder(lfx_software *software) {
    lfx_binder binder = {{software, NULL, NULL, bind_members}, NULL, 0, {""}};
    return binder;
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* By Newton's method, since sqrtf would make every game link libm. */
static float length(const float vector[3]) {
    float square = dot(vector, vector), root;
    uint32_t bits;
    memcpy(&bits, &square, sizeof bits);
    bits = bits / 2 + 0x1FC00000; /* half the exponent */
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 3; step++)
        root = (root + square / root) / 2;
    return root;
}

static float at_least(float number, float least) {
    return number > least ? number : least;
}

static void transform(const float matrix[16], const void *vector, float w, float out[3]) {
    float v[3];
    memcpy(v, vector, sizeof v);
    for (int row = 0; row < 3; row++)
        out[row] = matrix[row] * v[0] + matrix[4 + row] * v[1] + matrix[8 + row] * v[2] +
                   matrix[12 + row] * w;
}

static float *color_at(const lfx_vertices *vertices, size_t index) {
    size_t stride = vertices->color_stride ? vertices->color_stride : 3 * sizeof(float);
    return (float *)(void *)((char *)vertices->colors + index * stride);
}

void lfx_add_software_light(const lfx_software *software, const lfx_vertices *vertices) {
    const float *to_world = software->object_to_world, *place = software->light_position;
    size_t stride = vertices->stride ? vertices->stride : 3 * sizeof(float);
    for (size_t i = 0; i < vertices->count; i++) {
        float point[3], normal[3], towards[3];
        transform(to_world, (const char *)vertices->positions + i * stride, 1, point);
        transform(to_world, (const char *)vertices->normals + i * stride, 0, normal);
        for (int axis = 0; axis < 3; axis++)
            towards[axis] = place[axis] - point[axis] * place[3];
        float distance = length(towards);
        float facing = dot(normal, towards) / at_least(length(normal) * distance, 1e-4f);
        float reach = 1 - place[3] * distance / at_least(software->light_range, 1e-4f);
        for (int channel = 0; channel < 3; channel++)
            color_at(vertices, i)[channel] +=
                software->light_color[channel] * at_least(facing, 0) * at_least(reach, 0);
    }
}

static bool bind_input(lfx_software *software, const lfx_scope *scope, int input, uint32_t light,
                       lfx_error *error) {
    float numbers[MOST_NUMBERS];
    lfx_member member = {inputs[input].name, numbers, inputs[input].count};
    lfx_value value;
    if (!lfx_scope_find(scope, member.name, light, &value) || value.count < member.count)
        return lfx_complain(error, "software lighting needs the variable '%s', of %lu numbers",
                            member.name, (unsigned long)member.count);
    for (uint32_t i = 0; i < member.count; i++)
        numbers[i] = lfx_value_number(&value, i);
    return bind_members(software, NULL, "", &member, 1, error) == LFX_BOUND;
}

bool lfx_light_vertices(const lfx_selection *selection, const lfx_stack *stack,
                        const lfx_vertices *vertices, lfx_error *error) {
    lfx_scope scope = {selection->choice.effect, stack, selection->lights,
                       selection->light_count,   false, selection->choice.layer};
    lfx_software software;
    memset(&software, 0, sizeof software);
    for (size_t i = 0; i < vertices->count; i++)
        memset(color_at(vertices, i), 0, 3 * sizeof(float));
    for (uint32_t light = 0; light < selection->light_count; light++) {
        for (int input = 0; input < INPUT_COUNT; input++)
            if (!bind_input(&software, &scope, input, light, error))
                return false;
        lfx_add_software_light(&software, vertices);
    }
    return true;
}

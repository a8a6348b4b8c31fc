/* main.c: luafx-mesh FILE OUTPUT turns a glTF or OBJ file into one mesh that fits the unit sphere.
 * It is a program of its own so that luafx neither links Assimp nor crashes with it.
 *
 * The output is little-endian: the numbers of vertices and of indices, each `vertex`, and then the
 * indices, of 32 bits. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_TRIANGLES = 1000000, SMOOTHED_DEGREES = 60, WRONG_USAGE = 2 };

typedef struct aiVector3D vector;

typedef struct vertex {
    vector position, normal, tangent;
    float handedness, u, v;
} vertex;

typedef struct extent {
    uint32_t counts[2]; /* of vertices and of indices */
    vector center;
    float radius;
} extent;

static float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static vector scaled(vector a, float factor) {
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

/* Triangles of no area leave zeros and NaNs behind. */
static vector unit_or(vector a, vector otherwise) {
    float length = sqrtf(dot(a, a));
    return isnormal(length) ? scaled(a, 1 / length) : otherwise;
}

static extent measure(const struct aiScene *scene) {
    extent all = {0};
    vector low = {INFINITY, INFINITY, INFINITY}, high = scaled(low, -1);
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        all.counts[0] += mesh->mNumVertices;
        all.counts[1] += 3 * mesh->mNumFaces;
        for (unsigned i = 0; i < mesh->mNumVertices; i++) {
            vector p = mesh->mVertices[i];
            low = (vector){fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)};
            high = (vector){fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)};
        }
    }
    all.center = minus(high, scaled(minus(high, low), 0.5f));
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        for (unsigned i = 0; i < scene->mMeshes[m]->mNumVertices; i++) {
            vector offset = minus(scene->mMeshes[m]->mVertices[i], all.center);
            all.radius = fmaxf(all.radius, sqrtf(dot(offset, offset)));
        }
    return all;
}

/* A mesh with no texture coordinates gets the texture from the front. */
static vertex vertex_at(const struct aiMesh *mesh, unsigned i, const extent *all) {
    const vector right = {1, 0, 0}, up = {0, 1, 0};
    vertex made = {.position = scaled(minus(mesh->mVertices[i], all->center), 1 / all->radius)};
    made.normal = mesh->mNormals ? unit_or(mesh->mNormals[i], up) : up;
    made.tangent = unit_or(cross(up, made.normal), right);
    made.handedness = 1;
    if (mesh->mTangents) {
        made.tangent = unit_or(mesh->mTangents[i], made.tangent);
        made.handedness = dot(cross(made.normal, made.tangent), mesh->mBitangents[i]) < 0 ? -1 : 1;
    }
    const vector *uv = mesh->mTextureCoords[0];
    made.u = uv ? uv[i].x : 0.5f + 0.5f * made.position.x;
    made.v = uv ? uv[i].y : 0.5f + 0.5f * made.position.y;
    return made;
}

static bool save(const struct aiScene *scene, const extent *all, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out)
        return false;
    bool ok = fwrite(all->counts, sizeof all->counts, 1, out) == 1;
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        for (unsigned i = 0; ok && i < scene->mMeshes[m]->mNumVertices; i++) {
            vertex made = vertex_at(scene->mMeshes[m], i, all);
            ok = fwrite(&made, sizeof made, 1, out) == 1;
        }
    for (uint32_t m = 0, first = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
            const unsigned *own = mesh->mFaces[i].mIndices;
            const uint32_t corners[3] = {first + own[0], first + own[1], first + own[2]};
            ok = fwrite(corners, sizeof corners, 1, out) == 1;
        }
        first += mesh->mNumVertices;
    }
    return fclose(out) == 0 && ok;
}

static const struct aiScene *load(const char *path) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_SBP_REMOVE,
                               aiPrimitiveType_POINT | aiPrimitiveType_LINE);
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, SMOOTHED_DEGREES);
    const struct aiScene *scene = aiImportFileExWithProperties(
        path,
        aiProcess_ValidateDataStructure | aiProcess_PreTransformVertices | aiProcess_Triangulate |
            aiProcess_SortByPType | aiProcess_GenSmoothNormals | aiProcess_CalcTangentSpace |
            aiProcess_JoinIdenticalVertices,
        NULL, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

/* Returns what went wrong, or NULL. */
static const char *convert(const struct aiScene *scene, const char *output) {
    extent all = measure(scene);
    if (all.counts[1] == 0 || !isnormal(all.radius))
        return "it has no triangles that can be drawn";
    if (all.counts[1] / 3 > MOST_TRIANGLES)
        return "it has more than a million triangles";
    return save(scene, &all, output) ? NULL : "the temporary folder cannot be written";
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: luafx-mesh FILE OUTPUT\n"
                    "To draw a mesh, run: luafx preview EFFECT_FILE --mesh FILE -o page.html\n",
                    stderr);
        return WRONG_USAGE;
    }
    const struct aiScene *scene = load(argv[1]);
    const char *problem = scene ? convert(scene, argv[2]) : aiGetErrorString();
    if (problem)
        (void)fprintf(stderr, "%s\n", problem);
    aiReleaseImport(scene);
    return problem != NULL;
}

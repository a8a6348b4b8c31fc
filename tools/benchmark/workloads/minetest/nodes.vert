#define varying out
uniform mat4 mWorldView;
uniform mat4 mWorldViewProj;
uniform mat4 mTexture;
in vec4 inVertexPosition;
in vec4 inVertexColor;
in vec4 inTexCoord0;
in vec3 inVertexNormal;
#include <nodes_vertex.glsl>

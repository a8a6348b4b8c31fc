// What the game says about the mesh and the view. The world's up is +Y.
#pragma once

uniform mat4 u_model; // from the mesh to the world, with the same scale on all three axes
uniform mat4 u_view_projection;
uniform vec3 u_camera_position;
uniform float u_time; // in seconds

// Depth as the sun sees it.
#ifdef VERTEX

uniform mat4 to_clip;
in vec4 vertex;
in vec3 position;
in vec4 rotation;
in vec3 half_size;

void main() {
    gl_Position = to_clip * vec4(position + turn(rotation, shaped(vertex, half_size)), 1.0);
    gl_Position.z = max(gl_Position.z, -1.0);  // what lies before the map still casts into it
}

#else

void main() {}

#endif

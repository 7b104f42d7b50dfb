#version 330
in vec3 position, normal, light;
in vec2 uv;
in vec4 lid;
out vec3 v_position, v_normal, v_light;
out vec2 v_uv;
out vec4 v_lid;
uniform mat4 to_clip;

void main() {
    v_position = position; v_normal = normal; v_light = light; v_uv = uv; v_lid = lid;
    gl_Position = to_clip * vec4(position, 1.0);
}

--- OpenGL ES 3.0 and WebGL 2: ESSL 300.
return {
  extends = "gl330",
  language = "essl",
  options = { version = 300 },
  limits = {
    varyings = 15,
    outputs = 4,
    all_blocks = 24,
    all_samplers = 32,
    fragment_uniform_bytes = 3584,
    struct_depth = 4,
    name_length = 1024,
  },
  -- For a recipe that raises the version to 310.
  guarantees = {
    images = 4,
    storage_blocks = 4,
    workgroup_x = 128,
    workgroup_y = 128,
    workgroup_threads = 128,
    shared_bytes = 16384,
  },
}

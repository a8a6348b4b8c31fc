return { extends = "gles3", options = { version = 310 }, exclude = { "special" } }

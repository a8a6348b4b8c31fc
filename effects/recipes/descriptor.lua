-- A recipe adapts a platform to a project. This one has a built-in's name, so it replaces it.
return {
  extends = "descriptor",

  -- Descriptors find code by the shader's path, and marble's other surface has no path of its own.
  -- The set-ups need layers and stencil states, which a descriptor cannot hold.
  exclude = { "marble", "setups" },
}

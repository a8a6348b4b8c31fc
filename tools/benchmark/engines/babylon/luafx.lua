return { usage = { "materials.usage" } }

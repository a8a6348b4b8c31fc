-- The four render set-ups are a project of their own, so this folder can be copied alone.
-- `luafx preview lighting.layers -o lighting.png` draws one on a small scene.
return { clip_space = "opengl" }

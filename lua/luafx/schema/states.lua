--- The fields of RenderStates. Each enumeration is in the order of its numbers in luafx.h.
local types = require("luafx.schema.types")

local field, enum = types.field, types.enum

local states = {}

-- stylua: ignore start
states.COMPARE = enum({
  "Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always",
}, "a comparison")
states.CULL = enum({ "None", "Front", "Back" })
states.FACTOR = enum({
  "Zero", "One", "SourceColor", "OneMinusSourceColor", "DestinationColor",
  "OneMinusDestinationColor", "SourceAlpha", "OneMinusSourceAlpha", "DestinationAlpha",
  "OneMinusDestinationAlpha",
}, "a blend factor")
states.BLEND_OP = enum({ "Add", "Subtract", "ReverseSubtract", "Min", "Max" })
states.STENCIL_OP = enum({
  "Keep", "Zero", "Replace", "Increment", "Decrement", "Invert", "IncrementWrap", "DecrementWrap",
}, "a stencil operation")
-- stylua: ignore end

states.BLEND = types.record("lfx.BlendFields", {
  field("Source", states.FACTOR, 'Multiplies the shader\'s colour. Default "One".'),
  field("Destination", states.FACTOR, 'Multiplies the colour that is there. Default "Zero".'),
  field("Op", states.BLEND_OP, 'Combines the two. Default "Add".'),
  field("AlphaSource", states.FACTOR, "Source, for alpha alone."),
  field("AlphaDestination", states.FACTOR, "Destination, for alpha alone."),
  field("AlphaOp", states.BLEND_OP, "Op, for alpha alone."),
})

local FACE_FIELDS = {
  field("Compare", states.COMPARE, 'Tests Reference against the buffer. Default "Always".'),
  field("Fail", states.STENCIL_OP, 'When the stencil test fails. Default "Keep".'),
  field("DepthFail", states.STENCIL_OP, 'When only the depth test fails. Default "Keep".'),
  field("Pass", states.STENCIL_OP, 'When both tests pass. Default "Keep".'),
}
local FACE = types.record("lfx.StencilFaceFields", FACE_FIELDS)
local BYTE = types.integer(0, 255)

states.STENCIL = types.record("lfx.StencilFields", {
  field("Reference", BYTE, "The value to test and to write. Default 0."),
  field("ReadMask", BYTE, "The bits that are tested. Default 255."),
  field("WriteMask", BYTE, "The bits that are written. Default 255."),
  field("Front", FACE, "Compare, Fail, DepthFail and Pass, for front faces alone."),
  field("Back", FACE, "Compare, Fail, DepthFail and Pass, for back faces alone."),
  table.unpack(FACE_FIELDS),
})

local NAMED_BLEND = enum({ "Opaque", "Alpha", "Premultiplied", "Additive", "Multiply" })
local CHANNELS = types.matching('letters of "RGBA" in that order', "^[Rr]?[Gg]?[Bb]?[Aa]?$")

states.FIELDS = types.record("lfx.StateFields", {
  field("AlphaTransparency", types.switch, "Blends by alpha, or as Blend says. Default off."),
  field("DepthTesting", types.switch, "Hides what is behind. Default on."),
  field("DepthWriting", types.switch, "Writes depth. Default on."),
  field("DrawBothTriangleSides", types.switch, "Turns culling off. Default off.", {
    mistaken = { "TwoSided", "DoubleSided" },
  }),
  field("Blend", types.either(NAMED_BLEND, states.BLEND), "How the colour is blended."),
  field("Cull", states.CULL, 'The faces that are not drawn. Default "Back".'),
  field("DepthCompare", states.COMPARE, 'The depth test. Default "Less".', {
    mistaken = { "DepthFunc" },
  }),
  field("ColorMask", CHANNELS, 'The channels that are written; "" is none. Default "RGBA".'),
  field("Stencil", types.either(states.STENCIL, types.none), "Turns the stencil test on."),
})

return states

---@meta viewer.core
--- Draws from a bundle through the runtime, on GL or Vulkan. A failure that is not returned prints
--- its reason and ends the process with status 1.
---@class viewer.Core
---@field quad_strip number[][] the runtime's corner tables, by the names that reflection gives them
---@field quad_batch number[][]
local core = {}

---@alias viewer.Texture lightuserdata
---@alias viewer.Variables table<string, number|number[]|viewer.Texture>

---@class viewer.Light
---@field variables viewer.Variables
---@field position number[]? this and the next two only rank it
---@field range number?
---@field intensity number?

--- One mesh. The six tables of variables are the levels of the runtime's stack.
---@class viewer.Item
---@field effect string
---@field keys table<string, lfx.Value>?
---@field lights viewer.Light[]?
---@field bounds number[]? a centre and a radius; with none, the lights stay in their order
---@field capabilities string[]?
---@field blocks table[]? bound by name: { name = "Fog", { name = "color", 1, 0, 0 }, ... }
---@field global viewer.Variables?
---@field sector viewer.Variables?
---@field predefined viewer.Variables?
---@field material viewer.Variables?
---@field render_mesh viewer.Variables?
---@field mesh_object viewer.Variables?

---@class viewer.Field
---@field name string
---@field type string
---@field rows integer
---@field columns integer
---@field offset integer
---@field array_length integer
---@field members viewer.Field[]

---@class viewer.Resource: viewer.Field
---@field kind lfx.ResourceKind
---@field note string
---@field image_format string

---@class viewer.Program
---@field effect string
---@field vertex viewer.Resource[]?
---@field fragment viewer.Resource[]?
---@field compute viewer.Resource[]?
---@field resources viewer.Resource[] of all its stages
---@field placing viewer.Resource[] of the stages before the fragments
---@field technique string
---@field technique_number integer
---@field pass integer
---@field hashes table<lfx.StageName, integer> of its code
---@field lights integer

---@class viewer.Geometry
---@field count integer? of vertices
---@field streams table<string, string>? by attribute: four floats a vertex, for each column in turn
---@field indices string? 16 bits each
---@field is_strip boolean?
---@field width integer? with `height`, how many invocations a compute shader has
---@field height integer?

--- Gives what the variables do not. For each draw, `geometry` is asked first.
---@class viewer.Feeder
---@field geometry fun(self: any, program: viewer.Program): viewer.Geometry
---@field uniform (fun(self: any, name: string, field: viewer.Field): number[]?)? nil is zeros
---@field uploaded fun(self: any, stage: lfx.StageName, block: string, bytes: string)?
---@field texture (fun(self: any, resource: viewer.Resource, name: string?): viewer.Texture)?

---@class viewer.TextureOptions
---@field width integer?
---@field height integer?
---@field shape ("2d"|"cube"|"array"|"3d")?
---@field texel ("rgba8"|"rgba32f"|"depth"|"rgba16f")?
---@field texels string? from the bottom row; with neither these nor a file, it is a render target
---@field file string?
---@field nearest boolean?
---@field repeats boolean?

---@class viewer.Sheet
---@field width integer of each picture
---@field height integer
---@field columns integer
---@field [integer] { texels: string, label: string? }

---@class viewer.Device
---@field bundle string a path
---@field version integer? of GLSL or ESSL
---@field validate boolean?
---@field no_hardware boolean?
---@field full_depth boolean?
---@field flips_y boolean? as the bundle's recipe does
---@field has_top_row_first boolean? as the shaders expect of a render target

---@class viewer.Viewer
local Viewer = {}

---@param device viewer.Device
---@return viewer.Viewer
function core.open(device) end

--- A texture serves one viewer.
---@param options viewer.TextureOptions
---@return viewer.Texture
function core.texture(options) end

--- Saves pictures of one size side by side, as a PNG file.
---@param path string
---@param sheet viewer.Sheet
function core.save(path, sheet) end

---@param message string
function core.fail(message) end

---@return string
function Viewer:driver() end

--- Clears a target, and draws to it until `finish`. Compute shaders run outside the two.
---@param target viewer.Texture
---@param color number[]
function Viewer:begin(target, color) end

function Viewer:finish() end

--- Takes a ticket, and makes its draws. With no feeder it only says what they would be.
---@param item viewer.Item
---@param feeder viewer.Feeder?
---@return viewer.Program[]?
---@return string? problem
function Viewer:draw(item, feeder) end

---@param texture viewer.Texture
---@param shrink integer? averages squares of this side
---@return string texels RGBA8
function Viewer:read(texture, shrink) end

--- A list of items, and what lfx_scene has besides.
---@class viewer.SetupScene
---@field [integer] viewer.Item
---@field lights viewer.Light[]
---@field capabilities string[]?
---@field begin fun(light: integer?) for that light's shadow map, or else for the picture
---@field finish fun()
---@field feeder fun(item: integer, is_volume: boolean): viewer.Feeder? nil draws nothing

---@param setup string
---@param scene viewer.SetupScene
function Viewer:draw_setup(setup, scene) end

--- The software light of the mesh that `draw_setup` is drawing.
---@param positions string
---@param normals string
---@return string stream
function Viewer:light_vertices(positions, normals) end

--- Runs the runtime's conformance suite.
---@param item viewer.Item
---@param backend "device"|"software"
---@return table<string, "passed"|"failed"|"skipped"> verdicts by check
---@return boolean reflects
function Viewer:check_backend(item, backend) end

--- Fails if validation had anything to say.
function Viewer:close() end

return core

--- luafx preview EFFECT_FILE [KEY=VALUE]... [-p PLATFORM] -o FILE.png|FILE.html [OPTIONS]
local build_command = require("luafx.commands.build")
local live = require("luafx.preview.live")
local mesh_files = require("luafx.preview.mesh")
local preview = require("luafx.preview")
local show_command = require("luafx.commands.show")
local tables = require("luafx.util.tables")
local watch = require("luafx.preview.live.watch")

local command = { summary = "Draw an effect into a PNG file, or write a live page of it." }

local WRONG_USAGE, LARGEST_SIDE = 2, 4096
local ONLY_FOR = { png = { "sheet", "columns", "validate", "no_gpu" }, html = { "watch", "port" } }

---@param option string
---@param most integer
---@return fun(word: string): integer?, string?
local function count_up_to(option, most)
  return function(word)
    local count = word:find("^%d+$") and math.tointeger(tonumber(word))
    if count and count >= 1 and count <= most then return count end
    return nil, ("%s takes a whole number from 1 to %d, not '%s'"):format(option, most, word)
  end
end

---@param word string
---@return integer[]?
---@return string? problem
local function parse_size(word)
  local width, height = word:match("^(%d+)[xX](%d+)$")
  local side = count_up_to("", LARGEST_SIDE)
  local size = { (side(width or word)), (side(height or word)) }
  if size[1] and size[2] then return size end
  return nil, ("--size takes 256 or 640x360, up to %d a side, not '%s'"):format(LARGEST_SIDE, word)
end

--- Takes "1,0.5,0", "true", and what people paste: "vec3(1.0, 0.5, 0.0)" or "{ 1, 0.5, 0 }".
---@param text string
---@return number[]?
local function numbers_in(text)
  local numbers = {}
  for word in text:gsub("^%s*%w*[({](.*)[)}]%s*$", "%1"):gmatch("[^,%s]+") do
    local number = tonumber(word) or ({ ["true"] = 1, ["false"] = 0 })[word]
    if not number or math.abs(number) == math.huge then return nil end
    table.insert(numbers, number)
  end
  return numbers[1] and numbers or nil
end

---@param word string
---@return { name: string, value: number[] }?
---@return string? problem
local function parse_variable(word)
  local name, text = word:match("^([^=]+)=(.*)$")
  local numbers = name and numbers_in(text)
  if numbers then return { name = name, value = numbers } end
  return nil, ("--variable takes a name and numbers, as in u_tint=1,0.5,0, not '%s'"):format(word)
end

---@param word string
---@return { name: string, value: string }?
---@return string? problem
local function parse_texture(word)
  local name, path = word:match("^([^=]+)=(.+)$")
  if name then return { name = name, value = path } end
  return nil, ("--texture takes a name and a file, as in u_albedo=wood.png, not '%s'"):format(word)
end

---@param word string
---@return number[]?
---@return string? problem
local function parse_color(word)
  local color = numbers_in(word)
  if color and #color == 3 then return color end
  return nil, ("--background takes red, green and blue, as in 0,0,0.5, not '%s'"):format(word)
end

---@param word string
---@return string?
---@return string? problem
local function parse_mesh(word)
  if tables.index_of({ "sphere", "cube", "quad" }, word) or mesh_files.is_file(word) then
    return word
  end
  return nil,
    ("--mesh takes sphere, cube, quad, or a .gltf, .glb or .obj file, not '%s'"):format(word)
end

---@param parser table
function command.declare(parser)
  parser:argument("file", "One effect file, or a .layers file to draw on a small scene.")
  local keys = parser:argument("keys", "An omitted key takes its default."):argname("KEY=VALUE")
  keys:args("*"):convert(show_command.parse_key)
  ---@return table
  local function option(names, argname, description, convert)
    return parser:option(names, description, nil, convert):argname(argname)
  end
  option("-o --output", "FILE", "A .png picture, or an .html page."):count(1)
  option(
    "-p --platform",
    "PLATFORM",
    "vulkan (the default), gl330, gles3, gles2, or one like them. "
      .. "For a page, gles3 (the default) or any whose code is text; may be repeated."
  ):count("*")
  option("--mesh", "MESH", "sphere, cube, quad, or a glTF or OBJ file.", parse_mesh)
  parser:flag("--watch", "Serve the page to this machine, and update it at every save.")
  option("--port", "N", "For --watch. Default: any that is free.", count_up_to("--port", 65535))
  option(
    "--vertices",
    "N",
    "Draw no mesh: a strip of 4, or triangles.",
    count_up_to("--vertices", 65535)
  )
  option("--size", "WxH", "Of the picture, or of each in a sheet. Default 512, or 192.", parse_size)
  option("--samples", "N", "Smooth edges with N by N samples a pixel.", count_up_to("--samples", 4))
  option("--background", "R,G,B", "Each from 0 to 1.", parse_color)
  option("--variable", "NAME=X,Y,...", "Set a uniform or a variable.", parse_variable):count("*")
  option("--texture", "NAME=FILE", "Set a texture from an image file.", parse_texture):count("*")
  option("--lacks", "CAPABILITY", "Draw as a device without it would."):count("*")
  build_command.declare_include_dirs(parser)
  parser:flag("--sheet", "Draw the variants side by side. Keys that are given stay fixed.")
  option("--vary", "KEY", "Only these keys vary, in a sheet or on a page."):count("*")
  option("--columns", "N", "Of a sheet.", count_up_to("--columns", 64))
  parser:flag("--validate", "Fail if Vulkan's validation layer has anything to say.")
  parser:flag("--no-gpu", "Use Mesa's software drivers, even where there is a GPU.")
end

---@param list { name: string, value: any }[]
---@param log lfx.Log
---@return table<string, any>
local function by_name(list, log)
  local map = {}
  for _, item in ipairs(list) do
    if map[item.name] and map[item.name] ~= item.value then
      log:error(nil, item.name .. " is given twice")
    end
    map[item.name] = item.value
  end
  return map
end

--- Each kind of output has options that the other has no use for.
---@param args table
---@param log lfx.Log
---@return "png"|"html"
local function kind_of_output(args, log)
  local kind = args.output:lower():match("%.(%a+)$")
  kind = kind == "htm" and "html" or kind
  if not ONLY_FOR[kind] then
    log:error(
      nil,
      ("'%s' should end in .png for a picture, or in .html for a page"):format(args.output)
    )
    return "png"
  end
  local other = kind == "png" and "html" or "png"
  for _, name in ipairs(ONLY_FOR[other]) do
    if args[name] then
      log:error(nil, ("--%s needs an output that ends in .%s"):format(name:gsub("_", "-"), other))
    end
  end
  if kind == "png" and args.platform[2] then
    log:error(nil, "a picture is drawn for one platform")
  elseif kind == "html" and args.file:find("%.layers$") then
    log:error(nil, "a set-up needs an output that ends in .png")
  elseif kind == "html" and args.port and not args.watch then
    log:error(nil, "--port needs --watch")
  end
  return kind
end

---@param args table
---@param log lfx.Log
---@return integer?
function command.run(args, log)
  local kind = kind_of_output(args, log)
  local options = tables.merged(args, {
    keys = by_name(args.keys, log),
    variables = by_name(args.variable, log),
    textures = by_name(args.texture, log),
    include_dirs = args.include_dir,
    platform = args.platform[1] or "vulkan",
    platforms = args.platform,
    sheet = kind == "png" and (args.sheet or args.vary[1] ~= nil),
  })
  local is_of_a_mesh = options.sheet or args.mesh or args.vertices or args.texture[1]
  if is_of_a_mesh and args.file:find("%.layers$") then
    log:error(nil, "a set-up is drawn on its scene, with no sheet, --mesh, --vertices or --texture")
  end
  if log:failed() then return WRONG_USAGE end
  local text = (args.watch and watch.run or kind == "html" and live.run or preview.run)(
    options,
    log
  )
  if text then io.stdout:write(text) end
end

return command

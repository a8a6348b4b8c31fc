--- A cache's folder: plain data under keys, kept to a size. See docs/build-systems.md.
--- Any number of builds may share it without locks, because an entry is only ever replaced whole.
local core = require("luafx.core.cache")
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")
local plain = require("luafx.core.plain")
local saving = require("luafx.files.saving")

local cache = {}

local DEFAULT_FOLDER, DEFAULT_LIMIT = ".luafx-cache", 1 << 30
local UNITS = { [""] = 1, K = 1 << 10, M = 1 << 20, G = 1 << 30, T = 1 << 40 }
local SUBFOLDERS = "0123456789abcdef"
local ENTRY_NAME = "^" .. ("%x"):rep(31)

---@class lfx.Cache
---@field folder string
---@field limit integer in bytes
---@field problem string? why something could not be written
---@field private is_default boolean
---@field private identity string
---@field private written integer bytes, before compression
---@field private last_key string?
local Cache = {}
Cache.__index = Cache

---@param text string such as "500M"
---@return integer? bytes
---@return string? problem
function cache.parse_size(text)
  local digits, unit = text:upper():match("^([%d.]+) ?([KMGT]?)I?B?$")
  local number = digits and tonumber(digits)
  local bytes = number and math.tointeger((number + 0.0) * UNITS[unit] // 1)
  if bytes then return bytes end
  return nil, ("'%s' is not a size; write it as 500M or 4G"):format(text)
end

---@param name string
---@return string?
local function variable(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@param root string the project's
---@param options { cache: string?, cache_limit: integer? }
---@param log lfx.Log
---@return lfx.Cache
function cache.open(root, options, log)
  local named, limit = options.cache or variable("LUAFX_CACHE"), options.cache_limit
  local limit_text = variable("LUAFX_CACHE_LIMIT")
  if limit_text and not limit then
    local problem
    limit, problem = cache.parse_size(limit_text)
    if problem then log:error(nil, "LUAFX_CACHE_LIMIT: " .. problem) end
  end
  return setmetatable({
    folder = named and paths.tidy(named) or paths.join(root, DEFAULT_FOLDER),
    is_default = not named,
    limit = limit or DEFAULT_LIMIT,
    identity = core.build_identity(),
    written = 0,
  }, Cache)
end

--- No other build of luafx gives the same key.
---@param ... any plain data
---@return string
function Cache:key(...)
  return plain.hash({ self.identity, ... })
end

---@private
---@param key string
---@return string
function Cache:path(key)
  local name = ("%016x%016x"):format((">i8i8"):unpack(key))
  return ("%s/%s/%s"):format(self.folder, name:sub(1, 1), name:sub(2))
end

---@param key string
---@param anchor string? as `put` had it
---@return any
function Cache:get(key, anchor)
  local bytes = core.read(self:path(key), key)
  return bytes and plain.decode(bytes, anchor or "")
end

---@param key string
---@param value any plain data
---@param anchor string? a folder that the key stands for, which is left out of the value's paths
function Cache:put(key, value, anchor)
  local bytes = plain.encode(value, anchor or "")
  local written, problem = core.write(self:path(key), key, bytes)
  if written and self.written == 0 and self.is_default then
    files.save(self.folder .. "/.gitignore", "*\n")
  end
  self.written, self.last_key = self.written + (written and #bytes or 0), key
  self.problem = self.problem or problem
end

---@class lfx.CacheFile
---@field path string
---@field size integer
---@field used number when it was last read or written
---@field is_temporary boolean

--- Only files that luafx would have named so: the folder may hold other things.
---@return lfx.CacheFile[]
---@return integer bytes
function Cache:files()
  local found, total = {}, 0
  for subfolder in SUBFOLDERS:gmatch(".") do
    local folder = self.folder .. "/" .. subfolder
    for _, name in ipairs(files.list(folder) or {}) do
      local path, is_temporary = folder .. "/" .. name, saving.is_temporary(name)
      local size, used = files.details(path)
      if size and (is_temporary or name:find(ENTRY_NAME .. "$")) then
        table.insert(found, { path = path, size = size, used = used, is_temporary = is_temporary })
        total = total + size
      end
    end
  end
  return found, total
end

--- Past the limit, drops what has gone unused for longest, and leaves a tenth free.
function Cache:trim()
  local found, total = self:files()
  local most, now = total > self.limit and self.limit * 0.9 or self.limit, os.time()
  table.sort(found, function(a, b)
    return a.used < b.used
  end)
  for _, file in ipairs(found) do
    local is_unwanted = total > most
    if file.is_temporary then is_unwanted = now - file.used > saving.ABANDONED_SECONDS end
    if is_unwanted then
      files.remove(file.path)
      total = total - file.size
    end
  end
end

--- Measuring a large cache takes longer than a small build. So builds draw lots, and one of them
--- measures it for about every 1/32 of the limit that is written.
function Cache:trim_if_due()
  if not self.last_key then return end
  local is_small = #(files.list(self.folder .. "/0") or {}) < 256
  local lot = ("I2"):unpack(self.last_key, 3) / 0x10000
  if is_small or self.problem or lot * self.limit < self.written * 32 then self:trim() end
end

---@param log lfx.Log
function Cache:clear(log)
  for _, file in ipairs((self:files())) do
    local removed, problem = files.remove(file.path)
    if not removed and files.details(file.path) then
      return log:error({ file = file.path }, "cannot remove it: " .. problem)
    end
  end
end

return cache

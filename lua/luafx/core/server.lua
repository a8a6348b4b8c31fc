---@meta luafx.core.server
--- Takes requests on the loopback address, and gives each one reply.
local server = {}

--- Close it to stop listening.
---@class lfx.Server
local Server = {}

---@param port integer 0 for any that is free
---@return lfx.Server?
---@return string? problem
function server.start(port) end

---@return integer
function Server:port() end

--- Replies are sent during this call, so keep making it.
---@param seconds number the longest to wait
---@return string? head of a request; one that is too long lacks its empty line
function Server:next(seconds) end

--- Answers the request that `next` gave, and hangs up.
---@param bytes string
function Server:reply(bytes) end

return server

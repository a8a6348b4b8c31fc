--- Answers a browser. There is one page, at "/", and nothing here reads a file.
local http = {}

local HEADERS = table.concat({
  "Cache-Control: no-store",
  "Connection: close",
  "Content-Security-Policy: frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy: same-origin",
  "X-Content-Type-Options: nosniff",
}, "\r\n")

---@param status string
---@param more string headers, each with its line's end
---@param body string
---@return string
local function reply(status, more, body)
  return ("HTTP/1.1 %s\r\n%s\r\n%s\r\n"):format(status, HEADERS, more) .. body
end

---@param status string
---@param more string?
---@return string
local function refusal(status, more)
  return reply(status, "Content-Type: text/plain\r\n" .. (more or ""), status .. "\n")
end

--- Any web site can point a name of its own at 127.0.0.1, and then read what is served under that
--- name. The port is not held to ours, since a tunnel may change it.
---@param head string
---@return boolean
local function is_for_this_machine(head)
  local count, is_ours = 0, false
  for host in head:lower():gmatch("\r\nhost:[ \t]*([^\r]*)") do
    local name = host:gsub(":%d+$", "")
    count, is_ours = count + 1, name == "127.0.0.1" or name == "localhost"
  end
  return count == 1 and is_ours
end

--- The keys that an open page shows, which it sends in the form of a query.
---@param head string
---@return table<string, string>?
local function keys_in(head)
  local query, keys = head:match("\r\n[Ll]uafx%-[Kk]eys:[ \t]*([^\r]*)"), {}
  for name, value in (query or ""):gmatch("([%w_]+)=([^&]*)") do
    keys[name] = value:gsub("%+", " "):gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  end
  return query and keys
end

--- A page that sends the tag of what it shows gets the page only when that has changed.
---@param request string
---@param page string
---@param tag string
---@return string reply
---@return table<string, string>? keys
function http.answer(request, page, tag)
  local head = request:match("^(.-\r\n)\r\n")
  if not head then return refusal("431 Request Header Fields Too Large") end
  local method, target = head:match("^(%u+) (%S+) HTTP/1%.[01]\r\n")
  if not method then return refusal("400 Bad Request") end
  if not is_for_this_machine(head) then return refusal("403 Forbidden") end
  if target ~= "/" then return refusal("404 Not Found") end
  if method ~= "GET" then return refusal("405 Method Not Allowed", "Allow: GET\r\n") end
  local tagged = ('ETag: "%s"\r\n'):format(tag)
  if head:lower():match('\r\nif%-none%-match:[ \t]*"(%x*)"') == tag then
    return reply("304 Not Modified", tagged, ""), keys_in(head)
  end
  local about = ("Content-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n"):format(#page)
  return reply("200 OK", tagged .. about, page), keys_in(head)
end

return http

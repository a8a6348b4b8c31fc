-- The files are as the package has them. This does what OpenMW's loader does, for one shadow map.
return {
  source_filter = function(text)
    text = text:gsub("@foreach (%S+) %S+(.-)@endforeach", function(index, body)
      return (body:gsub("@" .. index, "0"))
    end)
    return (text:gsub("@%w+UV", "0"):gsub("@([%w_]+)", "MW_%1"))
  end,
}

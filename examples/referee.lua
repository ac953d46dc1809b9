-- A Wireshark dissector for referee's protocol: one JSON object to a line, over TCP.
--
--   wireshark -X lua_script:examples/referee.lua -k -i lo -f "tcp portrange 7401-7409"
--   tshark -X lua_script:examples/referee.lua -r match.pcapng -Y referee
--
-- It decodes ports 7401 to 7409, and any other connection that starts with a `welcome` or `hello`.
-- A capture is not redacted: it contains the seat's key, if there is one.

local referee = Proto("referee", "Referee game protocol")

local fields = {
    line = ProtoField.string("referee.line", "Line"),
    type = ProtoField.string("referee.type", "Type"),
    id = ProtoField.uint32("referee.id", "Turn id"),
    game = ProtoField.uint32("referee.game", "Game"),
    seat = ProtoField.uint32("referee.seat", "Seat"),
    move = ProtoField.string("referee.move", "Move"),
}
referee.fields = fields

-- Wireshark's own dissector shows every field. The few above are for filters and columns.
local json = Dissector.get("json")

-- The value of `name` in a line, if it looks like `pattern`. The first one is the message's own.
local function value_of(text, name, pattern)
    return text:match('"' .. name .. '"%s*:%s*' .. pattern)
end

-- Adds one line to the tree, and returns its summary for the Info column.
local function dissect_line(range, pinfo, tree)
    local text = range:raw():gsub("[\r\n]+$", "")
    local item = tree:add(referee, range)
    if not text:find("%S") then
        item:append_text(", a blank line")
        return "(blank)"
    end
    item:add(fields.line, range(0, #text), range(0, #text):string(ENC_UTF_8))
    local kind = value_of(text, "type", '"([%w_]+)"')
    if not kind then
        item:append_text(", not a message")
        return "(not a message)"
    end
    item:add(fields.type, range, kind)
    local words = kind
    -- The summary in `bye` has a seat for each player, and none of its own.
    for _, name in ipairs(kind == "bye" and {} or { "id", "game", "seat" }) do
        local number = tonumber(value_of(text, name, "(%d+)") or "")
        if number and number < 2 ^ 32 then
            item:add(fields[name], range, number)
            words = words .. " " .. name .. "=" .. number
        end
    end
    local move = value_of(text, "move", "(%[[%d%s,]*%])")
    if move then
        move = move:gsub("%s", "")
        item:add(fields.move, range, move)
        words = words .. " " .. move
    end
    item:append_text(", " .. words)
    json:call(range:tvb(), pinfo, item)
    return words
end

-- TCP keeps no boundaries, so `buffer` may hold part of a line, or several lines.
function referee.dissector(buffer, pinfo, tree)
    local bytes, start = buffer:raw(), 0
    while start < #bytes do
        local newline = bytes:find("\n", start + 1, true)
        if not newline then
            -- Wireshark keeps the rest, and calls again with the next segment added to it.
            pinfo.desegment_offset = start
            pinfo.desegment_len = DESEGMENT_ONE_MORE_SEGMENT
            break
        end
        -- One segment may end a line and hold another, and each is a call of its own.
        local earlier = pinfo.private.referee_info
        local words = dissect_line(buffer(start, newline - start), pinfo, tree)
        pinfo.private.referee_info = earlier and earlier .. ", " .. words or words
        pinfo.cols.protocol = "Referee"
        pinfo.cols.info = pinfo.src_port .. " → " .. pinfo.dst_port .. " " .. pinfo.private.referee_info
        start = newline
    end
    return #bytes
end

-- Every connection starts with one of these two, each of which names the protocol's version.
local function recognise(buffer, pinfo, tree)
    local text = buffer:raw(0, math.min(buffer:len(), 200))
    local kind = value_of(text, "type", '"(%a+)"')
    if not ((kind == "welcome" or kind == "hello") and value_of(text, "protocol", "1")) then
        return false
    end
    pinfo.conversation = referee
    referee.dissector(buffer, pinfo, tree)
    return true
end

DissectorTable.get("tcp.port"):add("7401-7409", referee)
referee:register_heuristic("tcp", recognise)

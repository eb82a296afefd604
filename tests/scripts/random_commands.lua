-- Makes seeded random calls of Golly's commands, and writes each call, its result and the layer to
-- the file that TRANSCRIPT names. Golly and lifescope must write the same file.
local g = golly()
local transcript = assert(io.open(os.getenv("TRANSCRIPT"), "w"))
local FIRST_SEED = tonumber(os.getenv("SCRIPT_SEED") or "1")
local SEQUENCES = tonumber(os.getenv("SCRIPT_SEQUENCES") or "100")
local CALLS = 60

local RULES = {
    "B3/S23", "B3/S23", "B36/S23:T20,15", "B3/S23:P17,22", "B3/S23:K16*,14", "B3/S23:T0,13",
    "B2-a/S12", "B2/S34H", "345/2/4", "/2/3:T19,19", "3458/37/30", "WireWorld", "LifeHistory",
    "R2,C0,M1,S5..9,B6..8,NM", "B0123478/S01234678",
}

-- The two programs have different versions of Lua, whose own random numbers differ.
local state
local function random(low, high)
    state = state * 6364136223846793005 + 1442695040888963407
    return low + (state >> 33) % (high - low + 1)
end

local function pick(choices) return choices[random(1, #choices)] end

-- Now and then a coordinate is off a bounded grid, or in another chunk of cells.
local function coordinate()
    return random(1, 25) == 1 and random(-140, 140) or random(-6, 6)
end

local function cell_state()
    return random(1, 60) == 1 and g.numstates() or random(0, math.min(g.numstates() - 1, 27))
end

local function cell_list()
    local is_multistate = random(1, 2) == 1
    local list = {}
    for _ = 1, pick { 0, 1, 2, 5, 12, 40 } do
        local x, y = random(-4, 4), random(-4, 4)
        table.move({ x, y, is_multistate and cell_state() or nil }, 1, 3, #list + 1, list)
    end
    if is_multistate and #list % 2 == 0 then list[#list + 1] = 0 end
    return list
end

local function rect()
    if random(1, 12) == 1 then return pick { {}, { 0, 0, 0, 3 }, { 1, 2, 3 }, { -200, -90, 400, 170 } } end
    return { coordinate(), coordinate(), random(1, 9), random(1, 9) }
end

local function affine()
    local matrix = pick { { 1, 0, 0, 1 }, { 1, 0, 0, 1 }, { 0, -1, 1, 0 }, { -1, 0, 0, 1 }, { 2, 1, 0, 1 } }
    return random(-3, 3), random(-3, 3), table.unpack(matrix)
end

local function runs()
    local text = ""
    local symbols = pick { { "b", "o", "o", "$", "\n" }, { ".", "A", "C", "pB", "q", "o", "$", " " }, { ".", "*", "\n" } }
    for _ = 1, random(0, 14) do text = text .. pick { "", "", "2", "11" } .. pick(symbols) end
    return text .. pick { "!", "", "!3o" }
end

local function show(value)
    if type(value) ~= "table" then return tostring(value) end
    return "{" .. table.concat(value, ",") .. "}"
end

-- Calls a command, and writes down its results, or only that it failed, as the messages differ.
local function call(name, ...)
    local words = { name }
    for _, argument in ipairs { ... } do words[#words + 1] = show(argument) end
    local results = table.pack(pcall(g[name], ...))
    words[#words + 1] = results[1] and "->" or "fails"
    for index = 2, results[1] and results.n or 0 do words[#words + 1] = show(results[index]) end
    transcript:write((table.concat(words, " "):gsub("\n", "\\n")), "\n")
    return results[1]
end

-- Each algorithm has its own first step, and newer Gollys have other algorithms than Debian's.
local function set_step()
    g.setbase(random(2, 4))
    g.setstep(random(0, 2))
end

local file = g.getdir("temp") .. "random.rle"
-- The programs break lines at different widths, and give an empty pattern different positions.
local function write_rle(text)
    if g.empty() then text = text:gsub("Pos=%S+", "") end
    transcript:write((text:gsub("\n", "")), "\n")
end

local moves = {
    function() call("setcell", coordinate(), coordinate(), cell_state()) end,
    function() call("getcell", coordinate(), coordinate()) end,
    function() call("putcells", cell_list()) end,
    function() call("putcells", cell_list()) end,
    function()
        local arguments = { cell_list(), affine() }
        arguments[8] = pick { "or", "xor", "and", "copy", "not", "Xor", "nor" }
        call("putcells", table.unpack(arguments))
    end,
    function() call("getcells", rect()) end,
    function() call("hash", rect()) end,
    function() call("select", rect()) end,
    function() call("select", rect()) end,
    function() call("select", g.getrect()) end,
    function() call("shrink", random(0, 1) == 1) end,
    function() call("clear", random(0, 1)) end,
    function() call("flip", random(0, 1)) end,
    function() call("rotate", random(0, 1)) end,
    function() call("advance", random(0, 1), random(0, 3)) end,
    function()
        if call(pick { "copy", "cut" }) then write_rle(g.getclipstr()) end
    end,
    function() call("paste", coordinate(), coordinate(), pick { "or", "xor", "and", "copy", "not" }) end,
    function() call("paste", coordinate(), coordinate(), pick { "or", "xor", "and", "copy" }) end,
    function() call("getclip") end,
    function() call("run", pick { -1, 0, 1, 1, 2, 7, 30 }) end,
    function() call("step") end,
    function() call("reset") end,
    function() call("setgen", pick { "0", "+3", "-2", "1,000", "7", "x" }) end,
    function() call("getgen", ",") end,
    function() call("evolve", cell_list(), random(-1, 9)) end,
    function() call("transform", cell_list(), affine()) end,
    function() call("join", cell_list(), cell_list()) end,
    function() call("parse", runs(), affine()) end,
    function()
        if call("store", cell_list(), "random.rle") then call("load", "random.rle") end
    end,
    function()
        g.save(file, "rle")
        local input = assert(io.open(file))
        write_rle(input:read("a"))
        input:close()
        g.open(file)
        set_step()
    end,
    function()
        call("setrule", pick(RULES))
        set_step()
    end,
    function()
        call("setbase", pick { 1, 3, 6, 10, 20000 })
        call("setstep", pick { 1, 5, 25 })
        call("getbase")
        call("getstep")
        set_step()
    end,
    function()
        if g.numlayers() < 4 then call(pick { "addlayer", "duplicate", "clone" }) end
        set_step()
    end,
    function() call("dellayer") end,
    function() call("setlayer", random(0, 3)) end,
    function() call("movelayer", random(0, 2), random(0, 2)) end,
    function()
        if call("setpos", tostring(coordinate()), tostring(coordinate())) then call("getpos") end
    end,
}

for seed = FIRST_SEED, FIRST_SEED + SEQUENCES - 1 do
    state = seed
    while g.numlayers() > 1 do g.dellayer() end
    g.new("random")
    g.setclipstr("x = 5, y = 4, rule = B3/S23\n$2bo$b3o!")
    transcript:write("seed ", seed, "\n")
    call("setrule", pick(RULES))
    set_step()
    for _ = 1, CALLS do
        pick(moves)()
        local layer = {
            g.getlayer(), g.numlayers(), g.getrule(), g.numstates(), g.getwidth(), g.getheight(),
            g.getgen(), g.getpop(), show(g.empty()), show(g.getselrect()), show(g.getcells(g.getrect())),
        }
        transcript:write("  ", table.concat(layer, " "), "\n")
    end
end
transcript:write("end\n")
transcript:close()
os.exit(0)

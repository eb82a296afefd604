-- Runs the Lua scripts that come with Golly, with a user who is played by a table, and writes the
-- layers that each leaves to the file that TRANSCRIPT names. Golly and lifescope must agree.
local real_golly = golly
local g = real_golly()
local transcript = assert(io.open(os.getenv("TRANSCRIPT"), "w"))
local folder = g.getdir("app") .. "Scripts/Lua/"
local gif = g.getdir("temp") .. "frames.gif"

local GLIDER = "bo$2bo$3o!"
local RING = "5o$o3bo$o3bo$5o4b2o$9b2o!"
local MARKED = "A.B$.CD$E.F!"
local GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
local ALL = "all"

-- A script is stopped once it has had its events and `idle` empty ones, or after so many `runs`.
local CASES = {
    { "bricklayer" },
    { "density", cells = GUN },
    { "draw-lines", events = { "click 0 0 left none", "", "click 9 4 left none", "" }, pointer = "7 3" },
    { "envelope", cells = "b2o$2o$bo!", runs = 40 },
    { "flood-fill", cells = RING, events = { "click 2 1 left none" } },
    { "giffer", cells = GLIDER, select = { -1, -1, 7, 7 }, answers = { "4 10", gif } },
    { "goto", cells = GUN, answers = { "10000" } },
    { "gun-demo" },
    { "heisenburp", answers = { "yes" }, events = { "key return none" }, idle = 400 },
    { "invert", cells = GLIDER, select = { -2, -1, 9, 6 } },
    { "life-integer-gun30" },
    { "make-torus", cells = RING, select = { -1, -1, 8, 7 } },
    { "metafier", cells = GLIDER, select = ALL },
    { "move-object", cells = RING, events = { "click 9 4 left none", "", "mup left" }, pointer = "20 7" },
    { "move-selection", cells = RING, select = { 0, 0, 3, 4 }, pointer = "11 12",
        events = { "click 1 1 left none", "", "key > none", "key x none", "mup left" } },
    { "oscar", cells = "2bo4bo$2ob4ob2o$2bo4bo!" },
    { "p1100-MWSS-gun" },
    { "pd-glider" },
    { "shift", cells = RING, select = { 0, 0, 3, 4 }, answers = { "7 1 xor" } },
    { "slide-show", events = { "key space none", "key space none" } },
    { "tile", cells = GLIDER, select = { -10, -10, 40, 40 } },
    { "tile-with-clip", select = { -3, -4, 23, 17 }, clipboard = "x = 5, y = 4\n$2bo$b3o!" },
    { "toChangeState", rule = "LifeHistory", cells = MARKED, events = { "click 2 0 left none" }, idle = 100 },
    { "toLife", rule = "LifeHistory", cells = MARKED },
    { "toLifeHistory", cells = GLIDER },
}

local function stop() error("GOLLY: ABORT SCRIPT", 0) end

local function commands_for(case)
    local commands = real_golly()
    local function answer() return table.remove(case.answers, 1) end
    local function nothing() end
    commands.getstring, commands.savedialog = answer, answer
    commands.note, commands.warn, commands.update, commands.error = nothing, nothing, nothing, nothing
    function commands.show(text) case.shown = text:gsub("/.*/", "") end
    function commands.getxy() return case.pointer or "" end
    function commands.getevent(get)
        if get == false then return "" end
        local event = table.remove(case.events, 1)
        case.idle = (case.idle or 0) - (event and 0 or 1)
        return event or case.idle >= 0 and "" or stop()
    end
    function commands.run(generations)
        case.runs = (case.runs or math.huge) - 1
        if case.runs < 0 then stop() end
        g.run(generations)
    end
    function commands.getfiles(path)
        local names = g.getfiles(path)
        table.sort(names)
        return names
    end
    -- A real error must not be hidden by a script's own tidying up.
    function commands.continue(message) case.error = message end
    return commands
end

-- Scripts pause and report by the clock, so it must tick alike in both programs.
local ticks = 0
function os.clock()
    ticks = ticks + 1
    return ticks / 64
end

for _, case in ipairs(CASES) do
    while g.numlayers() > 1 do g.dellayer() end
    g.new(case[1])
    g.setalgo("QuickLife")
    g.setrule(case.rule or "B3/S23")
    g.setoption("drawingstate", 1)
    g.putcells(g.parse(case.cells or ""))
    g.select(case.select == ALL and g.getrect() or case.select or {})
    g.setclipstr(case.clipboard or "none")
    function golly() return commands_for(case) end
    for name in pairs(package.loaded) do
        if name:match("^gplus") then package.loaded[name] = nil end
    end
    local _, failure = pcall(dofile, folder .. case[1] .. ".lua")
    failure = case.error or failure
    if failure and not failure:find("GOLLY: ABORT SCRIPT") then error(failure) end
    transcript:write("script ", case[1], " leaves ", g.getpop(), " cells\n", case.shown or "", "\n")
    for layer = 0, g.numlayers() - 1 do
        g.setlayer(layer)
        transcript:write(g.getrule(), " at ", g.getgen(), ", selected ", table.concat(g.getselrect(), ","), "\n")
        transcript:write(table.concat(g.getcells(g.getrect()), ","), "\n")
    end
end
local frames = assert(io.open(gif, "rb")):read("a")
transcript:write(table.concat({ frames:byte(1, -1) }, ","), "\nend\n")
transcript:close()
os.exit(0)

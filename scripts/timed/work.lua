-- Times the work that WORK names, in Golly or in lifescope, and writes the seconds to RESULT.
-- `work.py` does the same in Python.
local g = golly()
local folder = g.getdir("app") .. "Scripts/Lua/"
local work = {}

function work.setcell()
    for y = 0, 999 do
        for x = 0, 999 do g.setcell(x, y, (x ~ y) & 1) end
    end
end

function work.getcell()
    for y = 0, 999 do
        for x = 0, 999 do g.getcell(x, y) end
    end
end

function work.run()
    for _ = 1, 100000 do
        g.run(1)
        g.getpop()
    end
end

function work.evolve()
    local soup = g.getcells(g.getrect())
    for _ = 1, 100000 do g.evolve(soup, 1) end
end

function work.p1100() dofile(folder .. "p1100-MWSS-gun.lua") end

function work.metafier() dofile(folder .. "metafier.lua") end

local name = os.getenv("WORK")
g.new(name)
if name == "getcell" then
    work.setcell()
elseif name == "run" then
    g.putcells(g.parse("2bo4bo$2ob4ob2o$2bo4bo!"))
elseif name == "evolve" then
    g.select({ 0, 0, 16, 16 })
    g.randfill(50)
elseif name == "metafier" then
    g.putcells(g.parse("bo$2bo$3o!"))
    g.select(g.getrect())
end
local started = g.millisecs()
work[name]()
-- The count makes sure that no cell is still waiting to be written.
g.getpop()
local result = assert(io.open(os.getenv("RESULT"), "w"))
result:write((g.millisecs() - started) / 1000, "\n")
result:close()
os.exit(0)

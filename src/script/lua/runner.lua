-- Gives a script the world that it has in Golly, and runs it. Returns its error, if it has one.
-- `mod.rs` fills in the settings.
local settings = ...
local chunk_name = "@" .. settings.path

-- Each caller gets a table of its own, since scripts replace commands in theirs.
function golly()
    local commands = {}
    for name, command in pairs(settings.commands) do commands[name] = command end
    return commands
end

local templates = {}
for _, folder in ipairs(settings.folders) do
    templates[#templates + 1] = folder .. "/?.lua;" .. folder .. "/?/init.lua;"
end
package.path = table.concat(templates) .. package.path

-- The layers must reach the host before the process ends.
local exit = os.exit
function os.exit(status)
    local is_success = status == nil or status == true or status == 0
    settings.finish(not is_success and settings.path .. ": os.exit(" .. tostring(status) .. ")" or nil)
    exit(true)
end

-- The innermost line of the script itself that is being run.
local function current_line()
    for level = 2, math.huge do
        local frame = debug.getinfo(level, "Sl")
        if not frame then return nil end
        if frame.source == chunk_name then return frame.currentline end
    end
end

local function explain(error)
    local text = tostring(error)
    local missing = text:match("module '([^']*)' not found")
    if missing then
        text = text:match("^.-not found")
        if missing:match("^[go]plus") then
            text = text .. ". It comes with Golly: install Golly, put that folder beside the script,"
                .. " or name Golly's Scripts folder with --path"
        end
    end
    -- An error in a module, or one without a position, still gets the script's own line.
    local line = current_line()
    local name = settings.path:match("[^/\\]*$")
    if line and not text:match("^[^\n]*"):find(name .. ":", 1, true) then
        text = settings.path .. ":" .. line .. ": " .. text
    end
    return text
end

-- As in any Lua file, a first line that starts with # is not code.
local script, error = load((settings.source:gsub("^#", "--")), chunk_name)
if not script then return error end
local is_done, error = xpcall(script, explain)
if not is_done and not error:find(settings.stop_message, 1, true) then return error end

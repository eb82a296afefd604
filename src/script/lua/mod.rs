//! Runs a Lua script in this process, with the Lua 5.4 that is built in.

mod binding;

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use mlua::{Function, Lua};

use super::directories::module_folders;
use super::error::STOP_MESSAGE;
use super::process::{ScriptLaunch, connect_to_host, finish};

/// Runs the script of the host that listens at `address`. The script's own errors go to that host.
pub(crate) fn run_lua(address: &Path) -> Result<()> {
    let launch = connect_to_host(address, || {})?;
    finish(run(&launch).unwrap_or_else(|error| Some(format!("{error:#}"))));
    Ok(())
}

/// Returns the script's error, if it has one. Its files are closed by then.
fn run(launch: &ScriptLaunch) -> Result<Option<String>> {
    let mut source = Vec::new();
    let mut decoder = DecodeReaderBytesBuilder::new();
    let file = std::fs::File::open(&launch.script)?;
    decoder.utf8_passthru(true).strip_bom(true).build(file).read_to_end(&mut source)?;
    let folders = launch.script.parent().map(Into::into).into_iter();
    let folders = folders.chain(module_folders(&launch.module_folders, "Lua"));
    let folders: Vec<_> = folders.map(|folder| folder.display().to_string()).collect();

    let lua = binding::new_state();
    let call = |lua: &Lua| -> mlua::Result<Option<mlua::LuaString>> {
        let settings = lua.create_table()?;
        settings.set("path", launch.script.display().to_string())?;
        settings.set("source", lua.create_string(&source)?)?;
        settings.set("folders", folders)?;
        settings.set("commands", binding::command_table(lua)?)?;
        settings.set("stop_message", STOP_MESSAGE)?;
        let finish: Function = lua.create_function(|_, error| {
            finish(error);
            Ok(())
        })?;
        settings.set("finish", finish)?;
        lua.load(include_str!("runner.lua")).set_name("=lifescope").call(settings)
    };
    let error = call(&lua).map_err(|error| anyhow::anyhow!("{error}"))?;
    Ok(error.map(|error| error.to_string_lossy()))
}

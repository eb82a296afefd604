//! Makes each command a function of Lua's C interface.
//!
//! mlua's safe functions would not do. Their errors are objects, where scripts expect strings that
//! they can search and join. And they are too slow: Golly's whole `getcell` takes 70 ns.

#![allow(unsafe_code, reason = "see above")]

use std::ffi::c_int;
use std::mem::ManuallyDrop;

use mlua::ffi::{self, lua_State};
use mlua::{Lua, Table};

use crate::script::commands::{Binding, GollyCommand, bind_commands};
use crate::script::error::ScriptError;
use crate::script::process::SESSION;
use crate::script::value::{Arguments, Value};

/// A state with all of Lua's libraries. Golly's own modules need `debug`.
pub(super) fn new_state() -> Lua {
    // SAFETY: `debug` and C modules let a script break Lua's invariants. A script is trusted as
    // its user is, and it has this process to itself.
    unsafe { Lua::unsafe_new() }
}

struct LuaBinding(Vec<(&'static str, ffi::lua_CFunction)>);

impl Binding for LuaBinding {
    fn bind<Command: GollyCommand>(&mut self) {
        self.0.push((Command::NAME, call::<Command>));
    }
}

pub(super) fn command_table(lua: &Lua) -> mlua::Result<Table> {
    let mut binding = LuaBinding(Vec::new());
    bind_commands(&mut binding);
    let table = lua.create_table()?;
    for (name, function) in binding.0 {
        // SAFETY: Each function follows Lua's protocol for C functions.
        table.set(name, unsafe { lua.create_c_function(function) }?)?;
    }
    Ok(table)
}

/// The stack of a C function that Lua has called, which has room for `LUA_MINSTACK` more values.
struct CallStack(*mut lua_State);

impl CallStack {
    /// The type of an argument. Commands have fewer parameters than the stack has spare room, so
    /// the index of a missing argument is acceptable too.
    fn type_at(&self, index: usize) -> c_int {
        // SAFETY: The state is live, and the index is acceptable.
        unsafe { ffi::lua_type(self.0, index as c_int + 1) }
    }

    #[inline]
    fn push_integer(&self, integer: i64) -> c_int {
        // SAFETY: The state is live, and has room for a result.
        unsafe { ffi::lua_pushinteger(self.0, integer) };
        1
    }

    /// Pushes a command's results, and returns their number. There are at most three.
    fn push(&self, value: Value) -> c_int {
        let state = self.0;
        // SAFETY: The state is live, and has room for three results and one more value. A call
        // raises an error only if memory runs out, and then `value` is merely leaked.
        unsafe {
            match value {
                Value::Nothing => return 0,
                Value::Flag(flag) => ffi::lua_pushboolean(state, flag.into()),
                Value::Integer(integer) => ffi::lua_pushinteger(state, integer),
                Value::Number(number) => ffi::lua_pushnumber(state, number),
                Value::Text(text) => {
                    _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len())
                }
                Value::Integers(integers) => {
                    ffi::lua_createtable(state, integers.len().try_into().unwrap_or(0), 0);
                    for (key, integer) in (1..).zip(integers) {
                        ffi::lua_pushinteger(state, integer);
                        ffi::lua_rawseti(state, -2, key);
                    }
                }
                Value::Texts(texts) => {
                    ffi::lua_createtable(state, 0, 0);
                    for (key, text) in (1..).zip(texts) {
                        self.push(text.into());
                        ffi::lua_rawseti(state, -2, key);
                    }
                }
                Value::Several(values) => {
                    return values.into_iter().map(|each| self.push(each)).sum();
                }
                Value::SizedCells(size, cells) => {
                    return self.push(size.into()) + self.push(cells.into());
                }
            }
        }
        1
    }

    /// Pushes an error's message. A failure gets the file and the line of the call before it.
    fn push_error(&self, error: &ScriptError) {
        self.push(error.to_string().into());
        if matches!(error, ScriptError::BadArgument(_) | ScriptError::Failed(_)) {
            // SAFETY: The state is live, has room for one more value, and has the message on top.
            unsafe {
                ffi::luaL_where(self.0, 1);
                ffi::lua_insert(self.0, -2);
                ffi::lua_concat(self.0, 2);
            }
        }
    }
}

impl Arguments for CallStack {
    fn is_given(&self, index: usize) -> bool {
        ![ffi::LUA_TNONE, ffi::LUA_TNIL].contains(&self.type_at(index))
    }

    #[inline]
    fn integer(&self, index: usize) -> Option<i64> {
        let mut is_integer = 0;
        // SAFETY: The state is live, and the index is acceptable.
        let integer = unsafe { ffi::lua_tointegerx(self.0, index as c_int + 1, &mut is_integer) };
        (is_integer != 0).then_some(integer)
    }

    fn flag(&self, index: usize) -> Option<bool> {
        match self.type_at(index) {
            // SAFETY: The state is live, and the index is valid.
            ffi::LUA_TBOOLEAN => {
                Some(unsafe { ffi::lua_toboolean(self.0, index as c_int + 1) } != 0)
            }
            _ => self.integer(index).map(|integer| integer != 0),
        }
    }

    fn text(&self, index: usize) -> Option<String> {
        let mut length = 0;
        // SAFETY: The state is live, and the index is acceptable. Lua gives either null or `length`
        // bytes, which last while the argument is on the stack.
        let bytes = unsafe {
            let start = ffi::lua_tolstring(self.0, index as c_int + 1, &mut length);
            (!start.is_null()).then(|| std::slice::from_raw_parts(start.cast::<u8>(), length))
        }?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    }

    fn integers(&self, index: usize) -> Option<Vec<i64>> {
        if self.type_at(index) != ffi::LUA_TTABLE {
            return None;
        }
        let table = index as c_int + 1;
        // SAFETY: The state is live, and the index is that of a table. Raw access calls no
        // metamethod, so it raises no error. Each value that is pushed is popped again.
        unsafe {
            let length = ffi::lua_rawlen(self.0, table);
            let mut integers = Vec::with_capacity(length);
            for key in 1..=length as i64 {
                let mut is_integer = 0;
                ffi::lua_rawgeti(self.0, table, key);
                integers.push(ffi::lua_tointegerx(self.0, -1, &mut is_integer));
                ffi::lua_pop(self.0, 1);
                if is_integer == 0 {
                    return None;
                }
            }
            Some(integers)
        }
    }
}

/// Runs a command, and pushes either its results or its error. Returns the number of results.
#[inline]
fn push_results<Command: GollyCommand>(stack: &CallStack) -> Option<c_int> {
    let result = match &mut *SESSION.lock() {
        Some(session) => Command::call(session, stack),
        None => Err(ScriptError::Stopped),
    };
    // The commonest results are pushed here, where the compiler knows which one a command gives.
    // They own nothing, and so need not be dropped.
    match result.map(ManuallyDrop::new) {
        Ok(value) => Some(match *value {
            Value::Nothing => 0,
            Value::Integer(integer) => stack.push_integer(integer),
            _ => stack.push(ManuallyDrop::into_inner(value)),
        }),
        Err(error) => {
            stack.push_error(&error);
            None
        }
    }
}

/// # Safety
///
/// Only Lua may call this.
unsafe extern "C-unwind" fn call<Command: GollyCommand>(state: *mut lua_State) -> c_int {
    match push_results::<Command>(&CallStack(state)) {
        Some(count) => count,
        // SAFETY: The error is on the stack. This jumps out of the function, which holds nothing
        // that needs to be dropped.
        None => unsafe { ffi::lua_error(state) },
    }
}

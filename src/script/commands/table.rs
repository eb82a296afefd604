//! The table of Golly's commands, which both languages bind.

use super::{
    cells, clipboard, colours, control, dialogs, events, files, layers, lists, selection, system,
    view,
};
use crate::script::error::{Result, ScriptError};
use crate::script::session::Session;
use crate::script::value::{ArgumentReader, Arguments, Value};

/// One command. Each is a type of its own, so that a binding can call it without a pointer. That
/// saves a third of the time of a call such as `getcell`.
pub(crate) trait GollyCommand {
    const NAME: &str;
    /// Whether the command may take long or wait for the user, so that Python's other threads
    /// should run meanwhile.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    const IS_SLOW: bool;

    /// Reads the arguments, and does the work.
    fn run(session: &mut Session, arguments: &impl Arguments) -> Result<Value>;

    /// Runs the command with the steps that come before and after every one.
    #[inline]
    fn call(session: &mut Session, arguments: &impl Arguments) -> Result<Value> {
        if session.progress.is_cancelled() && Self::NAME != "continue" {
            return Err(ScriptError::Stopped);
        }
        let mut result = Self::run(session, arguments);
        if session.updates_itself && result.is_ok() {
            result = session.update().and(result);
        }
        result.map_err(|error| explain(Self::NAME, session, error))
    }
}

/// Makes commands available in one language.
pub(crate) trait Binding {
    fn bind<Command: GollyCommand>(&mut self);
}

/// Adds the command's name to an error.
#[cold]
fn explain(name: &str, session: &mut Session, error: ScriptError) -> ScriptError {
    let named = |reason| format!("{name} error: {reason}");
    match error {
        ScriptError::Exit => ScriptError::Exit,
        ScriptError::BadArgument(reason) => ScriptError::BadArgument(named(reason)),
        ScriptError::Failed(reason) if !session.progress.is_cancelled() => {
            ScriptError::Failed(named(reason))
        }
        ScriptError::Failed(_) | ScriptError::Stopped => {
            session.was_stopped = true;
            ScriptError::Stopped
        }
    }
}

/// Each row is Golly's name and parameters, with any defaults, and the function that does the work.
/// That function's signature gives the parameters' types.
macro_rules! commands {
    ($($name:literal ($($parameter:ident $(= $default:expr)?),*) => $function:path $(, $slow:ident)?;)*) => {
        /// Passes every command to `binding`.
        pub(crate) fn bind_commands(binding: &mut impl Binding) {
            $({
                struct Command;
                impl GollyCommand for Command {
                    const NAME: &str = $name;
                    const IS_SLOW: bool = commands!(@is $($slow)?);

                    #[inline]
                    fn run(session: &mut Session, arguments: &impl Arguments) -> Result<Value> {
                        let mut _reader = ArgumentReader::new(arguments);
                        $function(session, $(commands!(@read _reader $parameter $($default)?)),*)
                            .map(Value::from)
                    }
                }
                binding.bind::<Command>();
            })*
        }
    };
    (@is) => { false };
    (@is slow) => { true };
    (@read $reader:ident $parameter:ident) => { $reader.required(stringify!($parameter))? };
    (@read $reader:ident $parameter:ident $default:expr) => {
        $reader.optional(stringify!($parameter), $default)?
    };
}

commands! {
    "open"(filename) => files::open, slow;
    "save"(filename, format) => files::save, slow;
    "load"(filename) => files::load, slow;
    "store"(cells, filename) => files::store;
    "getdir"(dirname) => files::get_directory;
    "setdir"(dirname, dirpath) => files::set_directory;
    "appdir"() => files::application_directory;
    "datadir"() => files::data_directory;
    "getfiles"(dirpath) => files::list_directory;
    "getinfo"() => files::comments;
    "getpath"() => files::path;

    "parse"(text, x0 = 0, y0 = 0, axx = 1, axy = 0, ayx = 0, ayy = 1) => lists::parse;
    "transform"(cells, x0, y0, axx = 1, axy = 0, ayx = 0, ayy = 1) => lists::transform;
    "join"(cells1, cells2) => lists::join;
    "evolve"(cells, numgens) => lists::evolve, slow;

    "new"(title) => cells::new;
    "setcell"(x, y, state) => cells::set_cell;
    "getcell"(x, y) => cells::get_cell;
    "putcells"(cells, x0 = 0, y0 = 0, axx = 1, axy = 0, ayx = 0, ayy = 1, mode = "or") => cells::put;
    "getcells"(rect) => cells::list;
    "getrect"() => cells::bounds;
    "getpop"(sepchar = "") => cells::population;
    "empty"() => cells::is_empty;
    "hash"(rect) => cells::hash;

    "select"(rect) => selection::select;
    "getselrect"() => selection::selection;
    "shrink"(remove_if_empty = false) => selection::shrink;
    "clear"(place) => selection::clear;
    "randfill"(percentage) => selection::fill_at_random;
    "flip"(direction) => selection::flip;
    "rotate"(direction) => selection::rotate;
    "advance"(place, numgens) => selection::advance, slow;

    "cut"() => clipboard::cut, slow;
    "copy"() => clipboard::copy, slow;
    "paste"(x, y, mode) => clipboard::paste, slow;
    "getclip"() => clipboard::cells, slow;
    "getclipstr"() => clipboard::text, slow;
    "setclipstr"(text) => clipboard::set_text, slow;

    "run"(numgens) => control::run, slow;
    "step"() => control::step, slow;
    "reset"() => control::reset;
    "setstep"(exp) => control::set_exponent;
    "getstep"() => control::exponent;
    "setbase"(base) => control::set_base;
    "getbase"() => control::base;
    "setgen"(generation) => control::set_generation;
    "getgen"(sepchar = "") => control::generation;
    "setrule"(rule) => control::set_rule;
    "getrule"() => control::rule;
    "numstates"() => control::states;
    "getwidth"() => control::width;
    "getheight"() => control::height;
    "getgridtype"() => control::grid_type;
    "setalgo"(name) => control::set_algorithm;
    "getalgo"(index) => control::algorithm;
    "numalgos"() => control::algorithm_count;

    "setpos"(x, y) => view::set_position;
    "getpos"(sepchar = "") => view::position;
    "setmag"(mag) => view::set_magnification;
    "getmag"() => view::magnification;
    "fit"() => view::fit;
    "fitsel"() => view::fit_selection;
    "visrect"(rect) => view::is_visible;
    "setview"(wd, ht) => view::set_size;
    "getview"() => view::size;
    "getscale"() => view::scale;
    "setcursor"(name) => view::set_cursor;
    "getcursor"() => view::cursor;
    "update"() => view::update, slow;
    "autoupdate"(flag) => view::set_automatic_update;

    "addlayer"() => layers::add;
    "clone"() => layers::clone;
    "duplicate"() => layers::duplicate;
    "dellayer"() => layers::delete;
    "movelayer"(fromindex, toindex) => layers::reorder;
    "setlayer"(index) => layers::set_current;
    "getlayer"() => layers::current;
    "numlayers"() => layers::count;
    "maxlayers"() => layers::limit;
    "setname"(name, index) => layers::set_name;
    "getname"(index) => layers::name;

    "setcolors"(colors) => colours::set_of_states;
    "getcolors"(state = -1) => colours::of_states;
    "setcolor"(name, r, g, b) => colours::set_named;
    "getcolor"(name) => colours::named;

    "show"(message) => dialogs::show;
    "error"(message) => dialogs::error;
    "settitle"(title) => dialogs::set_title;
    "note"(message, show_cancel = true) => dialogs::note, slow;
    "warn"(message, show_cancel = true) => dialogs::warn, slow;
    "getstring"(prompt, initial = "", title = "") => dialogs::text, slow;
    "query"(query, message, yes = "Yes", no = "No", cancel = "Cancel") => dialogs::query, slow;
    "savechanges"(query, message) => dialogs::save_changes, slow;
    "opendialog"(title = "Choose a file", filetypes = "", initialdir = "", initialfname = "", mustexist = true) => dialogs::open, slow;
    "savedialog"(title = "Choose where to save", filetypes = "", initialdir = "", initialfname = "", suppressprompt = false) => dialogs::save, slow;
    "help"(filename) => dialogs::help;

    "getevent"(get = true) => events::next;
    "doevent"(event) => events::pass_back;
    "getkey"() => events::next_key;
    "dokey"(key) => events::pass_key_back;
    "getxy"() => events::pointer;

    "setoption"(name, value) => system::set_option;
    "getoption"(name) => system::option;
    "os"() => system::operating_system;
    "millisecs"() => system::milliseconds;
    "sleep"(millisecs) => system::sleep, slow;
    "check"(flag) => system::check;
    "continue"(message) => system::resume;
    "exit"(message = "") => system::exit;
    "overlay"() => system::overlay;
    "ovtable"() => system::overlay;
    "sound"(command) => system::sound;
    "geturl"() => system::download;
}

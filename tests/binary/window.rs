//! Tests of the real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use lifescope::Pattern;

use super::{TestDir, picture};

/// A process that is killed when this value is dropped, with no chance to tidy up.
struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Polls `look` until it returns a value, for up to 90 seconds.
#[track_caller]
fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

struct Desktop {
    /// The program under test. It is declared before the server, so that it is killed first.
    program: Option<KillOnDrop>,
    _server: KillOnDrop,
    display: String,
    dir: TestDir,
}

impl Desktop {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"])
            .stdout(Stdio::piped());
        let mut server = KillOnDrop(server.spawn().expect("install the package xvfb"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { program: None, _server: server, display: format!(":{number}"), dir: TestDir::new() }
    }

    fn tool(&self, name: &str, arguments: &str) -> Command {
        let mut command = Command::new(name);
        command.args(arguments.split(' ')).env("DISPLAY", &self.display);
        command
    }

    fn output_of(&self, name: &str, arguments: &str) -> String {
        let output = self.tool(name, arguments).output().expect("install xdotool and xclip");
        String::from_utf8(output.stdout).unwrap()
    }

    fn xdotool(&self, arguments: &str) -> String {
        self.output_of("xdotool", arguments)
    }

    /// Starts the program on an empty 16×16 torus, killing any earlier instance.
    fn start(&mut self) {
        self.start_with("--size 16x16 --random 0");
        self.key("f");
    }

    fn start_with(&mut self, arguments: &str) {
        self.program = None;
        eventually("the old window to go", || {
            self.xdotool("search --class lifescope").is_empty().then_some(())
        });
        let mut command = self.dir.command(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        self.program = Some(KillOnDrop(command.spawn().unwrap()));
        self.wait_for_title("paused at 0");
        self.xdotool("search --class lifescope windowfocus --sync");
    }

    fn wait_for_title(&self, part: &str) {
        eventually(part, || {
            self.xdotool("search --class lifescope getwindowname").contains(part).then_some(())
        });
    }

    fn key(&self, key: &str) {
        self.xdotool(&format!("key {key} sleep 0.3"));
    }

    /// Clicks a cell. The fitted grid has 42 pixels to a cell, and is centred on the canvas.
    fn click(&self, x: i64, y: i64) {
        self.xdotool(&format!("mousemove {} {} click 1", 661 + 42 * x + 21, 414 + 42 * y + 21));
    }

    fn set_clipboard(&self, text: &str) {
        let mut command = self.tool("xclip", "-selection clipboard");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut xclip = command.spawn().unwrap();
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
        eventually("the clipboard", || {
            (self.output_of("xclip", "-o -selection clipboard") == text).then_some(())
        });
    }

    /// Copies the whole pattern with Ctrl+C, and returns its picture and its top-left x and y.
    fn copy(&self) -> (String, i64, i64) {
        self.set_clipboard("nothing yet");
        let pattern = eventually("a copy", || {
            self.key("ctrl+c");
            self.output_of("xclip", "-o -selection clipboard").parse::<Pattern>().ok()
        });
        let bounds = pattern.bounds().unwrap();
        (picture(&pattern), bounds.x, bounds.y)
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip; scripts/test runs it"]
fn a_blinker_is_clicked_in_and_stepped_and_clicks_do_nothing_while_running() {
    let mut desktop = Desktop::new();
    desktop.start();
    desktop.key("space");
    desktop.wait_for_title("running");
    desktop.click(5, 5);
    desktop.key("space");
    desktop.key("r");
    desktop.wait_for_title("paused at 0");

    (-1..=1).for_each(|x| desktop.click(x, 2));
    desktop.key("n");
    desktop.wait_for_title("paused at 1");
    assert_eq!(desktop.copy(), ("o o o".into(), 0, 1));

    desktop.key("Return");
    desktop.wait_for_title("running");
    (1..=3).for_each(|y| desktop.click(-5, y));
    desktop.key("space");
    desktop.wait_for_title("paused");
    let (blinker, _, _) = desktop.copy();
    assert!(["o o o", "ooo"].contains(&blinker.as_str()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip; scripts/test runs it"]
fn a_script_asks_gets_clicks_and_keys_is_ended_by_escape_and_is_undone() {
    let mut desktop = Desktop::new();
    let script = "local g = golly()
        local function next_event(kind)
            repeat event = g.getevent() until event:find(kind)
            return event
        end
        local function mark(generation) g.setgen(generation) g.update() end
        g.setpos('100', '-50')
        g.setmag(5)
        local answer = g.getstring('Which generation?', '1')
        g.getevent()
        mark(answer .. g.getclipstr())
        local x, y = next_event('^click'):match('(%S+) (%S+) left none')
        g.setcell(x, y, 1)
        mark(next_event('^key') == 'key k shift' and 3 or 4)
        g.setcell(x + 1, y, 1)
        while true do end";
    desktop.dir.write("a.lua", script);
    desktop.set_clipboard("0");
    desktop.start_with("a.lua");
    // Typing goes on until the dialog has come and has taken it.
    eventually("the answer", || {
        desktop.xdotool("key ctrl+a 7 Return sleep 0.5");
        desktop.xdotool("search --class lifescope getwindowname").contains("at 70").then_some(())
    });
    desktop.xdotool("mousemove 709 430 sleep 0.3 click 1 sleep 0.3 key shift+k");
    desktop.wait_for_title("paused at 3");
    desktop.key("Escape");
    assert_eq!(desktop.copy(), ("oo".into(), 101, -50));
    desktop.key("ctrl+z");
    desktop.wait_for_title("paused at 0");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip; scripts/test runs it"]
fn a_pasted_pattern_outlives_a_crash() {
    let mut desktop = Desktop::new();
    desktop.start();
    desktop.set_clipboard("!Name: glider\n.O\n..O\nOOO\n");
    desktop.key("ctrl+v sleep 1");
    desktop.key("y");
    desktop.click(3, -3);
    desktop.wait_for_title("•");
    let placed = ("ooo ..o .o.".to_owned(), 2, -4);
    assert_eq!(desktop.copy(), placed);
    let is_rle = |entry: std::fs::DirEntry| entry.path().extension() == Some("rle".as_ref());
    eventually("a recovery file", || {
        let files = std::fs::read_dir(desktop.dir.path("data/recovery")).ok()?;
        files.flatten().any(is_rle).then_some(())
    });

    desktop.start();
    // Click the recovery notice's Show button, and then the drawing in the list.
    desktop.xdotool(
        "mousemove 822 682 sleep 0.3 click 1 sleep 1 mousemove 1010 205 sleep 0.3 click 1",
    );
    desktop.wait_for_title("•");
    assert_eq!(desktop.copy(), placed);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip; scripts/test runs it"]
fn quitting_ends_an_endless_jump_and_keeps_the_click_made_during_it() {
    let mut desktop = Desktop::new();
    desktop.start();
    desktop.set_clipboard("bo$2bo$3o!");
    desktop.key("ctrl+v sleep 1");
    desktop.click(0, 0);
    desktop.wait_for_title("•");
    desktop.key("g");
    desktop.xdotool("type 1000000000000000");
    desktop.key("Return");
    desktop.click(5, 5);
    desktop.key("ctrl+q");
    let status =
        eventually("the program to end", || desktop.program.as_mut()?.0.try_wait().unwrap());
    assert!(status.success());
    let files = std::fs::read_dir(desktop.dir.path("data/recovery")).unwrap().flatten();
    let drawings = files.filter(|file| file.path().extension() == Some("rle".as_ref()));
    let population = |file: std::fs::DirEntry| {
        Pattern::read(std::fs::File::open(file.path()).unwrap()).unwrap().population()
    };
    // One file has the glider as it was placed. In the other, the click has toggled a cell.
    let mut populations = Vec::from_iter(drawings.map(population));
    populations.sort();
    assert!(matches!(populations[..], [4, 5] | [5, 6]), "{populations:?}");
}

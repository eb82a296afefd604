//! Tests of `lifescope script` with Lua. Those with Python are in `python/tests/`.

use serde_json::{Value, json};

use super::{TestDir, assert_fails, picture};

fn dir_with(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("a.lua", format!("local g = golly()\n{script}"));
    dir
}

#[track_caller]
fn messages(script: &str, arguments: &str) -> Value {
    dir_with(script).json(&format!("script a.lua {arguments}"))["messages"].take()
}

#[test]
fn a_script_gets_the_pattern_and_the_selection_and_its_result_is_reported_and_saved() {
    let dir =
        dir_with("g.flip(0) g.run(4) print('noise') g.note('two\\nlines') g.exit(g.getname())");
    dir.write("glider.rle", "#O Someone\nx = 3, y = 3\nbo$2bo$3o!");
    let report = dir.json("script a.lua glider.rle --select all --output out.rle");
    let mut fields: Vec<_> =
        dir.json("run glider --generations 0").as_object().unwrap().keys().cloned().collect();
    fields.push("messages".into());
    assert!(fields.iter().all(|field| report.get(field).is_some()), "{report}");
    assert_eq!((&report["generation"], &report["bounds"]), (&json!(4), &json!([-1, 1, 3, 3])));
    assert_eq!(report["messages"], json!(["two\nlines", "glider.rle"]));
    assert_eq!(picture(&dir.pattern("out.rle")), ".o. o.. ooo");
    assert!(dir.run("script a.lua glider.rle --select=-1,0,5,3 --output -").starts_with("#CXRLE"));
}

#[test]
fn questions_take_the_answers_and_then_their_defaults() {
    let script = "g.show(g.getstring('?', 'x')) g.show(g.query('?', '', 'Red', 'Blue'))
        g.show(g.savedialog():match('[^/\\\\]*$') .. '.') g.show(g.savechanges('?', ''))";
    assert_eq!(messages(script, ""), json!(["x", "Red", ".", "yes"]));
    let answers = "--answer -5 --answer blue --answer b.rle --answer No";
    assert_eq!(messages(script, answers), json!(["-5", "Blue", "b.rle.", "no"]));
    dir_with(script).assert_fails(
        "script a.lua --answer 1 --answer Green",
        1,
        "none of Red, Blue, Cancel",
    );
    dir_with("while g.getstring('How many?') == '' do end").assert_fails(
        "script a.lua",
        1,
        "keeps asking",
    );
}

#[test]
fn an_error_names_its_file_its_line_and_its_cause_and_replaces_no_file() {
    let cases = [
        ("\nlocal x = nil + 1", "a.lua:3: attempt to perform arithmetic"),
        ("x = = 1", "a.lua:2: unexpected symbol"),
        ("error({})", "a.lua:2: table"),
        ("g.setcell(0, 0.5, 1)", "a.lua:2: setcell error: argument 2 (y) must be a whole number"),
        ("g.putcells({0, 'x'})", "must be a cell list"),
        ("g.setrule('B9')", "a.lua:2: setrule error: rule \"B9\""),
        ("g.getcells({math.maxinteger, 0, 5, 5})", "outside the grid"),
        ("g.transform({4, 4}, 0, 0, math.maxinteger)", "does not fit in 64 bits"),
        ("g.select({0, 0, 1 << 40, 1 << 40}) g.randfill(50)", "too many"),
        ("g.overlay('create 1 1')", "Golly's overlay"),
        ("g.geturl('x', 'y')", "downloads a file"),
        ("require 'oplus.missing'", "--path"),
        ("local _, e = pcall(g.cut) g.continue(e .. '!')", "cut error: there is no selection!"),
        ("os.exit(4)", "os.exit(4)"),
        ("g.open('b.py')", "b.py"),
    ];
    for (script, message) in cases {
        let dir = dir_with(script);
        dir.write("out.rle", "kept");
        dir.assert_fails("script a.lua --output out.rle", 1, message);
        assert_eq!(dir.text("out.rle"), "kept");
    }
}

#[test]
fn wrong_arguments_are_refused_before_the_script_runs() {
    let dir = dir_with("");
    dir.assert_fails("script b.lua", 2, "b.lua");
    dir.assert_fails("script a.txt", 2, "ends in .lua or .py");
    dir.assert_fails("script a.lua --select all", 2, "there are no cells");
    dir.assert_fails("script a.lua --path nowhere", 2, "nowhere is not a folder");
    dir.write("a.py", "");
    assert_fails(
        dir.command("script a.py").env("LIFESCOPE_PYTHON", "no-such-python"),
        1,
        "Install Python 3",
    );
}

#[test]
fn a_script_is_read_as_editors_save_it() {
    let text = "#!/usr/bin/env lua\r\nlocal g = golly()\r\ng.show('é')\r\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let dir = TestDir::new();
        dir.write("A.LUA", bytes);
        assert_eq!(dir.run("script A.LUA"), "é\n");
    }
}

#[test]
fn modules_and_files_are_found_beside_the_script_and_in_each_form_of_path() {
    let dir = TestDir::new();
    for folder in ["mine", "Golly/Scripts/Lua/gplus", "Golly/Scripts/Python"] {
        std::fs::create_dir_all(dir.path(folder)).unwrap();
    }
    dir.write("Golly/Scripts/Lua/gplus/init.lua", "return 'theirs'");
    dir.write("mine/helper.lua", "return 'mine'");
    dir.write("mine/row.rle", "3o!");
    dir.write(
        "mine/a.lua",
        "local g = golly() g.show(require 'gplus' .. require 'helper' .. #g.load('row.rle'))",
    );
    for path in ["Golly", "Golly/Scripts", "Golly/Scripts/Lua", "Golly/Scripts/Python"] {
        assert_eq!(dir.run(&format!("script mine/a.lua --path {path}")), "theirsmine6\n");
    }
}

#[test]
fn a_script_that_another_opens_works_on_the_same_layers() {
    let dir = dir_with(
        "g.setcell(0, 0, 1) g.open('b.lua') g.show(g.getname() .. g.getpop() .. g.getclipstr()) g.setlayer(0)",
    );
    dir.write(
        "b.lua",
        "local g = golly() g.setcell(1, 0, 1) g.duplicate() g.new('b') g.setclipstr('!') g.exit()",
    );
    let report = dir.json("script a.lua");
    assert_eq!((&report["messages"], &report["population"]), (&json!(["b0!"]), &json!(2)));
}

#[test]
fn settings_without_a_meaning_here_are_read_back() {
    let script = "g.setalgo('HashLife') g.setoption('opacity', 500) g.setcolor('select', 1, 2, 3) g.setcursor('Move')
        g.setrule('/2/4') g.setcolors({0, 0, 0, 10, 20, 30}) g.setpos('-1,234', '5') g.setmag(-2)
        g.show(table.concat({g.getalgo(), g.getoption('opacity'), g.getcursor(), g.sound(), g.getcolor('select')}, ' '))
        g.show(table.concat(g.getcolors(2), ' ') .. ' ' .. g.getpos(',') .. ' ' .. tostring(g.visrect({300, 0, 1, 1})))";
    assert_eq!(
        messages(script, ""),
        json!(["Generations 100 Move 0 1 2 3", "2 5 10 15 -1,234 true"])
    );
}

#[test]
fn a_pattern_too_large_to_list_can_be_run_edited_and_cropped() {
    let script = "g.run(1 << 50) g.setcell(-50, -50, 1) g.show(g.getpop(',')) g.show(select(2, pcall(g.getcells, g.getrect())))
        g.select({-60, -60, 20, 20}) g.clear(1)";
    let report = dir_with(script).json("script a.lua gosper-glider-gun");
    assert!(report["messages"][0].as_str().unwrap().starts_with("187,649,984,473,"), "{report}");
    assert!(report["messages"][1].as_str().unwrap().contains("too many to list"), "{report}");
    assert_eq!(report["bounds"], json!([-50, -50, 1, 1]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_any_loop_and_saves_what_the_script_has_made() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let tidies_up = "local _, e = pcall(g.sleep, 1e9) g.continue(e) g.setcell(5, 5, 1)";
    for (ending, population) in
        [("while true do end", 1), ("while true do pcall(g.getpop) end", 1), (tidies_up, 2)]
    {
        let dir = dir_with(&format!("g.setcell(0, 0, 1) g.show('ready') {ending}"));
        let mut child =
            dir.command("script a.lua --output out.rle").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(dir.pattern("out.rle").population(), population);
    }
}

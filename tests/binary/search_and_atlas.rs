//! Tests of the soup search, a pattern's long-term fate, and the atlas of rules.

use serde_json::json;

use super::TestDir;

#[test]
fn a_search_reports_saves_and_is_the_same_on_each_engine() {
    let dir = TestDir::new();
    let search = |engine| {
        dir.json(&format!(
            "search --soups 200 --seed 3 --engine {engine} --output finds --stats soups.csv"
        ))
    };
    let [on_gpu, on_cpu] = ["gpu", "hashlife"].map(search);
    assert_eq!((&on_cpu["soups"], &on_cpu["soups_on_cpu"]), (&json!(200), &json!(200)));
    assert_eq!(on_gpu["objects"], on_cpu["objects"]);
    assert_eq!(on_gpu["longest_lived"], on_cpu["longest_lived"]);
    assert_eq!(dir.text("soups.csv").lines().count(), 201);

    let longest = &on_cpu["longest_lived"][0];
    let ash =
        dir.json(&format!("run finds/soup-3-{}.rle --until-settled", longest["soup"]["number"]));
    assert_eq!(ash["generation"], longest["lifespan"]);
    assert_eq!(ash["population"], longest["population"]);

    let rarest = on_cpu["objects"].as_array().unwrap().last().unwrap();
    dir.write("sample.rle", rarest["soup"]["rle"].as_str().unwrap());
    let census = dir.json("census sample.rle --generations 30000");
    let objects = census["objects"].as_array().unwrap();
    assert!(objects.iter().any(|row| row["apgcode"] == rarest["apgcode"]));
}

#[test]
fn an_impossible_search_is_refused_with_the_cause() {
    let dir = TestDir::new();
    for (arguments, message) in [
        ("search --soups 9 --rule Bugs", "3×3"),
        ("search --soups 9 --rule B3/S23:T20", "unbounded plane"),
        ("search --soups 9 --symmetry C3", "D8_4"),
        ("search --soups 9 --soup-size 999x9", "at most 256"),
        ("search --soups 0", "at least 1"),
        ("run glider --generations 1 --symmetry C2_1", "is for a soup"),
        ("render --atlas --rule Bugs --size 32 --output a.png", "3×3"),
    ] {
        dir.assert_fails(arguments, 2, message);
    }
}

#[test]
fn identify_reports_a_fate_and_a_run_can_stop_once_settled() {
    let dir = TestDir::new();
    let gun = dir.json("identify gosper-glider-gun");
    assert_eq!(gun["kind"], "unknown");
    assert_eq!(gun["fate"]["kind"], "gun");
    assert_eq!(gun["fate"]["period"], 30);
    let glider = json!({ "apgcode": "xq4_153", "name": "glider", "count": 1 });
    assert_eq!(gun["fate"]["emits"], json!([glider]));
    assert_eq!(dir.json("run r-pentomino --until-settled")["generation"], 1103);
    assert_eq!(dir.json("run r-pentomino --until-settled --generations 500")["generation"], 500);
    assert_eq!(dir.json("identify --size 16 --random 1")["kind"], "dies");
}

#[test]
fn a_soup_can_be_given_a_symmetry() {
    let dir = TestDir::new();
    dir.run("run --size 32 --edges open --symmetry D8_1 --generations 9 --output soup.rle");
    let picture = super::picture(&dir.pattern("soup.rle"));
    assert!(picture.len() > 400 && picture.chars().eq(picture.chars().rev()), "{picture}");
}

#[test]
fn an_atlas_is_drawn_without_a_window() {
    let dir = TestDir::new();
    dir.run("render r-pentomino --atlas --image 800x600 --frames 2 --output atlas.gif");
    let file = std::fs::File::open(dir.path("atlas.gif")).unwrap();
    let mut decoder = gif::DecodeOptions::new().read_info(file).unwrap();
    let [first, second] = [(); 2].map(|()| decoder.read_next_frame().unwrap().unwrap().clone());
    assert_eq!((first.width, first.height), (800, 600));
    assert_ne!(first.buffer, second.buffer);
}

//! `search`, fates and the atlas.

use serde_json::json;

use super::{Desk, assert_fails};

#[test]
fn a_search_reports_saves_and_is_the_same_on_each_engine() {
    let desk = Desk::new();
    let search = |engine| {
        desk.json(&format!(
            "search --soups 200 --seed 3 --engine {engine} --output finds --stats soups.csv"
        ))
    };
    let [on_gpu, on_cpu] = ["gpu", "hashlife"].map(search);
    assert_eq!((&on_cpu["soups"], &on_cpu["soups_on_cpu"]), (&json!(200), &json!(200)));
    assert_eq!(
        (&on_gpu["objects"], &on_gpu["longest_lived"]),
        (&on_cpu["objects"], &on_cpu["longest_lived"])
    );
    assert_eq!(desk.text("soups.csv").lines().count(), 201);

    let longest = &on_cpu["longest_lived"][0];
    let ash =
        desk.json(&format!("run finds/soup-3-{}.rle --until-settled", longest["soup"]["number"]));
    assert_eq!(
        (&ash["generation"], &ash["population"]),
        (&longest["lifespan"], &longest["population"])
    );

    let rarest = on_cpu["objects"].as_array().unwrap().last().unwrap();
    desk.write("sample.rle", rarest["soup"]["rle"].as_str().unwrap());
    let census = desk.json("census sample.rle --generations 30000");
    assert!(
        census["objects"].as_array().unwrap().iter().any(|row| row["apgcode"] == rarest["apgcode"])
    );
}

#[test]
fn what_cannot_be_searched_is_refused_by_its_cause() {
    let desk = Desk::new();
    for (arguments, message) in [
        ("search --soups 9 --rule Bugs", "3×3"),
        ("search --soups 9 --rule B3/S23:T20", "unbounded plane"),
        ("search --soups 9 --symmetry C3", "D8_4"),
        ("search --soups 9 --soup-size 999x9", "at most 256"),
        ("search --soups 0", "at least 1"),
        ("run glider --generations 1 --symmetry C2_1", "is for a soup"),
        ("render --atlas --rule Bugs --size 32 --output a.png", "3×3"),
    ] {
        assert_fails(&mut desk.command(arguments), 2, message);
    }
}

#[test]
fn a_fate_stands_beside_the_kind() {
    let desk = Desk::new();
    let gun = desk.json("identify gosper-glider-gun");
    assert_eq!(
        [&gun["kind"], &gun["fate"]["kind"], &gun["fate"]["period"]],
        [&json!("unknown"), &json!("gun"), &json!(30)]
    );
    assert_eq!(
        gun["fate"]["emits"],
        json!([{ "apgcode": "xq4_153", "name": "glider", "count": 1 }])
    );
    assert_eq!(desk.json("run r-pentomino --until-settled")["generation"], 1103);
    assert_eq!(desk.json("run r-pentomino --until-settled --generations 500")["generation"], 500);
    assert_eq!(desk.json("identify --size 16 --random 1")["kind"], "dies");
}

#[test]
fn a_scenes_soup_takes_a_symmetry() {
    let desk = Desk::new();
    desk.run("run --size 32 --edges open --symmetry D8_1 --generations 9 --output soup.rle");
    let picture = super::picture(&desk.pattern("soup.rle"));
    assert!(picture.len() > 400 && picture.chars().eq(picture.chars().rev()), "{picture}");
}

#[test]
fn an_atlas_is_drawn_without_a_window() {
    let desk = Desk::new();
    desk.run("render r-pentomino --atlas --image 800x600 --frames 2 --output atlas.gif");
    let mut decoder = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(desk.path("atlas.gif")).unwrap())
        .unwrap();
    let [first, second] = [(); 2].map(|()| decoder.read_next_frame().unwrap().unwrap().clone());
    assert_eq!((first.width, first.height), (800, 600));
    assert_ne!(first.buffer, second.buffer);
}

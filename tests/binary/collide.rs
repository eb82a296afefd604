//! `lifescope collide`, and Catagolue's soups.

use serde_json::json;

use super::*;

const HONEY_FARM: &str = "xs24_y1696z2552wgw2552zy1343";

#[test]
fn two_gliders_collide_in_71_ways_and_each_example_leaves_its_objects() {
    let dir = TestDir::new();
    let report = dir.json("collide glider glider --output examples");
    assert_eq!((&report["collisions"], &report["adapter"]), (&json!(71), &json!("none")));
    assert!(report["seconds"].as_f64() > Some(0.0));
    let outcomes = report["outcomes"].as_array().unwrap();
    assert_eq!((&outcomes[0]["count"], &outcomes[0]["objects"]), (&json!(28), &json!([])));
    assert_eq!(std::fs::read_dir(dir.path("examples")).unwrap().count(), outcomes.len());
    for (index, outcome) in outcomes.iter().enumerate() {
        let file = format!("examples/outcome-{:02}.rle", index + 1);
        dir.write("example.rle", outcome["example"].as_str().unwrap());
        for file in [&file, "example.rle"] {
            let census = dir.json(&format!("census {file} --generations 1000"));
            assert_eq!(census["objects"], outcome["objects"]);
        }
    }
    assert_eq!(dir.json("collide glider glider --engine gpu")["outcomes"], report["outcomes"]);
}

#[test]
fn filters_and_limits_narrow_the_outcomes() {
    let dir = TestDir::new();
    assert!(
        dir.run("collide eater glider --keep target-survives")
            .contains(" eater; the target survives")
    );
    assert!(
        dir.run("collide glider catalysts --keep piece-survives")
            .contains(" eater: eater; the piece survives")
    );
    let farms = dir.json("collide block glider --keep makes=honey-farm");
    assert_eq!((&farms["collisions"], farms["outcomes"].as_array().unwrap().len()), (&json!(6), 1));

    let eaten = &dir.json("collide eater glider --keep target-survives")["outcomes"][0];
    assert_eq!((&eaten["objects"][0]["name"], &eaten["made"]), (&json!("eater"), &json!([])));
    assert_eq!(farms["outcomes"][0]["made"], farms["outcomes"][0]["objects"]);
    let on_a_farm = dir.json("collide honey-farm glider");
    assert_eq!(
        on_a_farm["outcomes"],
        dir.json(&format!("collide {HONEY_FARM} glider"))["outcomes"]
    );

    // These make three B-heptominoes, three pi-heptominoes, an octomino and the two-glider mess, and
    // one leaves nothing only 94 generations after the gliders touch.
    let short = dir.json("collide glider glider --generations 100");
    let last = short["outcomes"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&short["unsettled"], &last["count"], &last["lifespan"]),
        (&json!(9), &json!(9), &json!(null))
    );
    assert_eq!(dir.json("collide r-pentomino block eater --within 5 --rule HighLife")["within"], 5);
}

#[test]
fn an_impossible_sweep_is_refused_with_the_cause() {
    let dir = TestDir::new();
    for (arguments, message) in [
        ("collide block r-pentomino", "r-pentomino is not periodic"),
        ("collide gosper-glider-gun glider", "too many placements"),
        ("collide block glider --rule Bugs", "3×3"),
        ("collide block glidr", "did you mean glider?"),
        ("collide block glider --keep all", "target-survives"),
        ("collide block glider --keep makes=acorn", "acorn is not periodic"),
        ("collide - -", "standard input"),
        ("search --soups 9 --root a --seed 1", "cannot be used with"),
    ] {
        dir.assert_fails(arguments, 2, message);
    }
}

#[test]
fn the_soups_of_a_root_open_by_their_ids() {
    let dir = TestDir::new();
    let report = dir.json("search --soups 50 --root k_lifescope --symmetry D2_+1");
    let longest = &report["longest_lived"][0];
    let id = longest["soup"]["id"].as_str().unwrap();
    assert_eq!(id, format!("k_lifescope{}", longest["soup"]["number"]));
    let page = format!("https://catagolue.hatsya.com/hashsoup/D2_+1/{id}/b3s23");
    for reference in [page, format!("D2_+1/{id}")] {
        let ash = dir.json(&format!("run {reference} --until-settled"));
        assert_eq!(
            (&ash["generation"], &ash["population"]),
            (&longest["lifespan"], &longest["population"])
        );
    }
}

#[test]
fn a_seed_keeps_its_released_soups() {
    let dir = TestDir::new();
    let report = dir.json("search --soups 1 --seed 3 --soup-size 8x8 --symmetry C2_1");
    assert_eq!(
        report["longest_lived"][0]["soup"]["rle"],
        "#CXRLE Pos=0,0\nx = 7, y = 7, rule = B3/S23\n6bo$2obob2o$o2b3o$7o$b3o2bo$2obob2o$o!\n"
    );
}

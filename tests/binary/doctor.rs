//! `lifescope doctor`, which also takes every pass through Vulkan's validation layer.

use super::Desk;

#[test]
fn this_machine_is_well() {
    let report = Desk::new().json("doctor");
    let checks = report["checks"].as_array().unwrap();
    assert!(
        report["ok"] == true && checks.iter().all(|check| check["error"].is_null()),
        "{report}"
    );
    let mut groups: Vec<_> = checks.iter().map(|check| check["group"].as_str().unwrap()).collect();
    groups.dedup();
    assert_eq!(
        groups,
        [
            "kernel shapes",
            "rule families",
            "topologies",
            "edits",
            "CPU",
            "HashLife",
            "search and atlas",
            "colour modes",
            "speed"
        ]
    );
    assert!(report["cell_updates_per_second"].as_f64().unwrap() > 0.0);
    assert!(report["cpu"]["cell_updates_per_second"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs Vulkan's validation layer; scripts/test runs it"]
fn the_validation_layer_has_nothing_to_say() {
    let desk = Desk::new();
    let mut command = desk.command("doctor --json --adapter vulkan");
    command
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
        .env("VK_LOADER_DEBUG", "layer");
    let output = command.output().unwrap();
    let [said, loader] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let is_inserted = |line: &str| line.contains("Insert") && line.contains("KHRONOS_validation");
    assert!(loader.lines().any(is_inserted), "install the package vulkan-validationlayers");
    // The layer writes to standard output.
    assert!(output.status.success() && said.lines().count() == 1, "{said:.3000}");
}

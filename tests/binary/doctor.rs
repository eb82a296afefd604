//! Tests of `lifescope doctor`, which also runs every pass under Vulkan's validation layer.

use super::TestDir;

#[test]
fn every_check_passes_on_this_machine() {
    let report = TestDir::new().json("doctor");
    let checks = report["checks"].as_array().unwrap();
    assert_eq!(report["ok"], true, "{report}");
    assert!(checks.iter().all(|check| check["error"].is_null()), "{report}");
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
fn the_validation_layer_reports_nothing() {
    let dir = TestDir::new();
    let mut command = dir.command("doctor --json --adapter vulkan");
    command
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
        .env("VK_LOADER_DEBUG", "layer");
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let loader_log = String::from_utf8_lossy(&output.stderr);
    let is_inserted = |line: &str| line.contains("Insert") && line.contains("KHRONOS_validation");
    assert!(loader_log.lines().any(is_inserted), "install the package vulkan-validationlayers");
    // The layer writes to standard output, which should hold only the one line of JSON.
    assert!(output.status.success() && stdout.lines().count() == 1, "{stdout:.3000}");
}

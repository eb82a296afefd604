//! Offering the work that earlier runs did not save.

use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::intent::Intent;
use crate::editor::{Command, QUICK_TO_READ, abandoned_drawings, discard_drawing};
use crate::numbers::readable;
use crate::pattern::Pattern;

/// In points. It is fixed, so that no button moves under the pointer when an offer is answered.
const TEXT_WIDTH: f32 = 230.0;

struct Offer {
    path: PathBuf,
    /// Enough to tell it from the others.
    about: String,
}

impl Offer {
    fn new(path: PathBuf) -> Self {
        let file = std::fs::metadata(&path).ok();
        let age = file.as_ref().and_then(|file| file.modified().ok()?.elapsed().ok());
        let is_small = file.is_some_and(|file| file.len() <= QUICK_TO_READ);
        let pattern =
            is_small.then(|| Pattern::read(std::fs::File::open(&path).ok()?).ok()).flatten();
        let parts = [
            pattern
                .as_ref()
                .and_then(|pattern| Some(pattern.info.name()?.chars().take(24).collect())),
            pattern.map(|pattern| format!("population {}", readable(pattern.exact_population()))),
            age.map(|age| format!("{} ago", indicatif::HumanDuration(age))),
        ];
        Self { path, about: parts.into_iter().flatten().collect::<Vec<_>>().join(", ") }
    }
}

/// Those that have not been answered, the newest first.
#[derive(Default)]
pub(super) struct Offers(Vec<Offer>);

impl Offers {
    pub fn from_folder(folder: &Path) -> Self {
        Self(abandoned_drawings(folder).into_iter().map(Offer::new).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The newest offer, with its buttons.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Intent> {
        let about = &self.0.first()?.about;
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_width(TEXT_WIDTH);
            ui.label(match self.0.len() {
                1 => "A drawing was not saved.".into(),
                count => format!("{count} drawings were not saved."),
            });
            ui.label(egui::RichText::new(about).small().weak());
        });
        // The second click of a double one would answer the next offer.
        let mut is_chosen = |label, is_enabled| {
            let button = ui.add_enabled(is_enabled, egui::Button::new(label));
            button.clicked() && !button.double_clicked()
        };
        let [recover, discard, discard_all, later] = [
            ("Recover", true),
            ("Discard", true),
            ("Discard all", self.0.len() > 1),
            ("Later", true),
        ]
        .map(|(label, is_enabled)| is_chosen(label, is_enabled));
        if discard || discard_all {
            let count = if discard { 1 } else { self.0.len() };
            self.0.drain(..count).for_each(|offer| discard_drawing(&offer.path));
        } else if later {
            self.0.clear();
        }
        recover.then(|| Command::Recover(self.0.remove(0).path).into())
    }
}

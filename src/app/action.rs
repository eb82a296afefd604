//! The table of actions, from which come the keys, the buttons, their tooltips and the help.
//!
//! Each row gives the variant, the label, the default keys and the tooltip, under the heading that
//! it has in the help. The order of the rows matters to [`Action::repeats`].

macro_rules! actions {
    ($($group:literal { $($variant:ident $label:literal [$($key:literal),*] $about:literal;)* })*) => {
        /// Something that a key or a button does. Settings name it in kebab case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(super) enum Action { $($($variant,)*)* }

        /// The description of every action, in the order of [`Action`]'s variants.
        pub(super) const ACTIONS: &[ActionInfo] = &[$($(ActionInfo {
            action: Action::$variant, group: $group, label: $label, keys: &[$($key),*], about: $about,
        },)*)*];
    };
}

pub(super) struct ActionInfo {
    pub action: Action,
    pub group: &'static str,
    pub label: &'static str,
    /// The default keys, which the settings can replace.
    pub keys: &'static [&'static str],
    pub about: &'static str,
}

actions! {
    "Time" {
        RunOrPause "Run or pause" ["Space", "Enter"] "Run or pause";
        Step "Step" ["N"] "Go forward one step, which is one generation unless you have set another size";
        StepBack "Step back" ["B"] "Go back one step";
        NextGeneration "Next generation" ["Shift+N"] "Go forward one generation, whatever the step size";
        PreviousGeneration "Previous generation" ["Shift+B"] "Go back one generation, whatever the step size";
        Slower "Slower" ["-"] "Run slower";
        Faster "Faster" ["+", "="] "Run faster, up to 2^60 generations a frame";
        Doubling "Keep doubling" ["*"] "Go on doubling the speed for as long as the run keeps up";
        NormalSpeed "Normal speed" ["1"] "Go back to the normal speed, or from there to steps of one generation";
        Pace "Step and speed" ["Shift+P"] "Type the step size and the speed";
        Rewind "Rewind" ["Ctrl+B"] "Take the spaceships and oscillators of the paste, the selection or the pattern back in time";
        Reset "Reset" ["R", "Ctrl+R"] "Go back to the start";
        GoTo "Go to" ["G"] "Go to a generation or a coordinate";
        MakeGenerationZero "Generation 0" ["Shift+G"] "Make this generation 0";
    }
    "Drawing" {
        Pencil "Pencil" ["D", "F2"] "Click to toggle a cell, drag to draw; with Shift, a straight line";
        Eraser "Eraser" ["E"] "Drag to erase";
        Bucket "Bucket" ["Shift+D"] "Click to fill an enclosed area with the pencil's state";
        Pick "Eyedropper" ["Q", "F3"] "Click a cell to draw with its state";
        Select "Select" ["S", "F4"] "Drag to select or to move the selection; double-click an object to select it";
        Pan "Pan" ["V", "F5"] "Drag to move the view, as the right button always does";
        Label "Label" ["Shift+L"] "Click to put text on the grid, or to change it";
        SmallerBrush "Smaller brush" [","] "Make the brush smaller";
        LargerBrush "Larger brush" ["."] "Make the brush larger";
        PreviousState "Previous state" ["{"] "Draw with the state before";
        NextState "Next state" ["}"] "Draw with the next state";
        Envelope "Envelope" ["J"] "Keep, or drop, a trace of every cell that has been alive";
        ClearEnvelope "Clear envelope" ["Shift+J"] "Erase that trace, and keep the other marks";
        Clear "Clear" ["Ctrl+N"] "Empty the grid, ready for drawing";
        Randomise "Random fill" ["5", "Ctrl+5"] "Fill the selection, or the grid, at random";
        Undo "Undo" ["Ctrl+Z"] "Undo";
        Redo "Redo" ["Ctrl+Y", "Ctrl+Shift+Z"] "Redo";
    }
    "Selection" {
        SelectAll "Select all" ["Ctrl+A"] "Select the whole pattern";
        Shrink "Shrink to fit" ["Ctrl+Shift+A"] "Take the empty margins off the selection";
        Position "Position and size" ["Ctrl+G"] "Type where the selection or the paste goes";
        Cancel "Cancel" ["Escape"] "Stop long work or an export; drop the paste, the selection or a message; leave full screen";
        Cut "Cut" ["Ctrl+X"] "Cut the selection as RLE";
        Copy "Copy" ["Ctrl+C"] "Copy the selection, or the whole pattern, as RLE";
        Paste "Paste" ["Ctrl+V"] "Paste a pattern; a click or Enter places it";
        Place "Place" ["Ctrl+Enter"] "Place the paste where it is";
        PasteMode "Paste mode" ["Shift+M"] "Paste as or, xor or copy";
        Keep "Keep" ["Ctrl+K"] "Save the selection, or the whole pattern, in your library";
        Delete "Delete" ["Delete", "Backspace"] "Empty the selection";
        ClearOutside "Clear outside" ["Shift+Backspace"] "Empty everything but the selection";
        Invert "Invert" ["Ctrl+I"] "Exchange live and dead in the selection";
        Fill "Fill" ["Shift+F"] "Fill the selection with the pencil's state";
        Mark "Mark" ["Shift+K"] "Mark the selection's live cells, under the History rule";
        Unmark "Unmark" ["Ctrl+Shift+K"] "Take the marks off the selection's live cells";
        Tile "Tile" ["Shift+X"] "Repeat the pattern in the selection all over it";
        TileWithClipboard "Tile with clipboard" ["Shift+V"] "Repeat the clipboard's pattern all over the selection";
        RotateLeft "Rotate left" ["<"] "Rotate the paste or the selection anticlockwise";
        RotateRight "Rotate right" [">"] "Rotate the paste or the selection clockwise";
        FlipX "Flip left-right" ["X"] "Mirror the paste or the selection left to right";
        FlipY "Flip top-bottom" ["Y"] "Mirror the paste or the selection top to bottom";
        StepSelection "Step selection" ["Ctrl+Space"] "Take the paste or the selection alone one generation on";
        StepOutside "Step outside" ["Shift+Space"] "Advance everything but the selection by one generation";
        MoveLeft "Move left" ["Alt+Left"] "Move the paste or the selection one cell left";
        MoveRight "Move right" ["Alt+Right"] "Move the paste or the selection one cell right";
        MoveUp "Move up" ["Alt+Up"] "Move the paste or the selection one cell up";
        MoveDown "Move down" ["Alt+Down"] "Move the paste or the selection one cell down";
    }
    "View" {
        ZoomIn "Zoom in" ["]"] "Zoom in about the pointer, as the wheel does";
        ZoomOut "Zoom out" ["["] "Zoom out about the pointer";
        PanLeft "Pan left" ["Left"] "Look further left";
        PanRight "Pan right" ["Right"] "Look further right";
        PanUp "Pan up" ["Up"] "Look further up";
        PanDown "Pan down" ["Down"] "Look further down";
        Fit "Fit" ["F"] "Show the whole pattern";
        Follow "Follow" ["T"] "Keep the whole pattern in view as it grows or moves";
        Ride "Ride along" ["Shift+T"] "Keep pace with the spaceship that is selected, or is the pattern";
        Repeat "Repeat" ["Shift+R"] "Fill the window with copies of a torus";
        Palette "Palette" ["C"] "Use the next palette";
        Mode "Colour mode" ["M"] "Colour by life, age, trails or activity";
        Icons "Icons" ["Shift+I"] "Close up, draw cells as icons, or stop that";
        ShowLabels "Labels" ["Ctrl+L"] "Hide the pattern's labels, or show them again";
        Lens "Why lens" ["W"] "Close up, show neighbour counts and what each cell will do";
        Preview "Preview" ["Shift+W"] "Show what a paste, a moved selection or the pencil would do, or stop that";
        FullScreen "Full screen" ["F11"] "Fill the screen, and hide the controls until the pointer moves";
        Screenshot "Screenshot" ["F12"] "Save the picture as a PNG";
    }
    "Tabs" {
        NewTab "New tab" ["Ctrl+T"] "Start an empty tab";
        CloseTab "Close tab" ["Ctrl+W"] "Close this tab";
        NextTab "Next tab" ["Ctrl+Tab", "Ctrl+PageDown"] "Show the next tab";
        PreviousTab "Previous tab" ["Ctrl+PageUp"] "Show the tab before";
        Fork "Fork" ["Ctrl+D"] "Copy the pattern to a new tab, and compare the two as they run";
        Compare "Compare" ["Shift+C"] "Step with the tab last shown and colour the differences, or stop that";
    }
    "Files and panels" {
        Open "Open" ["Ctrl+O"] "Open a pattern file";
        OpenClipboard "Open clipboard" ["Ctrl+Shift+O"] "Open the clipboard's pattern, with its rule, grid and comments";
        PreviousFile "Previous file" ["PageUp"] "Open the previous pattern in the folder";
        NextFile "Next file" ["PageDown"] "Open the next pattern in the folder";
        Save "Save" ["Ctrl+S"] "Save the pattern";
        Export "Export" ["Ctrl+E"] "Save a picture of any size, or a clip";
        Library "Library" ["L"] "Classic patterns, your own, and any folder of them";
        Rule "Rule" ["U"] "The rule and random fills";
        Grid "Grid" ["Shift+U"] "The grid's size and edges";
        Look "Look" ["K"] "Palettes, colour modes and text size";
        Analyse "Analyse" ["P"] "The population plot, identification and census";
        Identify "Identify" ["A"] "Find the period, speed or fate of the selection or the pattern";
        Census "Census" ["O"] "Count the objects in the selection or the pattern";
        Search "Search" ["Shift+S"] "Search random soups for rare objects";
        Collide "Collisions" ["Shift+O"] "Try every collision of a piece with the selection or the pattern";
        Atlas "Rule atlas" ["Z"] "Run the pattern, or a soup, under many rules side by side";
        Info "Info" ["I"] "The pattern's name and comments, recent files, errors and the GPU";
        Commands "Commands" ["Ctrl+P", "/"] "Find any action, pattern or rule by typing";
        Help "Help" ["H", "F1", "?"] "All the keys";
        Quit "Quit" ["Ctrl+Q"] "Close lifescope";
    }
}

impl Action {
    pub fn description(self) -> &'static ActionInfo {
        &ACTIONS[self as usize]
    }

    /// Whether the action's key works even while a text field or the desktop's dialog has the keys.
    pub fn works_anywhere(self) -> bool {
        matches!(self, Self::Open | Self::Save | Self::Quit)
    }

    /// Whether the atlas stays open after this action. Other actions bring the canvas back.
    pub fn keeps_atlas_open(self) -> bool {
        use Action::*;
        matches!(
            self,
            Undo | Redo
                | Palette
                | FullScreen
                | Rule
                | Look
                | Search
                | Info
                | Commands
                | Help
                | Quit
        )
    }

    /// Whether the action can be used while a script runs, as it leaves the tabs alone.
    pub fn works_during_script(self) -> bool {
        use Action::*;
        ((ZoomIn..=Screenshot).contains(&self) && self != Ride)
            || matches!(self, Info | Help | Quit)
    }

    /// The action that this one's key does instead while a ghost is waiting to be placed.
    pub fn while_pasting(self) -> Self {
        match self {
            Self::PanLeft => Self::MoveLeft,
            Self::PanRight => Self::MoveRight,
            Self::PanUp => Self::MoveUp,
            Self::PanDown => Self::MoveDown,
            _ => self,
        }
    }

    /// Whether holding the key down repeats the action.
    pub fn repeats(self) -> bool {
        use Action::*;
        matches!(self, SmallerBrush | LargerBrush | Undo | Redo)
            || (Step..=Faster).contains(&self)
            || (StepSelection..=PanDown).contains(&self)
    }
}

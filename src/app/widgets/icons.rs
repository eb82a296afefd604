//! The buttons' icons, which are line drawings so that they stay sharp at any scale.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use crate::app::action::Action;

/// An action's icon, as paths on a 16×16 grid with `|` between them. A path is a line through pairs
/// of coordinates. With `f` before it, it is a filled convex polygon, and `o x y r` is a circle.
fn paths(action: Action, is_on: bool) -> Option<&'static str> {
    use Action::*;
    Some(match action {
        RunOrPause if is_on => "f 3 2 6.5 2 6.5 14 3 14|f 9.5 2 13 2 13 14 9.5 14",
        RunOrPause => "f 4 2 14 8 4 14",
        Step | StepSelection => "f 3 3 10.5 8 3 13|12.5 3 12.5 13",
        StepBack => "f 13 3 13 13 5.5 8|3.5 3 3.5 13",
        Reset => "f 9 3 9 13 3.5 8|f 15 3 15 13 9.5 8|2 3 2 13",
        Slower | ZoomOut => "3 8 13 8",
        Faster | ZoomIn | NewTab => "3 8 13 8|8 3 8 13",
        Doubling => "1.5 14 6 13 9.5 10.5 12 6.5 13.2 2|10 4 13.2 2 15 5.3",
        Pencil => "2 14 3 10 11 2 14 5 6 13 2 14|9 4 12 7",
        Eraser => "5 14 1.5 10.5 9.5 2.5 14.5 7.5 8 14 5 14|5 7 10 12|8 14 14 14",
        Pick => "2 14 2.5 11.5 9 5|2 14 4.5 13.5 11 7|7.5 3.5 12.5 8.5|f 9 5 12 2 14 4 11 7",
        Bucket => "6 1.5 12.5 8 7 13.5 1.5 8 7 2.5|1.5 8 12.5 8|o 13.7 12.5 1.2",
        Rewind => "f 8 3 8 13 1.5 8|f 14.5 3 14.5 13 8 8",
        Select => {
            "2 5 2 2 5 2|11 2 14 2 14 5|14 11 14 14 11 14|5 14 2 14 2 11|7 2 9 2|7 14 9 14|2 7 2 9|14 7 14 9"
        }
        Pan => "8 1 8 15|1 8 15 8|6 3 8 1 10 3|6 13 8 15 10 13|3 6 1 8 3 10|13 6 15 8 13 10",
        Clear | Delete => {
            "2 4 14 4|6 4 6 2 10 2 10 4|3.5 4 4.5 14.5 11.5 14.5 12.5 4|6.7 7 6.7 12|9.3 7 9.3 12"
        }
        Randomise => {
            "2 2 14 2 14 14 2 14 2 2|o 5.2 5.2 .5|o 10.8 5.2 .5|o 8 8 .5|o 5.2 10.8 .5|o 10.8 10.8 .5"
        }
        Undo => "5.5 2.5 2 6 5.5 9.5|2 6 10 6 12.8 7.1 14 9.7 12.8 12.3 10 13.5 6 13.5",
        Redo => "10.5 2.5 14 6 10.5 9.5|14 6 6 6 3.2 7.1 2 9.7 3.2 12.3 6 13.5 10 13.5",
        Open => "1.5 13.5 1.5 3 6 3 7.5 5 13 5 13 7.5|1.5 13.5 4 7.5 15 7.5 12.5 13.5 1.5 13.5",
        Save => "8 1.5 8 10|4.5 6.8 8 10.3 11.5 6.8|2 10.5 2 14 14 14 14 10.5",
        Fit => "2 6 2 2 6 2|10 2 14 2 14 6|14 10 14 14 10 14|6 14 2 14 2 10|f 6 6 10 6 10 10 6 10",
        Follow => "o 8 8 4.5|o 8 8 .6|8 .5 8 3.5|8 12.5 8 15.5|.5 8 3.5 8|12.5 8 15.5 8",
        Palette => "o 8 5 3.4|o 4.8 10.5 3.4|o 11.2 10.5 3.4",
        Mode => "o 8 8 6|f 8 2 11 2.8 13.2 5 14 8 13.2 11 11 13.2 8 14",
        Lens => "o 6.8 6.8 4.8|10.3 10.3 14.5 14.5",
        Preview => "1 8 3.5 4.8 8 3.2 12.5 4.8 15 8 12.5 11.2 8 12.8 3.5 11.2 1 8|o 8 8 2.2",
        Collide => {
            "1.5 1.5 7.5 7.5|7.5 3.2 7.5 7.5 3.2 7.5|f 9.5 9.5 14.5 9.5 14.5 14.5 9.5 14.5|10.5 6 13 3.5|6 10.5 3.5 13"
        }
        RotateRight => {
            "13.5 2 13.5 6 9.5 6|13.3 5.8 11 3.3 8 2.5 4.7 3.6 2.6 6.8 3 10.4 5.5 13 9 13.5 12 11.8"
        }
        RotateLeft => {
            "2.5 2 2.5 6 6.5 6|2.7 5.8 5 3.3 8 2.5 11.3 3.6 13.4 6.8 13 10.4 10.5 13 7 13.5 4 11.8"
        }
        FlipX => "6 3 6 13 1 13 6 3|f 10 3 15 13 10 13",
        FlipY => "3 6 13 6 13 1 3 6|f 3 10 13 10 13 15",
        GoTo => "4 15 4 2|4 2.5 13.5 5.5 4 8.5",
        Paste => "5.5 3.5 3 3.5 3 14.5 13 14.5 13 3.5 10.5 3.5|5.5 2 10.5 2 10.5 5 5.5 5 5.5 2",
        Atlas => {
            "2 2 7 2 7 7 2 7 2 2|f 9 2 14 2 14 7 9 7|2 9 7 9 7 14 2 14 2 9|9 9 14 9 14 14 9 14 9 9"
        }
        Search => {
            "4.5 2.5 11.5 2.5 14.5 6.5 8 14.5 1.5 6.5 4.5 2.5|1.5 6.5 14.5 6.5|5.5 6.5 8 14.5 10.5 6.5"
        }
        Label => "3 5 3 2.5 13 2.5 13 5|8 2.5 8 13.5|5.5 13.5 10.5 13.5",
        Export => {
            "1.5 3 14.5 3 14.5 13 1.5 13 1.5 3|1.5 11.5 6 7 9.5 10.5 11.5 8.5 14.5 11.5|o 11 5.8 .6"
        }
        Cancel => "4 4 12 12|12 4 4 12",
        _ => return None,
    })
}

pub(super) fn exists(action: Action) -> bool {
    paths(action, false).is_some()
}

pub(super) fn paint(painter: &Painter, action: Action, is_on: bool, square: Rect, colour: Color32) {
    let scale = square.width() / 16.0;
    let stroke = Stroke::new(1.4 * scale, colour);
    for path in paths(action, is_on).into_iter().flat_map(|paths| paths.split('|')) {
        let numbers: Vec<f32> = path.split(' ').filter_map(|word| word.parse().ok()).collect();
        let points: Vec<Pos2> =
            numbers.chunks_exact(2).map(|xy| square.min + vec2(xy[0], xy[1]) * scale).collect();
        painter.add(match path.as_bytes()[0] {
            b'f' => Shape::convex_polygon(points, colour, Stroke::NONE),
            b'o' => Shape::circle_stroke(points[0], numbers[2] * scale, stroke),
            _ => Shape::line(points, stroke),
        });
    }
}

//! The scrolling list that several panels use, its rows and its search field.

use egui::{Button, Rect, Response, ScrollArea, TextEdit, Ui};

use crate::message::printable;

const ROW_GAP: f32 = 1.0;

/// A selectable row, as wide as the list, with its text truncated to fit.
pub fn list_row(ui: &mut Ui, is_selected: bool, text: &str) -> Response {
    let text = if text.is_empty() { "(no name)".into() } else { printable(text) };
    let button = Button::selectable(is_selected, (text, egui::Atom::grow())).truncate();
    ui.add(button.min_size(egui::vec2(ui.available_width(), ui.spacing().interact_size.y)))
}

/// Rows of one height, of which only the visible ones are laid out. `scroll_to` brings one into view.
pub fn list(
    ui: &mut Ui,
    id: &str,
    max_height: f32,
    row_count: usize,
    scroll_to: Option<usize>,
    mut show_row: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        let row_height = ui.spacing().interact_size.y;
        let area = ScrollArea::vertical().id_salt(id).max_height(max_height).auto_shrink([false, true]).animated(false);
        area.show_rows(ui, row_height, row_count, |ui, visible_rows| {
            if let Some(index) = scroll_to {
                let stride = row_height + ROW_GAP;
                let top = ui.cursor().top() + (index as f32 - visible_rows.start as f32) * stride;
                let with_neighbours = top - stride..=top + 2.0 * stride;
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), with_neighbours), None);
            }
            for index in visible_rows {
                show_row(ui, index);
            }
        });
    });
}

/// The words of a search, in lower case.
pub struct Query(Vec<String>);

impl Query {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `name` holds every word, in any order: "hand left" finds `LeftHand`.
    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().all(|word| name.to_lowercase().contains(word))
    }
}

pub fn search_field(ui: &mut Ui, text: &mut String, hint: String) -> (Response, Query) {
    let response = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY));
    (response, Query(text.split_whitespace().map(str::to_lowercase).collect()))
}

//! Showing the verdicts of a worksheet.

use crate::terminal::paint::Role;
use crate::terminal::tui::screens::reader::Reader;
use crate::terminal::tui::widgets::Page;
use crate::tutor::{Blank, Judgement, Route, Verdict, Worksheet};
use crate::words::capitalized;

pub fn look(verdict: Verdict) -> (&'static str, Role) {
    [
        ("✓", Role::Good),
        ("✓", Role::Good),
        ("≈", Role::Notice),
        ("→", Role::Notice),
        ("†", Role::Notice),
        ("✗", Role::Bad),
    ][verdict as usize]
}

/// A value that could also come from a mistake gets no tick yet.
pub fn look_of(judgement: &Judgement) -> (&'static str, Role) {
    if judgement.lookalikes.is_empty() { look(judgement.verdict) } else { ("?", Role::Notice) }
}

/// One cell's verdict, worked out once so that drawing stays quick.
#[derive(Clone)]
pub struct Explained {
    lead: (String, Role),
    text: String,
    routes: Vec<Route>,
}

impl Explained {
    /// `None` for an empty cell.
    pub fn of(sheet: &Worksheet, blank: &Blank) -> Option<Self> {
        let is_book = sheet.pages[blank.page].is_book;
        Some(match sheet.entry(blank.page, &blank.query)?.1 {
            Err(fault) => {
                Self { lead: ("? ".into(), Role::Bad), text: capitalized(&fault.to_string()), routes: vec![] }
            }
            Ok(judgement) => {
                let (sign, role) = look_of(judgement);
                let is_first = sheet.first_slip().is_some_and(|first| first == *blank);
                let sentences = if is_book { judgement.on_a_book() } else { judgement.explanation() };
                let routes = if judgement.verdict >= Verdict::Convention { judgement.routes() } else { vec![] };
                Self {
                    lead: (format!("{sign} {}", if is_first { "First slip. " } else { "" }), role),
                    text: sentences.join(" "),
                    routes,
                }
            }
        })
    }

    pub fn draw(&self, page: &mut Page) {
        let line = vec![page.span(&self.lead.0, self.lead.1), page.span(&self.text, Role::Text)];
        page.rows(crate::terminal::paint::wrap(&line.into(), page.width.into(), 2));
        page.routes(&self.routes);
    }
}

/// Every entry that is not plainly right, in full.
pub fn report(sheet: &Worksheet) -> Reader {
    let entry = |blank: Blank| {
        let (typed, judgement) = sheet.entry(blank.page, &blank.query)?;
        let is_plain = judgement
            .as_ref()
            .is_ok_and(|judgement| judgement.verdict == Verdict::Right && judgement.lookalikes.is_empty());
        Some((
            format!("{} = {typed}", blank.label),
            Explained::of(sheet, &blank).filter(|_| !is_plain || sheet.pages[blank.page].is_book)?,
        ))
    };
    let entries: Vec<(String, Explained)> = sheet.blanks().into_iter().filter_map(entry).collect();
    let (tally, remarks) = (sheet.marking().tally(), sheet.marking().remarks.clone());
    Reader::new("Your working, marked", move |page, _| {
        page.text(&format!("Your entries: {tally}."), Role::Accent);
        remarks.iter().for_each(|remark| page.text(remark, Role::Text));
        for (heading, explained) in &entries {
            page.gap();
            page.text(heading, Role::Strong);
            explained.draw(page);
        }
    })
}

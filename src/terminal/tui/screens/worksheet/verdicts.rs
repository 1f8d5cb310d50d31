//! Painting the verdicts of a worksheet.

use crate::app::checking::{CellVerdict, Checking, Sign};
use crate::terminal::paint::{Role, wrap};
use crate::terminal::tui::dialogs::Reader;
use crate::terminal::tui::widgets::Page;
use crate::tutor::Verdict;

pub fn look(sign: Sign) -> (&'static str, Role) {
    match sign {
        Sign::Judged(Verdict::Right | Verdict::Tie) => ("✓", Role::Good),
        Sign::Judged(Verdict::Rounding) => ("≈", Role::Notice),
        Sign::Judged(Verdict::Carried) => ("→", Role::Notice),
        Sign::Judged(Verdict::Convention) => ("†", Role::Notice),
        Sign::Judged(Verdict::Wrong) => ("✗", Role::Bad),
        Sign::Doubted => ("?", Role::Notice),
        Sign::Unread => ("?", Role::Bad),
    }
}

pub fn draw_verdict(verdict: &CellVerdict, page: &mut Page) {
    let (sign, role) = look(verdict.sign);
    let lead = format!("{sign} {}", if verdict.is_first_slip { "First slip. " } else { "" });
    let line = vec![page.span(lead, role), page.span(&verdict.text, Role::Text)];
    page.rows(wrap(&line.into(), page.width.into(), 2));
    page.routes(&verdict.routes);
}

pub fn report(checking: &Checking) -> Reader {
    let verdicts = checking.notable_verdicts();
    let tally = checking.sheet.marking().tally();
    let remarks = checking.sheet.marking().remarks.clone();
    Reader::new("Your working, marked", move |page, _| {
        page.text(&format!("Your entries: {tally}."), Role::Accent);
        remarks.iter().for_each(|remark| page.text(remark, Role::Text));
        for verdict in &verdicts {
            page.gap();
            page.text(&verdict.heading, Role::Strong);
            draw_verdict(verdict, page);
        }
    })
}

//! A list of things to do, as a whole screen or a popup.

use crate::fault::Result;
use crate::terminal::paint::{Role, width};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Page, Scroll, View};
use crossterm::event::Event;

type Action = Box<dyn Fn(&mut Context) -> Result<Flow>>;
type Build = Box<dyn Fn(&mut Context) -> Result<Vec<Choice>>>;

pub struct Choice {
    label: String,
    detail: String,
    action: Action,
}

impl Choice {
    pub fn new(
        label: &str,
        detail: &str,
        action: impl Fn(&mut Context) -> Result<Flow> + 'static,
    ) -> Self {
        Self { label: label.into(), detail: detail.into(), action: Box::new(action) }
    }
}

pub struct Menu {
    title: String,
    /// Shown above the choices.
    pub banner: Vec<(String, Role)>,
    choices: Vec<Choice>,
    /// Makes the choices again whenever they may have changed. A popup's are fixed.
    build: Option<Build>,
    pub cursor: Cursor,
}

impl Menu {
    pub fn new(
        title: &str,
        about: &str,
        context: &mut Context,
        build: impl Fn(&mut Context) -> Result<Vec<Choice>> + 'static,
    ) -> Result<Self> {
        let choices = build(context)?;
        Ok(Self {
            banner: vec![(about.into(), Role::Text)],
            build: Some(Box::new(build)),
            ..Self::popup(title, choices)
        })
    }

    pub fn popup(title: &str, choices: Vec<Choice>) -> Self {
        Self {
            title: title.into(),
            banner: vec![],
            choices,
            build: None,
            cursor: Cursor::default(),
        }
    }

    /// Asks before something that cannot be undone. The second choice replies `Agreed`.
    pub fn confirming(title: &str, declining: &str, agreeing: &str) -> Self {
        let decline = Choice::new(declining, "", |_| Ok(Flow::Close));
        Self::popup(
            title,
            vec![decline, Choice::new(agreeing, "", |_| Ok(Flow::Reply(Reply::Agreed)))],
        )
    }

    fn choose(&mut self, context: &mut Context) -> Result<Flow> {
        let flow = self
            .choices
            .get(self.cursor.0)
            .map_or(Ok(Flow::Stay), |choice| (choice.action)(context))?;
        if matches!(flow, Flow::Stay) {
            self.resume(context)?;
        }
        Ok(flow)
    }
}

impl Screen for Menu {
    fn offers(&self) -> Vec<Offer> {
        [Cursor::offers(), offers![Command::Accept.called("choose")]].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        self.cursor.act(command, self.choices.len());
        if command == Command::Accept { self.choose(context) } else { Ok(Flow::Stay) }
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let digit = event.as_key_event().and_then(|key| key.code.as_char()?.to_digit(10));
        match digit
            .map(|digit| digit as usize)
            .filter(|digit| (1..=self.choices.len()).contains(digit))
        {
            Some(digit) => {
                self.cursor = Cursor(digit - 1);
                self.choose(context)
            }
            None => Ok(Flow::Stay),
        }
    }

    /// The one prompt that a menu opens asks for the exam date.
    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        if let Reply::Text(_, date) = reply {
            context.save([crate::progress::Change::exam_date(&date)?]);
        }
        Ok(Flow::Stay)
    }

    fn resume(&mut self, context: &mut Context) -> Result<()> {
        if let Some(build) = &self.build {
            self.choices = build(context)?;
            self.cursor.0 = self.cursor.0.min(self.choices.len().saturating_sub(1));
        }
        Ok(())
    }

    fn is_popup(&self) -> bool {
        self.build.is_none()
    }

    fn draw(&self, view: &mut View) {
        let labels = self.choices.iter().map(|choice| width(&choice.label)).max().unwrap_or(0);
        if self.is_popup() {
            view.popup(
                &self.title,
                labels.max(width(&self.title)) as u16 + 7,
                self.choices.len().min(16) as u16,
            );
        } else {
            view.title(&self.title, "");
            if let Some(reason) = view.context.unsaved() {
                view.note_at_bottom(
                    &format!("Progress is not being saved: {reason}"),
                    Role::Notice,
                );
            }
            view.narrow_to(78);
        }
        let mut page = Page::new(view);
        for (text, role) in &self.banner {
            match role {
                Role::Text => page.text(text, *role),
                _ => page.rows([page.span(text, *role).into()]),
            }
        }
        let is_airy =
            !self.is_popup() && page.height() + 2 * self.choices.len() < view.area.height.into();
        for (index, choice) in self.choices.iter().enumerate() {
            if is_airy || (index == 0 && !self.is_popup()) {
                page.gap();
            }
            let (first, is_chosen) = (page.height(), index == self.cursor.0);
            let number = if index < 9 { (index + 1).to_string() } else { " ".into() };
            let padding = " ".repeat(labels - width(&choice.label));
            let lead = format!(
                "{} {number} {}{padding} ",
                if is_chosen { "►" } else { " " },
                choice.label
            );
            let line = vec![
                page.span(&lead, if is_chosen { Role::Selected } else { Role::Strong }),
                page.span(format!("  {}", choice.detail), Role::Text),
            ];
            page.rows(crate::terminal::paint::wrap(
                &line.into(),
                page.width.into(),
                width(&lead) + 2,
            ));
            if is_chosen {
                page.focus = first..page.height();
            }
        }
        view.take_top((usize::from(view.area.height).saturating_sub(page.height()) / 3) as u16);
        page.draw(view, &Scroll::default(), "");
    }
}

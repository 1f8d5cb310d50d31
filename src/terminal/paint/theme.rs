//! Styles by role. Nothing is told by color alone.

use ratatui::style::{Color, Modifier, Style};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Palette {
    /// The terminal's own colors and background.
    #[default]
    Terminal,
    Light,
    Dark,
}

impl Palette {
    pub const ALL: [Self; 3] = [Self::Terminal, Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        ["terminal", "light", "dark"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|palette| palette.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    pub palette: Palette,
    pub is_plain: bool,
    pub is_ascii: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Text,
    Strong,
    /// Borders, axes and cells not worked out yet.
    Faint,
    /// Reasons and help beside the main text.
    Aside,
    /// Keys, links and whatever is in play.
    Accent,
    Selected,
    Good,
    Bad,
    Notice,
    Cluster(usize),
}

impl Theme {
    /// One color for each palette: a named one, then indexed ones that keep their contrast.
    fn color(self, own: Color, light: u8, dark: u8) -> Style {
        match self.palette {
            _ if self.is_plain => Style::new(),
            Palette::Terminal => Style::new().fg(own),
            Palette::Light => Style::new().fg(Color::Indexed(light)),
            Palette::Dark => Style::new().fg(Color::Indexed(dark)),
        }
    }

    pub fn background(self) -> Style {
        match self.palette {
            Palette::Light if !self.is_plain => self.style(Role::Text).bg(Color::Indexed(231)),
            Palette::Dark if !self.is_plain => self.style(Role::Text).bg(Color::Indexed(16)),
            _ => Style::new(),
        }
    }

    pub fn style(self, role: Role) -> Style {
        const CLUSTERS: [(Color, u8, u8); 6] = [
            (Color::LightBlue, 25, 81),
            (Color::Magenta, 126, 213),
            (Color::Green, 22, 120),
            (Color::Red, 160, 209),
            (Color::Yellow, 94, 227),
            (Color::Cyan, 55, 147),
        ];
        let text = self.color(Color::Reset, 16, 231);
        match role {
            Role::Text => text,
            Role::Strong => text.add_modifier(Modifier::BOLD),
            Role::Faint => self.color(Color::DarkGray, 241, 248),
            Role::Aside => self.color(Color::LightBlue, 25, 81),
            Role::Accent => self.style(Role::Aside).add_modifier(Modifier::BOLD),
            Role::Selected => text.add_modifier(Modifier::REVERSED),
            Role::Good => self.color(Color::Green, 22, 120).add_modifier(Modifier::BOLD),
            Role::Bad => self.color(Color::LightRed, 160, 203).add_modifier(Modifier::BOLD),
            Role::Notice => self.color(Color::Magenta, 126, 227).add_modifier(Modifier::BOLD),
            Role::Cluster(cluster) => {
                let (own, light, dark) = CLUSTERS[cluster % CLUSTERS.len()];
                self.color(own, light, dark)
            }
        }
    }
}

impl From<Option<usize>> for Role {
    fn from(cluster: Option<usize>) -> Self {
        cluster.map_or(Self::Text, Self::Cluster)
    }
}

//! What to run: data, a method and its settings.

use super::{METHODS, Method, all_settings, given, plain};
use crate::data::{Content, Data, Setting, Settings, Shape, Value};
use crate::fault::{Blame, Fault, Result};
use crate::words::listed;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Spec {
    pub data: Arc<Data>,
    pub method: &'static Method,
    pub settings: Settings,
}

impl Spec {
    pub fn new(data: Arc<Data>) -> Self {
        let method = if matches!(data.content, Content::Merges(_)) {
            &given::METHOD
        } else {
            &plain::METHOD
        };
        Self { data, method, settings: Settings::default() }
    }

    /// Keeps the settings that the new method also takes.
    pub fn with_method(mut self, method: &'static Method) -> Self {
        self.settings.retain(|name| method.takes(name));
        Self { method, ..self }
    }

    pub fn setting(&self, name: &str) -> Result<&'static Setting> {
        if let Some(setting) = self.method.all_settings().find(|setting| setting.answers_to(name)) {
            return Ok(setting);
        }
        let Some(setting) = all_settings().find(|setting| setting.answers_to(name)) else {
            return Err(Fault::unknown(
                "setting",
                name,
                self.method.all_settings().map(|setting| setting.name).chain(["method"]),
            ));
        };
        let owners = METHODS
            .iter()
            .filter(|method| method.takes(name))
            .map(|method| method.name.to_string());
        let fault =
            Fault::new(format!("`{name}` is not a setting of the method `{}`", self.method.name));
        Err(fault
            .help(format!("remove it, or set `method`: it belongs to {}", listed(owners)))
            .on(setting.name))
    }

    /// Each point's class, if the method takes classes.
    pub fn classes(&self) -> Vec<Value> {
        let setting = self.method.settings.iter().find(|setting| setting.shape == Shape::Classes);
        setting.and_then(|setting| self.settings.get(setting)?.items().ok()).unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        let setting = self.setting(name)?;
        self.settings.set(setting, value)
    }

    /// The same problem with other settings, which displace any that they contradict.
    pub fn changed(&self, changes: &[(String, Value)]) -> Result<Self> {
        let mut spec = self.clone();
        let (methods, settings): (Vec<_>, Vec<_>) =
            changes.iter().partition(|(name, _)| name == "method");
        for (_, name) in methods {
            spec = spec.with_method(Method::named(&name.word().on("method")?)?);
        }
        for (name, _) in &settings {
            let replaced = spec.setting(name)?.replaces;
            spec.settings.retain(|own| !replaced.contains(&own));
        }
        settings.iter().try_for_each(|(name, value)| spec.set(name, value.clone()))?;
        Ok(spec)
    }

    /// The method's own settings as phrases, but for the named ones.
    pub fn phrases(&self, except: &[String]) -> Vec<String> {
        let settings = self
            .method
            .settings
            .iter()
            .filter(|setting| !except.iter().any(|name| setting.answers_to(name)));
        let phrase = |setting: &&Setting| {
            let value = match self.settings.get(setting) {
                Some(value) if setting.shape == Shape::Place => self.item_text(setting, value),
                Some(Value::List(items)) => {
                    listed(items.iter().map(|item| self.item_text(setting, item)))
                }
                Some(value) => self.data.brief(value),
                // A method's first setting, if it is a choice, is too important to leave to a default.
                None if setting.name == self.method.settings[0].name => {
                    setting.words().next()?.into()
                }
                None => return None,
            };
            match setting.phrase {
                "" => Some(format!("{} = {value}", setting.name)),
                phrase => phrase.contains("{}").then(|| phrase.replace("{}", &value)),
            }
        };
        settings.filter_map(phrase).collect()
    }

    fn item_text(&self, setting: &Setting, item: &Value) -> String {
        self.data.brief(&match (item, item.coordinates()) {
            (Value::List(members), _) if setting.shape == Shape::Groups => {
                Value::Set(members.clone())
            }
            (Value::List(_), Ok(numbers)) => Value::place(numbers),
            _ => item.clone(),
        })
    }
}

//! Which classes and methods `--class` and `--method` choose.

use std::fmt::{self, Display};

use flowthrough::ir::{Class, MethodSignature, Scene, Type};
use flowthrough::transform::most_like;
use wildmatch::WildMatch;

use crate::output::diagnose;

/// The classes and methods that match. No patterns of a kind means all.
pub(crate) struct Selection<'a> {
    pub(crate) classes: &'a [ClassPattern],
    pub(crate) methods: &'a [MethodPattern],
}

impl Selection<'_> {
    /// Whether a class may have a chosen method, which its name tells without loading it.
    pub(crate) fn has_class(&self, name: &str) -> bool {
        any(self.classes, |pattern| pattern.matches(name))
            && any(self.methods, |pattern| pattern.class.matches(name))
    }

    pub(crate) fn has_method(&self, scene: &Scene, method: MethodSignature) -> bool {
        any(self.methods, |pattern| pattern.matches(scene, method))
    }

    /// Whether a function of X86lite is chosen. Its file stands for a class, and its name may have
    /// dots, so a pattern is also tried whole: on the name, and on the title that the output has.
    pub(crate) fn has_function(&self, file: &str, name: &str, title: &str) -> bool {
        let matches = |pattern: &MethodPattern| {
            let whole = WildMatch::new(&pattern.written);
            pattern.class.matches(file) && pattern.name.matches(name)
                || whole.matches(name)
                || pattern.written.contains(": ") && whole.matches(title)
        };
        self.has_file(file) && any(self.methods, matches)
    }

    pub(crate) fn has_file(&self, name: &str) -> bool {
        any(self.classes, |pattern| pattern.matches(name))
    }

    /// Whether all that is chosen lies in a class that is named without wildcards.
    pub(crate) fn names_one_class(&self) -> bool {
        let is_literal = |pattern: &ClassPattern| !pattern.written.contains(['*', '?']);
        matches!(self.classes, [class] if is_literal(class))
            || matches!(self.methods, [method] if is_literal(&method.class))
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.classes.is_empty() && self.methods.is_empty()
    }

    /// Whether it chooses any method. If not, that is an error, so that a mistyped name does not
    /// pass for a clean result.
    pub(crate) fn check(&self, scene: &Scene) -> bool {
        let mut methods = self.chosen_classes(scene).flat_map(|class| &class.methods);
        let has_any =
            self.is_everything() || methods.any(|it| self.has_method(scene, it.signature));
        if !has_any {
            self.report_no_match(scene, "class or method");
        }
        has_any
    }

    pub(crate) fn report_no_match(&self, scene: &Scene, noun: &str) {
        let hint =
            self.meant(scene).map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        diagnose("error", format_args!("no {noun} matches {self}{hint}"));
    }

    fn chosen_classes<'s>(&self, scene: &'s Scene) -> impl Iterator<Item = &'s Class> {
        let names = scene.application_class_names().filter(|&name| self.has_class(&scene[name]));
        names.map(|name| scene.class(name))
    }

    /// A class with a name like one that matches nothing, or else such a method.
    fn meant<'s>(&self, scene: &'s Scene) -> Option<&'s str> {
        let classes = || scene.application_class_names().map(|name| &scene[name]);
        let mut patterns = self.classes.iter().chain(self.methods.iter().map(|it| &it.class));
        if let Some(pattern) = patterns.find(|it| !classes().any(|name| it.matches(name))) {
            let written = pattern.glob.to_string();
            let simple = most_like(without_package(&written), classes().map(without_package))?;
            return classes().find(|name| without_package(name) == simple);
        }
        let methods = || self.chosen_classes(scene).flat_map(|class| &class.methods);
        let names = || methods().map(|method| &scene[method.signature.name]);
        let pattern = self.methods.iter().find(|it| !names().any(|name| it.name.matches(name)))?;
        most_like(&pattern.name.to_string(), names())
    }
}

/// As the options that were given.
impl Display for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let classes = self.classes.iter().map(|it| format!("--class '{}'", it.written));
        let methods = self.methods.iter().map(|it| format!("--method '{}'", it.written));
        f.write_str(&classes.chain(methods).collect::<Vec<_>>().join(" "))
    }
}

fn any<T>(patterns: &[T], matches: impl Fn(&T) -> bool) -> bool {
    patterns.is_empty() || patterns.iter().any(matches)
}

/// Matches a class or type by its full name or by its name without the package.
#[derive(Clone)]
pub(crate) struct ClassPattern {
    written: String,
    glob: WildMatch,
}

impl From<&str> for ClassPattern {
    fn from(written: &str) -> Self {
        Self {
            written: written.to_owned(),
            glob: WildMatch::new(&written.trim().replace('/', ".")),
        }
    }
}

impl ClassPattern {
    fn matches(&self, name: &str) -> bool {
        self.glob.matches(name) || self.glob.matches(without_package(name))
    }
}

fn without_package(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Matches a method by the parts of its signature that are written: `<C: int f(int)>`,
/// `int f(int)`, `C.f(int)`, `C.f` or `f`.
#[derive(Clone)]
pub(crate) struct MethodPattern {
    written: String,
    class: ClassPattern,
    result: ClassPattern,
    name: WildMatch,
    parameters: WildMatch,
}

impl From<&str> for MethodPattern {
    fn from(written: &str) -> Self {
        let text = written.trim().replace("::", ".").replace('#', ".");
        let (declaring, rest) = text.split_once(':').unwrap_or(("*", &text));
        let (head, parameters) = rest.split_once('(').unwrap_or((rest, "*"));
        let (result, name) = head.trim().rsplit_once(' ').unwrap_or(("*", head.trim()));
        let (class, name) =
            name.rsplit_once('.').unwrap_or((declaring.trim_start_matches('<'), name));
        let parameters = parameters.split(')').next().unwrap_or(parameters);
        Self {
            written: written.to_owned(),
            class: class.into(),
            result: result.into(),
            name: WildMatch::new(name.trim_end_matches(|it| it == '>' && !name.starts_with('<'))),
            parameters: WildMatch::new(&parameters.replace(' ', "")),
        }
    }
}

/// As it was given.
impl Display for MethodPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl MethodPattern {
    fn matches(&self, scene: &Scene, method: MethodSignature) -> bool {
        if !self.name.matches(&scene[method.name]) || !self.class.matches(&scene[method.class]) {
            return false;
        }
        let (prototype, shown) = (&scene[method.ty], |&ty: &Type| scene.display(ty).to_string());
        let full: Vec<_> = prototype.parameters.iter().map(shown).collect();
        let short: Vec<_> = full.iter().map(|name| without_package(name)).collect();
        self.result.matches(&shown(&prototype.result))
            && [full.join(","), short.join(",")].iter().any(|it| self.parameters.matches(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_found_by_any_part_of_its_signature() {
        let scene = Scene::new();
        let parameters = [Type::STRING, Type::INT.array().unwrap()];
        let matches = |name, pattern| {
            let method = scene.method_signature("a.b.Cache$Entry", name, &parameters, Type::INT);
            MethodPattern::from(pattern).matches(&scene, method)
        };
        let hits = "get|g*|?et|*|Cache$Entry.get|a.b.Cache*.get|a/b/*#get|*Entry::get|get(*)|*t(*|\
            get(String, int[])|int get(java.lang.String,int[])|<a.b.*:*|<*: * get(*)>|<*: *>|\
            <a.b.Cache$Entry: int get(java.lang.String,int[])>|*Entry: int get(*";
        hits.split('|').for_each(|pattern| assert!(matches("get", pattern), "{pattern}"));
        let misses = "ge|Get|*Cache*|Cache.get|get()|get(String)|long get(*)|<a.c.*: * get(*)>|";
        misses.split('|').for_each(|pattern| assert!(!matches("get", pattern), "{pattern}"));
        for pattern in ["<init>", "*Entry.<init>", "<*: int <init>(*)>"] {
            assert!(matches("<init>", pattern), "{pattern}");
        }
    }
}

//! Signatures with wildcards.

use std::fmt;

use flowthrough_core::ir::{ClassName, MethodSignature, Scene, Symbol, Type};
use wildmatch::WildMatch;

/// `<class: result name(parameters)>`, where each part may have `*`, and the last parameter may be
/// `..` for any further ones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    class: WildMatch,
    result: WildMatch,
    name: WildMatch,
    parameters: Vec<WildMatch>,
    is_open: bool,
}

impl Pattern {
    pub(super) fn parse(written: &str) -> Result<Self, String> {
        let fault = |cause: &str| {
            format!(
                "`{written}` {cause}; a signature is like `<java.io.File: void <init>(java.lang.String)>`"
            )
        };
        // Jimple quotes names that are keywords.
        let text = written.trim().replace('\'', "");
        let inner = text.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let inner = inner.ok_or_else(|| fault("is not between `<` and `>`"))?;
        let (class, rest) = inner.split_once(':').ok_or_else(|| fault("has no `:`"))?;
        let parts = rest.trim_end().strip_suffix(')').and_then(|it| it.split_once('('));
        let (head, list) = parts.ok_or_else(|| fault("has no list of parameters"))?;
        let [result, name] = head.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(fault("needs a result type and a name after the `:`"));
        };
        let mut parameters: Vec<_> = list.split(',').map(str::trim).collect();
        let is_open = parameters.last() == Some(&"..");
        parameters.truncate(parameters.len() - usize::from(is_open || list.trim().is_empty()));
        let part = |text: &str| {
            let is_foreign = |it: char| it.is_whitespace() || "<>():;/,".contains(it);
            match text.is_empty() || text.contains(is_foreign) || text.contains("..") {
                true => Err(fault(&format!("has `{text}` in place of a type or name"))),
                false => Ok(WildMatch::new(text)),
            }
        };
        Ok(Self {
            class: part(class.trim())?,
            result: part(result)?,
            name: if name == "<init>" { WildMatch::new(name) } else { part(name)? },
            parameters: parameters.into_iter().map(part).collect::<Result<_, _>>()?,
            is_open,
        })
    }

    /// The number of parameters, if it is fixed.
    pub(super) fn arity(&self) -> Option<usize> {
        (!self.is_open).then_some(self.parameters.len())
    }

    /// Whether what it matches gives no value. A constructor gives its object.
    pub(super) fn is_void(&self) -> bool {
        self.result == WildMatch::new("void") && !self.name.matches("<init>")
    }

    /// Whether the name and the parameters fit.
    pub(crate) fn fits(&self, scene: &Scene, method: MethodSignature) -> bool {
        let types = &scene[method.ty].parameters;
        self.name.matches(&scene[method.name])
            && (types.len() == self.parameters.len()
                || self.is_open && types.len() > self.parameters.len())
            && self.parameters.iter().zip(types).all(|(pattern, &ty)| is_type(scene, pattern, ty))
    }

    /// Whether, on an object of this class, a method that [fits](Self::fits) is one of the pattern's,
    /// or overrides or inherits one.
    pub(crate) fn covers(&self, scene: &Scene, class: ClassName, method: MethodSignature) -> bool {
        let prototype = &scene[method.ty];
        let has_method = |base: ClassName| {
            let mut methods = scene.supertypes(base).flat_map(|it| &scene.class(it).methods);
            let is_declared = methods.any(|it| {
                let other = &scene[it.signature.ty];
                it.signature.name == method.name
                    && other.parameters == prototype.parameters
                    && is_type(scene, &self.result, other.result)
            });
            is_declared
                || !scene.has_complete_hierarchy(base)
                    && is_type(scene, &self.result, prototype.result)
        };
        let count = if method.name == Symbol::INIT { 1 } else { usize::MAX };
        scene
            .supertypes(class)
            .take(count)
            .any(|it| self.class.matches(&scene[it]) && has_method(it))
    }

    /// How like the pattern a method is, if it is at all like it. More is closer.
    pub(crate) fn likeness(&self, scene: &Scene, method: MethodSignature) -> Option<usize> {
        let is_near =
            |pattern: &WildMatch, text: &str| strsim::osa_distance(&pattern.to_string(), text) <= 2;
        let (class, name) = (&scene[method.class], &scene[method.name]);
        let simple = class.rsplit(['.', '$']).next().unwrap_or(class);
        let has_class = self.class.matches(class)
            || self.class.to_string().rsplit(['.', '$']).next() == Some(simple);
        let has_name = self.name.matches(name);
        let is_like = has_class && (has_name || is_near(&self.name, name))
            || has_name
                && (is_near(&self.class, class) || name != "<init>" && self.fits(scene, method));
        let distance =
            || strsim::levenshtein(&self.to_string(), &scene.display(method).to_string());
        is_like.then(|| usize::MAX - distance())
    }
}

fn is_type(scene: &Scene, pattern: &WildMatch, ty: Type) -> bool {
    match ty.as_class() {
        Some(class) => pattern.matches(&scene[class]),
        None => pattern.matches(&scene.display(ty).to_string()),
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter().map(WildMatch::to_string);
        let parameters: Vec<_> = parameters.chain(self.is_open.then(|| "..".to_owned())).collect();
        write!(f, "<{}: {} {}({})>", self.class, self.result, self.name, parameters.join(","))
    }
}

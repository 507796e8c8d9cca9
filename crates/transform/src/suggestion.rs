//! What a mistyped name was meant to be.

/// The first of the `known` names that are most like `name`, if any is like it.
pub fn most_like<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |known: &str| {
        let part = if name.len() > 2 && known.contains(&name) { 0.8 } else { 0.0 };
        strsim::jaro_winkler(&name, known).max(part)
    };
    let scored = known.map(|known| (likeness(known), known)).filter(|it| it.0 > 0.75);
    scored.min_by(|left, right| right.0.total_cmp(&left.0)).map(|it| it.1)
}

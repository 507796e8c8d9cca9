//! Reading and validating the inputs that are text.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::files::TextFile;
use super::{InputError, error_in};
use crate::ir::{
    Body, BodyError, BodySource, Class, ClassName, Dialect, Location, Method, Scene, Violation,
};
use crate::jimple::{self, ReadError};
use crate::tac;

pub(super) fn add_classes(scene: &mut Scene, files: &[TextFile], errors: &mut Vec<InputError>) {
    if files.is_empty() {
        return;
    }
    let named = files.par_iter().zip(distinct_stems(files));
    let parsed: Vec<_> = named.map(|(file, stem)| read(scene, file, &stem)).collect();
    let mut origins: HashMap<ClassName, &Path> = HashMap::new();
    for (TextFile { path, .. }, classes) in files.iter().zip(parsed) {
        for mut class in classes.map_err(|error| errors.push(error)).into_iter().flatten() {
            class.source_file = Some(path.to_string_lossy().into());
            let first = *origins.entry(class.name).or_insert(path);
            if let Err(duplicate) = scene.add_class(class) {
                let cause = format!("{duplicate}, first in {}", first.display());
                errors.push(error_in(path, cause).into());
            }
        }
    }
    let rejections = origins.par_iter().flat_map(|(&class, path)| {
        let methods = scene.class(class).methods.par_iter().enumerate();
        let scene = &*scene;
        methods.filter_map(move |(index, it)| Some((class, index, rejection(scene, it, path)?)))
    });
    for (class, index, rejected) in rejections.collect::<Vec<_>>() {
        scene.class_mut(class).methods[index].set_body_source(Arc::new(rejected), 0);
    }
}

/// The name of each file without its extension, and with a number if an earlier one has it too.
fn distinct_stems(files: &[TextFile]) -> Vec<String> {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    let distinct = |file: &TextFile| {
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (count, mut name) = (counts.entry(stem.clone()).or_insert(1), stem.clone());
        while !taken.insert(name.clone()) {
            *count += 1;
            name = format!("{stem}-{count}");
        }
        name
    };
    files.iter().map(distinct).collect()
}

fn read(scene: &Scene, file: &TextFile, stem: &str) -> Result<Vec<Class>, InputError> {
    let path = &file.path;
    match file.dialect {
        Dialect::Jvm => jimple::read_file(scene, path).map_err(|error| match error {
            ReadError::Io { cause, .. } => error_in(path, cause).into(),
            ReadError::Parse(error) => error.into(),
        }),
        Dialect::Textbook => {
            let text = std::fs::read_to_string(path).map_err(|cause| error_in(path, cause))?;
            Ok(vec![tac::parse(scene, stem, &text).map_err(|it| it.in_file(path.display()))?])
        }
    }
}

/// Stands for a body that is not valid, on which an analysis would mean nothing.
struct Rejected(BodyError);

impl BodySource for Rejected {
    fn build_body(&self, _: &Scene, _: &Method, _: u32) -> Result<Body, BodyError> {
        Err(self.0.clone())
    }
}

fn rejection(scene: &Scene, method: &Method, path: &Path) -> Option<Rejected> {
    let body = method.has_body().then(|| method.body(scene).ok())??;
    let mut cause = "it is not valid".to_owned();
    for Violation { location, message } in body.validate(scene).err()?.violations {
        let unit = match location {
            Location::Unit(index) => Some(body.unit_at(index)),
            Location::Trap(index) => body.traps().get(index).map(|trap| trap.handler),
            Location::Body | Location::Local(_) => body.first_unit(),
        };
        let line = unit.and_then(|unit| body.position(unit).line);
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        cause += &format!("\n  {}{line}: {message}", path.display());
    }
    Some(Rejected(BodyError::new(scene, method.signature, None, cause)))
}

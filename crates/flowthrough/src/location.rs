//! Where a statement stands in the source.

use crate::ir::{Body, Scene, Unit};
use crate::view::report::Location;

/// The file, line and method of a unit.
///
/// For bytecode the file is the class's `SourceFile` in the folders of its package, or the class
/// file if it has none. For text it is the path that the text was loaded from.
pub fn locate(scene: &Scene, body: &Body, unit: Unit) -> Location {
    let class = body.signature().class;
    let path = scene[class].replace('.', "/");
    let is_compiled = || body.last_unit().is_some_and(|it| body.position(it).offset.is_some());
    let file = match (scene.class(class).source_file.as_deref(), path.rsplit_once('/')) {
        (Some(file), Some((package, _)))
            if body.position(unit).offset.is_some() || is_compiled() =>
        {
            format!("{package}/{file}")
        }
        (Some(file), _) => file.to_owned(),
        (None, _) => path + ".class",
    };
    let method = scene.display(body.signature()).to_string();
    Location { file, line: body.position(unit).line, method }
}

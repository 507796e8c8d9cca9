//! The parser: recursive descent straight over the bytes, with no list of tokens in between.

mod body;
mod class;
mod constant;
mod cursor;
mod names;
mod signature;
mod statement;
mod value;

use std::path::Path;

use flowthrough_core::ir::{Body, Class, ClassName, Member, Scene, Type};
use foldhash::{HashMap, HashMapExt};

use self::cursor::Cursor;
use crate::{ParseError, ReadError};

type Parsed<T> = Result<T, ParseError>;

/// The class of bare methods, if nothing names it.
const BARE_CLASS: &str = "Main";

/// Reads the classes of a text. It only interns names: add the classes with [`Scene::add_class`],
/// and check the bodies with [`Body::validate`]. Each unit has its line in the text as position.
///
/// Methods and fields with no class around them form one class, which the first `@this` names, or
/// else is `Main`.
pub fn parse(scene: &Scene, text: &str) -> Result<Vec<Class>, ParseError> {
    parse_classes(scene, text, BARE_CLASS)
}

/// Reads a text that holds exactly one method with a body, in a class or bare.
pub fn parse_body(scene: &Scene, text: &str) -> Result<Body, ParseError> {
    let classes = parse(scene, text)?;
    let methods = classes.iter().flat_map(|class| &class.methods);
    match methods.filter_map(|method| method.body(scene).ok()).collect::<Vec<_>>()[..] {
        [body] => Ok(body.clone()),
        ref bodies => {
            let cause = format!("expected one method with a body, found {}", bodies.len());
            Err(ParseError::new(text, text.len() - text.trim_start().len(), cause))
        }
    }
}

/// Reads the classes of a UTF-8 file, as [`parse`] does. Errors name the file, and so does the
/// class of bare methods that have no `@this`.
pub fn read_file(scene: &Scene, path: impl AsRef<Path>) -> Result<Vec<Class>, ReadError> {
    let path = path.as_ref();
    let text = std::fs::read_to_string(path)
        .map_err(|cause| ReadError::Io { path: path.to_owned(), cause })?;
    let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or(BARE_CLASS);
    Ok(parse_classes(scene, &text, stem).map_err(|error| error.in_file(path.display()))?)
}

fn parse_classes(scene: &Scene, text: &str, bare_class: &str) -> Parsed<Vec<Class>> {
    let mut parser = Parser::new(scene, text);
    let classes = parser.file(bare_class)?;
    // A body knows its class from its start, so learning the name from `@this` takes a second pass.
    match parser.bare_this.map(|name| &scene[name]) {
        Some(name) if name != bare_class => Parser::new(scene, text).file(name),
        _ => Ok(classes),
    }
}

struct Parser<'a> {
    scene: &'a Scene,
    cursor: Cursor<'a>,
    /// The class that the first `@this` of a bare method names.
    bare_this: Option<ClassName>,
    /// The number of dynamic constants that are open.
    nesting: usize,
    /// The classes that SootUp's `import` lines name, by their names without the package.
    imports: HashMap<&'a str, ClassName>,
    /// The signatures that have been read, by their text.
    signatures: HashMap<&'a str, Member>,
    /// Room for a list of parameter types.
    types: Vec<Type>,
}

impl<'a> Parser<'a> {
    fn new(scene: &'a Scene, text: &'a str) -> Self {
        Self {
            scene,
            cursor: Cursor::new(text),
            bare_this: None,
            nesting: 0,
            signatures: HashMap::with_capacity((text.len() / 400).min(1024)),
            imports: HashMap::default(),
            types: Vec::new(),
        }
    }
}

//! The parser. It lowers each statement as it reads it, so only expressions become trees.

mod expression;
mod statement;
mod tokens;

use flowthrough_core::ir::{Body, Class, Method, Modifiers, ParseError, Scene};
use foldhash::HashMap;

use self::tokens::{Kind, Token, Tokens};
use crate::PROGRAM;
use crate::lower::Function;
use crate::syntax::{Checked, Fault, fault};

/// How deeply statements and expressions may nest.
const MAX_NESTING: usize = 200;

/// Reads a text as a class of this name, with a static method for each function. It only interns
/// names: add the class with [`Scene::add_class`].
///
/// Each unit has its line as its position, and its label as its [`Body::source_label`].
pub fn parse(scene: &Scene, class_name: &str, text: &str) -> Result<Class, ParseError> {
    let mut class = Class::new(scene.class_name(class_name));
    class.superclass = None;
    for body in parse_functions(scene, class_name, text)? {
        let mut method = Method::new(body.signature(), Modifiers::STATIC);
        method.set_body(body);
        class.methods.push(method);
    }
    Ok(class)
}

/// Reads a text that holds exactly one function: statements, or one `fn`. Its class is `Main`.
pub fn parse_body(scene: &Scene, text: &str) -> Result<Body, ParseError> {
    let [body] = parse_functions(scene, "Main", text)?.try_into().map_err(|bodies: Vec<_>| {
        ParseError::new(text, 0, format!("expected one function, found {}", bodies.len()))
    })?;
    Ok(body)
}

fn parse_functions(scene: &Scene, class: &str, text: &str) -> Result<Vec<Body>, ParseError> {
    let mut parser = Parser {
        scene,
        class,
        tokens: Tokens::new(text),
        nesting: 0,
        arities: HashMap::default(),
        calls: Vec::new(),
    };
    parser.file().map_err(|Fault { offset, cause }| ParseError::new(text, offset, cause))
}

struct Parser<'a> {
    scene: &'a Scene,
    class: &'a str,
    tokens: Tokens<'a>,
    nesting: usize,
    /// The number of parameters of each function that has been defined.
    arities: HashMap<&'a str, usize>,
    /// The name in each call, and the number of its arguments.
    calls: Vec<(Token<'a>, usize)>,
}

/// Files and functions.
impl<'a> Parser<'a> {
    fn file(&mut self) -> Checked<Vec<Body>> {
        let mut bodies = Vec::new();
        let mut program = None;
        while self.skip_separators() != Kind::End {
            if self.is_at_function() {
                bodies.push(self.function()?);
                continue;
            }
            let function = match &mut program {
                Some(function) => function,
                None => program.insert(self.define(PROGRAM, self.peek().offset, 0)?),
            };
            self.item(function)?;
        }
        if bodies.is_empty() && program.is_none() {
            program = Some(self.define(PROGRAM, 0, 0)?);
        }
        bodies.extend(program.map(Function::finish).transpose()?);
        self.check_calls()?;
        Ok(bodies)
    }

    /// `fn` is not reserved, as it is a likely name for a variable.
    fn is_at_function(&self) -> bool {
        self.peek().text == "fn" && self.ahead(1).kind == Kind::Name
    }

    fn function(&mut self) -> Checked<Body> {
        self.advance();
        let name = self.advance();
        if expression::is_phi(name) {
            return fault(name.offset, format!("`{}` is the phi of SSA form", name.text));
        }
        let parameters = self.list(|parser| parser.name("a parameter"))?;
        let mut function = self.define(name.text, name.offset, parameters.len())?;
        function.set_line(name.line);
        for (position, parameter) in (0..).zip(parameters) {
            function.parameter(position, parameter.text, parameter.offset)?;
        }
        self.skip_newlines();
        self.block(&mut function)?;
        function.finish()
    }

    fn define(&mut self, name: &'a str, offset: usize, arity: usize) -> Checked<Function<'a>> {
        match self.arities.insert(name, arity) {
            None => Ok(Function::new(self.scene, self.class, name, arity)),
            Some(_) if name == PROGRAM => fault(
                offset,
                "`program` is defined twice: the statements outside any `fn` have that name",
            ),
            Some(_) => fault(offset, format!("function `{name}` is defined twice")),
        }
    }

    /// A function that the text does not define may take any arguments.
    fn check_calls(&self) -> Checked {
        for &(Token { text: name, offset, .. }, given) in &self.calls {
            if let Some(&arity) = self.arities.get(name).filter(|&&arity| arity != given) {
                let noun = if arity == 1 { "argument" } else { "arguments" };
                return fault(
                    offset,
                    format!("`{name}` takes {arity} {noun}, but is given {given}"),
                );
            }
        }
        Ok(())
    }
}

/// Moving through the tokens.
impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens.current
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        let mut tokens = self.tokens;
        (0..distance).for_each(|_| tokens.advance());
        tokens.current
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens.advance();
        token
    }

    fn is_at(&self, fixed: &'static str) -> bool {
        self.peek().kind == Kind::Fixed(fixed)
    }

    fn accept(&mut self, fixed: &'static str) -> bool {
        let is_there = self.is_at(fixed);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, fixed: &'static str) -> Checked {
        if self.accept(fixed) { Ok(()) } else { self.expected(&format!("`{fixed}`")) }
    }

    fn name(&mut self, role: &str) -> Checked<Token<'a>> {
        if self.peek().kind == Kind::Name { Ok(self.advance()) } else { self.expected(role) }
    }

    fn skip_newlines(&mut self) {
        while self.peek().kind == Kind::Newline {
            self.advance();
        }
    }

    /// Skips the ends of lines and `;`, and tells what comes next.
    fn skip_separators(&mut self) -> Kind {
        while matches!(self.peek().kind, Kind::Newline | Kind::Fixed(";")) {
            self.advance();
        }
        self.peek().kind
    }

    /// `(item, item)`
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.accept(")") {
            if !items.is_empty() && !self.accept(",") {
                return self.expected("`,` or `)`");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Every cycle of calls in the parser passes through here, which bounds the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.deepen()?;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn deepen(&mut self) -> Checked {
        self.nesting += 1;
        match self.nesting > MAX_NESTING {
            true => fault(self.peek().offset, format!("this nests more than {MAX_NESTING} deep")),
            false => Ok(()),
        }
    }

    #[cold]
    fn expected<T>(&self, wanted: &str) -> Checked<T> {
        let Token { kind, text, offset, .. } = self.peek();
        let found = match kind {
            Kind::Newline => "the end of the line".to_owned(),
            Kind::End => "the end of the file".to_owned(),
            Kind::Stray if text.starts_with("/*") => "a comment that is never closed".to_owned(),
            Kind::Stray if !text.is_ascii() || text.contains(char::is_control) => {
                format!("`{text}` ({})", text.escape_unicode())
            }
            Kind::Fixed("++" | "--") => format!("`{text}`, which must be a statement by itself"),
            _ => format!("`{text}`"),
        };
        fault(offset, format!("expected {wanted}, found {found}"))
    }
}

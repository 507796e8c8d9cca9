//! The state of the generator: its random numbers, and what is in scope.

use fastrand::Rng;

use super::types::{ELEMENTS, PRIMITIVES, REFERENCES, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Assignable,
    /// A loop's counter. Nothing else assigns it, so the loop ends.
    Counter,
    /// A lambda may capture it.
    Final,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub of: Type,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Static,
    /// A static method of the class with the initialiser.
    Lazy,
    /// A virtual method that the subclass overrides.
    Overridden,
    /// Any other instance method, with these modifiers.
    Instance(&'static str),
}

#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub kind: Kind,
    pub parameters: Vec<Type>,
    pub returns: Type,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Expressions that were used before, and are still valid.
    pub expressions: Vec<(Type, String)>,
    /// Statements that leave from here, such as `continue v3;`.
    pub jumps: Vec<String>,
    pub callees: Vec<Method>,
    pub returns: Option<Type>,
}

pub struct Generator {
    pub random: Rng,
    pub scope: Scope,
    /// How many more statements the method may have.
    pub budget: usize,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), scope: Scope::default(), budget: 0, names: 0 }
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.random.u32(..limit)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn try_pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    pub fn any_type(&mut self) -> Type {
        match self.below(100) {
            0..68 => self.pick(PRIMITIVES),
            68..94 => self.pick(REFERENCES),
            _ => Type::Array(&ELEMENTS[self.random.usize(..ELEMENTS.len())]),
        }
    }

    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn declare(&mut self, of: Type, access: Access) -> String {
        let name = self.fresh_name();
        self.scope.variables.push(Variable { name: name.clone(), of, access });
        name
    }

    pub fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let fitting: Vec<_> = self.scope.variables.iter().filter(|it| fits(it)).cloned().collect();
        self.try_pick(&fitting)
    }

    /// Generates something, and forgets what it brought into scope.
    pub fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = generate(self);
        self.scope = outer;
        result
    }
}

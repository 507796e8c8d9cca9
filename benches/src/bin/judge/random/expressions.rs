//! Random expressions. Each is a primary expression whose static type is exactly the one asked for.

use super::generator::{Access, Generator, Kind, Method};
use super::types::Type::{self, *};
use super::types::{NUMBERS, PRIMITIVES, REFERENCES};

pub const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];

impl Generator {
    pub fn expression(&mut self, of: Type, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(of) };
        let text = match self.below(100) {
            0..14 => return self.repeated(of).unwrap_or_else(|| self.leaf(of)),
            14..28 => return self.leaf(of),
            28..40 => self.place(of, below),
            40..46 => Some(self.conditional(of, below)),
            46..56 => self.call(of, below),
            56..61 => self.assignment(of, below).map(|it| format!("({it})")),
            61 => Some(self.switch_expression(of)),
            _ => None,
        };
        let text = text.unwrap_or_else(|| self.operation(of, below));
        self.scope.expressions.push((of, text.clone()));
        text
    }

    fn repeated(&mut self, of: Type) -> Option<String> {
        let earlier = self.scope.expressions.iter().rev().filter(|it| it.0 == of);
        let recent: Vec<_> = earlier.take(4).map(|it| it.1.clone()).collect();
        self.try_pick(&recent)
    }

    /// Mostly a variable, if need be of another type: javac would fold literals.
    pub fn leaf(&mut self, of: Type) -> String {
        if self.chance(if of.is_reference() { 8 } else { 22 }) {
            return self.constant(of);
        }
        let number = self.variable(|it| NUMBERS.contains(&it.of));
        match (self.variable(|it| it.of == of), number) {
            (Some(variable), _) => variable.name,
            (_, Some(number)) if of == Boolean => format!("({} > 1)", number.name),
            (_, Some(number)) if NUMBERS.contains(&of) => {
                format!("(({}) {})", of.name(), number.name)
            }
            _ => self.constant(of),
        }
    }

    /// A literal, or a new object.
    pub fn constant(&mut self, of: Type) -> String {
        match of {
            _ if of.is_reference() && self.chance(7) => format!("(({}) null)", of.name()),
            Node => self.pick(&["sn", "sn", "new @Node(1)", "((@Node) new Leaf(4))"]).into(),
            Object => {
                let of = self.pick(&[Node, Node, Node, Text, Int, Array(&Int)]);
                format!("((Object) {})", self.leaf(of))
            }
            Function => format!("((IntUnaryOperator) {})", self.leaf(Node)),
            Array(Object) if self.chance(30) => "((Object[]) new @Node[4])".into(),
            Array(Array(_)) => "(new int[4][4])".into(),
            Array(&element) => {
                let elements = [(); 4].map(|()| self.leaf(element)).join(", ");
                format!("(new {} {{{elements}}})", of.name())
            }
            _ => self.pick(of.literals()).into(),
        }
    }

    /// A field or an element of an array.
    pub fn place(&mut self, of: Type, depth: u32) -> Option<String> {
        let array = self.variable(|it| matches!(it.of, Array(&element) if element == of));
        if let Some(array) = array.filter(|_| self.chance(60)) {
            let index = match self.below(10) {
                0..4 => self.below(4).to_string(),
                4..6 => self
                    .variable(|it| it.access == Access::Counter)
                    .map_or("0".into(), |it| it.name),
                6..9 => format!("{} & 3", self.expression(Int, depth)),
                _ => format!("{} % 5", self.expression(Int, depth)),
            };
            return Some(format!("{}[{index}]", array.name));
        }
        let field = self.try_pick(of.fields())?;
        Some(match field.starts_with('.') {
            true => self.expression(Node, depth.min(1)) + field,
            false => field.into(),
        })
    }

    /// An assignment of any kind, without parentheses.
    pub fn assignment(&mut self, of: Type, depth: u32) -> Option<String> {
        let variable = self.variable(|it| it.of == of && it.access == Access::Assignable);
        let variable = variable.filter(|_| self.chance(70)).map(|it| it.name);
        let target = variable.or_else(|| self.place(of, depth))?;
        Some(match self.below(10) {
            // A null here would end most of the calls that follow.
            _ if target == "sn" => format!("sn = new Leaf({})", self.leaf(Int)),
            0..2 if NUMBERS.contains(&of) => {
                self.pick(&["_++", "_--", "++_", "--_"]).replace('_', &target)
            }
            2..6 if NUMBERS.contains(&of) => {
                let (operator, operand) = self.operator(of, depth);
                format!("{target} {operator}= {operand}")
            }
            6 if NUMBERS.contains(&of) => {
                let other = self.pick(NUMBERS);
                format!("{target} {}= {}", self.pick(&["+", "-", "*"]), self.leaf(other))
            }
            0..4 if of == Boolean => {
                format!("{target} {}= {}", self.pick(&["&", "|", "^"]), self.expression(of, depth))
            }
            0 if of == Text => format!("{target} += {}", self.leaf(Int)),
            _ => format!("{target} = {}", self.expression(of, depth)),
        })
    }

    fn conditional(&mut self, of: Type, depth: u32) -> String {
        let [condition, then, otherwise] = [Boolean, of, of].map(|it| self.expression(it, depth));
        format!("({condition} ? {then} : {otherwise})")
    }

    /// It has no `try` inside, on which javac 17 can crash.
    fn switch_expression(&mut self, of: Type) -> String {
        let [key, first, second] = [Int, of, of].map(|it| self.leaf(it));
        let last = self.expression(of, 1);
        let arms = format!("case 0 -> {first}; case -1, 1, 2 -> {second}; default -> {last};");
        format!("(({}) (switch ({key} % 4) {{ {arms} }}))", of.name())
    }

    fn call(&mut self, of: Type, depth: u32) -> Option<String> {
        let callees = self.scope.callees.iter().filter(|it| it.returns == of);
        let method = self.try_pick(&callees.cloned().collect::<Vec<_>>())?;
        Some(self.call_of(&method, depth))
    }

    pub fn call_of(&mut self, method: &Method, depth: u32) -> String {
        let receiver = match method.kind {
            Kind::Static => String::new(),
            Kind::Lazy => "Lazy.".into(),
            Kind::Overridden | Kind::Instance(_) => self.expression(Node, depth.min(1)) + ".",
        };
        let arguments = method.parameters.iter().map(|&it| self.expression(it, depth.min(1)));
        format!("{receiver}{}({})", method.name, arguments.collect::<Vec<_>>().join(", "))
    }

    fn operation(&mut self, of: Type, depth: u32) -> String {
        match of {
            Boolean => self.condition(depth),
            Text if self.chance(50) => {
                let [first, second] = [(); 2].map(|()| self.pick(PRIMITIVES));
                let [text, first, second] =
                    [Text, first, second].map(|it| self.expression(it, depth));
                match self.chance(70) {
                    true => format!("({text} + {first})"),
                    false => format!("({first} + \"\\1:\" + {second})"),
                }
            }
            Function if self.chance(70) => self.lambda(),
            Node if self.chance(40) => format!("new @Node({})", self.expression(Int, depth)),
            Array(Int) if self.chance(40) => format!("(new int[4 + {} % 6])", self.leaf(Int)),
            Node | Text | Array(Int) if self.chance(70) => {
                let source = if self.chance(25) { Object } else { of };
                format!("(({}) (Object) {})", of.name(), self.expression(source, depth))
            }
            _ if of.is_reference() => self.constant(of),
            Int if self.chance(15) => self.inquiry(depth),
            _ => self.arithmetic(of, depth),
        }
    }

    fn arithmetic(&mut self, of: Type, depth: u32) -> String {
        let choice = self.below(100);
        if choice < 22 || matches!(of, Byte | Char | Short) {
            let source = self.pick(NUMBERS);
            return format!("(({}) {})", of.name(), self.expression(source, depth));
        }
        let left = self.expression(of, depth);
        match choice {
            22..27 if of.is_integral() => format!("(~{left})"),
            22..32 => format!("(-{left})"),
            32..38 => format!("({left} {} {left})", self.pick(&["-", "-", "+", "*", "/"])),
            _ => {
                let (operator, right) = self.operator(of, depth);
                format!("({left} {operator} {right})")
            }
        }
    }

    /// A binary operator with its right operand. Few divisors can be zero.
    fn operator(&mut self, of: Type, depth: u32) -> (&'static str, String) {
        let operators = ["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"];
        let operator = self.pick(&operators[..if of.is_integral() { 12 } else { 6 }]);
        let operand = match operator {
            "/" | "%" if of.is_integral() && self.chance(50) => {
                format!("({} | 1)", self.expression(of, depth))
            }
            "<<" | ">>" | ">>>" => {
                let distance = self.pick(&[Int, Int, Long]);
                self.expression(distance, depth)
            }
            _ => self.expression(of, depth),
        };
        (operator, operand)
    }

    /// An `int` that comes of an object or of the library.
    fn inquiry(&mut self, depth: u32) -> String {
        match self.below(8) {
            0 => format!("{}.length", self.expression(Array(&Int), depth)),
            1 => format!("{}.length()", self.expression(Text, depth)),
            2 => format!("{}.fixed", self.expression(Node, depth)),
            3 => format!("Math.min({}, {})", self.leaf(Int), self.expression(Int, depth)),
            4 => self.pick(&["Lazy.LATE", "((int) Integer.valueOf(si))"]).into(),
            5 => format!("{}.applyAsInt({})", self.expression(Node, depth), self.leaf(Int)),
            _ => format!("{}.applyAsInt({})", self.expression(Function, depth + 1), self.leaf(Int)),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        match self.below(20) {
            0..11 => {
                let of = self.pick(NUMBERS);
                let left = self.expression(of, depth);
                let right = if self.chance(10) { left.clone() } else { self.expression(of, depth) };
                format!("({left} {} {right})", self.pick(COMPARISONS))
            }
            11..14 => {
                let [left, right] = [(); 2].map(|()| self.condition(depth.saturating_sub(1)));
                format!("({left} {} {right})", self.pick(&["&&", "&&", "||", "||", "&", "^", "=="]))
            }
            14 => format!("(!{})", self.expression(Boolean, depth + 1)),
            15..17 => {
                let of = self.pick(REFERENCES);
                format!("({} {} null)", self.leaf(of), self.pick(&["==", "!="]))
            }
            17 => format!("({} == {})", self.leaf(Node), self.expression(Node, depth)),
            18 => {
                let of = self.pick(&[Node, Object]);
                let class = self.pick(&["@Node", "Leaf", "String", "int[]", "IntUnaryOperator"]);
                format!("((Object) {} instanceof {class})", self.expression(of, depth))
            }
            _ => self.leaf(Boolean),
        }
    }

    pub fn lambda(&mut self) -> String {
        let function = match self.below(5) {
            0 => format!("{}::applyAsInt", self.leaf(Node)),
            1 => "Math::abs".into(),
            _ => self.scoped(|this| {
                this.scope.variables.retain(|it| it.access == Access::Final);
                this.scope.expressions.clear();
                let parameter = this.declare(Int, Access::Assignable);
                format!("{parameter} -> {}", this.expression(Int, 2))
            }),
        };
        format!("((IntUnaryOperator) {function})")
    }
}

//! Work for each pass. What lies between the parts is random, so some are only look-alikes.

use super::expressions::COMPARISONS;
use super::generator::{Access, Generator};
use super::statements::trace;
use super::types::PRIMITIVES;
use super::types::Type::{self, *};

impl Generator {
    pub fn plant(&mut self, depth: u32) -> String {
        let of = self.pick(PRIMITIVES);
        match self.below(16) {
            0..3 => self.repetition(of, depth),
            3..5 => self.aliased_store(of),
            5..8 => self.invariant(of, depth),
            8..10 => self.repeated_test(depth),
            10..12 => self.tested_reference(depth),
            12 => self.rotation(depth),
            13 => self.stale_copy(depth),
            14 => self.late_assignment(of, depth),
            _ => self.hazard(),
        }
    }

    /// A value that nothing reads, which may still throw or initialise a class.
    pub fn hazard(&mut self) -> String {
        let [left, right, node, array] = [Int, Int, Node, Array(&Int)].map(|it| self.leaf(it));
        let value = match self.below(9) {
            0..3 => format!("{left} {} ({right} & 1)", self.pick(&["/", "%"])),
            3 => format!("{array}[{right}]"),
            4 => format!("({} ? {node} : (@Node) null).i", self.condition(0)),
            5 => format!("(Leaf) {node}"),
            6 => format!("new int[{right} % 2]"),
            7 => self.pick(&["Lazy.value", "new Lazy()"]).into(),
            _ => self.expression(Int, 2),
        };
        format!("var {} = {value};\n", self.fresh_name())
    }

    fn repetition(&mut self, of: Type, depth: u32) -> String {
        let value = trace(of, &self.expression(of, 2));
        format!("{value}{}{value}", self.statement(depth))
    }

    /// Two reads of a place, around a store to one that may be the same.
    fn aliased_store(&mut self, of: Type) -> String {
        let [read, written] =
            [(); 2].map(|()| self.place(of, 0).expect("each primitive has a field"));
        let (first, value) = (trace(of, &read), self.expression(of, 1));
        format!("{first}{written} = {value};\n{first}")
    }

    /// A loop that computes something of the variables around it, first or last.
    fn invariant(&mut self, of: Type, depth: u32) -> String {
        let value = match of {
            Int | Long if self.chance(50) => {
                format!("({} {} {})", self.leaf(of), self.pick(&["/", "*", "+"]), self.leaf(of))
            }
            _ => self.expression(of, 2),
        };
        let variable = self.variable(|it| it.of == of && it.access == Access::Assignable);
        let computed = match variable.filter(|_| self.chance(40)) {
            Some(variable) => format!("{} = {value};\n", variable.name),
            None => trace(of, &value),
        };
        self.loop_around(|this| match (this.statement(depth), this.chance(50)) {
            (other, true) => computed + &other,
            (other, false) => other + &computed,
        })
    }

    /// A test that an enclosing one may decide.
    fn repeated_test(&mut self, depth: u32) -> String {
        let of = self.pick(&[Int, Int, Int, Long, Float, Double]);
        let [left, right] = [(); 2].map(|()| self.leaf(of));
        let [outer, inner] = [(); 2].map(|()| format!("{left} {} {right}", self.pick(COMPARISONS)));
        let between = self.scoped(|this| this.statement(depth));
        let (not, again) = (self.pick(&["", "!"]), trace(of, &left));
        format!("if ({not}({outer})) {{\n{between}if ({inner}) {again}else t(7);\n}}\n")
    }

    /// Tests and casts of a reference that has been tested, cast or used.
    fn tested_reference(&mut self, depth: u32) -> String {
        let of = self.pick(&[Node, Node, Object]);
        let value = self.leaf(of);
        let uses = [
            "if (_ != null) t(((@Node) _).i);\n",
            "if (_ == null) t(9);\n",
            "if (_ instanceof Leaf) t(((Leaf) _).applyAsInt(1));\n",
            "t(_ instanceof @Node ? ((@Node) _).applyAsInt(2) : 0);\n",
            "try { t(((Leaf) _).k); } catch (RuntimeException e) { t(e); }\n",
            "t(((@Node) _).k);\n",
        ];
        let [first, second] = [(); 2].map(|()| self.pick(&uses).replace('_', &value));
        first + &self.statement(depth) + &second
    }

    /// Variables that swap values in a loop, whose phis then depend on each other.
    fn rotation(&mut self, depth: u32) -> String {
        let Some(one) = self.variable(|it| it.access == Access::Assignable) else {
            return self.declaration();
        };
        let (of, one) = (one.of, one.name);
        let (start, spare) = (self.expression(of, 1), self.fresh_name());
        let other = self.declare(of, Access::Assignable);
        let swap = format!("var {spare} = {one}; {one} = {other}; {other} = {spare};\n");
        let repeated = self.loop_around(|this| swap + &this.statement(depth));
        format!("{} {other} = {start};\n{repeated}{}", of.name(), trace(of, &other))
    }

    /// A copy that is read after its source may have changed.
    fn stale_copy(&mut self, depth: u32) -> String {
        let Some(source) = self.variable(|it| it.access == Access::Assignable) else {
            return self.declaration();
        };
        let (of, source) = (source.of, source.name);
        let copy = self.declare(of, Access::Assignable);
        let change = format!("{copy} = {source}; {source} = {};\n", self.expression(of, 1));
        let repeated = self.loop_around(|this| change + &this.statement(depth));
        format!("{} {copy} = {source};\n{repeated}{}", of.name(), trace(of, &copy))
    }

    /// A variable that has no value until two paths meet.
    fn late_assignment(&mut self, of: Type, depth: u32) -> String {
        let [first, second] = [(); 2].map(|()| self.expression(of, 1));
        let (condition, between) = (self.condition(0), self.block(depth.min(1)));
        let name = self.declare(of, Access::Assignable);
        let [first, second] = [first, second].map(|it| format!("{name} = {it};\n"));
        let paths = match self.chance(50) {
            true => format!("if ({condition}) {first}else {{\n{between}{second}}}\n"),
            false => format!(
                "try {{\n{first}{between}}} catch (RuntimeException e{name}) {{\n{second}}}\n"
            ),
        };
        format!("{} {name};\n{paths}", of.name())
    }
}

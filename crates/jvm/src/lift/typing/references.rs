//! Types of references.
//!
//! Classes can share several interfaces, none below the others. So a join keeps all the least
//! common supertypes, and one is chosen at the end, for each variable by itself. Only supertypes
//! that are known count: a missing class makes a type wider, never wrong.

use flowthrough_core::ir::{ClassName, Scene, Type};
use smallvec::SmallVec;

use super::arrays::Found;
use super::{Budget, NONE, Operand, Operation, Statement, Typer, Values, Variable};
use crate::baf::Instruction;
use crate::fault::Result;

type TypeList = SmallVec<[Type; 8]>;

/// Some references.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct References {
    /// A least common supertype.
    pub(super) bound: Type,
    /// Where [`Bounds`] lists all of those, or `NONE` if there is only one.
    list: u32,
    /// The kinds of array among them, by [`array_bit`].
    arrays: u16,
    /// Whether they are of different types. The JVM's verifier knows which of them reach a use, so
    /// then the use may need more than the bound.
    pub(super) is_mixed: bool,
    /// Whether they are of different types even without `null`.
    is_widened: bool,
}

const ELEMENTS: [Type; 9] = [
    Type::BOOLEAN,
    Type::BYTE,
    Type::CHAR,
    Type::SHORT,
    Type::INT,
    Type::LONG,
    Type::FLOAT,
    Type::DOUBLE,
    Type::OBJECT,
];

/// The bit for arrays of this element; all references share one.
#[inline]
fn array_bit(element: Type) -> u16 {
    1 << ELEMENTS.iter().position(|&it| it == element).unwrap_or(ELEMENTS.len() - 1)
}

impl References {
    #[inline]
    pub(super) fn of(ty: Type) -> Self {
        Self {
            bound: ty,
            list: NONE,
            arrays: ty.element().map_or(0, array_bit),
            is_mixed: false,
            is_widened: false,
        }
    }

    /// Whether an array of this element may be among them.
    pub(super) fn may_hold(self, element: Type) -> bool {
        self.arrays & array_bit(element) != 0
    }

    /// These exceptions or another. Even a missing exception class is a `Throwable`.
    pub(super) fn or_exception(self, scene: &Scene, other: ClassName) -> Self {
        let Some(class) = self.bound.as_class().filter(|&it| it != other) else { return self };
        let is_common = |&it: &ClassName| scene.is_subclass(other, it) == Some(true);
        let common =
            scene.superclasses(class).find(is_common).filter(|&it| it != ClassName::OBJECT);
        Self {
            is_mixed: true,
            is_widened: true,
            ..Self::of(common.unwrap_or(ClassName::THROWABLE).into())
        }
    }
}

/// The lists of least common supertypes that have more than one.
#[derive(Default)]
pub(super) struct Bounds(Vec<TypeList>);

impl Bounds {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    fn list<'a>(&'a self, references: &'a References) -> &'a [Type] {
        self.0
            .get(references.list as usize)
            .map_or(std::slice::from_ref(&references.bound), |it| it)
    }

    /// The same references with other bounds; with none, `Object`.
    fn with(&mut self, references: References, bounds: TypeList) -> References {
        let bound = bounds.first().copied().unwrap_or(Type::OBJECT);
        let list = if bounds.len() > 1 { self.0.len() as u32 } else { NONE };
        self.0.extend((list != NONE).then_some(bounds));
        References { bound, list, ..references }
    }

    /// Both `old` and `more`. It equals `old` if they add nothing.
    pub(super) fn join(&mut self, scene: &Scene, old: References, more: References) -> References {
        let (these, those) = (self.list(&old), self.list(&more));
        let is_mixed = old.is_mixed | more.is_mixed | (these != those);
        let differ = these != those && these != [Type::NULL] && those != [Type::NULL];
        let is_widened = old.is_widened | more.is_widened | differ;
        let joined = References { arrays: old.arrays | more.arrays, is_mixed, is_widened, ..old };
        let covers = |ty: Type, others: &[Type]| others.iter().any(|&it| is_below(scene, it, ty));
        if these == [Type::NULL] {
            return References { bound: more.bound, list: more.list, ..joined };
        }
        if these.iter().all(|&ty| covers(ty, those)) {
            return joined;
        }
        let mut common = TypeList::new();
        for ty in these.iter().flat_map(|&ty| supertypes(scene, ty)) {
            if !covers(ty, &common) && covers(ty, those) {
                common.retain(|&mut it| !is_below(scene, ty, it));
                common.push(ty);
            }
        }
        self.with(joined, common)
    }

    /// What `aaload` reads from these arrays.
    pub(super) fn elements(&mut self, arrays: References) -> References {
        if !arrays.is_mixed {
            let element = arrays.bound.element().filter(|it| it.is_reference());
            let otherwise = if arrays.bound == Type::NULL { Type::NULL } else { Type::OBJECT };
            return References::of(element.unwrap_or(otherwise));
        }
        let elements = self.list(&arrays).iter().filter_map(|it| it.element());
        let elements: TypeList = elements.filter(|it| it.is_reference()).collect();
        let kinds = elements.first().and_then(|it| it.element()).map_or(u16::MAX, array_bit);
        self.with(References { arrays: kinds, ..arrays }, elements)
    }
}

fn is_below(scene: &Scene, ty: Type, supertype: Type) -> bool {
    scene.is_subtype(ty, supertype) == Some(true)
}

/// A type and its known supertypes.
fn supertypes(scene: &Scene, ty: Type) -> Vec<Type> {
    const OF_ARRAYS: [ClassName; 3] =
        [ClassName::CLONEABLE, ClassName::SERIALIZABLE, ClassName::OBJECT];
    let mut found: Vec<Type> = match ty.base().as_class() {
        Some(class) => scene.supertypes(class).chain([ClassName::OBJECT]).map(Type::from).collect(),
        None => vec![ty.base()],
    };
    for _ in 0..ty.dimensions() {
        found =
            found.into_iter().filter_map(Type::array).chain(OF_ARRAYS.map(Type::from)).collect();
    }
    found
}

impl Typer<'_> {
    fn mixture(&self, variable: Variable) -> Option<References> {
        match self.types.values[variable.index()] {
            Values::References(references) if references.is_mixed => Some(references),
            _ => None,
        }
    }

    fn reads_mixture(&self, statement: &Statement) -> bool {
        let operands = &self.draft.operands[statement.operands()];
        operands.iter().filter_map(|it| it.variable()).any(|it| self.mixture(it).is_some())
    }

    /// Gives each variable with several bounds the one that suits the most uses. Later variables
    /// go first, as a copy to one of them is a use of an earlier one.
    pub(super) fn choose_interfaces(&mut self) {
        if self.types.bounds.0.is_empty() {
            return;
        }
        let scene = self.input.scene;
        let mut readers = Vec::new();
        for (index, values) in self.types.values.iter().enumerate() {
            if let Values::References(references) = values
                && references.list != NONE
            {
                self.types.chosen[index] = unused_bound(scene, self.types.bounds.list(references));
            }
        }
        for (index, statement) in self.draft.statements.iter().enumerate() {
            let variables =
                self.draft.operands[statement.operands()].iter().filter_map(|it| it.variable());
            let is_open = |it: &Variable| self.mixture(*it).is_some_and(|it| it.list != NONE);
            readers.extend(variables.filter(is_open).map(|variable| (variable, index)));
        }
        readers.sort_unstable();
        readers.dedup();
        for group in readers.chunk_by(|left, right| left.0 == right.0).rev() {
            let variable = group[0].0;
            let mut uses = TypeList::new();
            for &(_, statement) in group {
                self.visit_uses(&self.draft.statements[statement], |_, read, ty| {
                    uses.extend((read == variable).then_some(ty));
                });
            }
            let Some(references) = self.mixture(variable) else { continue };
            let candidates = [self.types.chosen[variable.index()]].into_iter();
            let candidates = candidates.chain(self.types.bounds.list(&references).iter().copied());
            let misses = |&ty: &Type| uses.iter().filter(|&&it| !is_below(scene, ty, it)).count();
            self.types.chosen[variable.index()] =
                candidates.min_by_key(misses).unwrap_or(Type::OBJECT);
        }
    }

    /// Casts a variable where its type may not suit a use. The cast cannot fail in code
    /// that the JVM's verifier accepts and whose interface types are honest.
    pub(super) fn add_casts(&mut self, budget: &mut Budget) -> Result<()> {
        let found = &mut Found::default();
        for index in 0..self.draft.statements.len() {
            let statement = self.draft.statements[index];
            if !self.reads_mixture(&statement) {
                continue;
            }
            let mut uses = SmallVec::<[_; 8]>::new();
            self.visit_uses(&statement, |position, variable, ty| {
                uses.push((position, variable, ty))
            });
            for (position, variable, mut needed) in uses {
                let Some(references) = self.mixture(variable) else { continue };
                let ty = self.types.chosen[variable.index()];
                if position == statement.operands().start {
                    needed = self
                        .needed_array(&statement, variable, references, found, budget)?
                        .unwrap_or(needed);
                }
                if !self.input.scene.is_subtype(ty, needed).unwrap_or(!references.is_widened) {
                    self.draft.operands[position] = self.cast(variable, needed, index);
                }
            }
        }
        Ok(())
    }

    /// The type that an instruction needs, if it is one that takes arrays of several types.
    fn needed_array(
        &self,
        statement: &Statement,
        variable: Variable,
        arrays: References,
        found: &mut Found,
        budget: &mut Budget,
    ) -> Result<Option<Type>> {
        let ty = self.types.chosen[variable.index()];
        let elements = match self.instruction(statement) {
            Some(Instruction::ArrayLength) => &ELEMENTS[..],
            Some(Instruction::ArrayRead(Type::BYTE) | Instruction::ArrayWrite(Type::BYTE)) => {
                &ELEMENTS[..2]
            }
            _ => return Ok(None),
        };
        let suits = |own| elements.iter().any(|&it| array_bit(it) == array_bit(own));
        if ty.element().is_some_and(suits) {
            return Ok(Some(ty));
        }
        let mut possible = elements.iter().filter(|&&it| arrays.may_hold(it));
        let mut element = *possible.next().unwrap_or(&Type::BYTE);
        if possible.next().is_some()
            && let Some(reaching) = self.reaching_element(statement, variable, found, budget)?
        {
            element = if reaching.is_reference() { Type::OBJECT } else { reaching };
        }
        Ok(element.array())
    }

    fn cast(&mut self, variable: Variable, ty: Type, user: usize) -> Operand {
        let narrowed = self.draft.add_variable(Type::OBJECT);
        self.types.values.push(Values::of(ty));
        self.types.chosen.push(ty);
        let instruction = self.draft.statements[user].instruction as usize;
        let mut cast = self.draft.copy(narrowed, variable.into(), instruction);
        (cast.operation, cast.result) = (Operation::Cast, ty);
        self.draft.insert_before(user, cast);
        narrowed.into()
    }
}

/// The choice when no use asks for an interface: the common superclass, or an array of it.
fn unused_bound(scene: &Scene, bounds: &[Type]) -> Type {
    let is_class =
        |ty: &Type| ty.base().as_class().is_some_and(|it| !scene.class(it).is_interface());
    let dimensions = bounds.iter().map(|it| it.dimensions()).min().unwrap_or(0);
    let objects = (0..dimensions).try_fold(Type::OBJECT, |ty, _| ty.array());
    bounds.iter().copied().find(is_class).or(objects).unwrap_or(Type::OBJECT)
}

//! The expressions of a body, and what can change their values.

use flowthrough_cfg::UnitThrowAnalysis;
use flowthrough_core::flow::{FlowSet, SharedSet, ToppedSet};
use flowthrough_core::ir::{
    Body, FieldSignature, Immediate, Local, Modifiers, Place, Scene, Stmt, Type, Unit, Value,
};
use foldhash::{HashMap, HashMapExt};

use crate::fact_table::{Fact, FactTable, fact_id};

fact_id! {
    /// An expression, as [`Expressions`] numbers it.
    Expression
}

/// A set of expressions, or all of them.
pub type ExpressionSet = ToppedSet<SharedSet<Expression>>;

/// The distinct expressions on the right of a body's assignments: arithmetic, casts, `instanceof`,
/// array lengths, and reads of fields and array elements.
///
/// Calls and allocations are not expressions, and nor is a read of a field that is volatile or, as
/// its class is missing or has other versions, may be. Signatures that resolve to one field make one expression.
///
/// | Unit | Changes the expressions that read |
/// |---|---|
/// | an assignment to a local | that local |
/// | a store to a field | that field, of any object |
/// | a store to an array | an array that may have the same type of element |
/// | a call, what may start a class initialiser, `entermonitor`, `exitmonitor`, an access to a field that may be volatile | any field or array element |
#[derive(Clone, Debug)]
pub struct Expressions<'b> {
    body: &'b Body,
    table: FactTable<Expression, Key<'b>>,
    /// By unit id, the region that it may write. Empty if nothing reads the heap.
    writes: Vec<Option<Region>>,
    /// By region, the expressions that read it.
    readers: Vec<SharedSet<Expression>>,
}

/// A part of the heap: all of it, the elements of one kind of array, or a field.
pub(crate) type Region = u32;

pub(crate) const HEAP: Region = 0;
const FIRST_ARRAY: Region = 1;
const FIRST_FIELD: Region = 9;

/// A value with its field resolved, and the region that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key<'b>(Value<'b>, Option<Region>);

impl Fact for Key<'_> {
    #[inline]
    fn locals(self) -> [Option<Local>; 2] {
        match self.0 {
            Value::Binary(_, left, right) => [left, right].map(Immediate::as_local),
            Value::Unary(_, it) | Value::Cast(_, it) | Value::InstanceOf(it, _) => {
                [it.as_local(), None]
            }
            Value::Load(Place::InstanceField(object, _)) => [Some(object), None],
            Value::Load(Place::ArrayElement(array, index)) => [Some(array), index.as_local()],
            _ => [None; 2],
        }
    }

    fn group(self) -> u32 {
        self.1.map_or(0, |region| region + 1)
    }
}

impl<'b> Expressions<'b> {
    /// Finds the expressions of a body.
    pub fn new(scene: &Scene, body: &'b Body) -> Self {
        let mut regions = Regions::new(scene, body);
        let table = FactTable::new(body, |unit| match body.stmt(unit) {
            // It checks nothing, so it cannot stand in for a cast that does.
            _ if body.is_implied_cast(unit) => None,
            Stmt::Assign(_, Value::Load(place)) => {
                regions.locate(place).map(|(place, region)| Key(place.into(), Some(region)))
            }
            Stmt::Assign(
                _,
                value @ (Value::Binary(..)
                | Value::Unary(..)
                | Value::Cast(..)
                | Value::InstanceOf(..)),
            ) => Some(Key(value, None)),
            _ => None,
        });
        let mut expressions = Self { body, table, writes: Vec::new(), readers: Vec::new() };
        if expressions.iter().any(|it| expressions.reads_heap(it)) {
            expressions.find_writes(&mut regions);
            expressions.find_readers(regions.count());
        }
        expressions
    }

    fn find_writes(&mut self, regions: &mut Regions<'_>) {
        let (body, throws) = (self.body, UnitThrowAnalysis::new(regions.scene, self.body));
        self.writes.resize(body.unit_id_bound(), None);
        for unit in body.units() {
            self.writes[unit.index()] = match body.stmt(unit) {
                _ if throws.may_run_code(unit) => Some(HEAP),
                Stmt::EnterMonitor(_) | Stmt::ExitMonitor(_) => Some(HEAP),
                Stmt::Store(place, _) => Some(regions.locate(place).map_or(HEAP, |it| it.1)),
                Stmt::Assign(_, Value::Load(_)) if self.computed_by(unit).is_none() => Some(HEAP),
                _ => None,
            };
        }
    }

    fn find_readers(&mut self, region_count: usize) {
        self.readers.resize_with(region_count, SharedSet::new);
        for expression in self.table.ids() {
            let regions = match self.table.get(expression).0 {
                Key(_, None) => continue,
                Key(_, Some(HEAP)) => FIRST_ARRAY..FIRST_FIELD,
                Key(_, Some(region)) => region..region + 1,
            };
            regions.chain([HEAP]).for_each(|it| self.readers[it as usize].insert(expression));
        }
    }

    /// All the expressions.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Expression> + use<'b> {
        self.table.ids()
    }

    /// The expression that a unit computes, if any.
    #[inline]
    pub fn computed_by(&self, unit: Unit) -> Option<Expression> {
        self.table.stated_by(unit)
    }

    /// An expression, as it is first written.
    pub fn value(&self, expression: Expression) -> Value<'b> {
        match self.body.stmt(self.table.get(expression).1) {
            Stmt::Assign(_, value) => value,
            _ => unreachable!("only assignments compute expressions"),
        }
    }

    /// The members of a set.
    pub fn members(&self, set: &ExpressionSet) -> impl Iterator<Item = Expression> {
        self.table.members(set)
    }

    /// Whether an expression reads a field or an array element.
    #[inline]
    pub fn reads_heap(&self, expression: Expression) -> bool {
        self.table.get(expression).0.1.is_some()
    }

    /// Removes from a set the expressions that read the local that a unit assigns.
    #[inline]
    pub fn kill_by_assignment(&self, set: &mut ExpressionSet, unit: Unit) {
        if let Some(readers) =
            self.body.defined_local(unit).and_then(|it| self.table.mentioning(it))
        {
            set.subtract(readers);
        }
    }

    /// Removes from a set the expressions that read what a unit may write to the heap, or lets
    /// other code write.
    #[inline]
    pub fn kill_by_effects(&self, set: &mut ExpressionSet, unit: Unit) {
        if let Some(&Some(region)) = self.writes.get(unit.index()) {
            set.subtract(&self.readers[region as usize]);
        }
    }
}

/// Numbers the regions that a body touches.
pub(crate) struct Regions<'a> {
    scene: &'a Scene,
    body: &'a Body,
    fields: HashMap<FieldSignature, Region>,
}

impl<'a> Regions<'a> {
    pub(crate) fn new(scene: &'a Scene, body: &'a Body) -> Self {
        Self { scene, body, fields: HashMap::new() }
    }

    pub(crate) fn count(&self) -> usize {
        FIRST_FIELD as usize + self.fields.len()
    }

    /// A place with its field resolved, and its region; `None` if it may be volatile.
    pub(crate) fn locate(&mut self, place: Place) -> Option<(Place, Region)> {
        match place {
            Place::StaticField(field) => {
                self.field(field).map(|it| (Place::StaticField(it.0), it.1))
            }
            Place::InstanceField(object, field) => {
                self.field(field).map(|it| (Place::InstanceField(object, it.0), it.1))
            }
            Place::ArrayElement(array, _) => {
                Some((place, array_region(self.body.local_type(array))))
            }
        }
    }

    fn field(&mut self, signature: FieldSignature) -> Option<(FieldSignature, Region)> {
        let field = self.scene.resolve_field(signature).found()?;
        let next = self.count() as Region;
        let may_differ = |class| self.scene.class(class).has_other_versions;
        let is_known = !may_differ(signature.class) && !may_differ(field.signature.class);
        (is_known && !field.modifiers.contains(Modifiers::VOLATILE))
            .then(|| (field.signature, *self.fields.entry(field.signature).or_insert(next)))
    }
}

/// The JVM has the same instructions for arrays of `boolean` and of `byte`.
fn array_region(array: Type) -> Region {
    let kind = match array.element() {
        Some(Type::BOOLEAN | Type::BYTE) => 0,
        Some(Type::CHAR) => 1,
        Some(Type::SHORT) => 2,
        Some(Type::INT) => 3,
        Some(Type::LONG) => 4,
        Some(Type::FLOAT) => 5,
        Some(Type::DOUBLE) => 6,
        Some(element) if element.is_reference() => 7,
        _ => return HEAP,
    };
    FIRST_ARRAY + kind
}

//! The debugging tables of variables (JVMS 4.7.13, 4.7.14).
//!
//! A local has only a name and an inferred type. Its declared type and generic signature are those
//! of the input's variable of that name, in whose scope the local's instructions stood.

use std::borrow::Cow;

use flowthrough_core::ir::Type;

use super::assemble::Assembly;
use super::attributes::AttributeTable;
use super::pool::{PoolWriter, is_unqualified};
use crate::baf::kind_of;
use crate::classfile::{Code, Pool};
use crate::lower::{Lowered, Variable};

/// The start and length of a range of code, and the slot that holds a variable there.
pub(super) type Scope = [u16; 3];

/// A variable of the input. The numbers are indexes of the pool, and 0 is none.
struct Declared<'a> {
    text: Cow<'a, str>,
    scope: Scope,
    kind: Type,
    name: u16,
    descriptor: u16,
    signature: u16,
}

#[derive(Default)]
pub(super) struct Variables {
    descriptors: Vec<[u16; 5]>,
    signatures: Vec<[u16; 5]>,
    /// Each scope of the input with those that it has become, sorted.
    moves: Vec<(Scope, Scope)>,
}

impl Variables {
    pub(super) fn find(
        &mut self,
        lowered: &Lowered,
        original: Option<(&Pool, &Code)>,
        assembly: &Assembly,
        pool: &mut PoolWriter,
    ) {
        self.descriptors.clear();
        self.signatures.clear();
        self.moves.clear();
        // Names that came from `MethodParameters` alone stay only there.
        let has_only_parameters = |code: &Code| {
            code.parameter_names.is_some() && code.variable_tables.iter().next().is_none()
        };
        if lowered.variables.is_empty()
            || original.is_some_and(|(_, code)| has_only_parameters(code))
        {
            return;
        }
        let declared = original.map_or_else(Vec::new, |(pool, code)| read_declared(pool, code));
        for variable in lowered.variables.iter().filter(|it| !it.covered.is_empty()) {
            let start = assembly.offset(variable.covered.start);
            let (length, slot) = (assembly.offset(variable.covered.end) - start, variable.slot);
            if let Some(found) = declaration(&declared, lowered, variable) {
                self.descriptors.push([start, length, found.name, found.descriptor, slot]);
                if found.signature != 0 {
                    self.signatures.push([start, length, found.name, found.signature, slot]);
                }
                self.moves.push((found.scope, [start, length, slot]));
            } else if is_unqualified(&variable.name) {
                let (name, descriptor) =
                    (pool.text(&variable.name), pool.field_descriptor(variable.ty));
                self.descriptors.push([start, length, name, descriptor, slot]);
            }
        }
        // The JVM refuses two rows for the same variable.
        for rows in [&mut self.descriptors, &mut self.signatures] {
            rows.sort_by_key(|&[start, length, name, _, slot]| (slot, start, length, name));
            rows.dedup_by_key(|&mut [start, length, name, _, slot]| (slot, start, length, name));
        }
        self.moves.sort_unstable();
    }

    pub(super) fn write(&self, pool: &mut PoolWriter, table: &mut AttributeTable) {
        table.add_rows(pool, "LocalVariableTable", &self.descriptors);
        table.add_rows(pool, "LocalVariableTypeTable", &self.signatures);
    }

    /// Where the variable that had this scope in the input is now.
    pub(super) fn moved(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        let first = self.moves.partition_point(|(old, _)| *old < scope);
        self.moves[first..].iter().take_while(move |(old, _)| *old == scope).map(|&(_, new)| new)
    }
}

/// The input's variables, sorted by name and start. The JVM runs code with damaged debugging
/// tables, so rows that cannot be read are left out.
fn read_declared<'a>(pool: &Pool<'a>, code: &Code<'a>) -> Vec<Declared<'a>> {
    let generic = code.attributes.iter().filter(|it| it.name == b"LocalVariableTypeTable");
    let mut signatures: Vec<_> = (generic.filter_map(|mut it| it.content.table().ok()).flatten())
        .map(|[start, length, _, signature, slot]| ([start, length, slot], signature))
        .collect();
    signatures.sort_unstable();
    let read = |[start, length, name, descriptor, slot]: [u16; 5]| {
        let scope = [start, length, slot];
        let found = signatures.binary_search_by_key(&scope, |&(scope, _)| scope);
        let kind = match *pool.raw.utf8(descriptor).ok()?.first()? {
            b'L' | b'[' => Type::OBJECT,
            _ => kind_of(pool.field_type(descriptor).ok()?),
        };
        let signature = found.map_or(0, |position| signatures[position].1);
        Some(Declared { text: pool.raw.text(name).ok()?, scope, kind, name, descriptor, signature })
    };
    let rows = code.variable_tables.iter().filter_map(|mut it| it.table().ok()).flatten();
    let mut declared: Vec<_> = rows.filter_map(read).collect();
    declared.sort_by(|a, b| (&a.text, a.scope).cmp(&(&b.text, b.scope)));
    declared
}

fn declaration<'a>(
    declared: &'a [Declared<'a>],
    lowered: &Lowered,
    variable: &Variable,
) -> Option<&'a Declared<'a>> {
    let declared = &declared[declared.partition_point(|it| *it.text < *variable.name)..];
    let namesakes = &declared[..declared.partition_point(|it| *it.text == *variable.name)];
    let in_scope_at = |offset: u16| {
        let latest = namesakes[..namesakes.partition_point(|it| it.scope[0] <= offset)].last()?;
        (offset - latest.scope[0] < latest.scope[1]).then_some(latest)
    };
    let found = match namesakes {
        [] => None,
        [only] => Some(only),
        _ => lowered.listing.origins[variable.covered.clone()]
            .iter()
            .find_map(|it| in_scope_at(it.offset)),
    };
    found.filter(|it| it.kind == kind_of(variable.ty))
}

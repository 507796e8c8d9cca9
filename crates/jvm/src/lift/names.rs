//! Step 5: names. A local is called as in Soot, `r0` or `$i1`, and keeps the name that the
//! class file's debugging tables give its slot.

use std::borrow::Cow;

use flowthrough_core::ir::Type;

use super::Input;
use super::webs::{Access, Webs};
use crate::classfile::{Pool, Result};

/// A row of a `LocalVariableTable`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Scope {
    slot: u16,
    start: u16,
    length: u16,
    name: u16,
}

#[derive(Default)]
pub(super) struct SourceNames {
    /// Sorted by slot and start.
    scopes: Vec<Scope>,
    /// For the root of each web, the constant that holds its name, or 0.
    names: Vec<u16>,
}

impl SourceNames {
    pub(super) fn find(&mut self, input: &Input, webs: &Webs) -> Result<()> {
        self.scopes.clear();
        self.names.clear();
        if input.code.variable_tables.iter().next().is_none()
            && input.code.parameter_names.is_none()
        {
            return Ok(());
        }
        self.names.resize(webs.accesses.len(), 0);
        for mut table in input.code.variable_tables.iter() {
            let scope =
                |[start, length, name, _, slot]: [u16; 5]| Scope { slot, start, length, name };
            self.scopes.extend(table.table()?.map(scope));
        }
        self.scopes.sort_unstable();
        // The first accesses bind `this` and the parameters.
        if let Some(mut table) = input.code.parameter_names
            && usize::from(table.u8()?) == input.prototype.parameters.len()
        {
            for parameter in 0..input.prototype.parameters.len() {
                let web = webs.web(parameter + usize::from(!input.method.is_static()));
                (self.names[web], _) = (table.u16()?, table.u16()?);
            }
        }
        for (index, access) in webs.accesses.iter().enumerate() {
            if self.names[webs.web(index)] == 0 {
                self.names[webs.web(index)] = self.name_at(input, access).unwrap_or(0);
            }
        }
        Ok(())
    }

    /// A variable's scope starts after the instruction that first writes it.
    #[inline]
    fn name_at(&self, input: &Input, access: &Access) -> Option<u16> {
        let offset_of = |index: u32| input.listing.origins.get(index as usize).map(|it| it.offset);
        let offset = offset_of(access.instruction)?;
        let is_store = access.is_write && access.block != 0;
        let seen_at = if is_store { offset_of(access.instruction + 1)? } else { offset };
        let after = self.scopes.partition_point(|it| (it.slot, it.start) <= (access.slot, seen_at));
        let scope = self.scopes[..after].last().filter(|it| it.slot == access.slot)?;
        (u32::from(offset) < u32::from(scope.start) + u32::from(scope.length)).then_some(scope.name)
    }

    /// About how many bytes the names of all webs take.
    pub(super) fn total_length(&self, pool: &Pool) -> usize {
        let names = self.names.iter().filter(|&&index| index != 0);
        names.map(|&index| pool.raw.utf8(index).map_or(0, <[u8]>::len)).sum()
    }

    /// The source name of a web. The JVM runs code with damaged names, so those count as none.
    #[inline]
    pub(super) fn get<'a>(&self, pool: &Pool<'a>, web: u32) -> Option<Cow<'a, str>> {
        let index = *self.names.get(web as usize).filter(|&&index| index != 0)?;
        pool.raw.text(index).ok()
    }
}

const LETTERS: [char; 10] = ['z', 'b', 'c', 's', 'i', 'l', 'f', 'd', 'n', 'r'];

/// Numbers locals, by the letter of their type.
#[derive(Default)]
pub(super) struct Namer {
    counts: [usize; LETTERS.len()],
    /// The names that have been spelled so far, with a `$`, which all methods share.
    spelled: [Vec<Box<str>>; LETTERS.len()],
}

impl Namer {
    pub(super) fn reset(&mut self) {
        self.counts = Default::default();
    }

    /// The next name. That of a local for a value of the stack starts with `$`.
    #[inline]
    pub(super) fn next(&mut self, ty: Type, is_temporary: bool) -> &str {
        let letter = match ty {
            Type::BOOLEAN => 0,
            Type::BYTE => 1,
            Type::CHAR => 2,
            Type::SHORT => 3,
            Type::INT => 4,
            Type::LONG => 5,
            Type::FLOAT => 6,
            Type::DOUBLE => 7,
            Type::NULL => 8,
            _ => 9,
        };
        let (number, spelled) = (self.counts[letter], &mut self.spelled[letter]);
        self.counts[letter] += 1;
        if number == spelled.len() {
            spelled.push(format!("${}{number}", LETTERS[letter]).into());
        }
        &spelled[number][usize::from(!is_temporary)..]
    }
}

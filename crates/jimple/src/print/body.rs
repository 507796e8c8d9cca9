//! The listing of a body: its locals, labelled statements and traps.

use flowthrough_core::ir::{Local, Unit};
use foldhash::HashMap;

use super::statement::Setting;
use super::{Printer, append, separated};

const INDENT: &str = "        ";

/// Whole bodies.
impl Printer<'_> {
    /// Appends the body as it stands between a method's braces.
    pub fn write_body(&self, out: &mut String) {
        self.write_locals(out, self.body.locals());
        for (index, unit) in self.body.units().enumerate() {
            if index > 0 {
                out.push('\n');
            }
            self.write_label_line(out, unit);
            self.write_line(out, unit, |out| self.write_stmt_in(out, unit, Setting::Listing));
        }
        self.write_traps(out);
    }

    /// Appends the declarations of these locals, a line for each type, and a blank line.
    pub fn write_locals(&self, out: &mut String, locals: impl IntoIterator<Item = Local>) {
        let mut ranks = HashMap::default();
        let mut ranked: Vec<_> = (locals.into_iter().enumerate())
            .map(|(rank, local)| (*ranks.entry(self.body.local_type(local)).or_insert(rank), local))
            .collect();
        ranked.sort_unstable();
        for group in ranked.chunk_by(|left, right| left.0 == right.0) {
            out.push_str(INDENT);
            self.write_type(out, self.body.local_type(group[0].1));
            out.push(' ');
            separated(out, ", ", group, |out, &(_, local)| self.write_local(out, local));
            out.push_str(";\n");
        }
        if !ranked.is_empty() {
            out.push('\n');
        }
    }

    /// Appends the line with a unit's label, if it has one.
    pub fn write_label_line(&self, out: &mut String, unit: Unit) {
        if self.labels().has_label(unit) {
            out.push_str("     ");
            self.write_target(out, unit);
            out.push_str(":\n");
        }
    }

    /// Appends a unit's line: the indent with its [`mark`](Self::mark), what `write` adds, and `;`.
    #[inline]
    pub fn write_line(&self, out: &mut String, unit: Unit, write: impl FnOnce(&mut String)) {
        match self.mark(unit) {
            Some(mark) => append(out, format_args!("{:7} ", format!("({mark})"))),
            None => out.push_str(INDENT),
        }
        write(out);
        out.push_str(";\n");
    }

    /// Appends the traps, after a label for the end of the body if one of them needs it.
    pub fn write_traps(&self, out: &mut String) {
        let traps = self.body.traps();
        if traps.iter().any(|trap| trap.end.is_none()) {
            out.push_str("\n     ");
            self.labels().write(out, None);
            out.push_str(":\n");
        }
        if !traps.is_empty() {
            out.push('\n');
        }
        for trap in traps {
            out.extend([INDENT, "catch "]);
            self.write_type(out, trap.exception.into());
            out.push_str(" from ");
            self.write_target(out, trap.begin);
            out.push_str(" to ");
            match trap.end {
                Some(end) => self.write_target(out, end),
                None => self.labels().write(out, None),
            }
            out.push_str(" with ");
            self.write_target(out, trap.handler);
            out.push_str(";\n");
        }
    }
}

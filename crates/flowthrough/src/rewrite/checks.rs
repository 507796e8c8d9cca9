//! Puts run-time checks into the methods of a class, as many as fit.

use std::collections::HashMap;

use super::{Report, Rewriter};
use crate::ir::{Body, BodyError, Class, MethodSignature};
use crate::jvm::{ClassWriter, NoticeKind, WriteError, WrittenClass};
use crate::transform::assertions::{Assertions, ClaimCounts};

/// A method that gets checks.
struct Checked {
    /// As the passes left it, so that they run once however often the class is written.
    body: Result<Body, BodyError>,
    limit: Option<usize>,
    counts: ClaimCounts,
}

impl Checked {
    /// Asks for fewer checks next time, and tells whether it has any to give up.
    fn lower_limit(&mut self) -> bool {
        let count = self.counts.total() as usize;
        self.limit = Some(count * 2 / 3);
        count > 0
    }
}

/// Writes a class with checks in the chosen methods, after the passes. Only the writer knows how
/// large a method gets, so one that it refuses is tried again with fewer checks.
pub(super) fn write_class(
    rewriter: &Rewriter<'_>,
    assertions: &Assertions,
    writer: &ClassWriter<'_>,
    class: &Class,
    report: &mut Report,
) -> Result<WrittenClass, WriteError> {
    let (scene, mut methods) = (rewriter.scene, HashMap::<MethodSignature, Checked>::new());
    loop {
        let written = writer.write_with(class, |method, body| {
            if !rewriter.is_chosen(method) {
                return Ok(());
            }
            let checked = methods.entry(method.signature).or_insert_with(|| Checked {
                body: rewriter.transform(method, body, report).map(|()| body.clone()),
                limit: None,
                counts: ClaimCounts::default(),
            });
            *body = checked.body.clone()?;
            let counts =
                assertions.insert_at_most(scene, body, checked.limit.unwrap_or(usize::MAX));
            checked.counts =
                counts.map_err(|it| BodyError::new(scene, method.signature, None, it))?;
            Ok(())
        });
        let written = match written {
            Ok(written) => written,
            // A method without original code to keep is an error, and no notice.
            Err(error) => {
                let mut all = methods.iter_mut().filter(|_| error.kind == NoticeKind::TooLarge);
                let blamed = all.find(|(it, _)| scene.display(**it).to_string() == error.subject);
                if blamed.is_some_and(|(_, checked)| checked.lower_limit()) {
                    continue;
                }
                return Err(error);
            }
        };
        let (mut is_final, mut outcome) = (true, Report::default());
        for signature in class.methods.iter().map(|method| method.signature) {
            let Some(checked) = methods.get_mut(&signature) else { continue };
            let (name, count) = (scene.display(signature), checked.counts.total() as usize);
            let mut refusals = written.notices.iter().filter(|it| it.keeps_original_code());
            match refusals.find(|it| it.subject == name.to_string()).map(|it| it.kind) {
                Some(NoticeKind::TooLarge) => is_final &= !checked.lower_limit(),
                Some(_) => {}
                None => {
                    outcome.claims += checked.counts;
                    let notice = || {
                        format!(
                            "{name}: only {count} of its claims are checked, as all would not fit"
                        )
                    };
                    outcome.notices.extend(checked.limit.map(|_| notice()));
                }
            }
        }
        if is_final {
            report.add(outcome);
            return Ok(written);
        }
    }
}

//! Matches the operands of one statement with the offers.

use flowthrough_core::ir::{Immediate, InvokeKind, Stmt, Symbol};

use super::{Choice, Early, Form, MAX_USES, Offer, Schedule, Shuffle};
use crate::baf::words;
use crate::lower::survey::Survey;
use crate::lower::{Input, NONE};

/// A `dup` reaches beneath this many words at most.
const MAX_BENEATH: usize = 2;

impl Schedule {
    /// Fills `choices`, from the deepest operand up.
    #[inline]
    pub(super) fn choose(
        &mut self,
        input: &Input,
        survey: &Survey,
        operands: &[Immediate],
        index: u32,
    ) {
        let (mut ready, mut lowest) = (0, 0);
        for (operand, local) in operands.iter().enumerate() {
            let Some(local) = local.as_local() else { continue };
            let position = self.histories[local.index()].offer as usize;
            let Some(&offer) = self.offers.get(position).filter(|it| it.local == local) else {
                continue;
            };
            let is_available = position >= lowest
                && offer.beneath <= MAX_BENEATH
                && self.is_above_floor(offer.site)
                && (offer.form != Form::Allocated
                    || operand == 0 && self.constructs(input, offer, index));
            if !is_available || self.displaces_too_much(survey, position, index) {
                continue;
            }
            let missing = &operands[ready..operand];
            if !missing.is_empty() && !self.make_room(input, missing, position) {
                let pair = &operands[ready..];
                if pair.len() != 2 || size(input, pair) != 2 {
                    continue;
                }
                self.steps[index as usize].shuffle = Shuffle::Swap;
            }
            self.choices.push(Choice { operand, offer, position });
            (ready, lowest) = (operand + 1, position + 1);
        }
        self.steps[index as usize].ready = ready as u32;
    }

    /// Whether a unit calls the constructor of an object that nothing else can have seen.
    fn constructs(&self, input: &Input, offer: Offer, index: u32) -> bool {
        let Stmt::Invoke(call) = input.body.stmt(input.unit(index as usize)) else { return false };
        (call.kind, call.method.name) == (InvokeKind::Special, Symbol::INIT)
            && !call.arguments.contains(&offer.local.into())
            && self.histories[offer.local.index()].read.max(self.trap_begin) <= offer.site
    }

    /// Taking an offer withdraws those above it. One that has a single use left then needs a slot
    /// that it might have done without.
    #[inline]
    fn displaces_too_much(&self, survey: &Survey, position: usize, index: u32) -> bool {
        let is_last = |it: &Offer| self.histories[it.local.index()].loads == 1;
        let waits = |it: &&Offer| {
            (is_last(it) || it.form == Form::Allocated)
                && survey.usages[it.local.index()].last_use > index
                && self.histories[it.local.index()].offer != NONE
        };
        let offer = &self.offers[position];
        let gain = usize::from(is_last(offer) || offer.form == Form::Allocated);
        self.offers[position + 1..].iter().filter(waits).nth(gain).is_some()
    }

    /// Lets operands be pushed before the computation of an offer, if they have their values by
    /// then. Copies that are made after that time, and lie deeper, have to reach beneath them.
    fn make_room(&mut self, input: &Input, operands: &[Immediate], position: usize) -> bool {
        let start = self.offers[position].start;
        let can_move = |operand: &Immediate| match *operand {
            Immediate::Local(local) => self.histories[local.index()].defined < start,
            Immediate::Constant(constant) => !constant.needs_linking(),
        };
        if start == NONE || !operands.iter().all(can_move) {
            return false;
        }
        let size = size(input, operands);
        let is_too_deep = |it: &Choice| {
            it.offer.start == start && self.offers[it.position].beneath + size > MAX_BENEATH
        };
        if self.choices.iter().any(is_too_deep) {
            return false;
        }
        let deeper = self.offers[..position].iter_mut().rev();
        deeper.take_while(|it| it.start == start).for_each(|it| it.beneath += size);
        true
    }

    /// Takes the chosen offers, and withdraws those that lie above the first.
    #[inline]
    pub(super) fn take(
        &mut self,
        input: &Input,
        survey: &Survey,
        operands: &[Immediate],
        index: u32,
    ) {
        let step = &mut self.steps[index as usize];
        let ready = step.ready as usize;
        if let (Some(Immediate::Local(next)), last) = (operands.get(ready), operands[ready - 1])
            && last == (*next).into()
        {
            step.shuffle = Shuffle::Repeat;
            self.histories[next.index()].loads -= 1;
        }
        let swapped = (step.shuffle == Shuffle::Swap).then(|| ready - 2);
        for rank in (0..self.choices.len()).rev() {
            let Choice { operand, position, .. } = self.choices[rank];
            let offer = self.offers[position];
            self.choices[rank].offer = offer;
            let first = rank.checked_sub(1).map_or(0, |it| self.choices[it].operand + 1);
            self.accept(input, offer);
            for missing in (first..operand).rev().filter(|&it| Some(it) != swapped) {
                self.push_early(operands[missing], offer.start);
            }
        }
        let Choice { position, offer: Offer { form, .. }, .. } = self.choices[0];
        self.offers.truncate(position);
        // A new object lies beneath its constructor's operands, where their copies would have to go.
        if form != Form::Allocated {
            self.offer_copies(input, survey, operands, index);
        }
    }

    /// Offers the chosen values that are needed again, beneath the statement's operands.
    #[inline]
    fn offer_copies(&mut self, input: &Input, survey: &Survey, operands: &[Immediate], index: u32) {
        let (start, step) = (self.choices[0].offer.start, self.steps[index as usize]);
        for rank in 0..self.choices.len() {
            let Choice { operand, offer, .. } = self.choices[rank];
            let is_needed =
                survey.usages[offer.local.index()].last_use > index && offer.form != Form::Load;
            // Only the first copy that a site makes can go deep, and that is the last one taken.
            let site = &self.sites[offer.next_site as usize];
            if is_needed && site.beneath == 0 && u32::from(site.copies) < MAX_USES {
                let passed = operand
                    - usize::from(step.shuffle == Shuffle::Swap && operand + 1 == operands.len());
                let beneath = size(input, &operands[..passed.min(MAX_BENEATH + 1)]);
                self.offer(Offer {
                    start,
                    site: offer.next_site,
                    beneath,
                    form: Form::Copy,
                    ..offer
                });
            }
        }
    }

    /// Pushes an operand at a time, beneath all that is pushed then so far.
    #[inline]
    fn push_early(&mut self, operand: Immediate, time: u32) {
        let first = &mut self.steps[time as usize / 2].early;
        let next = std::mem::replace(first, self.early.len() as u32);
        self.early.push(Early { operand, next });
    }

    #[inline]
    fn accept(&mut self, input: &Input, offer: Offer) {
        if offer.form == Form::Load {
            return self.push_early(offer.local.into(), offer.start);
        }
        self.histories[offer.local.index()].loads -= 1;
        let site = &mut self.sites[offer.site as usize];
        if offer.form == Form::Copy {
            site.copies += 1;
            (site.words, site.beneath) =
                (size(input, &[offer.local.into()]) as u8, offer.beneath as u8);
        } else {
            site.is_kept = true;
        }
    }
}

#[inline]
fn size(input: &Input, operands: &[Immediate]) -> usize {
    operands.iter().map(|&it| words(input.kind(it))).sum()
}

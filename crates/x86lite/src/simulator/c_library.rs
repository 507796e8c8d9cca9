//! The C functions that every simulator has.

use super::{Cause, Machine, printf};

type Returned = Result<i64, Cause>;

/// The function with this name. `syntax` lists the same names.
pub(super) fn find(name: &str) -> Option<fn(&mut Machine<'_>) -> Returned> {
    Some(match name {
        "abort" => |_| Err(Cause::Abort),
        "atol" => atol,
        "calloc" => calloc,
        "dprintf" => |it| print_formatted(it, it.argument(0)?, 1),
        "exit" => |it| Err(Cause::Exit(it.argument(0)? as i32)),
        "free" => free,
        "labs" => |it| Ok(it.argument(0)?.wrapping_abs()),
        "malloc" => |it| possible_size(it.argument(0)?, 1).map_or(Ok(0), |size| it.allocate(size)),
        "memcpy" => memcpy,
        "memset" => memset,
        "printf" => |it| print_formatted(it, 1, 0),
        "putchar" => putchar,
        "puts" => puts,
        "strcmp" => strcmp,
        "strlen" => |it| Ok(it.string(it.argument(0)?)?.len() as i64),
        "write" => write,
        _ => return None,
    })
}

/// An `int` fills only the lower half of `%rax`, so a negative one is not a negative quad.
fn int(value: i64) -> i64 {
    (value as u32).into()
}

/// The size of an allocation, unless no address space could hold it, for which C returns null.
fn possible_size(count: i64, size: i64) -> Option<usize> {
    let bytes = (count as u64).checked_mul(size as u64).filter(|&bytes| bytes < 1 << 47)?;
    bytes.try_into().ok()
}

fn calloc(machine: &mut Machine<'_>) -> Returned {
    let size = possible_size(machine.argument(0)?, machine.argument(1)?);
    size.map_or(Ok(0), |size| Ok(machine.memory.allocate(size, 0)? as i64))
}

fn free(machine: &mut Machine<'_>) -> Returned {
    match machine.argument(0)? {
        0 => {}
        address => machine.memory.free(address as u64)?,
    }
    Ok(super::CLOBBERED)
}

fn memcpy(machine: &mut Machine<'_>) -> Returned {
    let (to, from, count) = (machine.argument(0)?, machine.argument(1)?, machine.argument(2)?);
    let bytes = machine.bytes(from, count as usize)?.to_vec();
    machine.set_bytes(to, &bytes).map(|()| to)
}

fn memset(machine: &mut Machine<'_>) -> Returned {
    let (to, byte, count) = (machine.argument(0)?, machine.argument(1)?, machine.argument(2)?);
    match machine.memory.rest_mut(to as u64).and_then(|rest| rest.get_mut(..count as usize)) {
        Some(bytes) => bytes.fill(byte as u8),
        None => return Err(machine.memory.bad_access(to as u64, true)),
    }
    Ok(to)
}

fn strcmp(machine: &mut Machine<'_>) -> Returned {
    let bytes =
        |index| Ok::<_, Cause>(machine.string(machine.argument(index)?)?.iter().chain(&[0]));
    let differing = bytes(0)?.zip(bytes(1)?).find(|(left, right)| left != right);
    Ok(differing.map_or(0, |(&left, &right)| int(i64::from(left) - i64::from(right))))
}

fn atol(machine: &mut Machine<'_>) -> Returned {
    let (sign, digits) = match machine.string(machine.argument(0)?)?.trim_ascii_start() {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let digits = digits.iter().map_while(|&byte| char::from(byte).to_digit(10));
    Ok(digits.fold(0i64, |sum, it| sum.saturating_mul(10).saturating_add(sign * i64::from(it))))
}

fn putchar(machine: &mut Machine<'_>) -> Returned {
    let byte = machine.argument(0)? as u8;
    machine.print(&[byte]).map(|()| byte.into())
}

fn puts(machine: &mut Machine<'_>) -> Returned {
    let line = [machine.string(machine.argument(0)?)?, b"\n"].concat();
    write_to(machine, 1, &line)
}

fn write(machine: &mut Machine<'_>) -> Returned {
    let bytes = machine.bytes(machine.argument(1)?, machine.argument(2)? as usize)?.to_vec();
    write_to(machine, machine.argument(0)?, &bytes)
}

fn print_formatted(machine: &mut Machine<'_>, descriptor: i64, format: usize) -> Returned {
    let text = printf::format(machine, format)?;
    write_to(machine, descriptor, &text).map(int)
}

/// Only standard output and standard error are open.
fn write_to(machine: &mut Machine<'_>, descriptor: i64, bytes: &[u8]) -> Returned {
    match descriptor as i32 {
        1 => machine.print(bytes)?,
        2 => machine.output.flush().and_then(|()| machine.error_output.write_all(bytes))?,
        _ => return Ok(-1),
    }
    Ok(bytes.len() as i64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_that_the_syntax_knows_is_here() {
        for name in crate::syntax::C_FUNCTIONS {
            assert!(super::find(name).is_some(), "{name}");
        }
    }
}

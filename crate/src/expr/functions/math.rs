//! Signs, rounding and roots.

use arrow_buffer::i256;

use super::Function;
use super::arithmetic::{any_number, bounded};
use super::call::{Bound, Call};
use crate::expr::cast;
use crate::expr::datum::Datum::{self, Bool, Float, Int};
use crate::expr::decimal::{self, Rounding};
use crate::expr::mistake::{Mistake, Problem};
use crate::expr::tree::Sees;
use crate::expr::types::Type::{self, Bigint, Decimal, Double};

pub const FUNCTIONS: &[Function] = &[
    Function::new("abs(number)", "The number without its sign.", |call| signed(call, i128::abs, f64::abs)),
    Function::new("negative(number)", "The same as -number.", |call| signed(call, |it| -it, |it| -it)),
    Function::new("positive(number)", "The same as +number.", |call| signed(call, |it| it, |it| it)),
    Function::new("sign(number)", "-1.0, 0.0 or 1.0.", |call| {
        let sign = |number: f64| if number == 0.0 { number } else { number.signum() };
        call.takes(&[Double])?.gives(Double, move |row| Ok(Float(sign(row[0].float()))))
    })
    .also(&["signum"]),
    Function::new("round(number[, decimals])", "Rounded, with halves away from zero.", |call| {
        round(call, Rounding::HalfUp)
    }),
    Function::new("bround(number[, decimals])", "Rounded, with halves to the even neighbour.", |call| {
        round(call, Rounding::HalfEven)
    }),
    Function::new("floor(number[, decimals])", "Rounded down.", |call| cut(call, Rounding::Floor)),
    Function::new("ceil(number[, decimals])", "Rounded up.", |call| cut(call, Rounding::Ceiling)).also(&["ceiling"]),
    Function::new("sqrt(number)", "The square root.", |call| {
        call.takes(&[Double])?.gives(Double, |row| Ok(Float(row[0].float().sqrt())))
    }),
    Function::new("power(base, exponent)", "A whole base to a whole exponent, up to 2^53.", |call| {
        call.takes(&[Double])?.gives(Double, |row| {
            let (base, exponent) = (row[0].float(), row[1].float());
            let is_whole = base.fract() == 0.0 && exponent.fract() == 0.0 && exponent >= 0.0;
            let exact =
                (base as i64).checked_pow(exponent as u32).filter(|it| is_whole && it.unsigned_abs() <= 1 << 53);
            let power = if exponent == 2.0 { Some(base * base) } else { exact.map(|power| power as f64) };
            power.map(Float).ok_or(Problem::Unsupported("has a last digit that depends on the JVM"))
        })
    })
    .also(&["pow"]),
    Function::new("isnan(number)", "Whether it is NaN. False for null.", |call| {
        let call = call.takes(&[Double])?.seeing(Sees::Nulls);
        call.gives(Type::Boolean, |row| Ok(Bool(matches!(row[0], Float(number) if number.is_nan()))))
    }),
    Function::new("nanvl(a, b)", "a, or b where a is NaN.", |call| {
        let are_floats = call.type_of(0) == Type::Float && call.type_of(1) == Type::Float;
        let own = [if are_floats { Type::Float } else { Double }];
        let call = call.takes(&own)?.seeing(Sees::Failures);
        call.gives(own[0].clone(), |row| Ok(row[usize::from(matches!(row[0], Float(number) if number.is_nan()))]))
    }),
];

fn signed(call: Call, exact: fn(i128) -> i128, floating: fn(f64) -> f64) -> Bound {
    let (call, own) = match call.type_of(0) {
        interval @ Type::Interval(..) => (call, interval),
        _ => any_number(call)?,
    };
    call.tries(own.clone(), move |row| match row[0] {
        Int(number) => cast::whole(exact(number.into()), &own),
        Datum::Decimal(digits) => Ok(Datum::Decimal(exact(digits))),
        number => Ok(Float(floating(number.float()))),
    })
}

fn round(call: Call, rounding: Rounding) -> Bound {
    let (mut call, own) = any_number(call)?;
    let mut places = 0;
    if call.arguments.len() > 1 {
        call = call.take(1, &Type::Int)?;
        places = call.constant_int(1)?;
    }
    if places.abs() > 37 {
        return Err(Mistake::unsupported("Rounding to more than 37 places"));
    }
    let result = match own {
        Decimal(precision, scale) => {
            let (whole, kept) = (i64::from(precision - scale) + 1, places.min(scale.into()));
            if places < 0 { bounded(whole.max(1 - places), 0) } else { bounded(whole + kept, kept) }
        }
        _ => own.clone(),
    };
    call.tries(result.clone(), move |row| {
        let (digits, scale) = match row[0] {
            Float(number) if !number.is_finite() => return Ok(row[0]),
            Float(number) => decimal::of_double(number),
            Int(number) => (number.into(), 0),
            digits => (i256::from_i128(digits.decimal()), own.scale().into()),
        };
        let kept = scale.min(places as i32);
        let digits = decimal::shift(digits, kept - scale, rounding);
        match (&result, digits) {
            (Decimal(..), _) => decimal::fit(digits, kept, &result),
            (Type::Float | Double, Some(digits))
                if let (Some(digits), Ok(scale @ ..=22)) = (digits.to_i128(), u8::try_from(kept)) =>
            {
                Ok(cast::floating(decimal::to_double(digits, scale), &result))
            }
            (Type::Float | Double, Some(digits)) => {
                Ok(cast::floating(format!("{digits}e{}", -kept).parse().expect("it is a number"), &result))
            }
            _ => cast::whole(decimal::fit(digits, kept, &Decimal(38, 0))?.decimal(), &result),
        }
    })
}

fn cut(call: Call, rounding: Rounding) -> Bound {
    match (call.type_of(0), call.arguments.len()) {
        (Decimal(precision, scale), 1) => {
            let result = Decimal(precision - scale + scale.min(1), 0);
            call.gives(result.clone(), move |row| {
                decimal::fit(decimal::shift(i256::from_i128(row[0].decimal()), -i32::from(scale), rounding), 0, &result)
            })
        }
        (Bigint, 1) => call.gives(Bigint, |row| Ok(row[0])),
        (_, 1) => call.takes(&[Double])?.tries(Bigint, move |row| {
            let whole = if rounding == Rounding::Floor { row[0].float().floor() } else { row[0].float().ceil() };
            if whole.is_nan() { Ok(Int(0)) } else { cast::cast(Float(whole), &Double, &Bigint, row.arena) }
        }),
        (own, _) => {
            let (precision, scale) = own.digits().unwrap_or(match own {
                Type::Float => (14, 7),
                Double => (30, 15),
                _ => (38, 18),
            });
            round(call.take(0, &Decimal(precision, scale))?, rounding)
        }
    }
}

//! Turns TOML values into settings, with the limits that the options have.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use glam::Vec3;
use toml::de::DeValue;

use crate::app::value_parsers::{self, Parsed};
use crate::message::quoted_list;

pub fn flag(value: &DeValue) -> Parsed<bool> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub fn text(value: &DeValue) -> Parsed<String> {
    value.as_str().map(Into::into).ok_or_else(|| expected("text in quotes", value))
}

/// A clip's name, or its index.
pub fn clip(value: &DeValue) -> Parsed<String> {
    if value.is_integer() { digits(value) } else { text(value) }
}

/// A number, by the parser of its option.
pub fn number<T>(parse: impl Fn(&str) -> Parsed<T>) -> impl Fn(&DeValue) -> Parsed<T> {
    move |value| parse(&digits(value)?)
}

pub fn within(range: RangeInclusive<f64>) -> impl Fn(&DeValue) -> Parsed<f32> {
    number(move |text| Ok(value_parsers::within(text, range.clone(), "a number")? as f32))
}

pub fn count(range: RangeInclusive<u32>) -> impl Fn(&DeValue) -> Parsed<usize> {
    number(move |text| {
        let number =
            value_parsers::within(text, f64::from(*range.start())..=f64::from(*range.end()), "a whole number")?;
        if number.fract() == 0.0 { Ok(number as usize) } else { Err("expected a whole number".into()) }
    })
}

/// An array of `N` numbers, by the parser of an option that has `separator` between them.
pub fn numbers<const N: usize, T>(value: &DeValue, separator: &str, parse: impl Fn(&str) -> Parsed<T>) -> Parsed<T> {
    let array = value.as_array().ok_or_else(|| expected(&format!("{N} numbers in square brackets"), value))?;
    if array.len() != N {
        return Err(format!("expected {N} numbers, not {}", array.len()));
    }
    parse(&array.iter().map(|item| digits(item.get_ref())).collect::<Parsed<Vec<_>>>()?.join(separator))
}

pub fn point(value: &DeValue) -> Parsed<Vec3> {
    numbers::<3, _>(value, ",", |text| value_parsers::point(text).map_err(|_| "expected numbers up to 1e12".into()))
}

/// A name, or linear RGB.
pub fn color(value: &DeValue) -> Parsed<Vec3> {
    match value.as_str() {
        Some(name) => value_parsers::color(name),
        None => {
            Some(point(value)?).filter(|color| color.min_element() >= 0.0).ok_or("expected no negative number".into())
        }
    }
}

/// One of the names of an option's values.
pub fn choice<Name: ValueEnum + Into<T>, T>(value: &DeValue) -> Parsed<T> {
    Name::from_str(text(value)?.trim(), true).map(Into::into).map_err(|_| {
        let choices = Name::value_variants().iter().filter_map(Name::to_possible_value);
        format!("expected one of {}", quoted_list(choices.map(|choice| choice.get_name().to_owned())))
    })
}

/// A number as decimal text.
fn digits(value: &DeValue) -> Parsed<String> {
    match value {
        DeValue::Float(number) => Ok(number.as_str().into()),
        DeValue::Integer(number) => Ok(i64::from_str_radix(number.as_str(), number.radix())
            .map_or(f64::INFINITY.to_string(), |own| own.to_string())),
        _ => Err(expected("a number", value)),
    }
}

fn expected(what: &str, value: &DeValue) -> String {
    let found = match value {
        DeValue::String(_) => "text",
        DeValue::Integer(_) | DeValue::Float(_) => "a number",
        DeValue::Boolean(_) => "true or false",
        DeValue::Datetime(_) => "a date",
        DeValue::Array(_) => "an array",
        DeValue::Table(_) => "a table (put a name with a dot in quotes)",
    };
    format!("expected {what}, not {found}")
}

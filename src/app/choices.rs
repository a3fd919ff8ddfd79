//! The names that options and scene files have for the values of the library's enums.

use clap::ValueEnum;

use crate::animation::Wrap;
use crate::render::{Backend, Posing, ToneMap, View};
use crate::skinning::Method;

/// Gives a library enum the names that the command line knows its values by.
macro_rules! choices {
    ($($name:ident for $target:ident { $($choice:ident => $variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
        pub enum $name { $($choice),* }

        impl From<$name> for $target {
            fn from(choice: $name) -> Self {
                match choice { $($name::$choice => Self::$variant),* }
            }
        }
    )*};
}

choices! {
    MethodName for Method { Auto => Auto, Lbs => Linear, Dqs => DualQuaternion, Cor => CentresOfRotation }
    BackendName for Backend { Gpu => Gpu, Cpu => Cpu }
    PosingName for Posing { Auto => Auto, Cpu => Cpu, Gpu => Gpu }
    WrapName for Wrap { Loop => Loop, Once => Once, PingPong => PingPong }
    ViewName for View { Shaded => Shaded, Albedo => Albedo, Normal => Normal, Depth => Depth }
    ToneMapName for ToneMap { Neutral => Neutral, Aces => Aces }
}

/// The name of the choice that stands for `value`, if one does.
pub fn name_of<Name: ValueEnum + Copy + Into<T>, T: PartialEq>(value: T) -> Option<String> {
    let choice = Name::value_variants().iter().find(|&&choice| choice.into() == value)?;
    Some(choice.to_possible_value()?.get_name().into())
}

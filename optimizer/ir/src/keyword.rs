//! Enums whose cases are spelled by one keyword each in IR text.

macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$case_meta:meta])* $case:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $(#[$case_meta])* $case,)*
        }

        impl $name {
            /// Every case, in the order of their discriminants.
            pub const ALL: &'static [Self] = &[$(Self::$case),*];

            /// The spelling in IR text.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$case => $word,)*
                }
            }

            /// The case that `word` spells.
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $word.as_bytes() {
                    return Some(Self::$case);
                })*
                None
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}

pub(crate) use keywords;

//! Which functions of the C library a target has, with their standard meaning.

/// What even a freestanding C implementation has to provide, because compilers call it.
const FREESTANDING: &str = "memcmp memcpy memmove memset";

const STANDARD: &str = "abort abs atof atoi atol atoll calloc exit fclose fflush fgetc fgets fopen fprintf fputc fputs \
    fread free fwrite getchar isdigit labs llabs malloc memchr printf putc putchar puts qsort realloc snprintf sprintf \
    strcat strchr strcmp strcpy strcspn strlen strncat strncmp strncpy strpbrk strrchr strspn strstr strtod strtof \
    strtol strtoll strtoul strtoull vfprintf vprintf vsnprintf vsprintf";

const POSIX: &str = "aligned_alloc ffs memccpy posix_memalign stpcpy stpncpy strcasecmp strdup strndup strnlen";

/// Each of these also exists with the suffixes `f` and `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs \
    fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround modf \
    nearbyint nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc";

/// Extensions that glibc and musl share.
const GNU: &str = "bcmp mempcpy memrchr";
const GNU_MATH: &str = "exp10 sincos";

/// The C library functions that are known on a target. A call of any other function is opaque, whatever its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LibraryInfo {
    plain: &'static [&'static str],
    math: &'static [&'static str],
    disabled: Vec<String>,
}

impl LibraryInfo {
    /// A target where no call is known, as with `-fno-builtin`.
    pub fn none() -> Self {
        Self { plain: &[], math: &[], disabled: Vec::new() }
    }

    /// The library of a target triple. The empty triple is wasm32.
    pub fn for_triple(triple: &str) -> Self {
        let has = |names: &[&str]| triple.split('-').any(|part| names.iter().any(|name| part.starts_with(name)));
        let (plain, math): (&[&str], &[&str]) = if has(&["nvptx", "amdgcn", "r600", "spir", "dxil"]) {
            (&[], &[])
        } else if has(&["linux", "wasi", "emscripten"]) {
            (&[FREESTANDING, STANDARD, POSIX, GNU], &[MATH, GNU_MATH])
        } else if has(&["darwin", "macos", "ios", "freebsd", "netbsd", "openbsd"]) {
            (&[FREESTANDING, STANDARD, POSIX], &[MATH])
        } else if has(&["bpf", "uefi"]) {
            (&[FREESTANDING], &[])
        } else {
            (&[FREESTANDING, STANDARD], &[MATH])
        };
        Self { plain, math, disabled: Vec::new() }
    }

    /// Whether a function of this name is the library's.
    pub fn knows(&self, name: &str) -> bool {
        let lists = |lists: &[&str], name: &str| lists.iter().flat_map(|list| list.split(' ')).any(|it| it == name);
        let is_math =
            lists(self.math, name) || name.strip_suffix(['f', 'l']).is_some_and(|stem| lists(self.math, stem));
        (is_math || lists(self.plain, name)) && !self.disabled.iter().any(|disabled| disabled == name)
    }

    /// Makes one function unknown, as `-fno-builtin-NAME` does.
    pub fn disable(&mut self, name: impl Into<String>) {
        self.disabled.push(name.into());
    }
}

//! Interned names, and those that every scene knows.

use super::id::define_id;

define_id! {
    /// The interned name of a field or method; `&scene[symbol]` is its text.
    ///
    /// The order of interned ids depends on the timing of threads: sort output by text.
    Symbol
}

define_id! {
    /// The interned name of a class, with dots: `&scene[name]` is `java.util.Map$Entry`, say, and
    /// [`Scene::class`](super::Scene::class) gives the class.
    ClassName
}

/// Gives names the same id in every scene, so that they can be constants and patterns.
macro_rules! well_known {
    ($id:ident { $($constant:ident = $text:literal,)* }) => {
        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Position { $($constant,)* }

            impl $id {
                $(
                    #[doc = concat!("`", $text, "`")]
                    pub const $constant: Self = Self::new(Position::$constant as usize);
                )*

                /// The texts of the constants, in the order of their ids.
                pub(super) const WELL_KNOWN: &[&str] = &[$($text,)*];
            }
        };
    };
}

well_known!(Symbol {
    INIT = "<init>",
    CLINIT = "<clinit>",
});

well_known!(ClassName {
    OBJECT = "java.lang.Object",
    STRING = "java.lang.String",
    CLASS = "java.lang.Class",
    CLONEABLE = "java.lang.Cloneable",
    SERIALIZABLE = "java.io.Serializable",
    METHOD_HANDLE = "java.lang.invoke.MethodHandle",
    METHOD_TYPE = "java.lang.invoke.MethodType",
    VAR_HANDLE = "java.lang.invoke.VarHandle",
    CALL_SITE = "java.lang.invoke.CallSite",
    THROWABLE = "java.lang.Throwable",
    EXCEPTION = "java.lang.Exception",
    RUNTIME_EXCEPTION = "java.lang.RuntimeException",
    ARITHMETIC_EXCEPTION = "java.lang.ArithmeticException",
    ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION = "java.lang.ArrayIndexOutOfBoundsException",
    ARRAY_STORE_EXCEPTION = "java.lang.ArrayStoreException",
    CLASS_CAST_EXCEPTION = "java.lang.ClassCastException",
    ILLEGAL_MONITOR_STATE_EXCEPTION = "java.lang.IllegalMonitorStateException",
    INDEX_OUT_OF_BOUNDS_EXCEPTION = "java.lang.IndexOutOfBoundsException",
    NEGATIVE_ARRAY_SIZE_EXCEPTION = "java.lang.NegativeArraySizeException",
    NULL_POINTER_EXCEPTION = "java.lang.NullPointerException",
    ERROR = "java.lang.Error",
    VIRTUAL_MACHINE_ERROR = "java.lang.VirtualMachineError",
    OUT_OF_MEMORY_ERROR = "java.lang.OutOfMemoryError",
    LINKAGE_ERROR = "java.lang.LinkageError",
    CLASS_CIRCULARITY_ERROR = "java.lang.ClassCircularityError",
    CLASS_FORMAT_ERROR = "java.lang.ClassFormatError",
    ILLEGAL_ACCESS_ERROR = "java.lang.IllegalAccessError",
    INCOMPATIBLE_CLASS_CHANGE_ERROR = "java.lang.IncompatibleClassChangeError",
    NO_CLASS_DEF_FOUND_ERROR = "java.lang.NoClassDefFoundError",
    NO_SUCH_FIELD_ERROR = "java.lang.NoSuchFieldError",
    NO_SUCH_METHOD_ERROR = "java.lang.NoSuchMethodError",
    UNSUPPORTED_CLASS_VERSION_ERROR = "java.lang.UnsupportedClassVersionError",
    VERIFY_ERROR = "java.lang.VerifyError",
});

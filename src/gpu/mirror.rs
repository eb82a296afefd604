//! Rust structs that mirror WGSL ones, and the check that they do.

#[cfg_attr(not(test), expect(dead_code, reason = "only tests compare layouts"))]
pub(crate) trait Mirror: bytemuck::Pod {
    const WGSL_NAME: &str;
    /// The name, offset and size of each field.
    const FIELDS: &[(&str, usize, usize)];
}

/// Declares structs, each with the layout of the WGSL struct whose name follows `as`.
macro_rules! mirror {
    ($($(#[$about:meta])* $visibility:vis struct $name:ident as $wgsl:ident {
        $($(#[$field_about:meta])* $field_visibility:vis $field:ident: $type:ty,)*
    })+) => {$(
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $($(#[$field_about])* $field_visibility $field: $type,)* }

        impl $crate::gpu::Mirror for $name {
            const WGSL_NAME: &str = stringify!($wgsl);
            const FIELDS: &[(&str, usize, usize)] =
                &[$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*];
        }
    )+};
}

/// Declares the test that each of the structs has the layout of its twin in the shader.
macro_rules! test_mirrors {
    ($shader:expr => $($mirror:ty),+) => {
        #[test]
        fn structs_match_the_shaders() {
            $($crate::gpu::assert_mirrors::<$mirror>(&$shader);)+
        }
    };
}
pub(crate) use {mirror, test_mirrors};

/// Panics unless the shader's struct has the same fields, of the same sizes, in the same places.
#[cfg(test)]
pub(crate) fn assert_mirrors<T: Mirror>(shader: &super::Shader) {
    let module = shader.parse();
    let name = T::WGSL_NAME;
    let found = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name));
    let Some(wgpu::naga::TypeInner::Struct { members, .. }) = found.map(|(_, found)| &found.inner)
    else {
        panic!("{} has no struct {name}", shader.name)
    };
    let fields = members.iter().map(|member| {
        let size = module.types[member.ty].inner.size(module.to_ctx());
        (member.name.as_deref().unwrap_or_default(), member.offset as usize, size as usize)
    });
    // WGSL pads the end of a struct by itself.
    let own = T::FIELDS.iter().copied().filter(|&(name, ..)| name != "_padding");
    assert_eq!(Vec::from_iter(fields), Vec::from_iter(own), "{name} in {}", shader.name);
}

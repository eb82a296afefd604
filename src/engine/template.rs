//! Expands the Jinja templates from which the unrolled WGSL kernels are generated.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior};

pub(super) fn render(template: &str, values: minijinja::Value) -> String {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    jinja.set_syntax(syntax.expect("the delimiters are the usual ones"));
    jinja.render_str(template, values).expect("the template is valid")
}

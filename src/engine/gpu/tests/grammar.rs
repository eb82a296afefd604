//! Finds expressions that naga accepts but WGSL forbids. WGSL gives shifts and bitwise operators
//! no precedence and demands parentheses, so a shader that runs here may fail in another compiler.

/// The operators to look for. Where one is a prefix of another, the longer comes first.
const OPERATORS: [&str; 20] = [
    "<<=", ">>=", "->", "<<", ">>", "&&", "||", "==", "!=", "<=", ">=", "<", ">", "&", "|", "^",
    "+", "-", "*", "/",
];

/// Whether two binary operators may stand in one expression with no parentheses.
fn can_mix(a: &str, b: &str) -> bool {
    let is = |operator, kind: &[&str]| kind.contains(&operator);
    let allows = |this, other| match this {
        "&" | "|" | "^" => this == other,
        "<<" | ">>" => !is(other, &["<<", ">>", "+", "-", "*", "/", "%"]),
        "&&" => other != "||",
        _ => true,
    };
    allows(a, b) && allows(b, a)
}

pub fn line_with_mixed_operators(source: &str) -> Option<&str> {
    // `depths` holds the operators of the current expression at each depth of brackets.
    let mut depths = vec![Vec::<&str>::new()];
    let mut follows_operand = false;
    for line in source.lines() {
        let mut rest = line.split("//").next().unwrap().trim();
        while let Some(first) = rest.chars().next() {
            let operator = OPERATORS.into_iter().chain(["%"]).find(|text| rest.starts_with(text));
            let (token, after) = rest.split_at(operator.map_or(first.len_utf8(), str::len));
            let seen = depths.last_mut().unwrap();
            match token {
                "(" | "[" => depths.push(Vec::new()),
                ")" | "]" => _ = depths.pop(),
                "," | ";" | "=" | "{" | "}" | ":" | "->" | "<<=" | ">>=" => seen.clear(),
                _ if operator.is_none() || !follows_operand => {}
                _ if seen.iter().all(|other| can_mix(other, token)) => seen.push(token),
                _ => return Some(line.trim()),
            }
            follows_operand = first.is_alphanumeric() || matches!(first, ')' | ']' | '_');
            rest = after.trim_start();
        }
    }
    None
}

#[test]
fn missing_parentheses_are_found() {
    let valid =
        ["(a >> b) & 1u", "a & b & ~c", "a << b < c && d", "x |= a ^ b;", "f(&a, b + -c) >> 1u"];
    for valid in valid {
        assert_eq!(line_with_mixed_operators(valid), None);
    }
    let invalid =
        ["a >> b & 1u", "a << b << c", "a & b | c", "a + b << c", "a & b != 0u", "a && b || c"];
    for invalid in invalid {
        assert_eq!(line_with_mixed_operators(invalid), Some(invalid));
    }
}

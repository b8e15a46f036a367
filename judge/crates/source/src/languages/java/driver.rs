//! The Java driver: the entry point that the judge writes for a solution which is only a class.
//!
//! It declares each argument with the type that the signature gives.

use judge_base::model::{Scalar, Signature, Type};

use crate::tokens::{Syntax, contains, tokens, top_level};

const TEMPLATE: &str = include_str!("../templates/JudgeDriverIo.java");

pub fn write(signature: &Signature, source: &str) -> Option<String> {
    let Signature { class, method, .. } = signature;
    let code = tokens(source, Syntax::Java);
    if !contains(&top_level(&code), &["class", class]) {
        return None;
    }

    let mut reads = String::new();
    let mut arguments = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let name = format!("a{index}");
        reads += &match *parameter {
            Type::Scalar(scalar) => format!("        {scalar} {name} = io.{}();\n", reader(scalar)),
            Type::Array(element) => format!(
                "        {element}[] {name} = new {element}[io.readInt()];
        for (int i = 0; i < {name}.length; i++) {name}[i] = io.{}();\n",
                reader(element)
            ),
        };
        arguments.push(name);
    }
    let (returns, arguments) = (signature.returns, arguments.join(", "));
    let write = match returns {
        Type::Scalar(_) => "io.write(result);".to_owned(),
        Type::Array(element) => format!("for ({element} element : result) io.write(element);"),
    };
    Some(format!(
        "{TEMPLATE}
final class JudgeDriver {{
    public static void main(String[] unused) throws Throwable {{
        JudgeDriverIo io = new JudgeDriverIo();
{reads}        {returns} result = new {class}().{method}({arguments});
        {write}
        io.flush();
    }}
}}
"
    ))
}

fn reader(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int => "readInt",
        Scalar::Long => "readLong",
        Scalar::Double => "readDouble",
        Scalar::Char => "readChar",
        Scalar::String => "readString",
    }
}

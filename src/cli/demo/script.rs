//! The worked game on a page of the manual: each block that is marked `mail`, with its writer's name.

pub struct ScriptedMail {
    pub writer: &'static str,
    pub text: &'static str,
}

pub fn script(manual: &'static str) -> Vec<ScriptedMail> {
    let mail = |block: &'static str| {
        let (writer, text) = block.split_once("```")?.0.split_once('\n')?;
        Some(ScriptedMail { writer, text: text.trim_end() })
    };
    manual.split("```mail ").skip(1).filter_map(mail).collect()
}

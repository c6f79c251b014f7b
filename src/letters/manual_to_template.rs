//! A page of the manual, from Markdown to the form that templates are written in.

/// Knows headings, paragraphs, lists, tables, fenced blocks, code spans and emphasis.
pub fn to_template_markup(markdown: &str) -> String {
    let mut text = String::new();
    let mut is_fenced = false;
    for line in markdown.lines() {
        if line.starts_with("```") {
            is_fenced = !is_fenced;
        } else if is_fenced {
            text.extend(["  ", line]);
        } else if line.starts_with('|') {
            text.extend(["  ", &line.replace('`', "\"")]);
        } else if line.starts_with('#') {
            text.extend(["#", &inline(line.trim_start_matches('#'))]);
        } else {
            text.push_str(&inline(line.trim_start()));
        }
        text.push('\n');
    }
    text
}

/// An order in quotation marks is never taken for one.
fn inline(line: &str) -> String {
    let spans = line.split('`').enumerate();
    spans.map(|(index, span)| if index % 2 == 1 { format!("\"{span}\"") } else { span.replace('*', "") }).collect()
}

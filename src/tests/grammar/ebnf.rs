//! Reads the `.ebnf` files. `grammar/README.md` gives their conventions.

use std::collections::{BTreeMap, BTreeSet};

use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::character::complete::{char, multispace0, multispace1, usize as count};
use nom::combinator::{all_consuming, opt};
use nom::multi::{many0, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

#[derive(Clone, Debug)]
pub enum Expression {
    Terminal(String),
    Rule(String),
    /// `? words ?`, with the samples that it quotes.
    Special(Vec<String>),
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Optional(Box<Self>),
    Repeated(Box<Self>),
    Times(usize, Box<Self>),
}

pub struct Rule {
    pub alternatives: Vec<Expression>,
    /// No space may stand between its symbols.
    pub is_one_word: bool,
    /// The reasons for which a sentence of the right form may still be refused.
    pub refusals: Vec<String>,
}

pub struct Grammar {
    pub rules: BTreeMap<String, Rule>,
}

impl Grammar {
    /// `grammar/NAME.ebnf`, with the rules of `common.ebnf` that it does not define itself.
    pub fn load(name: &str) -> Self {
        let mut rules = BTreeMap::new();
        for name in ["common", name] {
            let text = super::grammar_file(&format!("{name}.ebnf"));
            match all_consuming(terminated(many0(rule), gap)).parse(&text) {
                Ok((_, found)) => rules.extend(found),
                Err(error) => panic!("grammar/{name}.ebnf: {error}"),
            }
        }
        Self { rules }
    }

    pub fn rule(&self, name: &str) -> &Rule {
        self.rules.get(name).unwrap_or_else(|| panic!("the grammar has no rule {name}"))
    }

    /// The terminals with which a rule can begin.
    pub fn first_terminals(&self, rule: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        self.add_first_terminals(&Expression::Rule(rule.to_owned()), &mut found);
        found
    }

    fn add_first_terminals(&self, expression: &Expression, found: &mut BTreeSet<String>) {
        let firsts = match expression {
            Expression::Terminal(text) => {
                found.insert(text.clone());
                return;
            }
            Expression::Special(_) => return,
            Expression::Rule(name) => &self.rule(name).alternatives[..],
            Expression::Choice(alternatives) => alternatives,
            Expression::Sequence(parts) => {
                let is_required =
                    |part: &Expression| !matches!(part, Expression::Optional(_) | Expression::Repeated(_));
                &parts[..=parts.iter().position(is_required).unwrap_or(parts.len() - 1)]
            }
            Expression::Optional(inner) | Expression::Repeated(inner) | Expression::Times(_, inner) => {
                std::slice::from_ref(&**inner)
            }
        };
        for first in firsts {
            self.add_first_terminals(first, found);
        }
    }
}

fn rule(input: &str) -> IResult<&str, (String, Rule)> {
    let one_word = opt((multispace0, tag("(* one word *)")));
    let refusals = opt(delimited((multispace0, tag("(* refused:")), take_until("*)"), tag("*)")));
    let (rest, (name, _, one_word, alternatives, _, refusals)) =
        (name, sign('='), one_word, alternatives, sign(';'), refusals).parse(input)?;
    let refusals = refusals.unwrap_or_default().split_whitespace().map(str::to_owned).collect();
    Ok((rest, (name, Rule { alternatives, is_one_word: one_word.is_some(), refusals })))
}

fn alternatives(input: &str) -> IResult<&str, Vec<Expression>> {
    separated_list1(sign('|'), separated_list1(sign(','), term).map(Expression::Sequence)).parse(input)
}

fn term(input: &str) -> IResult<&str, Expression> {
    let group = |open, close| delimited(sign(open), alternatives, sign(close)).map(Expression::Choice);
    let between = |mark: &'static str| delimited((gap, tag(mark)), take_until(mark), tag(mark));
    let samples = |words: &str| words.split('"').skip(1).step_by(2).map(|it| it.replace("\\n", "\n")).collect();
    alt((
        (preceded(gap, count), sign('*'), term).map(|(times, _, inner)| Expression::Times(times, inner.into())),
        alt((between("\""), between("'"))).map(|text: &str| Expression::Terminal(text.to_owned())),
        between("?").map(samples).map(Expression::Special),
        group('(', ')'),
        group('[', ']').map(|inner| Expression::Optional(inner.into())),
        group('{', '}').map(|inner| Expression::Repeated(inner.into())),
        name.map(Expression::Rule),
    ))
    .parse(input)
}

fn name(input: &str) -> IResult<&str, String> {
    preceded(gap, take_while1(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '-'))
        .map(str::to_owned)
        .parse(input)
}

fn sign<'a>(sign: char) -> impl Parser<&'a str, Output = char, Error = nom::error::Error<&'a str>> {
    preceded(gap, char(sign))
}

/// White space and comments.
fn gap(input: &str) -> IResult<&str, Vec<&str>> {
    many0(alt((multispace1, delimited(tag("(*"), take_until("*)"), tag("*)"))))).parse(input)
}

//! `tests/cases/*.jsonl`: orders files, with what a separate, model-written implementation made of them.

use std::fs;

use serde_json::Value;

use crate::support::{in_project, run_on};

#[test]
fn every_case_comes_out_as_it_should() {
    let mut count = 0;
    for entry in fs::read_dir(in_project("tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "jsonl") {
            continue;
        }
        for line in fs::read_to_string(path).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let name = &case["name"];
            let file = case["file"].as_str().unwrap();
            let run = run_on("adjudicate --json", file);
            if case["refused_line"].is_null() {
                for field in ["result", "to_act", "pieces"] {
                    assert_eq!(run.json()[field], case[field], "{name}: {field}: {}", run.out);
                }
                let moves: Value = run_on("moves", file).ok().out.lines().collect();
                assert_eq!(moves, case["moves"], "{name}");
                run_on("adjudicate", file).ok();
            } else {
                assert_eq!((run.code, &run.json()["error"]["line"]), (1, &case["refused_line"]), "{name}: {}", run.out);
            }
            count += 1;
        }
    }
    assert!(count >= 108);
}

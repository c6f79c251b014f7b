//! The binary, used as people use it. One test program, so that it is linked once.
#![cfg(test)]

mod archived_games;
mod audit_of_sent_mail;
mod backup_restore;
mod bot;
mod built_in_docs_and_batches;
mod cheating_judge;
mod configuration;
mod data_loss;
mod dishonest_players;
mod disputes;
mod file_commands;
mod games;
mod machine_failures;
mod mail_commands;
mod mail_programs;
mod mail_reading;
mod manual_examples;
mod oauth;
mod odds;
mod operator_commands;
mod pictures;
mod providers;
mod real_servers;
mod reference_cases;
mod released;
mod released_templates;
mod reports;
mod scenarios;
mod scripted_servers;
mod sealed_dice;
mod server_faults;
mod site;
mod support;
mod tabletop;
mod umpire;

//! The binary, used as people use it. One test program, so that it is linked once.
#![cfg(test)]

mod archive;
mod cases;
mod cheats;
mod commands;
mod configuration;
mod correspondence;
mod disputes;
mod faults;
mod games;
mod manual;
mod mishaps;
mod oauth;
mod odds;
mod operating;
mod opponent;
mod pictures;
mod product;
mod providers;
mod reading;
mod released;
mod reports;
mod restoring;
mod safekeeping;
mod scenarios;
mod scripted;
mod sealed;
mod servers;
mod site;
mod support;
mod tabletop;
mod testimony;
mod trust;
mod umpire;

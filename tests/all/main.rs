//! The binary, used as people use it. One test program, so that it is linked once.
#![cfg(test)]

mod archive;
mod cases;
mod commands;
mod configuration;
mod correspondence;
mod games;
mod manual;
mod odds;
mod reading;
mod scenarios;
mod servers;
mod support;
mod trust;

mod dice;
mod files;
mod reading;

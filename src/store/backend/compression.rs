//! Games and records are kept compressed, since sled reads, caches and rewrites sixteen values at a time.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;

fn is_compressed(key: &[u8]) -> bool {
    key.starts_with(b"game/") || key.starts_with(b"record/")
}

pub fn compress<'a>(key: &[u8], value: &'a [u8]) -> io::Result<Cow<'a, [u8]>> {
    if !is_compressed(key) {
        return Ok(value.into());
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(value)?;
    encoder.finish().map(Cow::from)
}

/// One that is damaged is given as it stands, so that it spoils only its own game, and not a backup.
pub fn decompress(key: &[u8], value: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    if is_compressed(key) && ZlibDecoder::new(value).read_to_end(&mut plain).is_ok() { plain } else { value.to_vec() }
}

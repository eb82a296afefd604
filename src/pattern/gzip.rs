//! Gzip streams: reading stops at a bomb, and writing never makes what would be taken for one.

use std::io::{self, Read, Write};

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

/// A gzip file may unpack to this size, or to [`MAX_RATIO`] times its own if that is more.
const FREELY_UNPACKED: u64 = 4 << 20;
/// Soups pack about 6:1 and engineered patterns 30:1. A bomb packs 1000:1, and so does an agar.
const MAX_RATIO: u64 = 200;

fn is_bomb(unpacked: u64, packed: u64) -> bool {
    unpacked > FREELY_UNPACKED.max(packed * MAX_RATIO)
}

pub(super) fn refuse_bomb(unpacked: u64, packed: u64) -> io::Result<()> {
    if is_bomb(unpacked, packed) {
        return Err(io::Error::other(format!(
            "the file unpacks to over {MAX_RATIO} times its size; if you trust it, unpack it first"
        )));
    }
    Ok(())
}

struct Counted<S> {
    stream: S,
    bytes: u64,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&length| self.bytes += length as u64)
    }
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.stream.write(buffer).inspect(|&length| self.bytes += length as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub(super) struct Unzip<R>(Counted<MultiGzDecoder<Counted<R>>>);

impl<R: Read> Unzip<R> {
    pub fn new(stream: R) -> Self {
        Self(Counted { stream: MultiGzDecoder::new(Counted { stream, bytes: 0 }), bytes: 0 })
    }
}

impl<R: Read> Read for Unzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the gzip data is damaged or cut short ({error})"))
        })?;
        refuse_bomb(self.0.bytes, self.0.stream.get_ref().bytes)?;
        Ok(length)
    }
}

pub(super) struct Zip<W: Write>(Counted<GzEncoder<Counted<W>>>);

impl<W: Write> Zip<W> {
    pub fn new(stream: W) -> Self {
        let encoder = GzEncoder::new(Counted { stream, bytes: 0 }, flate2::Compression::default());
        Self(Counted { stream: encoder, bytes: 0 })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.stream.try_finish()
    }
}

impl<W: Write> Write for Zip<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let unpacked = self.0.bytes + buffer.len() as u64;
        if !is_bomb(2 * unpacked, self.0.stream.get_ref().bytes) {
            return self.0.write(buffer);
        }
        // A flush adds an empty block of four bytes or more, which outweighs a piece this short.
        let length = self.0.write(&buffer[..buffer.len().min(MAX_RATIO as usize)])?;
        self.0.flush()?;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

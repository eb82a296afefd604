//! Gzip streams that guard against decompression bombs.
//!
//! The reader refuses data that unpacks to far more than its own size. A regular pattern can pack
//! that well too, so the writer pads its output until the reader will accept it.

use std::io::{self, Read, Write};

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

/// A gzip file may unpack to this many bytes, or to [`MAX_RATIO`] times its size if that is more.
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

struct ByteCounter<S> {
    stream: S,
    bytes: u64,
}

fn counted<S>(stream: S) -> ByteCounter<S> {
    ByteCounter { stream, bytes: 0 }
}

impl<R: Read> Read for ByteCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&length| self.bytes += length as u64)
    }
}

impl<W: Write> Write for ByteCounter<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.stream.write(buffer).inspect(|&length| self.bytes += length as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// Counts the unpacked bytes outside the decoder, and the packed bytes inside it.
pub(super) struct GzipReader<R>(ByteCounter<MultiGzDecoder<ByteCounter<R>>>);

impl<R: Read> GzipReader<R> {
    pub fn new(stream: R) -> Self {
        Self(counted(MultiGzDecoder::new(counted(stream))))
    }
}

impl<R: Read> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the gzip data is damaged or cut short ({error})"))
        })?;
        let packed = self.0.stream.get_ref().bytes;
        refuse_bomb(self.0.bytes, packed)?;
        Ok(length)
    }
}

/// Counts the unpacked bytes outside the encoder, and the packed bytes inside it.
pub(super) struct GzipWriter<W: Write>(ByteCounter<GzEncoder<ByteCounter<W>>>);

impl<W: Write> GzipWriter<W> {
    pub fn new(stream: W) -> Self {
        Self(counted(GzEncoder::new(counted(stream), flate2::Compression::default())))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.stream.try_finish()
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let unpacked = self.0.bytes + buffer.len() as u64;
        let packed = self.0.stream.get_ref().bytes;
        if !is_bomb(2 * unpacked, packed) {
            return self.0.write(buffer);
        }
        // A flush adds an empty block of four bytes or more, so a short piece lowers the ratio.
        let length = self.0.write(&buffer[..buffer.len().min(MAX_RATIO as usize)])?;
        self.0.flush()?;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

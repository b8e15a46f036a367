//! Receives one HTTP POST, with a bound on every wait and every size.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 * 1024;
const MAX_BODY_BYTES: usize = 32 << 20;
/// The time for a whole request, so that a client cannot stay by sending slowly.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A browser gives these origins to extensions, and never to pages.
const EXTENSION_ORIGINS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// Why a request is not accepted.
pub struct Refusal {
    /// The HTTP status for the client, such as `400 Bad Request`.
    pub status: &'static str,
    /// The reason, for the user.
    pub reason: String,
}

pub fn refusal(status: &'static str, reason: impl Into<String>) -> Refusal {
    Refusal {
        status,
        reason: reason.into(),
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        let _ = stream.set_write_timeout(Some(TIMEOUT));
        Self {
            stream,
            deadline: Instant::now() + TIMEOUT,
        }
    }

    fn read_more(&mut self, into: &mut Vec<u8>) -> Result<(), Refusal> {
        let mut chunk = [0; 16 * 1024];
        let left = self.deadline.saturating_duration_since(Instant::now());
        let timeout = self.stream.set_read_timeout(Some(left));
        match timeout.and_then(|()| self.stream.read(&mut chunk)) {
            Ok(0) => Err(refusal("400 Bad Request", "it ended early")),
            Ok(length) => {
                into.extend_from_slice(&chunk[..length]);
                Ok(())
            }
            Err(_) => Err(refusal("408 Request Timeout", "it stalled")),
        }
    }

    pub fn read_body(&mut self) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        let (start, length, expects_continue) = loop {
            self.read_more(&mut bytes)?;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            let not_http = |cause| refusal("400 Bad Request", format!("it is not HTTP: {cause}"));
            if let httparse::Status::Complete(start) = request.parse(&bytes).map_err(not_http)? {
                let expects_continue = header(&request, "expect").next().is_some();
                break (start, body_length(&request)?, expects_continue);
            }
            if bytes.len() > MAX_HEAD_BYTES {
                let status = "431 Request Header Fields Too Large";
                return Err(refusal(status, "its headers are too long"));
            }
        };
        if expects_continue {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        while bytes.len() < start + length {
            self.read_more(&mut bytes)?;
        }
        Ok(bytes[start..start + length].to_vec())
    }

    pub fn answer(&mut self, status: &str) {
        let _ = write!(
            self.stream,
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
        let _ = self.stream.shutdown(Shutdown::Write);
    }

    /// Reads the rest of the request. Closing with data unread would reset the connection before
    /// the client has the answer.
    pub fn discard_rest(&mut self) {
        while self.read_more(&mut Vec::new()).is_ok() {}
    }
}

fn header<'a>(request: &'a httparse::Request, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let is_named = move |header: &&httparse::Header| header.name.eq_ignore_ascii_case(name);
    let named = request.headers.iter().filter(is_named);
    named.map(|header| String::from_utf8_lossy(header.value).trim().to_owned())
}

/// The length of the request's body, if the request is one to accept.
fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
    for origin in header(request, "origin") {
        let has_scheme = |scheme: &&str| origin.starts_with(scheme);
        if !EXTENSION_ORIGINS.iter().any(has_scheme) {
            let reason = format!("it came from the web page {origin}");
            return Err(refusal("403 Forbidden", reason));
        }
    }
    if request.method != Some("POST") {
        return Err(refusal("405 Method Not Allowed", "it is not a POST"));
    }
    let stated = header(request, "content-length").next();
    let Some(length) = stated.and_then(|length| length.parse::<u128>().ok()) else {
        let reason = "it does not state its length";
        return Err(refusal("411 Length Required", reason));
    };
    if length > MAX_BODY_BYTES as u128 {
        let reason = format!("it is larger than {} MiB", MAX_BODY_BYTES >> 20);
        return Err(refusal("413 Content Too Large", reason));
    }
    Ok(length as usize)
}

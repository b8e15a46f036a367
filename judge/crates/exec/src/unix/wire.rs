//! Messages between the judge and a supervisor. Each is its total length, then a value in
//! postcard's encoding. Up to three file descriptors can travel with it.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER_BYTES: usize = size_of::<u32>();

pub fn send(socket: BorrowedFd, value: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    let mut frame = Vec::with_capacity(4096);
    frame.extend([0; HEADER_BYTES]);
    let mut frame = postcard::to_extend(value, frame).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    frame[..HEADER_BYTES].copy_from_slice(&length.to_ne_bytes());

    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let mut rest = frame.as_slice();
    while !rest.is_empty() {
        let data = [IoSlice::new(rest)];
        let sent = retry_on_intr(|| sendmsg(socket, &data, &mut control, SendFlags::empty()))?;
        rest = &rest[sent..];
        // The descriptors go with the first part only.
        control.clear();
    }
    Ok(())
}

/// Blocks until a message has arrived. The two processes take turns, so all the bytes that arrive
/// belong to that one message.
pub fn receive<T: DeserializeOwned>(socket: BorrowedFd) -> io::Result<(T, Vec<OwnedFd>)> {
    let (mut frame, mut fds) = (Vec::new(), Vec::new());
    let mut chunk = [0; 4096];
    let is_whole = |frame: &[u8]| {
        let length = frame.first_chunk().map(|bytes| u32::from_ne_bytes(*bytes));
        length.is_some_and(|length| frame.len() >= length as usize)
    };
    while !is_whole(&frame) {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let data = &mut [IoSliceMut::new(&mut chunk)];
            recvmsg(socket, data, &mut control, super::host::RECEIVE_FLAGS)
        })?;
        if received.bytes == 0 {
            let message = "the supervisor process ended unexpectedly";
            return Err(io::Error::other(message));
        }
        frame.extend_from_slice(&chunk[..received.bytes]);
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                fds.extend(rights);
            }
        }
    }
    let value = postcard::from_bytes(&frame[HEADER_BYTES..]).map_err(io::Error::other)?;
    Ok((value, fds))
}

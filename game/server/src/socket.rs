//! A non-blocking UDP socket that answers from the address that was called.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use hitofude_shooter_net::Outgoing;
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

/// No client sends a larger packet.
const MAX_PACKET: usize = 1500;

/// The packets of a thousand players pile up while a tick runs, and leave together after it.
const BUFFER_BYTES: usize = 2 << 20;

pub(crate) struct ServerSocket {
    socket: UdpSocket,
    /// Tells which of this machine's addresses a packet came to, and sends from there. A socket with one address
    /// needs none. Wine offers none, so there the system's routing chooses.
    addresses: Option<UdpSocketState>,
    /// The system may join several packets from one sender, up to this buffer's size.
    buffer: Box<[u8]>,
}

impl ServerSocket {
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        let address = socket.local_addr()?;
        socket.set_nonblocking(true)?;
        // The system may grant less, or refuse, which only lowers the number of players that it can take.
        let options = socket2::SockRef::from(&socket);
        _ = (
            options.set_recv_buffer_size(BUFFER_BYTES),
            options.set_send_buffer_size(BUFFER_BYTES),
        );
        let addresses =
            address.ip().is_unspecified().then(|| UdpSocketState::new((&socket).into()));
        Ok(Self {
            addresses: addresses.and_then(Result::ok),
            socket,
            buffer: vec![0; 1 << 16].into(),
        })
    }

    /// Reads once, and gives `handle` each packet after its sender and the address that it came to.
    pub fn receive(
        &mut self,
        mut handle: impl FnMut(SocketAddr, Option<IpAddr>, &[u8]),
    ) -> io::Result<()> {
        let mut meta = RecvMeta::default();
        if let Some(state) = &self.addresses {
            state.recv(
                (&self.socket).into(),
                &mut [IoSliceMut::new(&mut self.buffer)],
                std::slice::from_mut(&mut meta),
            )?;
        } else {
            (meta.len, meta.addr) = self.socket.recv_from(&mut self.buffer)?;
            meta.stride = meta.len;
        }
        let packets = self.buffer[..meta.len].chunks(meta.stride.max(1));
        packets
            .filter(|it| it.len() <= MAX_PACKET)
            .for_each(|packet| handle(meta.addr, meta.dst_ip, packet));
        Ok(())
    }

    pub fn send(&self, Outgoing { to, from, packet }: &Outgoing) -> io::Result<()> {
        let transmit = Transmit {
            destination: *to,
            contents: packet,
            src_ip: *from,
            ecn: None,
            segment_size: None,
        };
        match &self.addresses {
            Some(state) => state.try_send((&self.socket).into(), &transmit),
            None => self.socket.send_to(packet, to).map(drop),
        }
    }
}

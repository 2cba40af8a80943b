//! The server's self-signed certificate, and the client's check of it.

use std::sync::{Arc, OnceLock};

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn_proto::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn_proto::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn_proto::rustls::{self, CertificateError, DigitallySignedStruct, SignatureScheme};
use serde::{Deserialize, Serialize};

use crate::{Error, Fingerprint, protocol};

/// The subject name in every certificate, and also the ALPN protocol name.
pub(super) const NAME: &str = "hitofude-shooter";

/// A server's self-signed certificate and its private key.
#[derive(Clone, Deserialize, Serialize)]
pub struct Identity {
    certificate: Vec<u8>,
    key: Vec<u8>,
}

impl Identity {
    /// Generates a new identity with an Ed25519 key.
    ///
    /// # Errors
    /// If the system's random generator fails.
    pub fn generate() -> Result<Self, Error> {
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519).map_err(Error::transport)?;
        let certificate = rcgen::CertificateParams::new([NAME.to_owned()])
            .and_then(|params| params.self_signed(&key))
            .map_err(Error::transport)?;
        Ok(Self { certificate: certificate.der().to_vec(), key: key.serialize_der() })
    }

    /// Encodes the identity for saving. The bytes include the private key, so keep them secret.
    pub fn to_bytes(&self) -> Vec<u8> {
        protocol::encode(self)
    }

    /// Decodes a saved identity. Returns `None` unless the bytes hold a certificate and its
    /// matching key.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        protocol::decode::<Self>(bytes).ok().filter(|identity| identity.server_config().is_ok())
    }

    /// The fingerprint that clients recognise this server by.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.certificate)
    }

    pub(super) fn server_config(&self) -> Result<QuicServerConfig, Error> {
        let key = PrivatePkcs8KeyDer::from(self.key.clone()).into();
        let mut config = rustls::ServerConfig::builder_with_provider(crypto_provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|it| {
                it.with_no_client_auth()
                    .with_single_cert(vec![self.certificate.clone().into()], key)
            })
            .map_err(Error::transport)?;
        config.alpn_protocols = vec![NAME.into()];
        config.send_tls13_tickets = 0;
        config.try_into().map_err(Error::transport)
    }
}

#[expect(
    deprecated,
    reason = "ring builds everywhere with no C tools but a compiler; chat needs no post-quantum keys"
)]
fn crypto_provider() -> Arc<crypto::CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// Accepts the certificate that has the expected fingerprint, or any if none is expected. Either
/// way the server must prove, by its signature on the handshake, that it holds the key.
#[derive(Debug)]
pub(super) struct PinnedCertVerifier {
    pub expected: Option<Fingerprint>,
    pub found: OnceLock<Fingerprint>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl PinnedCertVerifier {
    pub fn new(expected: Option<Fingerprint>) -> Arc<Self> {
        let algorithms = crypto_provider().signature_verification_algorithms;
        Arc::new(Self { expected, found: OnceLock::new(), algorithms })
    }

    pub fn client_config(self: Arc<Self>) -> Result<QuicClientConfig, Error> {
        let mut config = rustls::ClientConfig::builder_with_provider(crypto_provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(Error::transport)?
            .dangerous()
            .with_custom_certificate_verifier(self)
            .with_no_client_auth();
        config.alpn_protocols = vec![NAME.into()];
        config.try_into().map_err(Error::transport)
    }
}

impl ServerCertVerifier for PinnedCertVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _chain: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let found = Fingerprint::of(certificate);
        _ = self.found.set(found);
        match self.expected {
            Some(expected) if expected != found => {
                Err(CertificateError::ApplicationVerificationFailure.into())
            }
            _ => Ok(ServerCertVerified::assertion()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use quinn_proto::rustls::sign::{CertifiedKey, SingleCertAndKey};

    use super::*;

    /// Runs a TLS handshake with a server that presents `shown`'s certificate but signs with
    /// `signer`'s key.
    fn handshake(shown: &Identity, signer: &Identity) -> Result<(), rustls::Error> {
        let key = PrivatePkcs8KeyDer::from(signer.key.clone()).into();
        let key = crypto_provider().key_provider.load_private_key(key)?;
        let pair = CertifiedKey::new(vec![shown.certificate.clone().into()], key);
        let server = rustls::ServerConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(pair)));
        let client = rustls::ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(PinnedCertVerifier::new(Some(shown.fingerprint())))
            .with_no_client_auth();
        let mut server = rustls::ServerConnection::new(server.into())?;
        let mut client = rustls::ClientConnection::new(client.into(), NAME.try_into().unwrap())?;
        let (mut hello, mut answer) = (Vec::new(), Vec::new());
        client.write_tls(&mut hello).unwrap();
        server.read_tls(&mut &hello[..]).unwrap();
        server.process_new_packets()?;
        server.write_tls(&mut answer).unwrap();
        client.read_tls(&mut &answer[..]).unwrap();
        client.process_new_packets()?;
        assert!(!client.is_handshaking());
        Ok(())
    }

    #[test]
    fn a_copied_certificate_is_refused_without_its_key() {
        let [owner, thief] = [(); 2].map(|()| Identity::generate().unwrap());
        assert_eq!(handshake(&owner, &owner), Ok(()));
        assert_eq!(handshake(&owner, &thief), Err(CertificateError::BadSignature.into()));
    }
}

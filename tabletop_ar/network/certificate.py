"""The self-signed certificate for HTTPS, without which a browser will not lend its camera.

It is kept between evenings, so that a phone which has accepted it need not be asked again.
"""

import contextlib
import ipaddress
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tabletop_ar.folders import data_folder
from tabletop_ar.whole_file import whole_file

# iOS refuses a certificate that lasts over 825 days.
_LIFETIME, _RENEWED_WITHIN = timedelta(days=800), timedelta(days=7)
_MOST_NAMES = 32


def tls_context(addresses: Iterable[str]) -> ssl.SSLContext:
    """A server's TLS settings, with a certificate that names these addresses."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_file(addresses))
    return context


def certificate_file(addresses: Iterable[str]) -> Path:
    """The PEM file of the key and certificate. It is remade if damaged, expiring or short of an address."""
    path, wanted = data_folder("network") / "certificate.pem", [_name(address) for address in addresses]
    names: list[x509.GeneralName] = []
    with contextlib.suppress(OSError, ValueError, TypeError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(pem := path.read_bytes())
        names = list(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        whole = serialization.load_pem_private_key(pem, None).public_key() == kept.public_key()
        lasts = kept.not_valid_after_utc - datetime.now(UTC) > _RENEWED_WITHIN
        if whole and lasts and set(wanted) <= set(names):
            return path
    with whole_file(path) as draft:
        draft.chmod(0o600)
        # Earlier addresses stay, so that going between home and the club does not renew it each time.
        draft.write_bytes(_new_certificate(list(dict.fromkeys(wanted + names))[:_MOST_NAMES]))
    return path


def _name(address: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(address))
    except ValueError:
        return x509.DNSName(address.encode("idna").decode())


def _new_certificate(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "tabletop-ar")])
    start = datetime.now(UTC) - timedelta(days=1)  # the phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)

import ipaddress
from datetime import timedelta
from types import SimpleNamespace

import ifaddr
from cryptography import x509

from tabletop_ar.network import certificate
from tabletop_ar.network.addresses import local_addresses
from tabletop_ar.network.certificate import certificate_file


def made_for(*addresses):
    return x509.load_pem_x509_certificate(certificate_file(addresses).read_bytes())


def test_it_meets_what_ios_demands():
    made = made_for("127.0.0.1")
    value = lambda kind: list(made.extensions.get_extension_for_class(kind).value)  # noqa: E731
    assert value(x509.SubjectAlternativeName) == [x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    assert value(x509.ExtendedKeyUsage) == [x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]
    assert made.signature_hash_algorithm.name == "sha256"
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)


def test_it_is_kept_between_evenings_and_between_home_and_club():
    home = made_for("127.0.0.1")
    assert made_for("127.0.0.1") == home
    club = made_for("127.0.0.2")
    assert club != home
    assert made_for("127.0.0.1") == club


def test_a_damaged_or_expiring_one_is_made_again(monkeypatch):
    first, path = made_for("127.0.0.1"), certificate_file(["127.0.0.1"])
    path.write_bytes(path.read_bytes()[40:])
    second = made_for("127.0.0.1")
    monkeypatch.setattr(certificate, "_RENEWED_WITHIN", timedelta(days=900))
    assert len({first, second, made_for("127.0.0.1")}) == 3


def test_the_wifi_address_comes_before_virtual_adapters(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "VirtualBox Host-Only": "192.168.56.1",
        "eth0": "169.254.3.4",
        "wlan0": "10.1.2.3",
    }
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    assert local_addresses() == ["10.1.2.3", "192.168.56.1", "169.254.3.4"]

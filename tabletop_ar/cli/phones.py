"""Show in the terminal the link that a phone must open to become a camera."""

import json
import sys
from collections.abc import Iterable

from tabletop_ar.network.addresses import EVERY_NETWORK, NOBODY_CONNECTS
from tabletop_ar.vision.sources.phone.phones import PHONES
from tabletop_ar.vision.sources.phone.source import PhoneSource
from tabletop_ar.vision.sources.source import Source


def invite_phones(sources: Iterable[Source], host: str | None, as_json: bool) -> None:
    """Print the link of each source that is a phone: as JSON, or with a QR code on standard error."""
    PHONES.host = host or EVERY_NETWORK
    for phone in (source for source in sources if isinstance(source, PhoneSource)):
        link = phone.links()[0]
        if as_json:
            print(json.dumps({"open": link}), flush=True)
            continue
        import segno  # most runs have no phone

        segno.make_qr(link).terminal(sys.stderr, compact=True)
        print(f"{phone.name}: scan this, or open {link}", file=sys.stderr)
        print(f"Accept the browser's warning. If the page does not open: {NOBODY_CONNECTS}", file=sys.stderr)

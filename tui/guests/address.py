"""Where the guests' page listens, and the link as a QR code."""

from plenum.core.frozen import frozen

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_MARGIN = 2


@frozen
class Address:
    host: str | None = None
    port: int | None = None
    public_url: str | None = None


def qr_rows(url: str) -> list[str]:
    """Two modules to a character, drawn where they are light, so it is to be shown white on black."""
    import segno

    light = [[not dark for dark in row] for row in segno.make_qr(url, error="l").matrix_iter(border=_MARGIN)]
    pairs = zip(light[::2], [*light[1::2], [False] * len(light)], strict=False)
    return ["".join(" ▀▄█"[top + 2 * bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs]

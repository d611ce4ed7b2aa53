"""Keeps other sites out. Any page in the player's browser can send requests to loopback."""

from collections.abc import Mapping

MAX_BODY = 200_000

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refusal(method: str, headers: Mapping[str, str], port: int) -> tuple[int, str] | None:
    """The status and reason for turning a request away, or None to let it in."""
    # A site can point a name of its own at 127.0.0.1, but that name then stands in Host.
    ports = [f":{port}", *[""] * (port == 80)]
    host = headers.get("host", "").lower()
    if host not in {name + end for name in ("127.0.0.1", "localhost") for end in ports}:
        return 403, f"This server answers only at http://127.0.0.1:{port}/."
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (
        foreign and not followed_link
    ):
        return 403, "Requests from other sites are refused."
    if method != "POST":
        return None
    # Another site cannot send this type without asking first, and is never told yes.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return 415, "Send application/json."
    length = headers.get("content-length", "")
    if "transfer-encoding" in headers or not length.isdecimal():
        return 411, "Send a Content-Length."
    if len(length) > len(str(MAX_BODY)) or int(length) > MAX_BODY:
        return 413, f"A request has at most {MAX_BODY:,} bytes."
    return None

"""Who may use the desk, and at which addresses."""

import hmac
import re
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from posts.errors import RumorwatchError
from posts.label_message import MAX_LABELER_LENGTH

MIN_TOKEN_LENGTH = 20
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Alone:
    """No sign-in: whoever is at this machine labels under one name."""

    name: str


@dataclass(frozen=True, repr=False)  # no repr: it holds secrets
class Tokens:
    names: dict[str, str]  # by token

    @classmethod
    def read(cls, path: Path) -> "Tokens":
        names: dict[str, str] = {}
        for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
            if not (words := line.split()) or words[0].startswith("#"):
                continue
            name, token = " ".join(words[:-1]), words[-1]
            where = f"line {number} of {path}"  # the line itself may be a token
            if not is_name(name) or len(token) < MIN_TOKEN_LENGTH:
                raise RumorwatchError(
                    f"{where} should hold a name, then a token of {MIN_TOKEN_LENGTH} characters "
                    "or more"
                )
            if token in names:
                raise RumorwatchError(f"{where} repeats an earlier line's token")
            names[token] = name
        if not names:
            raise RumorwatchError(f"{path} names no reviewer")
        return cls(names)

    def owner(self, token: str) -> str | None:
        given = token.encode(errors="replace")
        owners = [
            name for it, name in self.names.items() if hmac.compare_digest(it.encode(), given)
        ]
        return owners[0] if owners else None


@dataclass(frozen=True)
class Proxy:
    """A proxy that signs reviewers in, and names each in a header."""

    header: str
    network: IPv4Network | IPv6Network

    @classmethod
    def at(cls, address: str, header: str) -> "Proxy":
        if not re.fullmatch(r"[A-Za-z0-9-]+", header):
            raise RumorwatchError("the proxy's header may hold only letters, digits and -")
        try:
            network = ip_network(address, strict=False)
        except ValueError:
            raise RumorwatchError(
                f"the proxy's address {address!r} should look like 10.0.0.5 or 10.0.0.0/24"
            ) from None
        if not network.prefixlen:
            raise RumorwatchError(f"{address} would let anyone pose as the proxy")
        return cls(header, network)


@dataclass(frozen=True)
class Access:
    sign_in: Alone | Tokens | Proxy
    host: str = "127.0.0.1"
    url: str | None = None  # what reviewers type, if that is not loopback

    def __post_init__(self) -> None:
        if isinstance(self.sign_in, Alone):
            if exposed := [name for name in self.names if not _is_loopback(name)]:
                raise RumorwatchError(
                    f"the desk will not serve {exposed[0] or 'every address'} without sign-in: "
                    "pass --tokens, or --proxy-header and --proxy-address"
                )
            if not is_name(self.sign_in.name):
                raise RumorwatchError(f"a labeler's name has 1 to {MAX_LABELER_LENGTH} characters")
        elif not self.origin and not _is_loopback(self.host):
            raise RumorwatchError("pass --url with the address that reviewers will type")

    @property
    def origin(self) -> str | None:
        return _origin(self.url) if self.url else None

    @property
    def names(self) -> list[str]:
        """What a request's Host header may name."""
        public = [urlsplit(self.origin).hostname or ""] if self.origin else []
        return [*_LOOPBACK_NAMES, self.host, *public]


def is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_LABELER_LENGTH and name.isprintable()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _origin(url: str) -> str:
    """As a browser would write it."""
    if not (match := re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?/?", url.lower())):
        raise RumorwatchError("--url should look like https://desk.example.org, with no path")
    return match[0].rstrip("/").removesuffix(":443" if match[0].startswith("https") else ":80")

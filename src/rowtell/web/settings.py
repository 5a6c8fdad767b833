"""What the server is told at its start. No request can change any of it."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from rowtell.errors import OptionError

TOKEN_VARIABLE = "ROWTELL_TOKEN"
_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Limits:
    requests: int = 32
    header_seconds: float = 10
    body_seconds: float = 120
    json_bytes: int = 4 << 20
    upload_bytes: int = 32 << 20
    table_bytes: int = 128 << 20
    """One upload once it is read, which may be far more than its packed file."""
    stored_bytes: int = 512 << 20
    idle_seconds: float = 3600
    reply_cells: int = 100_000
    reply_characters: int = 32 << 20
    row_model_rows: int = 200
    export_characters: int = 1 << 30


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    model: str | None = None
    token: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    limits: Limits = Limits()
    llm: str | None = None
    """The language model that words a table when a request asks for it."""

    def __post_init__(self) -> None:
        if self.token is None:
            if not self.is_private:
                raise OptionError(
                    "Other machines could reach this server, so it needs a token. "
                    f"Set {TOKEN_VARIABLE} to a secret of {_SHORTEST_TOKEN} characters or more."
                )
        elif len(self.token) < _SHORTEST_TOKEN or not all("!" <= character <= "~" for character in self.token):
            raise OptionError(f"{TOKEN_VARIABLE} must be {_SHORTEST_TOKEN} or more ASCII characters, with no spaces.")

    @property
    def is_private(self) -> bool:
        return _is_loopback(self.host) and not self.allowed_hosts

    def answers_to(self, name: str) -> bool:
        """A strange name may be a site that has pointed itself at this machine. A bare address cannot be."""
        if _is_loopback(name) or name in map(str.lower, (self.host, *self.allowed_hosts)):
            return True
        return not _is_loopback(self.host) and _address(name) is not None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None

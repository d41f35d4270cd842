"""TLS and SASL for Kafka. Both of its clients take the same options."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from posts.errors import RumorwatchError


@dataclass(frozen=True)
class Security:
    protocol: str | None = None
    ca_file: Path | None = None
    cert_file: Path | None = None  # PEM: our own certificate, then its key
    mechanism: str = "PLAIN"
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    def options(self) -> dict[str, Any]:
        protocol = self.protocol or self._implied_protocol()
        options: dict[str, Any] = {"security_protocol": protocol}
        if protocol.endswith("SSL"):
            options["ssl_context"] = self._tls()
        if protocol.startswith("SASL"):
            if not (self.username and self.password):
                raise RumorwatchError(
                    "SASL needs both RUMORWATCH_KAFKA_USERNAME and RUMORWATCH_KAFKA_PASSWORD"
                )
            options |= {
                "sasl_mechanism": self.mechanism,
                "sasl_plain_username": self.username,
                "sasl_plain_password": self.password,
            }
        return options

    def _implied_protocol(self) -> str:
        """A password is never sent in the clear unless that is asked for by name."""
        if self.username or self.password:
            return "SASL_SSL"
        return "SSL" if self.ca_file or self.cert_file else "PLAINTEXT"

    def _tls(self) -> ssl.SSLContext:
        reading = self.ca_file
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if reading := self.cert_file:
                context.load_cert_chain(reading, password="")
        except OSError as error:
            raise RumorwatchError(f"cannot use the certificate {reading}: {error}") from None
        return context

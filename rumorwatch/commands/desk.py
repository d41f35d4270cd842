from pathlib import Path
from typing import Annotated, Any

import typer

from posts.errors import RumorwatchError
from rumorwatch.commands.arguments import login_name
from rumorwatch.settings import KAFKA, POSTGRES, Settings, with_settings


def _option(name: str, help: str, **options: Any) -> Any:
    return typer.Option(envvar=f"RUMORWATCH_{name.upper()}", help=help, **options)


@with_settings(*KAFKA, *POSTGRES, "threshold")
def desk(
    settings: Settings,
    host: Annotated[
        str, _option("desk_host", "Where to listen. Beyond loopback it needs sign-in and --url.")
    ] = "127.0.0.1",
    port: Annotated[int, _option("desk_port", "0 takes any free one.", min=0, max=65535)] = 8470,
    url: Annotated[str | None, _option("desk_url", "The address that reviewers type.")] = None,
    labeler: Annotated[
        str | None, _option("labeler", "Your name, with no sign-in. Your login name, if unset.")
    ] = None,
    tokens: Annotated[
        Path | None, _option("desk_tokens", "A file with a name and a token on each line.")
    ] = None,
    proxy_header: Annotated[
        str | None, _option("desk_proxy_header", "The header in which a proxy names the reviewer.")
    ] = None,
    proxy_address: Annotated[
        str | None, _option("desk_proxy_address", "That proxy's IP address or network.")
    ] = None,
) -> None:
    """Serve the review desk: see what is spreading, see why, and label it."""

    from rumorwatch.desk.access import Access, Alone, Proxy, Tokens

    if bool(proxy_header) != bool(proxy_address) or (tokens and proxy_header):
        raise RumorwatchError("give either --tokens, or both --proxy-header and --proxy-address")
    sign_in: Alone | Tokens | Proxy
    if tokens:
        sign_in = Tokens.read(tokens)
    elif proxy_header and proxy_address:
        sign_in = Proxy.at(proxy_address, proxy_header)
    else:
        sign_in = Alone(labeler or login_name())
    access = Access(sign_in, host, url)

    from rumorwatch.desk.server import serving
    from rumorwatch.desk.services import Services
    from rumorwatch.interruption import until_interrupted, wait
    from streams import topics
    from streams.producer import Producer

    cluster, database = settings.cluster(), settings.database()
    topics.require(cluster, [cluster.labels])
    with (
        until_interrupted(),
        Producer(cluster) as producer,
        serving(Services(database, producer, settings.threshold), access, port) as address,
    ):
        print(f"The desk is at {address}", flush=True)
        wait()

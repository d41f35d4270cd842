import os
import re
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.settings import KAFKA, POSTGRES, Settings, duration, with_settings

if TYPE_CHECKING:
    from streams.ingest.connector import Connector
    from streams.ingest.watch import Watch

app = typer.Typer(help="Send a live feed to Kafka.", no_args_is_help=True)


def _watching(name: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=help, rich_help_panel="Watch")
    return option


Keywords = Annotated[list[str] | None, _watching("--keyword", "A word or phrase. Repeat for more.")]
Accounts = Annotated[list[str] | None, _watching("--account", "An author. Repeat for more.")]
Languages = Annotated[list[str] | None, _watching("--language", "Only in these, such as en.")]
Everything = Annotated[bool, _watching("--everything", "Every post, not only chosen ones.")]
Name = Annotated[
    str | None,
    typer.Option(help="Names its saved cursor. Connectors that run at once need one each."),
]
FromNow = Annotated[bool, typer.Option("--from-now", help="Ignore the saved cursor.")]
Follow = Annotated[
    timedelta,
    typer.Option(
        parser=duration,
        metavar="TIME",
        help="For how long to ask for a post's replies. 0s asks for none.",
        show_default="6h",
    ),
]


@app.command()
@with_settings(*KAFKA, *POSTGRES)
def bluesky(
    settings: Settings,
    keywords: Keywords = None,
    accounts: Accounts = None,
    languages: Languages = None,
    everything: Everything = False,
    url: Annotated[
        str, typer.Option(help="A Jetstream server. End it in /subscribe for v1.")
    ] = "wss://jetstream.us-east.bsky.network",
    profiles_url: Annotated[
        str, typer.Option(help="Where authors are looked up.")
    ] = "https://public.api.bsky.app",
    name: Name = None,
    from_now: FromNow = False,
) -> None:
    """Read Bluesky's Jetstream. It needs no account."""
    from streams.ingest.bluesky import Bluesky
    from streams.ingest.clock import Clock
    from streams.ingest.watch import Watch
    from streams.ingest.web import address

    watch = Watch(keywords or (), accounts or (), languages or (), everything)
    connector = Bluesky(address(url), address(profiles_url), Clock())
    _ingest(settings, connector, watch, name or "bluesky", from_now)


@app.command()
@with_settings(*KAFKA, *POSTGRES)
def mastodon(
    settings: Settings,
    url: Annotated[str, typer.Option(help="The server on which you have an account.")],
    keywords: Keywords = None,
    accounts: Accounts = None,
    languages: Languages = None,
    everything: Everything = False,
    timeline: Annotated[str, typer.Option(help="public, local, home or '#HASHTAG'.")] = "public",
    follow: Follow = timedelta(hours=6),
    name: Name = None,
    from_now: FromNow = False,
) -> None:
    """Read a Mastodon server, with the token in RUMORWATCH_MASTODON_TOKEN."""
    from streams.ingest.clock import Clock
    from streams.ingest.mastodon import Mastodon
    from streams.ingest.watch import Watch
    from streams.ingest.web import address

    watch = Watch(keywords or (), accounts or (), languages or (), everything)
    connector = Mastodon(address(url), _token("MASTODON"), timeline, follow, Clock())
    # A cursor means something only on its own server and timeline.
    _ingest(
        settings, connector, watch, f"{name or 'mastodon'}:{connector.server}/{timeline}", from_now
    )


@app.command()
@with_settings(*KAFKA, *POSTGRES)
def x(
    settings: Settings,
    keywords: Keywords = None,
    accounts: Accounts = None,
    languages: Languages = None,
    url: Annotated[str, typer.Option(help="The API's address.")] = "https://api.x.com",
    follow: Follow = timedelta(hours=6),
    compliance: Annotated[
        bool, typer.Option("--compliance", help="Also read deletions. It needs Enterprise access.")
    ] = False,
    name: Name = None,
    from_now: FromNow = False,
) -> None:
    """Read X's filtered stream, with the bearer token in RUMORWATCH_X_TOKEN."""
    from streams.ingest.clock import Clock
    from streams.ingest.watch import Watch
    from streams.ingest.web import address
    from streams.ingest.x import X

    watch = Watch(keywords or (), accounts or (), languages or ())
    connector = X(address(url), _token("X"), follow, compliance, Clock())
    _ingest(settings, connector, watch, name or "x", from_now)


def _token(platform: str) -> str:
    """Never from a flag, which anyone on the machine could read in a list of processes."""
    variable = f"RUMORWATCH_{platform}_TOKEN"
    if token := os.environ.get(variable, "").strip():
        return token
    raise RumorwatchError(f"no token is given: set {variable}")


def _ingest(
    settings: Settings, connector: "Connector", watch: "Watch", feed: str, from_now: bool
) -> None:
    from contextlib import closing

    from streams import topics
    from streams.ingest.clock import Clock
    from streams.ingest.connector import run
    from streams.ingest.relay import Relay
    from streams.producer import Producer

    if not re.fullmatch(r"\S{1,200}", feed):
        raise RumorwatchError("a feed's name must be short, with no spaces")
    cluster = settings.cluster()
    topics.require(cluster, [cluster.posts])
    with closing(settings.database()) as database, Producer(cluster) as producer:
        relay = Relay(feed, watch, database, producer, Clock())
        run(connector, relay, resume=not from_now)
    print(f"Read {relay.read:,} messages, and sent {relay.sent:,} to {cluster.posts}.")

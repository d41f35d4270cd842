"""The kinds of member that a model file may name."""

from pkgutil import resolve_name

from models.member import Member

# By name, so that a model imports only the libraries that its own members need.
KINDS = {
    "text": "models.members.text:Text",
    "author": "models.members.author:Author",
    "replies": "models.members.replies:Replies",
    "chatter": "models.members.chatter:Chatter",
    "story": "models.members.story:Story",
    "framing": "models.members.framing:Framing",
    "source characters": "models.members.characters:Source",
    "reply characters": "models.members.characters:Replies",
    "description characters": "models.members.characters:Description",
    "author pairs": "models.members.characters:Author",
    "reader": "models.papers.reader:Reader",
    "table": "models.papers.table:Table",
    "swarmed": "models.papers.swarmed:Swarmed",
    "ensemble": "models.papers.ensemble:Ensemble",
}


def member_class(kind: str) -> type[Member]:
    return resolve_name(KINDS[kind])

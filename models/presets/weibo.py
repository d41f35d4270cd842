"""Our own model for Chinese posts: the default's linear members and stacker, on characters."""

from models.members.characters import Author, Description, Replies, Source
from models.preset import Preset

PRESET = Preset(
    members={"text": Source, "author": Author, "description": Description, "replies": Replies}
)

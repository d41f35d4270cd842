"""No encoder: nothing to download, and the least work for each post."""

from models.members.author import Author
from models.members.chatter import Chatter
from models.members.replies import Replies
from models.members.text import Text
from models.preset import Preset

PRESET = Preset(
    members={"text": Text, "author": Author, "replies": Replies, "chatter": Chatter}, chatter=True
)

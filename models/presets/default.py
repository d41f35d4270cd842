"""The shipped model. The sentence encoder runs only where the wording leaves doubt."""

from models.members.author import Author
from models.members.chatter import Chatter
from models.members.framing import Framing
from models.members.replies import Replies
from models.members.story import Story
from models.members.text import Text
from models.panel import Triage
from models.preset import Preset

PRESET = Preset(
    members={
        "text": Text,
        "story": Story,
        "framing": Framing,
        "author": Author,
        "replies": Replies,
        "chatter": Chatter,
    },
    triage=Triage(costly=("story", "framing"), sure={"text": 2.0, "chatter": 2.5}),
    chatter=True,
)

"""The shipped model."""

from models.members.author import Author
from models.members.replies import Replies
from models.members.text import Text

MEMBERS = {"text": Text, "author": Author, "replies": Replies}

"""The default with no replies used as negatives, to measure what they do for it."""

from models.panel import Triage
from models.preset import Preset
from models.presets import default

PRESET = Preset(
    members={name: member for name, member in default.PRESET.members.items() if name != "chatter"},
    triage=Triage(default.PRESET.triage.costly, sure={"text": default.PRESET.triage.sure["text"]}),
)

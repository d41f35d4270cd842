"""The parts of the three papers' systems. Presets compose them; `docs/papers.md` describes them."""

from rumorwatch.commands.arguments import AsJson, Dump


def check(dump: Dump, as_json: AsJson = False) -> None:
    """Say what a dump holds, and what would be skipped or rejected."""
    import json

    from posts import dumps
    from posts.dumps.survey import describe, survey
    from posts.errors import RumorwatchError

    corpus = dumps.load(dump)
    print(json.dumps(survey(corpus)) if as_json else describe(corpus))
    if not corpus.windows:
        raise RumorwatchError(f"{dump} holds no source post, so nothing would be scored")

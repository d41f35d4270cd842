from rumorwatch.settings import POSTGRES, Settings, with_settings


@with_settings(*POSTGRES, "threshold")
def rescore(settings: Settings) -> None:
    """Apply the current model and labels to stored conversations of every age."""
    from tqdm import tqdm

    from streams.step import Step

    step = Step(settings.database(), threshold=settings.threshold)
    with tqdm(desc="Rescoring", unit=" conversations", leave=False, disable=None) as bar:
        revised = step.rescore_all(bar.update)
    print(f"Revised {revised:,} verdicts. The workers publish them.")

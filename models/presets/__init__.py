"""Each file here is a preset of that name, and composes members into its `PRESET`."""

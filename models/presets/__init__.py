"""Each file here is a preset of that name. Its `MEMBERS` says what the model is composed of."""

"""The members that presets are composed of, one in each file."""

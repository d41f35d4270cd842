"""Posts, windows, and a reader for each platform and each dump."""

"""The features that the three papers define. `docs/papers.md` says where we had to choose."""

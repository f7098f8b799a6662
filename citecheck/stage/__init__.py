"""The citations stage of a research run: its files, its five steps and its transition. See docs/stage.md."""

"""Text in and out: formats, holes and splicing."""

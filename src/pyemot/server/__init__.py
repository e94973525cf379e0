"""`emot serve`: an OpenAI-compatible endpoint, a JSON API and one page, over a warm engine."""

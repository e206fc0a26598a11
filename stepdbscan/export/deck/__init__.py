"""PowerPoint decks whose titles and captions are text, on masters that follow the theme."""

"""Ways for a view to leave the app and come back: links, run files, exports and the hand-in."""

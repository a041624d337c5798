"""Views that belong to one topic, and that one or a few labs put on their pages."""

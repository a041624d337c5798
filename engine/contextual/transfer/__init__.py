"""Transfer: a pretrained model put to a task that has few labels (the book's 14.8.2 and 14.8.3)."""

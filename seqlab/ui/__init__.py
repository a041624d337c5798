"""What the labs share. Importing this package loads nothing heavy, so that the home page is quick."""

"""A workspace as a frame. Each page has a file with its name, and a function `compose`."""

"""One visitor's workspace, and the edits that change it."""

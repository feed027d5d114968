"""The scene: its points, the tools that change it, its history, and its links and files."""

"""Generated data: shapes, and random numbers that are the same in every release."""

"""The sentences that go with each picture. Each is computed from the data, so is true of it."""

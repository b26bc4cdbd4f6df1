"""Reading, checking and transforming matrices, regulator lists and sample sheets."""

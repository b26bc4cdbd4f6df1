"""The records and tables that every layer shares."""

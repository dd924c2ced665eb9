"""What an event leaves behind: its books, its hands and its archive."""

"""The `bench` command, which times pokereval beside the peer libraries that are installed."""

"""The exact methods. Each estimates its running time from the request alone."""

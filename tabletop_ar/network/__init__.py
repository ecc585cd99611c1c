"""Serving pages to phones on the local network: the server, its guards, its certificate and its address."""

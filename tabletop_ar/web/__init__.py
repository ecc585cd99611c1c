"""The players' phones and the public screen: a web server, and its pages."""

"""A phone's browser as a camera: the page that it opens, the server that it posts to, and the source."""

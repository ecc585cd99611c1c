"""Reading the text files that users type, with one tolerance and one style of message."""

"""The forms and prompts that open during play."""

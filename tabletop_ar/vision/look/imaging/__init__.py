"""Pictures made comparable, and how a model shows in them: its outline and its colours."""

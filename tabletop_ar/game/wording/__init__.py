"""Words the log and the announcements by detachment, where there would be a sentence for each model."""

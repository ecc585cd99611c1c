"""What is printed or saved for people: tag sheets, battle reports and exports."""

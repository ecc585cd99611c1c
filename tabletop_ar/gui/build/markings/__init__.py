"""The Objectives tab: objectives and deployment zones."""

"""Getting a table ready: planning, printing, the camera, anchors, the lens and the check."""
